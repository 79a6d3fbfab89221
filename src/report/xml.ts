import { visible } from "./visible.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const PLAIN = /^[ !#-%'-;=?-~]*$/;

/** One line of text, fit for an attribute or an element. */
export function xmlLine(text: string): string {
  return PLAIN.test(text) ? text : visible(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? "");
}

export function xmlLines(text: string): string {
  return text.split("\n").map(xmlLine).join("\n");
}
