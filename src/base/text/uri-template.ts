// RFC 6570 templates. A `${name}` in one, or in a value, is a placeholder and stays as it is.

import { parseTemplate } from "url-template";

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
