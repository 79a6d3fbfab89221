import { type Reply, type Session, StartError } from "../model/session.ts";
import { DELIVERED, fault } from "../protocol/wire/transport.ts";
import type { ColumnSession, Surroundings } from "./surroundings.ts";

/** A session whose server can be replaced by another start of it, while its surroundings stay. */
export async function restartable(start: () => Promise<Session>, surroundings?: Surroundings): Promise<ColumnSession> {
  let session = await start();

  async function restart(): Promise<Reply> {
    await session.close();
    try {
      session = await start();
      return DELIVERED;
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      return fault("crash", `It did not start again. ${error.message} ${error.diagnosis.stderr ?? ""}`.trim());
    }
  }

  return {
    surroundings,
    restart,
    get server() {
      return session.server;
    },
    get alive() {
      return session.alive;
    },
    get pid() {
      return session.pid;
    },
    get wasAskedForRoots() {
      return session.wasAskedForRoots;
    },
    request: (...given) => session.request(...given),
    notify: (...given) => session.notify(...given),
    subscribe: (...given) => session.subscribe(...given),
    waitFor: (...given) => session.waitFor(...given),
    listen: (listener) => session.listen(listener),
    reset: () => session.reset(),
    responds: () => session.responds(),
    stderr: (since) => session.stderr(since),
    stderrPosition: () => session.stderrPosition(),
    close: () => session.close().finally(surroundings?.close),
  };
}
