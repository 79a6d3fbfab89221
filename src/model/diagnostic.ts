/** Lines and columns count from 1. `file` is relative to the working folder, with `/`. */
export interface SourcePlace {
  file: string;
  line: number;
  column: number;
}

/** One thing wrong with what the user wrote. */
export interface Diagnostic {
  message: string;
  fix?: string;
  place?: SourcePlace;
  /** The user's own line at `place`. */
  sourceLine?: string;
}

/** Bad usage, registry, spec or stored result: exit code 2. It holds every problem found, not only the first. */
export class UsageError extends Error {
  override readonly name = "UsageError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic | Diagnostic[]) {
    const all = [diagnostics].flat();
    super(all.map(describeDiagnostic).join("\n"));
    this.diagnostics = all;
  }
}

/** `--against git:REF` for servers that have no earlier version there, whatever their entries might say. */
export class NoPastError extends UsageError {}

/** The machine lacks something that a run needs: exit code 3. */
export class MachineError extends Error {
  override readonly name = "MachineError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostic: Diagnostic) {
    super(describeDiagnostic(diagnostic));
    this.diagnostics = [diagnostic];
  }
}

export function formatPlace({ file, line, column }: SourcePlace): string {
  return `${file}:${line}:${column}`;
}

export function describeDiagnostic({ message, fix, place }: Diagnostic): string {
  return [place && `${formatPlace(place)}:`, message, fix].filter(Boolean).join(" ");
}
