// Finds the lines that serve one tool: those under its name or in its own file, and under the functions that they call.
// It goes by indentation alone, and so reads any language that is laid out as usual.

const LONGEST_LINE = 400;
const MOST_LINES = { ofABlock: 150, ofATool: 600 };
/** A name with more definitions than this is a common one, such as `run`. Each server may have one or two. */
const MOST_NAMESAKES = 4;
const DEFINITION =
  /\b(?:def|function\*?|fn|func(?: \([^)]*\))?|class) (\w+)|\b(?:const|let|var) (\w+) = |^\s*(?:\w+ )*(\w+)\([^()]*\)[^(){};=]*\{$/;
/** It may be longer than the code, and need not keep its indentation. */
const DOCSTRING = /(?<=:\r?\n)[ \t]*r?"""[\s\S]*?"""/g;
const QUOTED_NAME = /["'`]([\w.-]{3,})["'`]/g;
const CONSTANT = /\b[A-Z][A-Z_\d]{2,}\b/g;
const CONSTANT_WITH_A_NAME = /\b([A-Z][A-Z_\d]{2,})(?:: [&\w]+ =| =|:) ["'`]([\w.-]{3,})["'`]/;
/** A function that is called or handed on, or a constant. */
const USED_NAME = /\b(?:\w{5,}(?=\)?\()|(?<=\(|handler: )[a-z]+[A-Z_]\w+(?=\)|,$)|[A-Z][A-Z_]{4,}\b)/g;

export class SourceIndex {
  readonly #lines: string[];
  readonly #tools: Set<string>;
  /** Many servers spell a tool's name once, as a constant or a member of an enum. */
  readonly #toolsByConstant = new Map<string, string>();
  /** By name, the lines that define it or that quote a tool's. */
  readonly #starts = new Map<string, number[]>();
  /** By tool, the lines of the short files that name no other. */
  readonly #ownFiles = new Map<string, number[]>();

  constructor(sources: readonly string[], tools: readonly string[]) {
    const files = sources.map((source) =>
      source
        .replace(DOCSTRING, "")
        .split("\n")
        .filter(({ length }) => length <= LONGEST_LINE),
    );
    this.#lines = files.flat();
    this.#tools = new Set(tools.map(plainNameOf));
    for (const line of this.#lines) {
      const [, constant = "", name = ""] = CONSTANT_WITH_A_NAME.exec(line) ?? [];
      if (this.#tools.has(plainNameOf(name))) this.#toolsByConstant.set(constant, name);
    }
    let first = 0;
    for (const file of files) {
      this.#addFile(file, first);
      first += file.length;
    }
  }

  /** `first` is the number of its first line among those of all files. */
  #addFile(file: string[], first: number): void {
    const named = new Set<string>();
    for (const [offset, line] of file.entries()) {
      const [tools, defined] = [this.#toolsIn(line), line.match(DEFINITION)?.slice(1).join("")];
      for (const tool of tools) named.add(tool);
      for (const name of new Set([...tools, ...(defined ? [plainNameOf(defined)] : [])]))
        this.#starts.get(name)?.push(first + offset) ?? this.#starts.set(name, [first + offset]);
    }
    const [tool, another] = named;
    if (!tool || another || file.length > MOST_LINES.ofABlock) return;
    this.#ownFiles.set(tool, [...(this.#ownFiles.get(tool) ?? []), ...file.map((_, offset) => first + offset)]);
  }

  /** The nearest first. */
  linesOf(tool: string): string[] {
    const own = plainNameOf(tool);
    const [names, lines] = [new Set([own]), new Set<number>()];
    // These are what is counted, since two releases of a server share most of their lines.
    const texts = new Set<string | undefined>();
    for (const name of names) {
      const starts = this.#starts.get(name) ?? [];
      if (texts.size >= MOST_LINES.ofATool) break;
      if (name !== own && (starts.length > MOST_NAMESAKES || this.#tools.has(name))) continue;
      const blocks = starts.flatMap((start) => this.#blockAt(start, own));
      for (const at of [...blocks, ...(this.#ownFiles.get(name) ?? [])]) {
        lines.add(at);
        texts.add(this.#lines[at]);
        for (const used of this.#lines[at]?.match(USED_NAME) ?? []) names.add(plainNameOf(used));
      }
    }
    return [...lines].map((at) => this.#lines[at] as string);
  }

  #blockAt(start: number, tool: string): number[] {
    const first = this.#lines[start] as string;
    // A name that is one argument or member is followed by the others, at its own depth.
    const least = indentOf(first) + (/[,)\]]\s*$/.test(first) && this.#toolsIn(first).length > 0 ? 0 : 1);
    const block = [start];
    for (const line of this.#lines.slice(start + 1, start + MOST_LINES.ofABlock)) {
      const goesOn = indentOf(line) >= least || /^\s*($|\).*[:{]\s*$|\}.*[{(]\s*$)/.test(line);
      if (!goesOn || (indentOf(line) <= indentOf(first) && this.#toolsIn(line).some((name) => name !== tool))) break;
      block.push(start + block.length);
    }
    return block;
  }

  #toolsIn(line: string): string[] {
    const quoted = [...line.matchAll(QUOTED_NAME)].map(([, name = ""]) => name);
    const ofConstants = (line.match(CONSTANT) ?? []).flatMap((one) => this.#toolsByConstant.get(one) ?? []);
    return [...quoted, ...ofConstants].map(plainNameOf).filter((name) => this.#tools.has(name));
  }
}

/** The same for `add_row`, `addRow` and `_add_row`. */
export function plainNameOf(name: string): string {
  return name.toLowerCase().replace(/[\W_]/g, "");
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
