import { toolCalls } from "./calls.ts";
import type { CheckedServer } from "./checked-server.ts";
import type { Exchange, Heard } from "./link/exchange.ts";
import { allListed, promptGets, reads, textAt, unknownMethod } from "./survey.ts";

export interface Traffic {
  exchanges: Exchange[];
  heard: Heard[];
}

/** All that well-behaved requests have drawn, once a host's usual ones have been made. */
export async function traffic(subject: CheckedServer): Promise<Traffic> {
  for (const step of [allListed, reads, promptGets, unknownMethod, toolCalls]) await step(subject);
  return {
    exchanges: subject.links.flatMap(({ exchanges }) => exchanges).filter(({ provoked }) => !provoked),
    heard: subject.links.flatMap(({ heard }) => heard).filter(({ provoked }) => !provoked),
  };
}

export async function results(subject: CheckedServer): Promise<Exchange[]> {
  return (await traffic(subject)).exchanges.filter(({ result }) => result !== undefined);
}

export async function notifications(subject: CheckedServer, method: RegExp): Promise<Heard[]> {
  return (await traffic(subject)).heard.filter(({ message }) => method.test(textAt(message, "method") ?? ""));
}
