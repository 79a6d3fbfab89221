import { messageOf } from "../base/text/words.ts";

const NO_ROOM = "Free some space, or choose another folder with --output-dir.";
const NO_RIGHT = "Choose a folder that you may write to with --output-dir.";
const IN_THE_WAY = "Remove it, or choose another folder with --output-dir.";

export const NOT_OURS =
  "mcp-rigor did not write the file that is there. Move it, or choose another folder with --output-dir.";

const CAUSES: Record<string, string> = {
  ENOSPC: `the disk is full. ${NO_ROOM}`,
  EDQUOT: `the disk quota is used up. ${NO_ROOM}`,
  EFBIG: "it is larger than a file may be here. Raise the limit (ulimit -f), or split the run with --shard.",
  EACCES: `permission denied. ${NO_RIGHT}`,
  EPERM: `permission denied. ${NO_RIGHT}`,
  EROFS: `the file system is read-only. ${NO_RIGHT}`,
  EISDIR: `a folder has its name. ${IN_THE_WAY}`,
  ENOTDIR: `a file stands where its folder should be. ${IN_THE_WAY}`,
  EEXIST: `a file stands where its folder should be. ${IN_THE_WAY}`,
};

export interface WriteFailure {
  file: string;
  cause: unknown;
  /** An earlier run's file is still there, and could be taken for this run's. */
  stale?: boolean;
}

/** A report could not be written: exit code 3. */
export class ReportError extends Error {
  override readonly name = "ReportError";
  readonly files: string[];

  constructor(failures: WriteFailure[]) {
    const byCause = new Map<string, string[]>();
    for (const { file, cause } of failures) byCause.set(explain(cause), [...(byCause.get(explain(cause)) ?? []), file]);
    const lines = [...byCause].map(([cause, files]) => `Could not write ${files.join(", ")}: ${cause}`);
    const stale = failures.filter((failure) => failure.stale).map(({ file }) => file);
    if (stale.length > 0) lines.push(`Do not trust ${stale.join(", ")}: an earlier run's could not be removed.`);
    super(lines.join("\n"), { cause: failures[0]?.cause });
    this.files = failures.map(({ file }) => file);
  }
}

function explain(cause: unknown): string {
  return CAUSES[(cause as NodeJS.ErrnoException | undefined)?.code ?? ""] ?? messageOf(cause);
}
