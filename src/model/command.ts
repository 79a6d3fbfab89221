/** A command beside the server: its build, its reset, an observer or a mock. Its texts may hold placeholders. */
export interface BuildStep {
  command: string;
  args: string[];
  /** Absolute. */
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
}
