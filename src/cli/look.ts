import { wantsColor } from "../report/terminal/style.ts";

/** How stdout is to be drawn on now; a terminal may be resized between runs. */
export function stdoutLook(): { columns?: number; color: boolean } {
  const { stdout, env } = process;
  return { columns: stdout.columns ?? (Number(env.COLUMNS) || undefined), color: wantsColor(stdout, env) };
}
