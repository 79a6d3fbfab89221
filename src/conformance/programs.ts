// Two small programs that run beside the suite. They are text here, so that a bundle needs no files of its own.

/**
 * Loaded into the suite, whose mock servers would otherwise listen on every interface. `listen` itself cannot be given
 * the address: it would then bind later, and the suite reads the port at once.
 */
export const LOOPBACK_ONLY = `
const { prototype } = require("node:net").Server;
const listen = prototype._listen2;
prototype._listen2 = function (address, port, family, ...rest) {
  return address || port < 0 ? listen.call(this, address, port, family, ...rest) : listen.call(this, "127.0.0.1", port, 4, ...rest);
};
`;

export const LAUNCH_VARIABLE = "MCP_RIGOR_LAUNCH";

/**
 * Starts the client under test. The suite cuts its command at spaces and gives it to a shell, takes death by a signal
 * for exit code 0, and waits for as long as anything holds the client's pipes.
 */
export const LAUNCHER = `
const { file, args, cwd, env } = JSON.parse(process.env.${LAUNCH_VARIABLE});
for (const [name, value] of Object.entries(process.env)) if (name.startsWith("MCP_CONFORMANCE_")) env[name] = value;
const client = require("node:child_process").spawn(file, [...args, process.argv[2]], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
client.stdout.pipe(process.stderr, { end: false });
client.stderr.pipe(process.stderr, { end: false });
const end = (code, words) => process.stderr.write(words, () => process.exit(code));
client.on("error", (error) => end(1, error.message));
client.on("exit", (code, signal) => {
  const report = () => end(code ?? 1, signal ? "\\nThe client was ended by " + signal + "." : "");
  client.on("close", report);
  setTimeout(report, 200);
});
process.on("SIGTERM", () => {
  client.kill("SIGKILL");
  process.exit(1);
});
`;
