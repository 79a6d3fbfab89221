import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { slashed, textInFile } from "../../base/folders.ts";
import { shellLine } from "../../base/text/words.ts";
import { RUNNER } from "../../model/package.ts";
import { type Counterpart, dependsOnRunner, npmFolderOf, repositoryRootOf } from "./repository.ts";

export const SOURCE_VARIABLE = "MCP_RIGOR_SOURCE";

function pathBetween(from: string, to: string): string {
  return slashed(relative(from, to));
}

function workingDirectory(folder: string): string {
  return `working-directory: ${JSON.stringify(folder || ".")}`;
}

/** From the project's folder. Where another project of the repository has the plain name, this one's folder is added. */
export function workflowFile(cwd: string): string {
  const folder = pathBetween(repositoryRootOf(cwd), cwd);
  const named = (suffix: string): string => join(repositoryRootOf(cwd), `.github/workflows/mcp-rigor${suffix}.yml`);
  const isOfAnother =
    folder !== "" && existsSync(named("")) && !textInFile(named(""))?.includes(workingDirectory(folder));
  return pathBetween(cwd, named(isOfAnother ? `-${folder.replace(/[^\p{L}\d._]+/gu, "-")}` : ""));
}

export function workflowText(cwd: string, variables: string[], args: string[], counterpart?: Counterpart): string {
  const root = repositoryRootOf(cwd);
  const folder = pathBetween(root, cwd);
  const reports = pathBetween(root, join(cwd, "test-results"));
  const runner = dependsOnRunner(cwd)
    ? pathBetween(cwd, join(npmFolderOf(cwd) ?? cwd, "node_modules/.bin", RUNNER.name))
    : `"$RUNNER_TEMP/rigor/node_modules/.bin/${RUNNER.name}"`;
  const line = (command: string): string => `${runner} ${command} ${shellLine(args)}`.trim();
  // GitHub keeps names that begin with GITHUB_ for itself.
  const secrets = variables
    .filter((name) => /^[A-Za-z_]\w*$/.test(name))
    .map((name) => `    ${name}: \${{ secrets.${name.replace(/^(?=GITHUB_(?!TOKEN$))/i, "MCP_")} }}`);
  const env = secrets.length > 0 ? ["  env:", ...secrets] : [];
  const test =
    counterpart === "base"
      ? [
          'if [ "$GITHUB_EVENT_NAME" = pull_request ]; then',
          "  # The checkout is the pull request merged into its base, also from a fork. So its first parent is the base.",
          "  git update-ref refs/base HEAD^1",
          `  ${line("test")} --against git:base`,
          "else",
          `  ${line("test")}`,
          "fi",
        ]
      : [line("test")];
  const steps = [
    ...setUpSteps(cwd, counterpart),
    "- run: |",
    ...test.map((text) => `    ${text}`),
    ...env,
    ...(counterpart ? exploreSteps(line("explore"), env, reports, counterpart) : []),
    "- if: ${{ !cancelled() }}",
    '  run: find test-results -maxdepth 2 -name summary.md -exec cat {} + >> "$GITHUB_STEP_SUMMARY" || true',
    "- if: ${{ !cancelled() }}",
    "  uses: actions/upload-artifact@v7",
    "  with:",
    "    name: mcp-rigor",
    `    path: ${JSON.stringify(reports)}`,
  ];
  const lines = [
    `name: ${folder ? JSON.stringify(`MCP parity of ${folder}`) : "MCP parity"}`,
    "on: [push, pull_request]",
    "permissions:",
    "  contents: read",
    "jobs:",
    "  parity:",
    "    runs-on: ubuntu-latest",
    ...(folder ? ["    defaults:", "      run:", `        ${workingDirectory(folder)}`] : []),
    "    steps:",
    ...steps.map((text) => `      ${text}`),
  ];
  return `${lines.join("\n")}\n`;
}

/** The runner never comes from the npm registry, where its name could be anyone's. */
function setUpSteps(cwd: string, counterpart: Counterpart): string[] {
  const [root, npm] = [repositoryRootOf(cwd), npmFolderOf(cwd)];
  const hasSubmodules = existsSync(join(root, ".gitmodules"));
  const checkout = [
    // No lesser depth is sure to hold the base's commit of a submodule.
    ...(counterpart === "base" ? [`    fetch-depth: ${hasSubmodules ? 0 : 2}`] : []),
    ...(hasSubmodules ? ["    submodules: recursive"] : []),
  ];
  return [
    "- uses: actions/checkout@v6",
    ...(checkout.length > 0 ? ["  with:", ...checkout] : []),
    "- uses: actions/setup-node@v6",
    "  with:",
    "    node-version: 22",
    "# Set up your servers' own toolchains and dependencies here.",
    ...(npm ? [`- run: ${existsSync(join(npm, "package-lock.json")) ? "npm ci" : "npm install"}`] : []),
    ...(npm && npm !== cwd ? [`  ${workingDirectory(pathBetween(root, npm))}`] : []),
    ...(dependsOnRunner(cwd)
      ? []
      : [
          `- name: Install ${RUNNER.name}`,
          `  run: npm install --prefix "$RUNNER_TEMP/rigor" "\${SOURCE:?Set the repository variable ${SOURCE_VARIABLE}}"`,
          "  env:",
          `    # The git URL of ${RUNNER.name}, or the URL of its tarball.`,
          "    # A pull request from a fork may get no variables. To serve those, write the URL here.",
          `    SOURCE: \${{ vars.${SOURCE_VARIABLE} }}`,
        ]),
  ];
}

/** The corpus is saved by a step of its own, since actions/cache saves only after a green job. */
function exploreSteps(explore: string, env: string[], reports: string, counterpart: Counterpart): string[] {
  const path = `    path: ${JSON.stringify(`${reports}/explore/corpus`)}`;
  return [
    "# The search goes on from what its last run learnt.",
    "- id: corpus",
    ...(counterpart === "base" ? ["  if: github.event_name == 'pull_request'"] : []),
    "  uses: actions/cache/restore@v5",
    "  with:",
    path,
    "    key: mcp-rigor-corpus-${{ github.run_id }}-${{ github.run_attempt }}",
    "    restore-keys: mcp-rigor-corpus-",
    "- if: steps.corpus.outcome == 'success'",
    `  run: |`,
    `    ${explore} --output-dir test-results/explore${counterpart === "base" ? " --against git:base" : ""}`,
    ...env,
    "- if: ${{ !cancelled() && steps.corpus.outcome == 'success' }}",
    "  uses: actions/cache/save@v5",
    "  with:",
    path,
    "    key: ${{ steps.corpus.outputs.cache-primary-key }}",
  ];
}
