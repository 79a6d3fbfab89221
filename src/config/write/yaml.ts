import { Document, isMap, isScalar, type Node, Pair, Scalar, type ScalarTag, YAMLMap, YAMLSeq } from "yaml";
import type { PathKey } from "../../base/json/path.ts";
import { legibleJson } from "../../base/json/stringify.ts";
import { ExactNumber, entriesOf, isObject } from "../../base/json/value.ts";

/** The path of the item that a comment stands above, and the comment, which must be our own words. */
export type Comment = [path: PathKey[], text: string];

const PLAIN = /^[\w./@+-][\w./@+:' -]*$/;
const LONGEST_LINE = 120;
/** What goes on the wire is written as JSON, so that it can be copied into any client. */
const AS_JSON = new Set(["input", "arguments", "params"]);
const ON_ONE_LINE = new Set(
  "specs args inheritEnv onlyFor files expect assert contains tool request notify capture compare reply elicitation roots clientCapabilities".split(
    " ",
  ),
);

/** A value whose text is settled, which the library only has to place. */
class Spelled {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

const SPELLED: ScalarTag = {
  tag: "!spelled",
  default: true,
  identify: (value) => value instanceof Spelled,
  resolve: (text) => text,
  stringify: ({ value }) => (value as Spelled).text,
};

/** YAML that reads back as this value, with its digits and its order of keys. Undefined members are left out. */
export function toYaml(value: unknown, comments: readonly Comment[] = []): string {
  const document = new Document(nodeOf(value), { customTags: [SPELLED] });
  for (const [path, text] of comments) {
    const holder = document.getIn(path.slice(0, -1), true);
    const key = isMap(holder) && holder.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key;
    ((key || document.getIn(path, true)) as Node).commentBefore = text.replace(/^/gm, " ");
  }
  return document.toString({ lineWidth: 0 });
}

function nodeOf(value: unknown, key = ""): Node {
  if (typeof value === "string") return textNode(value);
  if (value instanceof ExactNumber) return new Scalar(new Spelled(value.text));
  if (!Array.isArray(value) && !isObject(value)) return new Scalar(value ?? null);

  const json = AS_JSON.has(key) || ON_ONE_LINE.has(key) ? legibleJson(value) : undefined;
  const isShort = json !== undefined && json.length <= LONGEST_LINE;
  if (isShort && AS_JSON.has(key)) return new Scalar(new Spelled(json));

  // The library would put an empty one on a line of its own.
  if (Object.keys(value).length === 0) return new Scalar(new Spelled(legibleJson(value)));

  const node = Array.isArray(value) ? new YAMLSeq() : new YAMLMap();
  node.flow = isShort;
  node.items = Array.isArray(value)
    ? value.map((item) => nodeOf(item))
    : entriesOf(value)
        .filter(([, item]) => item !== undefined)
        .map(([name, item]) => new Pair(textNode(name), nodeOf(item, name)));
  return node;
}

/** Servers choose these texts, so whatever could read as syntax is quoted. */
function textNode(text: string): Scalar {
  if (PLAIN.test(text) && !/^(?:---|\.\.\.)/.test(text)) return new Scalar(text);
  const json = legibleJson(text);
  const singleQuotesRead = text.includes('"') && json === `"${text.replace(/["\\]/g, "\\$&")}"`;
  return new Scalar(new Spelled(singleQuotesRead ? `'${text.replaceAll("'", "''")}'` : json));
}
