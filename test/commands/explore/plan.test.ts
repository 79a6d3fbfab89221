import { realpathSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { planExplore } from "../../../src/commands/explore/plan.ts";
import { project } from "../../support/cli.ts";

test("--fixture may be a link, and the folder that it leads to is copied", async () => {
  const { dir, path } = project({ "data/a.txt": "a" });
  symlinkSync(path("data"), path("link"), "junction");
  const { fixture } = await planExplore({ cwd: dir, servers: ["a=a", "b=b"], fixture: "link" });
  expect(fixture).toBe(realpathSync(path("data")));
});
