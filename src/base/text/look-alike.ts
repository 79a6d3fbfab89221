import { clip, clipStart } from "./clip.ts";
import { sharedEnds } from "./shared-ends.ts";

const SEEN_AT_A_GLANCE = 60;
const CONTEXT = 24;

/** Says where two different texts part, if the eye would miss it. */
export function lookAlikeHint(a: string, b: string): string | undefined {
  return [positionHint(a, b), codePointHint(a, b)].filter(Boolean).join(" ") || undefined;
}

function positionHint(a: string, b: string): string | undefined {
  const { start } = sharedCharacters(a, b);
  if (start <= SEEN_AT_A_GLANCE) return undefined;
  const around = (text: string): string =>
    JSON.stringify(clipStart(text.slice(0, start), CONTEXT) + clip(text.slice(start), CONTEXT));
  return `They part at character ${start + 1}: ${around(a)} against ${around(b)}.`;
}

/** Names the characters in which two texts part, where those are invisible or not ASCII. */
export function codePointHint(a: string, b: string): string | undefined {
  const { start, end } = sharedCharacters(a, b);
  const parts = [a, b].map((text) => text.slice(start, Math.min(text.length - end, start + 16)));
  const isInvisible = parts.every((part) => part.trim() === "");
  if (!isInvisible && !parts.some((part) => /[^ -~\n]/.test(part.slice(0, 4)))) return undefined;
  return `Code points: ${parts.map(codePoints).join(" against ")}.`;
}

/** Neither end splits a surrogate pair. */
function sharedCharacters(a: string, b: string): { start: number; end: number } {
  let { start, end } = sharedEnds([a, b]);
  if ((a.charCodeAt(start - 1) & 0xfc00) === 0xd800) start--;
  if ((a.charCodeAt(a.length - end) & 0xfc00) === 0xdc00) end--;
  return { start, end };
}

function codePoints(text: string): string {
  const name = (character: string): string =>
    `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return [...text].slice(0, 4).map(name).join(" ") || "nothing";
}
