const EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 130, SIGBREAK: 130 } as const;
// A terminal and the npm or npx above us each pass on one Ctrl-C.
const ECHO_MS = 1000;

/** Aborts at the first signal, with its name as the reason. A later one exits at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const [name, code] of Object.entries(EXIT_CODES)) {
    process.on(name, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(code);
      controller.abort(name);
    });
  }
  // A file past its size limit is a failed write. Alone with this signal, the lock package would end the process.
  process.on("SIGXFSZ", () => {});
  return controller.signal;
}
