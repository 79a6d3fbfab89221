import {
  FIRST_STATELESS_REVISION,
  isStateless,
  LAST_HANDSHAKE_REVISION,
  REVISIONS,
  type Revision,
} from "../../model/revision.ts";
import type { Reply, Session } from "../../model/session.ts";
import { within } from "../../process/wait.ts";
import type { PendingRequest } from "./call.ts";
import { ERROR_CODES, errorCodeOf } from "./envelope.ts";
import { Opening, type OpeningPlan, offeredRevisions } from "./opening.ts";
import { CANCELLED } from "./peer.ts";

/** How long `server/discover` goes unanswered before `initialize` is sent too. */
const SILENCE_MS = 1000;
/** How far apart two answers may come from a server that was sent both. */
const OVERTAKING_MS = 400;
/** For the second start of a server that has already been silent for its whole `startupTimeout`. */
const LAST_CHANCE_MS = 3000;

/** Opens a session of a revision that is pinned or already known. */
export async function openAt(plan: OpeningPlan, revision: Revision): Promise<Session> {
  const opening = await Opening.begin(plan);
  if (isStateless(revision)) return opening.finishStateless(await opening.discover().reply);
  return opening.finishHandshake(await opening.initialize(revision).reply, revision, true);
}

/** Opens a session of the newest revision that the server speaks. */
export async function detect(plan: OpeningPlan): Promise<Session> {
  const opening = await Opening.begin(plan);
  if (plan.implementation.transport === "sse") return handshake(opening, LAST_HANDSHAKE_REVISION);
  const probe = opening.discover();
  const anonymous = new Promise<undefined>((resolve) => {
    opening.onAnonymousError = () => resolve(undefined);
  });
  const silenceMs = Math.min(SILENCE_MS, plan.implementation.startupTimeoutMs / 2);
  const early = await within(silenceMs, Promise.race([probe.reply, anonymous]));
  if (early && isModern(early)) return opening.finishStateless(early);

  const wanted = newestHandshakeRevision(early) ?? LAST_HANDSHAKE_REVISION;
  const greeting = opening.initialize(wanted);
  const discovery = early ?? (await lateDiscovery(opening, probe, greeting));
  if (isModern(discovery)) {
    // A server that has taken `initialize` may now be locked into the older era.
    const greeted = await within(OVERTAKING_MS, greeting.reply);
    if (greeted?.kind === "error" || greeted?.kind === "http") return opening.finishStateless(discovery);
    await opening.peer.close(false);
    return openAt(plan, FIRST_STATELESS_REVISION);
  }
  const greeted = await greeting.reply;
  if (greeted.kind === "result" || isFinal(opening, greeted)) return opening.finishHandshake(greeted, wanted, false);
  const mistake = greeted.kind === "fault" ? undefined : await opening.statelessMistake(discovery);
  if (mistake) throw await opening.fail(mistake);
  return startAgain(plan, opening, greeted, newestHandshakeRevision(greeted) ?? wanted);
}

/** The probe may have killed or wedged the server, or locked its era, so a new one is greeted without it. */
async function startAgain(plan: OpeningPlan, first: Opening, greeted: Reply, wanted: Revision): Promise<Session> {
  const { startupTimeoutMs } = plan.implementation;
  if (greeted.kind !== "fault" || greeted.reason !== "timeout") {
    await first.peer.close(false);
    return handshake(await Opening.begin(plan), wanted);
  }
  const silence = await first.finishHandshake(greeted, wanted, false).catch((error: unknown) => error);
  try {
    return await handshake(await Opening.begin(plan, Math.min(startupTimeoutMs, LAST_CHANCE_MS)), wanted);
  } catch {
    throw silence;
  }
}

async function handshake(opening: Opening, wanted: Revision): Promise<Session> {
  return opening.finishHandshake(await opening.initialize(wanted).reply, wanted, false);
}

/** A late discovery result still wins, unless the server has answered `initialize` and goes on ignoring it. */
async function lateDiscovery(opening: Opening, probe: PendingRequest, greeting: PendingRequest): Promise<Reply> {
  const first = await Promise.race([probe.reply, greeting.reply]);
  if (!probe.settled && first.kind === "result") {
    await within(OVERTAKING_MS, probe.reply);
    opening.peer.cancel(probe, CANCELLED);
  }
  return probe.reply;
}

/** Whether the reply to the probe rules out a handshake. */
function isModern(reply: Reply): boolean {
  const offered = offeredRevisions(reply);
  const recognized = reply.kind === "result" || errorCodeOf(reply) === ERROR_CODES.unsupportedVersion;
  if (!recognized || !offered) return false;
  return offered.includes(FIRST_STATELESS_REVISION) || !newestHandshakeRevision(reply);
}

function newestHandshakeRevision(reply: Reply | undefined): Revision | undefined {
  const offered = offeredRevisions(reply);
  return REVISIONS.findLast((revision) => !isStateless(revision) && offered?.includes(revision));
}

/** Whether another start would fail in the same way. */
function isFinal(opening: Opening, reply: Reply): boolean {
  if (opening.wrongFraming || reply.httpStatus === 401 || reply.httpStatus === 403) return true;
  if (reply.kind !== "fault") return false;
  // Without a process of ours, there is nothing to start again.
  return reply.reason === "cancelled" || !opening.peer.target.child;
}
