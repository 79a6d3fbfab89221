/** Whether a printed path is `outer` or lies below it. */
export function isWithin(path: string, outer: string): boolean {
  // A step's error belongs to its outcome, which is reported at `$`.
  if (outer === "$" && path.startsWith("error")) return true;
  return path.startsWith(outer) && (path.length === outer.length || ".[".includes(path.charAt(outer.length)));
}

/** The path with `[*]` for every index. */
export function generalPath(path: string): string {
  return path.replace(/("(?:[^"\\]|\\.)*")|\[\d+\]/g, (_, quoted: string | undefined) => quoted ?? "[*]");
}

/** A path as a sentence has it. */
export function codeOf(path: string): string {
  return `\`${path.replace(/^\$\./, "")}\``;
}
