// What a client relies on in a server's notifications: which kinds come, and not how often or in what words.

import { jsonEquals, stringifyJson } from "../base/json/stringify.ts";
import { type JsonObject, member } from "../base/json/value.ts";
import type { Step } from "../model/case.ts";
import { isStateless } from "../model/revision.ts";
import type { Message, RequestOptions, Session } from "../model/session.ts";
import { pause } from "../process/wait.ts";

/** A server may gather changes for a while before it tells of them. */
const WAIT_MS = { usual: 500, hurried: 20 };
const LISTS = ["tools", "prompts", "resources"] as const;

export interface Notices {
  notified: Record<string, true>;
  breaches: string[];
}

/** Listens until the function that it gives is called, and a little longer. `params` are those of the step's request. */
export async function listenToStep(
  { isHurried, action, expect }: Step,
  params: JsonObject | undefined,
  session: Session,
  options: RequestOptions,
): Promise<() => Promise<Notices>> {
  const { protocolVersion, capabilities } = session.server;
  const listChanged = LISTS.filter((list) => member(capabilities[list], "listChanged") === true);
  // Earlier revisions tell of these unasked.
  if (isStateless(protocolVersion) && listChanged.length > 0) await session.subscribe({ listChanged }, options);
  const heard: Message[] = [];
  const stop = session.listen((notification) => heard.push(notification));
  return async () => {
    await pause(WAIT_MS[isHurried ? "hurried" : "usual"], options.signal);
    await session.responds();
    stop();
    // Unasked, a server may log before 2026-07-28 and must not from then on, so no client relies on it.
    const wantsLogs = expect.logs !== undefined || (action.kind === "request" && action.logLevel !== undefined);
    const kinds = heard
      .filter(({ method }) => wantsLogs || method !== "notifications/message")
      .flatMap(kindOf)
      .sort();
    return { notified: Object.fromEntries(kinds.map((kind) => [kind, true])), breaches: breachesIn(heard, params) };
  };
}

function kindOf({ method, params }: Message): string[] {
  const kind = method.replace(/^notifications\//, "");
  if (kind === "message") return [`log at ${params?.level}`];
  if (kind === "resources/updated") return [`${kind} ${params?.uri}`];
  return kind === "progress" || kind.endsWith("/list_changed") ? [kind] : [];
}

function breachesIn(heard: Message[], params: JsonObject | undefined): string[] {
  const token = member(params?._meta, "progressToken");
  const reports = heard.filter(({ method }) => method === "notifications/progress").map((one) => one.params ?? {});
  const stray = reports.find(({ progressToken }) => token === undefined || !jsonEquals(progressToken, token));
  if (stray) {
    const sent = token === undefined ? "none" : stringifyJson(token);
    return [`progress came under the token ${stringifyJson(stray.progressToken ?? null)}, and the request had ${sent}`];
  }
  const values = reports.map(({ progress }) => Number(progress));
  const at = values.findIndex((value, index) => value <= (values[index - 1] ?? Number.NEGATIVE_INFINITY));
  return at === -1 ? [] : [`progress must increase, but ${values[at]} came after ${values[at - 1]}`];
}
