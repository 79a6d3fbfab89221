import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect } from "vitest";
import { project } from "../../support/cli.ts";
import { testNeeding } from "../../support/needs.ts";
import { copyCheckout, expectLibraryToWork, npm, pack } from "./support.ts";

const test = testNeeding(
  "the npm registry and git, which MCP_RIGOR_FULL=1 promises",
  process.env.MCP_RIGOR_FULL === "1",
);
const INSTALL_MS = 600_000;

async function expectToInstall(source) {
  const app = project({ "package.json": { type: "module" } });
  await npm(["install", "--no-audit", "--no-fund", "--prefer-offline", source], app.dir);
  const { stdout } = await npm(["exec", "--no", "--", "mcp-rigor", "--version"], app.dir);
  expect(stdout).toBe(app.json("node_modules/mcp-rigor/package.json").version);
  expect(app.read("node_modules/mcp-rigor/dist/types/src/index.d.ts")).toContain("runMatrix");
  await expectLibraryToWork(app.dir);
}

test("npm installs the tarball", async () => expectToInstall(await pack(project().dir)), INSTALL_MS);

test(
  "npm builds and installs it from a git URL",
  async () => {
    const { dir } = project();
    copyCheckout(dir);
    const git = (...args) =>
      execa("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], { cwd: dir });
    await git("init");
    await git("add", ".");
    await git("commit", "--no-gpg-sign", "--message", "Copy");
    await expectToInstall(`git+${pathToFileURL(dir)}`);
  },
  INSTALL_MS,
);
