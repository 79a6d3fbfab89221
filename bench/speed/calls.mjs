// What every contender sends, so that the specs, the floor and the peer cannot drift apart.

/** `echo` is server-everything's, `echo_text` the bundled servers', and `fill` that of fill-server.mjs. */
export function callAt({ tool, bytes }, number) {
  const text = `message ${number}`;
  if (tool === "echo") return { input: { message: text }, pattern: `^Echo: ${text}$` };
  if (tool === "echo_text") return { input: { text }, pattern: `^${text}$` };
  return { input: { text, bytes }, pattern: `^${text}:` };
}

/** Does `work` for each number below `count`, with `width` of them under way at once. */
export async function inLanes(count, width, work) {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

/** `open` gives a session with `call` and `close`. A session per cell keeps `job.starts` processes going. */
export async function runJob(job, open) {
  const { servers, cases, inFlight, starts } = job;
  if (job.isolation === "test") {
    return inLanes(cases * servers.length, starts, async (cell) => {
      const session = await open(servers[cell % servers.length]);
      await session.call(callAt(job, Math.floor(cell / servers.length)));
      await session.close();
    });
  }
  const column = async (server) => {
    const session = await open(server);
    await inLanes(cases, inFlight, (number) => session.call(callAt(job, number)));
    await session.close();
  };
  await Promise.all(servers.map(column));
}
