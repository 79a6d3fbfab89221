import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellLine } from "../../base/text/words.ts";
import type { Implementation } from "../../model/implementation.ts";
import { RUNNER } from "../../model/package.ts";
import { programOf } from "../common/earlier/program.ts";
import { Relocation, realPathOf, withEnvironment } from "../common/earlier/relocate.ts";

export const WORKFLOW_FILE = ".github/workflows/mcp-rigor.yml";
export const SOURCE_VARIABLE = "MCP_RIGOR_SOURCE";

export function dependsOnRunner(cwd: string): boolean {
  try {
    const { dependencies, devDependencies } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
    return RUNNER.name in { ...dependencies, ...devDependencies };
  } catch {
    return false;
  }
}

/** A lone server has only its own past to be compared with, and only if its code is in the project. */
export function hasPast(columns: readonly Implementation[], cwd: string): boolean {
  const servers = columns.filter(({ role }) => role === "server");
  const [first] = servers;
  if (first?.command === undefined || servers.some(({ entryId }) => entryId !== first.entryId)) return false;
  const { command, args, env, cwd: folder } = first;
  const root = realPathOf(cwd);
  const launch = {
    words: [command, ...args].map(withEnvironment),
    cwd: folder,
    env: { PATH: process.env.PATH ?? "", ...env },
  };
  return programOf(launch, new Relocation(root, root)).isOwn;
}

/** The runner never comes from the npm registry, where its name could be anyone's. */
export function workflowText(cwd: string, variables: string[], args: string[], comparesWithBase = false): string {
  const isLocal = dependsOnRunner(cwd);
  const install = existsSync(join(cwd, "package-lock.json")) ? "npm ci" : "npm install";
  // GitHub keeps names that begin with GITHUB_ for itself.
  const secrets = variables
    .filter((name) => /^[A-Za-z_]\w*$/.test(name))
    .map((name) => `          ${name}: \${{ secrets.${name.replace(/^(?=GITHUB_(?!TOKEN$))/i, "MCP_")} }}`);
  const command = `${isLocal ? `node_modules/.bin/${RUNNER.name}` : `"$RUNNER_TEMP/rigor/node_modules/.bin/${RUNNER.name}"`} test`;
  const run = [command, shellLine(args)].join(" ").trim();
  const script = comparesWithBase
    ? [
        'if [ "$GITHUB_EVENT_NAME" = pull_request ]; then',
        "  # The checkout is the pull request merged into its base, also from a fork. So its first parent is the base.",
        "  git tag --force base HEAD^1",
        `  ${run} --against git:base`,
        "else",
        `  ${run}`,
        "fi",
      ]
    : [run];
  const lines = [
    "name: MCP parity",
    "on: [push, pull_request]",
    "permissions:",
    "  contents: read",
    "jobs:",
    "  parity:",
    "    runs-on: ubuntu-latest",
    "    steps:",
    "      - uses: actions/checkout@v6",
    ...(comparesWithBase ? ["        with:", "          fetch-depth: 2"] : []),
    "      - uses: actions/setup-node@v6",
    "        with:",
    "          node-version: 22",
    "      # Set up your servers' own toolchains and dependencies here.",
    ...(existsSync(join(cwd, "package.json")) ? [`      - run: ${install}`] : []),
    ...(isLocal
      ? []
      : [
          `      - name: Install ${RUNNER.name}`,
          `        run: npm install --prefix "$RUNNER_TEMP/rigor" "\${SOURCE:?Set the repository variable ${SOURCE_VARIABLE}}"`,
          "        env:",
          `          # The git URL of ${RUNNER.name}, or the URL of its tarball.`,
          "          # A pull request from a fork may get no variables. To serve those, write the URL here.",
          `          SOURCE: \${{ vars.${SOURCE_VARIABLE} }}`,
        ]),
    "      - run: |",
    ...script.map((line) => `          ${line}`),
    ...(secrets.length > 0 ? ["        env:", ...secrets] : []),
    "      - if: ${{ !cancelled() && hashFiles('test-results/summary.md') != '' }}",
    '        run: cat test-results/summary.md >> "$GITHUB_STEP_SUMMARY"',
    "      - if: ${{ !cancelled() }}",
    "        uses: actions/upload-artifact@v7",
    "        with:",
    "          name: mcp-rigor",
    "          path: test-results",
  ];
  return `${lines.join("\n")}\n`;
}
