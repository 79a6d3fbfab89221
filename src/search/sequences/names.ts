// What the name of an argument or a field says about its value.

const ID_WORDS = /^(id|uuid|guid|key|token|handle|cursor|sha|hash|ref|slug|number|etag|revision)$/;
const COUNT_WORDS = /^(limit|count|size|offset|page|max|maximum|min|minimum)$/;

/** The words of a name, in lower case and in the singular: `entityNames` has `entity` and `name`. */
export function wordsOf(name: string): string[] {
  const words = name.replace(/(?<=[a-z\d])[A-Z]/g, " $&").toLowerCase();
  return (words.match(/[\p{L}\d]+/gu) ?? []).map((word) => word.replace(/ies$/, "y").replace(/(?<=[^s])s$/, ""));
}

export function isIdName(name: string): boolean {
  return ID_WORDS.test(wordsOf(name).at(-1) ?? "");
}

/** Whether a number by this name says how many, and so is no id even where it equals one. */
export function isCountName(name: string): boolean {
  return !isIdName(name) && wordsOf(name).some((word) => COUNT_WORDS.test(word));
}
