import { clip, clipStart } from "./clip.ts";

const SEEN_AT_A_GLANCE = 60;
const CONTEXT = 24;

/** Says where two different texts part, if the eye would miss it. */
export function lookAlikeHint(a: string, b: string): string | undefined {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  if ((a.charCodeAt(at - 1) & 0xfc00) === 0xd800) at--;
  let tail = 0;
  while (tail < a.length - at && tail < b.length - at && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  if ((a.charCodeAt(a.length - tail) & 0xfc00) === 0xdc00) tail--;
  const parts = [a, b].map((text) => text.slice(at, Math.min(text.length - tail, at + 16)));

  const hints: string[] = [];
  if (at > SEEN_AT_A_GLANCE) {
    const around = (text: string): string =>
      JSON.stringify(clipStart(text.slice(0, at), CONTEXT) + clip(text.slice(at), CONTEXT));
    hints.push(`They part at character ${at + 1}: ${around(a)} against ${around(b)}.`);
  }
  const invisible = parts.every((part) => part.trim() === "");
  if (invisible || parts.some((part) => /[^ -~]/.test(part.slice(0, 4)))) {
    hints.push(`Code points: ${parts.map(codePoints).join(" against ")}.`);
  }
  return hints.join(" ") || undefined;
}

function codePoints(text: string): string {
  const name = (character: string): string =>
    `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return [...text].slice(0, 4).map(name).join(" ") || "nothing";
}
