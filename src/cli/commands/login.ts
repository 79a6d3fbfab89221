import type { Command } from "commander";
import type { LoginOutcome } from "../../commands/login/login.ts";
import { visible } from "../../report/visible.ts";
import { examples, milliseconds, repeatable, wholeNumber } from "../flags.ts";
import { interruption } from "../signals.ts";

interface LoginFlags {
  config?: string;
  server?: string[];
  scope?: string;
  port?: number;
  timeout?: number;
  browser: boolean;
  forget?: boolean;
}

const WAIT_MS = 300_000;

export function addLogin(program: Command): void {
  program
    .command("login")
    .description("log in to a server behind OAuth, in the browser")
    .argument("<id>", "the implementation")
    .option("--config <file>", "the registry, or a host's file")
    .option("--server <id=url>", "a server that needs no registry", repeatable)
    .option("--scope <scopes>", "separated by spaces (default: oauth.scope, else what the server asks for)")
    .option("--port <n>", "of the redirect to http://127.0.0.1:PORT/callback (default: a free one)", wholeNumber(1))
    .option("--timeout <ms>", "how long to wait for the browser (default: 5m)", milliseconds)
    .option("--no-browser", "only print the address")
    .option("--forget", "remove the stored login")
    .addHelpText("after", examples("mcp-rigor login staging", 'mcp-rigor login staging --scope "read write"'))
    .action(login);
}

async function login(id: string, flags: LoginFlags): Promise<void> {
  const { server: servers, port = 0, timeout: timeoutMs = WAIT_MS, browser, ...rest } = flags;
  const signal = interruption();
  const [{ runLogin }, { openBrowser }, { EXIT }] = await Promise.all([
    import("../../commands/login/login.ts"),
    import("../../protocol/auth/browser.ts"),
    import("../../verdict/problems.ts"),
  ]);
  const show = (page: URL, printable: string): void => {
    process.stderr.write(`To log in to ${visible(id)}, open:\n${printable}\n`);
    if (browser) openBrowser(page);
  };
  const outcome = await runLogin({ ...rest, id, servers, port, timeoutMs, signal, show });
  (outcome.status === "failed" ? process.stderr : process.stdout).write(
    linesOf(id, outcome)
      .flatMap((line) => (line ? `${visible(line)}\n` : []))
      .join(""),
  );
  if (outcome.status !== "failed") return;
  process.exitCode = signal.reason === "SIGTERM" ? EXIT.terminated : signal.aborted ? EXIT.interrupted : EXIT.error;
}

function linesOf(id: string, outcome: LoginOutcome): (string | undefined)[] {
  if (outcome.status === "failed") return [outcome.problem.message, outcome.problem.fix];
  if (outcome.status !== "stored")
    return [`${outcome.status === "absent" ? "There is no" : "Removed the"} login to ${id}.`];
  return [
    `Logged in to ${id}${outcome.scope ? ` with the scope "${outcome.scope}"` : ""}.`,
    `The tokens are in ${outcome.file}`,
    outcome.renewable ? undefined : "No refresh token came with them, so log in again when they expire.",
  ];
}
