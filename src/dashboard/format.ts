const NUMBERS = new Intl.NumberFormat("en");

export function count(value: number, noun?: string, many = `${noun}s`): string {
  return noun === undefined ? NUMBERS.format(value) : `${NUMBERS.format(value)} ${value === 1 ? noun : many}`;
}

export function duration(ms: number): string {
  if (ms >= 120_000) return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms.toFixed(ms < 1 ? 2 : ms < 10 ? 1 : 0)} ms`;
}

/** In UTC, so that everyone who opens the file reads the same time. */
export function moment(iso: string): string {
  return `${iso.slice(0, 16).replace("T", " ")} UTC`;
}

export function groupLetter(index: number): string {
  return index < 26 ? String.fromCharCode(65 + index) : String(index + 1);
}

export function joined(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
