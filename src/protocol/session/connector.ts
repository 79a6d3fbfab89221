// Sessions: requests and replies in any revision of MCP. A connector finds the revision, and opens them.

import type { Implementation } from "../../model/implementation.ts";
import type { Revision } from "../../model/revision.ts";
import type { Connector, OpenOptions, Session } from "../../model/session.ts";
import { retryingTakenPorts } from "../wire/target.ts";
import type { WireContext } from "../wire/transport.ts";
import { detect, openAt } from "./detect.ts";
import { MirroredHeaders } from "./headers.ts";

export type ConnectorContext = WireContext;

export function createConnector(implementation: Implementation, context: ConnectorContext): Connector {
  const mirrored = new MirroredHeaders();
  let revision: Revision | Promise<Revision> | "auto" = implementation.protocol;

  async function open(options: OpenOptions): Promise<Session> {
    const plan = { implementation, context, options, mirrored };
    if (revision !== "auto") {
      const known = await revision;
      return retryingTakenPorts(implementation, () => openAt(plan, known));
    }
    // Opens that come meanwhile wait for this one, and share its failure. A later one tries again.
    const session = retryingTakenPorts(implementation, () => detect(plan));
    revision = session.then(({ server }) => server.protocolVersion);
    revision.catch(() => {
      revision = "auto";
    });
    return session;
  }

  return { open };
}
