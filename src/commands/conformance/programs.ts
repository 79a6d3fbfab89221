// Two small programs that run beside the suite. They are text here, so that a bundle needs no files of its own.

export const HEADERS_VARIABLE = "MCP_RIGOR_HEADERS";

/**
 * Loaded into the suite. Its mock servers would listen on every interface; `listen` itself cannot be given an address,
 * since it would then bind later, and the suite reads the port at once. And it has no option for a server's headers,
 * which go to that server's origin alone and never replace one of the suite's own.
 */
export const PRELOAD = `
const { prototype } = require("node:net").Server;
const listen = prototype._listen2;
prototype._listen2 = function (address, port, family, ...rest) {
  return address || port < 0 ? listen.call(this, address, port, family, ...rest) : listen.call(this, "127.0.0.1", port, 4, ...rest);
};

const { origin, headers = {} } = JSON.parse(process.env.${HEADERS_VARIABLE} ?? "{}");
const lacking = (names) => Object.entries(headers).filter(([name]) => !names.some((own) => own.toLowerCase() === name.toLowerCase()));
require("node:diagnostics_channel").subscribe("undici:request:create", ({ request }) => {
  if (new URL(request.origin).origin !== origin) return;
  for (const [name, value] of lacking(request.headers.filter((_, at) => at % 2 === 0))) request.addHeader(name, value);
});
const http = require("node:http");
const send = http.request;
http.request = (options, ...rest) => {
  const ours = options.hostname && new URL("http://" + options.hostname + ":" + options.port).origin === origin;
  const added = Object.fromEntries(lacking(Object.keys(options.headers ?? {})));
  return send(ours ? { ...options, headers: { ...options.headers, ...added } } : options, ...rest);
};
`;

export const LAUNCH_VARIABLE = "MCP_RIGOR_LAUNCH";

/**
 * Starts the client under test. The suite cuts its command at spaces and gives it to a shell, takes death by a signal
 * for exit code 0, and waits for as long as anything holds the client's pipes.
 */
export const LAUNCHER = `
const { stderr, exit } = process;
const { file, args, cwd, env } = JSON.parse(process.env.${LAUNCH_VARIABLE});
for (const [name, value] of Object.entries(process.env)) if (name.startsWith("MCP_CONFORMANCE_")) env[name] = value;
const client = require("node:child_process").spawn(file, [...args, process.argv[2]], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
client.stdout.pipe(stderr, { end: false });
client.stderr.pipe(stderr, { end: false });
const end = (code, words) => stderr.write(words, () => exit(code));
client.on("error", (error) => end(1, error.message));
client.on("exit", (code, signal) => {
  const report = () => end(code ?? 1, signal ? "\\nThe client was ended by " + signal + "." : "");
  client.on("close", report);
  setTimeout(report, 200);
});
process.on("SIGTERM", () => {
  client.kill("SIGKILL");
  exit(1);
});
`;
