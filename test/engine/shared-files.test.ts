import { expect, test } from "vitest";
import { runMerge } from "../../src/commands/merge/merge.ts";
import { runMatrix } from "../../src/commands/test/test.ts";
import { inProcess } from "../support/in-process.ts";
import { stateful, tool } from "./stateful.ts";
import { run } from "./upstreams/support.ts";

inProcess();

const ID = "(shared session)/files left";
const rooted = (...ids) => ({ implementations: ids.map((id) => stateful(id, { env: { ROOT: "${sandbox}" } })) });
const spec = (more = {}) => ({
  isolation: "shared",
  tests: [
    { name: "saves", steps: [tool("save", { text: "a" })] },
    { name: "counts", steps: [tool("count")] },
  ],
  ...more,
});
const diverging = ({ cases }) => cases.flatMap(({ id, parity }) => (parity === "diverge" ? id : []));

test("what a shared session leaves outside its cells' folders is compared, live, merged and recorded", async () => {
  const { result, folder, cases } = await run(rooted("plain", "upper", "forgetful"), spec());
  expect([result.exitCode, diverging(result)]).toEqual([1, [ID]]);
  expect(cases["files left"].groups).toHaveLength(3);

  const cwd = folder.dir;
  for (const id of ["plain", "forgetful"]) await runMatrix({ cwd, implementations: [id], outputDir: id });
  expect(diverging(await runMerge({ cwd, files: ["forgetful/results.json", "plain/results.json"] }))).toEqual([ID]);
  const against = (id, recorded) => runMatrix({ cwd, implementations: [id], against: `${recorded}/results.json` });
  expect(diverging(await against("plain", "forgetful"))).toEqual([ID]);
  expect(diverging(await against("forgetful", "plain"))).toEqual([ID]);
  expect((await against("forgetful", "forgetful")).cases).toHaveLength(2);
  expect(diverging(await runMatrix({ cwd, implementations: ["plain", "upper"], cases: [ID] }))).toEqual([ID]);
});

test("each shard answers for its own session, and the specs' rules hold for those files", async () => {
  const { result, folder } = await run(rooted("plain", "upper"), spec({ compare: { ignoreFiles: ["*.txt"] } }));
  expect(result.exitCode).toBe(0);

  folder.write("specs/s.json", spec());
  for (const index of [1, 2]) await runMatrix({ cwd: folder.dir, shard: { index, count: 2 }, outputDir: `${index}` });
  const merged = await runMerge({ cwd: folder.dir, files: ["1/results.json", "2/results.json"] });
  expect([merged.cases.length, diverging(merged)]).toEqual([3, [`${ID} by shard 2 of 2`]]);
});
