// `enable_dates` and the tool that it adds, without the SDKs' ways to notify and to run a task.
import { z } from "zod";
import { type ToolResult, textResult } from "../tool.ts";

/** For the whole process, since a stateless request over HTTP gets a server of its own. */
export const dates = { areEnabled: false };

export const TASK_TTL_MS = 60_000;
export const TASK_POLL_MS = 10;

const WEEKDAY = new Intl.DateTimeFormat("en-US", { weekday: "long", timeZone: "UTC" });

export const enableDates = {
  name: "enable_dates",
  config: { description: "Adds the weekday tool.", annotations: { readOnlyHint: false }, inputSchema: z.object({}) },
  message: "Dates are enabled",
};

export const weekday = {
  name: "weekday",
  config: {
    description: "Names the day of the week of a date.",
    annotations: { readOnlyHint: true },
    inputSchema: z.object({ date: z.string().meta({ format: "date" }) }),
  },

  /** Returns its refusal, since no SDK catches what a task throws. */
  run({ date }: { date: string }): ToolResult & { isError?: true } {
    const midnight = new Date(`${date}T00:00:00Z`);
    // Date takes February 30 for a day in March.
    const isDate = midnight.getUTCFullYear() >= 1 && midnight.toISOString().slice(0, 10) === date;
    return isDate ? textResult(WEEKDAY.format(midnight)) : { ...textResult(`Not a date: ${date}`), isError: true };
  },
};
