import { stringifyJson } from "../../json/stringify.ts";
import { member, omit } from "../../json/value.ts";
import { LAST_HANDSHAKE_REVISION } from "../../model/revision.ts";
import { BARE_VERSION, missesVersion } from "../../session/diagnosis.ts";
import { ERROR_CODES } from "../../session/envelope.ts";
import { META, statelessMeta } from "../../session/meta.ts";
import { type Check, STATELESS } from "../check.ts";
import { CACHE_HINTS, expectError, expectShape, RESULT_TYPE, resultOf, resultProblems } from "../expect.ts";
import type { Exchange } from "../link/exchange.ts";
import { type Subject, shared } from "../subject.ts";
import { arrayAt, greeting, results, textAt, traffic } from "../survey.ts";
import { fail, inconclusive, judgeEach, notApplicable, pass } from "../verdict.ts";
import { NO_SUCH_VERSION } from "./lifecycle.ts";

export const HEADER_MISMATCH = -32020;

/** What a client from before 2026-07-28 gets. A result means that the server speaks both eras. */
export const olderGreeting = shared(async (subject) => {
  const caller = await subject.fresh();
  caller.link.provoked = true;
  // A server without a handshake may stay silent, which is not worth a whole start-up deadline.
  const { timeoutMs } = subject.options;
  return caller.initialize(LAST_HANDSHAKE_REVISION, Math.min(subject.implementation.startupTimeoutMs, 2 * timeoutMs));
});

export async function speaksBothEras(subject: Subject): Promise<boolean> {
  return (await olderGreeting(subject)).result !== undefined;
}

async function requestWithout(subject: Subject, key: string): Promise<Exchange> {
  const _meta = omit(statelessMeta(subject.revision, {}), key);
  return subject.request(subject.manners.plainMethod, { _meta }, { bare: true });
}

const MALFORMED = { code: ERROR_CODES.invalidParams, status: 400 };
const NO_RESULT = inconclusive("The server gave no result.");

function isReserved(code: number): boolean {
  return code === -32002 || (code < ERROR_CODES.unsupportedVersion && code >= -32099);
}

