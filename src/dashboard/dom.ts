import { escapeCharacter } from "../base/text/words.ts";

export type DomContent = Node | string | false | null | undefined | DomContent[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

// Characters that draw nothing, look like a space, or reorder the text around them.
const UNSEEN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;

function spelledOut(character: string): string {
  return character.replace(/./gs, escapeCharacter);
}

/** Strings only ever become text nodes: nothing on the page is parsed as markup. */
export function fill<T extends Element>(parent: T, ...children: DomContent[]): T {
  for (const child of children) {
    if (Array.isArray(child)) for (const each of child) fill(parent, each);
    else if (typeof child === "string") parent.append(child.replace(UNSEEN, spelledOut));
    else if (child) parent.append(child);
  }
  return parent;
}

export function replace(parent: Element, ...children: DomContent[]): void {
  parent.replaceChildren();
  fill(parent, children);
}

function withAttributes<T extends Element>(element: T, attributes: Attributes): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, String(value));
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: DomContent[]
): HTMLElementTagNameMap[Tag] {
  return fill(withAttributes(document.createElement(tag), attributes), children);
}

export function svg(tag: string, attributes: Attributes, ...children: DomContent[]): SVGElement {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}
