// RFC 6570 templates. A `${name}` in one, or in a value, is a placeholder and stays as it is.

import { parseTemplate } from "url-template";
import { attempt } from "../attempt.ts";
import { escapePattern } from "./pattern.ts";

const EXPRESSION = /(?<!\$)\{[^{}]+\}/g;
// A path in the sandbox keeps its slashes too.
const PLACEHOLDER = /^.*\$\{sandbox\}.*$|(?<!\$)\$\{[^{}]*\}/gs;

/** Those of a query may be left out. */
export function templateVariables(template: string): { name: string; required: boolean }[] {
  return (template.match(EXPRESSION) ?? []).flatMap((expression) => {
    const names: string[] = [];
    parseTemplate(expression).expand(new Proxy({}, { get: (_, name) => void names.push(String(name)) }));
    return names.map((name) => ({ name, required: !/^\{[?&]/.test(expression) }));
  });
}

export function expandTemplate(template: string, values: Record<string, string>): string {
  const kept: string[] = [];
  const context: Record<string, string> = Object.create(null);
  for (const [name, value] of Object.entries(values)) {
    context[name] = value.replace(PLACEHOLDER, (text) => `~kept${kept.push(text) - 1}~`);
  }
  return template.replace(EXPRESSION, (expression) =>
    parseTemplate(expression)
      .expand(context)
      .replace(/~kept(\d+)~/g, (token, index) => kept[index] ?? token),
  );
}

/** The values with which a template gives an address. Only its plain expressions, such as `{id}`, are read. */
export function valuesInAddress(template: string, address: string): Record<string, string> {
  const pattern = template.split(/\{(\w+)\}/).map((part, at) => (at % 2 ? `(?<${part}>[^/?#]+)` : escapePattern(part)));
  return { ...attempt(() => new RegExp(`^${pattern.join("")}`).exec(address)?.groups) };
}
