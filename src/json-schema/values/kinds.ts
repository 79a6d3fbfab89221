// What is known of common kinds of text that JSON Schema has no format for, or that servers describe only in words.
import { formatNamed } from "./formats.ts";

export interface TextKind {
  /** Meets an argument's name, written as words in lower case. */
  name?: RegExp;
  /** Meets a description or a refusal. */
  prose?: RegExp;
  /** Well-formed, the plainest first. */
  values: string[];
  /** What one parser takes and the next refuses. */
  nearMisses?: string[];
}

export const COMMA_SEPARATED = /\bcomma[ -](separated|delimited)|separated by commas/i;

const words = (text: string): string[] => text.trim().split(/\s+/);
const samplesOf = (format: string): string[] => formatNamed(format)?.samples ?? [];
const malformed = (format: string): string[] => formatNamed(format)?.malformed ?? [];

/** The names are those of the sample repository. */
export const REVISION: TextKind = {
  name: /\b(rev|revision|ref|commit|commitish|sha|branch)( name| id)?$/,
  prose: /\b(revision|commit (sha|hash|id)|git ref|branch name)/i,
  values: words(`main feature HEAD HEAD~1 v1.0 origin/main HEAD~2 topic/new HEAD:notes.md HEAD:src feature~1 HEAD:
    refs/heads/main HEAD^{tree} main..feature`),
  nearMisses: ["-a", "MAIN", "HEAD~9", "HEAD:none", "a..b", "feature/x", "0".repeat(40)],
};

