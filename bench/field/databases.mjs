// Starts a database on loopback for one copy of a server. Each gives its process id, its port and its `reset`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `${port}`;
}

/** It outlives this process, so that a prepared folder can be used by hand. */
async function start(command, args, options, reset) {
  const child = spawn(command, args, { ...options, detached: true, stdio: "ignore" });
  await once(child, "spawn");
  child.unref();
  for (let tries = 0; tries < 150; tries++) {
    if (!(await execa(reset.command, reset.args, { reject: false })).failed) return { pid: child.pid, reset };
    await setTimeout(200);
  }
  child.kill();
  throw new Error(`${command} did not start in ${options.cwd}. Run it there to see why: ${args.join(" ")}`);
}

export async function redis(cwd) {
  mkdirSync(cwd);
  const port = await freePort();
  const reset = { command: "redis-cli", args: ["-h", "127.0.0.1", "-p", port, "flushall"] };
  return {
    port,
    ...(await start("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", ""], { cwd }, reset)),
  };
}

// The server's role is no superuser, so that its SQL can neither run programs nor write files.
const EMPTY_DATABASE = [
  "DROP DATABASE IF EXISTS app WITH (FORCE)",
  `DO $$ DECLARE role name; BEGIN FOR role IN SELECT rolname FROM pg_roles WHERE rolname !~ '^(pg_|postgres$)'
   LOOP EXECUTE format('DROP ROLE %I', role); END LOOP; END $$`,
  "CREATE ROLE app LOGIN",
  "CREATE DATABASE app OWNER app",
];

/** A cluster for each copy, so that all have the same names. */
export async function postgres(cwd) {
  mkdirSync(cwd);
  const options = { cwd };
  if (process.getuid() === 0) {
    // PostgreSQL refuses to run as root.
    options.uid = Number((await execa("id", ["-u", "postgres"])).stdout);
    chownSync(cwd, options.uid, 0);
  }
  const bin = (await execa("pg_config", ["--bindir"])).stdout;
  const init = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync", cwd];
  await execa(join(bin, "initdb"), init, options);

  const port = await freePort();
  const address = ["-h", "127.0.0.1", "-p", port];
  const statements = EMPTY_DATABASE.flatMap((statement) => ["-c", statement]);
  const reset = { command: join(bin, "psql"), args: ["-qX", ...address, "-U", "postgres", ...statements] };
  return { port, ...(await start(join(bin, "postgres"), ["-D", cwd, ...address, "-k", "", "-F"], options, reset)) };
}
