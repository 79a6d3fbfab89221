import type { Check } from "../check.ts";
import { currentClient, olderClient } from "../hosts/clients.ts";
import { walkAsHost } from "../hosts/walk.ts";
import { notApplicable } from "../verdict.ts";
import { speaksBothEras } from "./discovery.ts";

export const hostChecks: Check[] = [
  {
    id: "hosts/sdk-1",
    level: "must",
    title: "A host on `@modelcontextprotocol/sdk` 1.x accepts the server",
    phase: "apart",
    async run(server) {
      if (server.stateless && !(await speaksBothEras(server))) {
        return notApplicable(
          `This client has no revision in common with the server, which has only ${server.revision}.`,
        );
      }
      return walkAsHost(server, olderClient);
    },
  },
  {
    id: "hosts/client-2",
    level: "must",
    title: "A host on `@modelcontextprotocol/client` 2 accepts the server",
    phase: "apart",
    run: (server) => walkAsHost(server, currentClient),
  },
];