const KINDS: TextKind[] = [
  {
    name: /\b(time ?zones?|tz|zone)\b/,
    prose: /\btime ?zone|\bIANA\b/i,
    // Offsets of whole, half and quarter hours, in both hemispheres, so that some zone keeps summer time on any day.
    values: words(`Europe/London Asia/Tokyo UTC Asia/Kathmandu America/New_York Australia/Sydney Asia/Kolkata
      Pacific/Kiritimati Pacific/Pago_Pago America/St_Johns Australia/Lord_Howe Pacific/Chatham Etc/GMT+5 US/Pacific`),
    nearMisses: ["europe/london", "Europe", "Europe/Nowhere", "+05:30", "EST", "Z", " UTC"],
  },
  {
    name: /\b(timestamp|date ?time|since|until|before|after|deadline)\b|\w at$/,
    prose: /\b(timestamp|date ?-?time|date and time|ISO[ -]?8601|RFC ?3339)/i,
    values: ["2024-01-15T10:20:30Z", "2024-01-25T10:20:30", "2024-02-05", ...samplesOf("date-time").slice(3, 9)],
    nearMisses: [...malformed("date-time"), "1705314030", "-1"],
  },
  {
    name: /\b(date|day|birthday|due)$/,
    prose: /\b(a|the|start|end|due|invalid) date\b|^date\b/i,
    values: samplesOf("date"),
    nearMisses: malformed("date"),
  },
  {
    name: /\b(time|hour|clock)$/,
    prose: /\bHH:MM\b|\b(24|12)[ -]hour|\btime of day/i,
    values: words("10:20 00:00 23:59 12:00 02:30 13:05 10:20:30"),
    nearMisses: ["9:05", "9:5", "24:00", "12:60", "1:00 PM", "1020", " 10:20"],
  },
  {
    name: /\b(duration|interval|ttl|period)$/,
    prose: /\bduration\b/i,
    values: words("1h 30s 90m 1d 1h30m 500ms PT90M P1D 0s"),
    nearMisses: ["1.5h", "-1h", "1 h", "1H", "60"],
  },
  {
    name: /\b(globs?|wildcard|patterns?|excludes?|includes?|ignores?)$/,
    prose: /\b(glob|wildcard)/i,
    values:
      words(`* *.png **/* *.txt dir a.txt **/*.md sub dir/* .* **/.hidden *.TXT ?.txt [aB].txt *.{txt,sh} dir/** .hidden
      *hidden code.py **/sub !*.txt`),
    nearMisses: ["[a", "dir/", "./a.txt", "A.TXT", "txt"],
  },
  {
    name: /\b(regexp?|regular expression|pattern)s?$/,
    prose: /\bregexp?\b|\bregular expression/i,
    values: samplesOf("regex"),
    nearMisses: malformed("regex"),
  },
  REVISION,
  {
    name: /\be ?mails?( address(es)?)?$/,
    prose: /\be-?mail\b/i,
    values: samplesOf("email"),
    nearMisses: malformed("email"),
  },
  { name: /\b(uuid|guid)s?$/, prose: /\b(uuid|guid)/i, values: samplesOf("uuid"), nearMisses: malformed("uuid") },
  { name: /\b(base ?64|b64)\b/, prose: /\bbase ?64/i, values: samplesOf("base64"), nearMisses: malformed("base64") },
  {
    name: /\b(version|semver)$/,
    prose: /\bsemver|\bsemantic version/i,
    values: words("1.2.3 1.10.0 0.0.0 2.0.0-rc.1 1.2.3+build ^1.2.0"),
    nearMisses: ["v1.2.3", "1.2", "01.2.3", "latest"],
  },
  {
    name: /\b(lang|language|locale)( code)?$/,
    prose: /\b(language (code|tag)|locale|ISO[ -]?639|BCP[ -]?47)/i,
    values: words("en de en-US tr ja pt-BR"),
    nearMisses: ["en_US", "EN", "xx"],
  },
  {
    name: /\bcountry( code)?$/,
    prose: /\bcountry code|\bISO[ -]?3166/i,
    values: words("US DE JP GB"),
    nearMisses: ["us", "USA", "XX"],
  },
  {
    name: /\bcurrency( code)?$/,
    prose: /\bcurrency code|\bISO[ -]?4217/i,
    values: words("USD EUR JPY KWD"),
    nearMisses: ["usd", "XXX"],
  },
  {
    name: /\bcolou?r$/,
    prose: /\bcolou?r\b/i,
    values: words("#ff8800 #000000 #FFF red rgb(1,2,3) #ff880080"),
    nearMisses: ["ff8800", "#ggg"],
  },
  {
    name: /\b(mime( type)?|(media|content) type)$/,
    prose: /\b(mime|media) ?type/i,
    values: ["text/plain", "application/json", "image/png", "text/plain; charset=utf-8"],
    nearMisses: ["TEXT/PLAIN", "text"],
  },
  {
    name: /\b(encoding|charset)$/,
    prose: /\b(character|text|file) (encoding|set)/i,
    values: words("utf-8 ascii latin1 utf-16le base64 hex"),
    nearMisses: ["UTF8"],
  },
  // The search makes the other statements, from the tables that there are.
  { name: /\b(sql|statement)$/, prose: /\bSQL/, values: ["SELECT 1"] },
  {
    name: /\bjson ?path$/,
    prose: /\bJSON ?Path\b/i,
    values: words("$ $.name $[0].name $..name $[*].count $[-1:] $[?(@.count>1)]"),
    nearMisses: ["name", "$.", "$["],
  },
  { name: /\bxpath$/, prose: /\bXPath\b/i, values: words(".//b b[1] @name b/text() count(b)"), nearMisses: ["b["] },
  {
    name: /\bjson( text| string)?$/,
    prose: /\bJSON\b/,
    values: ['{"a":1}', "[1,2]", "{}", '{"b":null,"a":[1.0,"é😀",9007199254740993]}', '"a"', "null"],
    nearMisses: ['{"a":1,"a":2}', "{a:1}", "[1,]"],
  },
  {
    name: /\b(cron|schedule)\b/,
    prose: /\bcron/i,
    values: ["0 12 * * *", "*/15 * * * *", "0 0 29 2 *", "0 9-17 * * 1-5", "0 0 * * 7"],
    nearMisses: ["@daily", "0 0 12 * * *", "60 * * * *"],
  },
  {
    name: /\b(expression|expr|formula)$/,
    prose: /\b(math\w*|arithmetic) expression/i,
    values: ["1 + 2", "2 + 3 * 4", "(1 - 2) / 4", "-7 % 3", "7 / 2", "0.1 + 0.2", "2 ^ 3", "-2 ** 2"],
    nearMisses: ["1 / 0", "1 +"],
  },
  {
    name: /\b(markdown|html)\b/,
    prose: /\b(markdown|html)\b/i,
    values: [
      "# A\n\n*b* **c** `d`\n\n- [x] e\n  - [X] f\n- [ ] h\n- i\n\n```\ng\n```\n",
      "---\ntitle: Ab\ntags: [a, b]\ndraft: true\ncount: 0\ndate: 2024-01-15\n---\n# É\n\n[[ab]] #a [b](a.md)\n",
      '<h1>A</h1><p class="b">c &amp; d<br>e</p>',
    ],
  },
  {
    name: /\bcell( ref(erence)?)?$/,
    prose: /\bA1[ -](notation|style)|\bcell (reference|address)/i,
    values: words("A1 B2 C3 AA10 $A$1"),
    nearMisses: ["a1", "A0", "1A", "A1:B2"],
  },
  {
    name: /\b(cell|data|source) range$/,
    prose: /\b(cell range|range of cells)/i,
    values: words("A1:B2 A1:C3 B2:B2"),
    nearMisses: ["B2:A1", "A:A", "A1"],
  },
  { name: /\bcsv\b/, prose: /\bCSV\b/i, values: ["name,count\nabc,3\nb,10\n", "a,b", 'a,b\r\n1,"c,""d"""\r\n'] },
  { prose: COMMA_SEPARATED, values: ["a,b", "a, b,,a"] },
  {
    name: /\b(phone|tel|telephone|mobile)( number)?$/,
    prose: /\bphone number|\bE\.164/i,
    // Kept for fiction in North America.
    values: ["+12025550100", "(202) 555-0101"],
  },
  // These lead into the sample JSON file.
  { prose: /\bJSONPath\b/i, values: words("$[*].price $[*].name $..count $[0] $"), nearMisses: ["$.none", "$["] },
  { prose: /\bdot[ -](notation|separated)|\bpath to (the|an) array\b/i, values: ["name", "", "0", "0.name", "[0]"] },
  { name: /\b(field|column)s?$/, values: [], nearMisses: ["name", "price"] },
  { prose: /\b(upper[ -]?case|capital) letters/i, values: ["ABC", "DE"] },
  { prose: /\b(numeric|digits|integer)\b/i, values: ["1", "2"] },
  { name: /\b(id|number|count|limit|size|page)s?$/, values: [], nearMisses: ["1", "2"] },
];

export function kindsNamed(words: string): TextKind[] {
  return KINDS.filter(({ name }) => name?.test(words));
}

export function kindsIn(prose: string): TextKind[] {
  return KINDS.filter((kind) => kind.prose?.test(prose));
}
