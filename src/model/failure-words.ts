// The words by which a text tells of a failure. They were gathered from what published servers throw.

export const LONGEST_SENTENCE = 200;

/** The word alone, as the name of a member or before a colon. */
export const SAYS_ERROR =
  /^[^\p{L}\d]{0,4}(?:err(?:ore?|eur|o)?|fehler|ошибка|错误|エラー|오류)(?:_?(?:message|msg))?(?:$| ?[:：])/iu;

const OPENS_WITH_SUCCESS = /^(?:[✅✓✔]|success)/iu;

/** At the start of a text of any length. */
const OPENINGS = [
  SAYS_ERROR,
  /^[❌⛔🚫]/u,
  /^[^\p{L}\d]{0,4}(?:\w*(?:error|exception)|failed|cannot|can't|could not|unable to|invalid|no such|(?:access|permission) denied|please (?:set|configure|provide|(?:log|sign) ?in))\b/iu,
  // "Database error: …" and "An unexpected error occurred", but not "Standard error: 0.3".
  /^[^\p{L}\d]{0,4}(?:\w+ ){1,3}(?:error|exception|failed)(?: (?:has |was )?(?:occurr?ed|happened|encountered|raised|thrown)\b| while | during |: (?!-?[\d.]+(?:$|\n)|none\b))/iu,
  // A line of a report.
  /^(?:success|成功) ?[:：] ?(?:no|false|否)$/imu,
  // zod and pydantic, after words in any language.
  /\[\s*\{\s*(?:"\w+": "\w+",\s*){0,2}"code": "(?:invalid_\w+|too_small|too_big)"|\d validation errors? for \w/,
];

/** At its end, after an echo of any length. */
const ENDINGS = [
  /\b(?:not found|does not exist|doesn't exist)\.?$/i,
  // The JSON parsers of JavaScript and Python.
  /(?:is not valid JSON|JSON at position \d+[^\n]{0,30}|: line \d+ column \d+ \(char \d+\))$/,
];

/** Anywhere in a text of one sentence. A longer one is content, which may speak of anything. */
const PHRASES = [
  /\b(?:not found|does not exist|doesn't exist|already exists|out of range|too (?:long|large|many|deep))\b/i,
  /\b(?:must (?:be|have|contain|start|not)|(?:is|are) (?:required|missing)|cannot|can only)\b/i,
  /\b(?:not (?:allowed|permitted|supported|configured|initiali[sz]ed|(?:a )?valid)|only .{1,40} allowed)\b/i,
  /^[^\p{L}\d]{0,4}(?:unsupported|unrecogni[sz]ed|ambiguous|illegal|insufficient|unknown \w|missing (?!values?\b)\w)/iu,
  /不存在|未找到|必须|无法|无效|不支持|失败/,
  // JavaScript and Python, where a server's code has failed.
  /\b(?:Type|Key|Attribute|Index|Reference|Value)Error: |Cannot read properties of |\w is not (?:a function|iterable)$|' object (?:has no attribute|is not \w+able)|indices must be integers|name '\w+' is not defined/,
];

export function tellsOfFailure(text: string): boolean {
  const [start, end] = [text.slice(0, LONGEST_SENTENCE), text.slice(-LONGEST_SENTENCE)];
  const isOneSentence = start === text && !text.includes("\n") && !OPENS_WITH_SUCCESS.test(text);
  return (
    OPENINGS.some((opening) => opening.test(start)) ||
    ENDINGS.some((ending) => ending.test(end)) ||
    (isOneSentence && PHRASES.some((phrase) => phrase.test(text)))
  );
}
