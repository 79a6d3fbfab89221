// What a server can be started with besides its files: another client, time zone or locale. Each costs a start.

import { ALL_CAPABILITIES } from "../engine/capable-client.ts";
import type { StartSettings } from "../engine/held-session.ts";
import type { ScriptedInput } from "../model/session.ts";

export type Circumstance = "client" | "roots" | "zone" | "locale" | "zone and locale";

type Needing = { circumstance?: Circumstance };

interface Meaning extends StartSettings {
  /** For the name of a case. */
  words: string;
  /** One is plainer than another if it has only some of its traits. */
  traits: string[];
}

/** The folder of the sandbox that is the only root under `roots`. */
export const INNER_ROOT = "client-root";

/** West of UTC all year, so that midnight in UTC falls on the day before. */
const ZONE = { TZ: "America/Bogota" };
/** Its numbers and dates look unlike those of English. */
const LOCALE = { LANG: "de_DE.UTF-8", LC_ALL: "de_DE.UTF-8" };

function clientWithRoot(path: string): StartSettings {
  return { clientCapabilities: ALL_CAPABILITIES, roots: { roots: [{ uri: `file://${path}`, name: "root" }] } };
}

export const CIRCUMSTANCES: Record<Circumstance, Meaning> = {
  client: { words: "for a client with every capability", traits: ["client"], ...clientWithRoot("${sandbox}") },
  roots: {
    words: "for a client with a root of its own",
    traits: ["client", "roots"],
    ...clientWithRoot(`\${sandbox}/${INNER_ROOT}`),
  },
  zone: { words: `in ${ZONE.TZ}`, traits: ["zone"], env: ZONE },
  locale: { words: `in ${LOCALE.LANG}`, traits: ["locale"], env: LOCALE },
  "zone and locale": {
    words: `in ${ZONE.TZ} and ${LOCALE.LANG}`,
    traits: ["zone", "locale"],
    env: { ...ZONE, ...LOCALE },
  },
};

/** All calls of a scenario share one. */
export function circumstanceOf(calls: readonly (Needing & { operation: Needing })[]): Circumstance | undefined {
  const named = calls.find(({ circumstance }) => circumstance)?.circumstance;
  return named ?? calls.find(({ operation }) => operation.circumstance)?.operation.circumstance;
}

export function settingsOfCircumstance(circumstance: Circumstance | undefined): Partial<Meaning> {
  return circumstance ? CIRCUMSTANCES[circumstance] : {};
}

export function modelReply(text: string): Required<ScriptedInput>["sampling"] {
  return [{ role: "assistant", content: { type: "text", text }, model: "model", stopReason: "endTurn" }];
}

/** What a client with every capability answers during a call. Unless the call says otherwise, it consents to nothing. */
export function scriptOf(circumstance: Circumstance | undefined, own?: ScriptedInput): ScriptedInput | undefined {
  const { roots } = settingsOfCircumstance(circumstance);
  return roots && { elicitation: [{ action: "decline" }], sampling: modelReply("a"), roots: [roots], ...own };
}
