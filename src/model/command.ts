/** A command beside the server: its build, its reset, an observer or a mock. Its texts may hold placeholders. */
export interface BuildStep {
  command: string;
  args: string[];
  /** Absolute. */
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
}

/** What to run, with every placeholder filled in. */
export interface Command {
  stage: "build" | "start";
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}
