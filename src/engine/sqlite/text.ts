// One spelling for the SQL that SQLite keeps only as text: checks, defaults, triggers and views.

/** Words, with a list for what stands in each pair of parentheses. */
export type Sql = (string | Sql)[];

const TOKEN =
  /--.*|\/\*[\s\S]*?\*\/|'[^']*(?:''[^']*)*'|"[^"]*(?:""[^"]*)*"|`[^`]*`|\[[^\]]*\]|\d+\.\d*|[\w$\u0080-\uffff]+|[<>=!]=|<>|\|\||->>?|\S/g;
const SAME_AS = new Map(Object.entries({ "==": "=", "!=": "<>", true: "1", false: "0" }));
const OPTIONAL = new Set(["as", "asc", "inner", "outer", "before"]);
const BEFORE_A_TABLE = new Set(["from", "join"]);
const NO_ALIAS =
  /^(?:\W.*|where|join|left|right|full|cross|natural|on|using|group|order|limit|having|union|except|intersect|window|indexed|not|end|)$/s;
/** What may stand beside a whole condition. */
const BOUNDS = new Set<unknown>([undefined, "and", "or", "where", "when", "on", "then", "begin", "having", ";"]);

/** Where `names` are given, any other text in double quotes is a string, as SQLite reads it. */
export function parseSql(text: string, names?: readonly string[]): Sql {
  const words = (text.match(TOKEN) ?? []).flatMap((token) => {
    if (/^(?:--|\/\*)/.test(token)) return [];
    if (token[0] === "'") return token;
    const word = token.toLowerCase();
    if (!/^["`[]./s.test(token)) return OPTIONAL.has(word) ? [] : (SAME_AS.get(word) ?? word);
    const isString = token[0] === '"' && names?.every((name) => `"${name.toLowerCase()}"` !== word);
    return isString ? `'${token.slice(1, -1)}'` : word.slice(1, -1);
  });
  const open: Sql[] = [[]];
  for (const word of withoutAliases(words)) {
    if (word === "(") open.push([]);
    else if (word === ")" && open.length > 1) open.at(-2)?.push(open.pop() as Sql);
    else open.at(-1)?.push(word);
  }
  return open[0] as Sql;
}

/** A column is named by its table, or by itself where there is only one. */
function withoutAliases(words: string[]): string[] {
  const places = words.flatMap((word, at) =>
    BEFORE_A_TABLE.has(word) && words[at + 1] !== "(" && words[at - 1] !== "distinct" ? at + 1 : [],
  );
  const tables = places.map((at) => words[at] as string);
  if (new Set(tables).size < tables.length) return words;
  const aliased = places.filter((at) => !NO_ALIAS.test(words[at + 1] ?? ""));
  const tableOf = new Map(aliased.map((at) => [words[at + 1], words[at] as string]));
  const named = words.map((word, at) => (words[at + 1] === "." && tableOf.get(word)) || word);
  const isQualifier = (at: number): boolean => tables.length === 1 && named[at] === tables[0] && named[at + 1] === ".";
  return named.filter((_, at) => !aliased.includes(at - 1) && !isQualifier(at) && !isQualifier(at - 1));
}

export function spellSql(sql: Sql): string {
  return simplified(sql)
    .map((part) => (typeof part === "string" ? part : `(${spellSql(part)})`))
    .reduce((text, word) => text + (/^[.,;]$/.test(word) || /^$|[a-z_]\.$/.test(text.slice(-2)) ? "" : " ") + word, "")
    .replace("for each row ", "")
    .replaceAll("datetime ('now')", "current_timestamp");
}

/** Each condition that must hold by itself. */
export function conditionsOf(sql: Sql): string[] {
  const plain = simplified(sql);
  const isWhole = ["or", "between", "case"].some((word) => plain.includes(word));
  return (isWhole ? [plain] : splitAt("and", plain)).map(spellSql);
}

export function splitAt(separator: string, sql: Sql): Sql[] {
  const parts: Sql[] = [[]];
  for (const part of sql) {
    if (part === separator) parts.push([]);
    else parts.at(-1)?.push(part);
  }
  return parts;
}

/** Without the parentheses that change nothing, and with the values after `IN` in one order. */
function simplified(sql: Sql): Sql {
  return sql.flatMap((part, at): Sql => {
    if (typeof part === "string") return [part];
    const [inner, around] = [simplified(part), [sql[at - 1], sql[at + 1]]];
    if (inner.includes("select")) return [inner];
    if (around[0] === "in") return [[splitAt(",", inner).map(spellSql).sort().join(", ")]];
    const isNeeded = inner.includes(",") || (inner.includes("or") && around.includes("and"));
    return !isNeeded && around.every((word) => BOUNDS.has(word)) ? inner : [inner];
  });
}
