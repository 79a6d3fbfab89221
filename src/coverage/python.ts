import { readFileSync } from "node:fs";
import { statementsByLine } from "./lines.ts";
import { type FileCounts, filesIn, type RealOf, type Runtime } from "./runtime.ts";

/** As ../preloads/coverage.py writes it. */
interface Outline {
  key: string;
  path: string;
  text: string;
  spans: [line: number, end: number][];
  functions: { name: string; line: number; body: number; end: number }[];
}

export const pythonRuntime: Runtime = {
  prepare: async (_, folder) => ({ read: async (realOf) => read(folder, realOf) }),
};

/** A line's count is the number of starts in which it ran. */
function read(folder: string, realOf: RealOf): FileCounts[] {
  const starts = new Map<string, number>();
  for (const file of filesIn(folder, ".hits")) {
    for (const hit of readFileSync(file, "utf8").split("\n")) starts.set(hit, (starts.get(hit) ?? 0) + 1);
  }
  return filesIn(folder, ".outline").flatMap((file) => {
    const { key, path: seen, text, spans, functions }: Outline = JSON.parse(readFileSync(file, "utf8"));
    const path = realOf(seen);
    if (!path) return [];
    const statements = spans.map(([line, end]) => ({ line, end, count: 0 }));
    // Python may report any line of a statement, and not its first.
    for (const [line, statement] of statementsByLine(statements)) {
      statement.count = Math.max(statement.count, starts.get(`${key} ${line}`) ?? 0);
    }
    const countAt = (body: number): number => statements.find(({ line }) => line >= body)?.count ?? 0;
    return {
      path,
      text,
      statements,
      functions: functions.map(({ body, ...one }) => ({ ...one, count: countAt(body) })),
    };
  });
}
