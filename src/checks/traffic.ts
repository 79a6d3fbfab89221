import { toolCalls } from "./calls.ts";
import type { CheckedServer } from "./checked-server.ts";
import type { Exchange, Heard } from "./link/exchange.ts";
import { promptGets, reads } from "./samples.ts";
import { allListed, textAt, unknownMethod } from "./survey.ts";

export interface Traffic {
  exchanges: Exchange[];
  heard: Heard[];
}

/** All that well-behaved requests have drawn, once a host's usual ones have been made. */
export async function traffic(server: CheckedServer): Promise<Traffic> {
  for (const step of [allListed, reads, promptGets, unknownMethod, toolCalls]) await step(server);
  return {
    exchanges: server.links.flatMap(({ exchanges }) => exchanges).filter(({ provoked }) => !provoked),
    heard: server.links.flatMap(({ heard }) => heard).filter(({ provoked }) => !provoked),
  };
}

export async function results(server: CheckedServer): Promise<Exchange[]> {
  return (await traffic(server)).exchanges.filter(({ result }) => result !== undefined);
}

export async function notificationsHeard(server: CheckedServer, method: RegExp): Promise<Heard[]> {
  return (await traffic(server)).heard.filter(({ message }) => method.test(textAt(message, "method") ?? ""));
}
