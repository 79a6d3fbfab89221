// A mask is written for a server's text, and must not make two secrets agree, or the marks that stand for them.

import { stringifyJson } from "../../base/json/stringify.ts";
import { FOUND_MARKS, NAMELESS_REDACTION, REDACTION_MARK, REDACTION_MARKS } from "../../model/redacted.ts";
import { jsonOf, type Node } from "./node.ts";

/** From here on stand code points that Unicode keeps for a program's own use. */
const FIRST_NONCHARACTER = 0xfdd0;

/**
 * Masks a text in which each mark is one character, so that no pattern matches its brackets or its name. Where a mask
 * covers a named secret, `keep` is given the text's named marks to put back.
 */
export function sparingMarks(
  text: string,
  mask: (text: string) => string,
  keep = (masked: string, marks: string): string => masked + marks,
): string {
  const marks: string[] = (text.includes(REDACTION_MARK) && text.match(REDACTION_MARKS)) || [];
  if (marks.length === 0) return mask(text);
  const distinct = [...new Set(marks)];
  const characterOf = (mark: string): string => String.fromCharCode(FIRST_NONCHARACTER + distinct.indexOf(mark));
  const masked = distinct.reduce(
    (rest, mark) => rest.replaceAll(characterOf(mark), mark),
    mask(text.replace(REDACTION_MARKS, characterOf)),
  );
  const named = namedMarksIn(text);
  return namedMarksIn(masked).length < named.length ? keep(masked, named.join("")) : masked;
}

/** Whether each of two redacted values holds a named secret where the other holds another. */
export function holdOtherSecrets(a: Node | undefined, b: Node | undefined): boolean {
  const [ours = [], theirs = []] = [a, b].map((node) =>
    // A found secret may be a token of the moment, which is what masks are for. What follows a dot is a spelling.
    namedMarksIn(textIn(node).replace(FOUND_MARKS, "")).map((mark) => mark.replace(/\..*/, "]")),
  );
  return ours.length === theirs.length
    ? ours.some((mark, at) => mark !== theirs[at])
    : ours.some((mark) => !theirs.includes(mark)) && theirs.some((mark) => !ours.includes(mark));
}

/** Whether one of two values has more secrets marked as found, as where only one job saw them to be secrets. */
export function areFoundUnevenly(a: Node | undefined, b: Node | undefined): boolean {
  return textIn(a).match(FOUND_MARKS)?.length !== textIn(b).match(FOUND_MARKS)?.length;
}

function textIn(node: Node | undefined): string {
  return node ? stringifyJson(jsonOf(node)) : "";
}

function namedMarksIn(text: string): string[] {
  return (text.match(REDACTION_MARKS) ?? []).filter((mark) => mark !== NAMELESS_REDACTION);
}
