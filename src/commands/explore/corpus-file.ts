// Keeps the corpus of `explore` in the output folder.

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Shard } from "../../model/exploration.ts";
import { writeAll } from "../../report/files.ts";
import { type Corpus, corpusIn, textOfCorpus } from "../../search/corpus.ts";

export class CorpusFile {
  readonly #file: string;

  constructor(cwd: string, outputDir: string, shard: Shard | undefined) {
    this.#file = resolve(
      cwd,
      outputDir,
      "corpus",
      shard ? `shard-${shard.index}-of-${shard.count}.corpus` : "explore.corpus",
    );
  }

  async read(ids: readonly string[]): Promise<Corpus | undefined> {
    return corpusIn(await readFile(this.#file, "utf8").catch(() => ""), ids);
  }

  /** It is only a cache, so a run that cannot keep it is none the worse. */
  async write(corpus: Corpus): Promise<void> {
    await writeAll([{ file: this.#file, opening: /^mcp-rigor corpus /, content: () => [textOfCorpus(corpus)] }]).catch(
      () => {},
    );
  }
}