export const statelessChecks: Check[] = [
  {
    id: "lifecycle/discover-result",
    level: "must",
    title: "`server/discover` gives versions and capabilities",
    section: "server/discover#discoverresult",
    ...STATELESS,
    run: async (subject) => expectShape(await greeting(subject), subject.revision),
  },
  {
    id: "lifecycle/discover-optional",
    level: "must",
    title: "A request is served without `server/discover` before it",
    section: "basic#statelessness",
    ...STATELESS,
    phase: "apart",
    async run(subject) {
      const usual = await (await subject.caller()).plain();
      if (usual.result === undefined) return inconclusive(`${usual.label} gets ${usual.outcome} in any case.`, usual);
      const first = await (await subject.fresh()).plain({ timeoutMs: subject.implementation.startupTimeoutMs });
      resultOf(first, `As the first request, ${first.label}`);
      return pass(first);
    },
  },
  {
    id: "lifecycle/unsupported-version",
    level: "must",
    title: "An unknown version gets -32022 with the supported ones (HTTP 400)",
    section: "basic/versioning#protocol-version-negotiation",
    ...STATELESS,
    phase: "rude",
    async run(subject) {
      const exchange = await (await subject.caller()).plain({}, { _meta: { [META.protocolVersion]: NO_SUCH_VERSION } });
      const what = `${exchange.label} for ${NO_SUCH_VERSION}`;
      const verdict = expectError(exchange, what, { code: ERROR_CODES.unsupportedVersion, status: 400 });
      const data = member(exchange.error, "data");
      if (verdict.status !== "pass" || (arrayAt(data, "supported").length > 0 && textAt(data, "requested")))
        return verdict;
      return fail("The error needs data.supported, a list of versions, and data.requested.", exchange);
    },
  },
  {
    id: "lifecycle/initialize-refusal",
    level: "should",
    title: "A server without a handshake names its versions when it refuses `initialize`",
    section: "basic/versioning#backward-compatibility-with-initialization-based-versions",
    ...STATELESS,
    phase: "apart",
    async run(subject) {
      if (await speaksBothEras(subject)) return notApplicable("The server also has a handshake.");
      const exchange = await olderGreeting(subject);
      if (exchange.error === undefined) return inconclusive(`initialize got ${exchange.outcome}.`, exchange);
      if (stringifyJson(exchange.error).includes(subject.revision)) return pass(exchange);
      return fail(`The error for initialize does not name ${subject.revision}.`, exchange);
    },
  },
  {
    id: "stateless/version-key",
    level: "must",
    title: "The version is read from its prefixed key in `_meta`",
    section: "basic#meta",
    ...STATELESS,
    async run(subject) {
      const exchange = await (await subject.caller()).plain();
      const { error } = exchange;
      if (exchange.result !== undefined) return pass(exchange);
      if (error !== undefined && missesVersion({ kind: "error", error })) {
        const bare = await (await subject.caller()).plain({}, { _meta: { protocolVersion: subject.revision } });
        if (bare.result !== undefined) return fail(`${BARE_VERSION.message} ${BARE_VERSION.fix}`, exchange, bare);
      }
      return inconclusive(`${exchange.label} got ${exchange.outcome}.`, exchange);
    },
  },
  {
    id: "stateless/version-required",
    level: "must",
    title: "A request without a version gets -32602 (HTTP 400)",
    section: "basic#meta",
    ...STATELESS,
    phase: "rude",
    async run(subject) {
      const exchange = await requestWithout(subject, META.protocolVersion);
      // The header then has nothing to match, which is as good a reason to refuse.
      if (exchange.http?.status === 400 && exchange.code === HEADER_MISMATCH) return pass(exchange);
      const verdict = expectError(exchange, `${exchange.label} without a version`, MALFORMED);
      if (verdict.status !== "fail" || exchange.http || !(await speaksBothEras(subject))) return verdict;
      return inconclusive("The server has a handshake too, and may take the request for an older client's.", exchange);
    },
  },
  {
    id: "stateless/capabilities-required",
    level: "must",
    title: "A request without client capabilities gets -32602 (HTTP 400)",
    section: "basic#meta",
    ...STATELESS,
    phase: "rude",
    async run(subject) {
      const exchange = await requestWithout(subject, META.clientCapabilities);
      return expectError(exchange, `${exchange.label} without client capabilities`, MALFORMED);
    },
  },
  {
    id: "stateless/client-info-optional",
    level: "must",
    title: "A request without `clientInfo` is served",
    section: "basic#meta",
    ...STATELESS,
    async run(subject) {
      const exchange = await requestWithout(subject, META.clientInfo);
      if (exchange.result !== undefined) return pass(exchange);
      const usual = await (await subject.caller()).plain();
      if (usual.result === undefined) return inconclusive(`${usual.label} gets ${usual.outcome} in any case.`, usual);
      return fail(`${exchange.label} without clientInfo, which is optional, got ${exchange.outcome}.`, exchange);
    },
  },
  {
    id: "stateless/removed-methods",
    level: "should",
    title: "`ping`, `logging/setLevel` and `resources/subscribe` are no longer served",
    section: "changelog#major-changes",
    ...STATELESS,
    phase: "rude",
    async run(subject) {
      const exchanges = [
        await subject.request("ping"),
        await subject.request("logging/setLevel", { level: "error" }),
        await subject.request("resources/subscribe", { uri: "mcp-rigor://no-such-resource" }),
      ];
      return judgeEach(exchanges, NO_RESULT, (each) => each.error === undefined && `${each.label} got ${each.outcome}`);
    },
  },
  {
    id: "stateless/result-type",
    level: "must",
    title: "Every result has a known `resultType`",
    section: "basic#result-responses",
    ...STATELESS,
    phase: "review",
    run: async (subject) =>
      judgeEach(await results(subject), NO_RESULT, (each) => resultProblems(each, subject.revision, RESULT_TYPE)),
  },
  {
    id: "stateless/cache-hints",
    level: "must",
    title: "Discovery, lists and reads have `ttlMs` and `cacheScope`",
    section: "server/utilities/caching#cacheable-results",
    ...STATELESS,
    phase: "review",
    run: async (subject) =>
      judgeEach(await results(subject), NO_RESULT, (each) => resultProblems(each, subject.revision, CACHE_HINTS)),
  },
  {
    id: "stateless/server-info",
    level: "should",
    title: "Every result has `serverInfo` in its `_meta`",
    section: "basic#meta",
    ...STATELESS,
    phase: "review",
    run: async (subject) =>
      judgeEach(
        await results(subject),
        NO_RESULT,
        ({ label, result }) => !member(member(result, "_meta"), META.serverInfo) && `${label} has none`,
      ),
  },
  {
    id: "stateless/reserved-codes",
    level: "must",
    title: "No error has a retired code, or an undefined one from -32023 to -32099",
    section: "basic#error-codes",
    ...STATELESS,
    phase: "review",
    run: async (subject) =>
      judgeEach(
        (await traffic(subject)).exchanges.filter(({ code }) => code !== undefined),
        inconclusive("The server gave no error."),
        ({ label, code = 0 }) => isReserved(code) && `${label} got the error ${code}`,
      ),
  },
  {
    id: "stateless/no-server-requests",
    level: "must",
    title: "The server sends no requests of its own",
    section: "basic/patterns/mrtr",
    ...STATELESS,
    phase: "review",
    run: async (subject) =>
      judgeEach((await traffic(subject)).heard, NO_RESULT, ({ message }) => {
        const method = textAt(message, "method");
        return method !== undefined && message?.id !== undefined && `The server sent the request ${method}`;
      }),
  },
];
