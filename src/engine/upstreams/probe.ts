import { expandJson } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { type JsonObject, mapStrings, member } from "../../base/json/value.ts";
import { distinct, distinctBy } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import { suggest } from "../../base/text/words.ts";
import { upstreamsNamedBy } from "../../config/upstreams.ts";
import { exampleArguments } from "../../json-schema/values/example.ts";
import { WORDS } from "../../json-schema/values/ordinary.ts";
import type { StepAnswer } from "../../model/answer.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { isRefusal, reasonOf } from "../../model/refusal.ts";
import { type Reply, type Session, StartError } from "../../model/session.ts";
import type { Upstream } from "../../model/upstream.ts";
import type { UpstreamsHost } from "../context.ts";
import { withServerNames } from "../names.ts";

export interface ProbeTarget extends UpstreamsHost {
  readonly implementation: Implementation;
}

type Probe = Required<NonNullable<Upstream["probe"]>>;

/** A client that goes round the proxy takes each of these calls to the real host, so they are few. */
const MOST_PROBES = 5;
const LONGEST_QUOTE = 200;
const PROBE_TIMEOUT_MS = 10_000;

/**
 * Proves, with calls that change nothing, that a server's requests to fixed hosts are caught. Rejects with a
 * `StartError` where they are not, and with a `UsageError` where no tool is known to be safe.
 */
export async function probeHosts(
  column: ProbeTarget,
  session: Session,
  tools: JsonObject[],
  sandbox: string,
): Promise<void> {
  const { implementation, context, calledUpstreams } = column;
  const { upstreams = [] } = implementation;
  const withAddress = upstreamsNamedBy(implementation, upstreams);
  const options = { timeoutMs: PROBE_TIMEOUT_MS, signal: context.signal };

  for (const upstream of upstreams.filter(({ name }) => !withAddress.includes(name))) {
    if (calledUpstreams.has(upstream.name)) continue;
    if (implementation.command === undefined) throw notStartedByUs(upstream);
    const calls = probesFor(upstream, tools, implementation);
    let refusal: string | undefined;
    for (const { name, arguments: written } of calls) {
      if (calledUpstreams.has(upstream.name)) break;
      const input = expandJson(written, (key) => (key === "sandbox" ? sandbox : context.lookup(key)));
      const params = withServerNames({ name, arguments: input }, implementation);
      refusal = refusalIn(await session.request("tools/call", params, options));
    }
    if (!calledUpstreams.has(upstream.name))
      throw notCaught(upstream, distinct(calls.map(({ name }) => name)), refusal, session);
  }
}

function probesFor({ name, hosts, probe }: Upstream, tools: JsonObject[], { id }: Implementation): Probe[] {
  const callOf = (tool: JsonObject) => ({
    name: String(tool.name),
    arguments: probe?.arguments ?? exampleArguments(tool.inputSchema),
  });
  if (probe) {
    const tool = tools.find((one) => one.name === probe.name);
    if (tool) return probe.arguments ? [callOf(tool)] : withOtherArguments([callOf(tool)]);
    const fix = suggest(
      probe.name,
      tools.map((one) => String(one.name)),
    );
    throw new UsageError({ message: `${id} does not list "${probe.name}", the probe of the upstream "${name}".`, fix });
  }
  const readOnly = tools.filter(({ annotations }) => member(annotations, "readOnlyHint") === true);
  if (readOnly.length === 0) {
    throw new UsageError({
      message: `${id} marks no tool as read-only, so nothing can safely show that its requests to ${hosts[0]} are caught.`,
      fix: `Name a tool that calls that API and changes nothing: write "probe: TOOL" under upstreams.${name}.`,
    });
  }
  // A tool that needs few arguments is the least likely to refuse ours before it calls the API.
  const cost = (tool: JsonObject): number =>
    member(tool.annotations, "openWorldHint") === false
      ? Number.MAX_SAFE_INTEGER
      : [member(tool.inputSchema, "required") ?? []].flat().length;
  const cheapest = readOnly.toSorted((a, b) => cost(a) - cost(b)).slice(0, MOST_PROBES);
  return withOtherArguments(cheapest.map(callOf));
}

/** A tool that refuses a word before it calls its API mostly wants a number. */
function withOtherArguments(calls: Probe[]): Probe[] {
  const numbered = calls.map((call) => ({
    ...call,
    arguments: mapStrings(call.arguments, (text) => (WORDS.includes(text) ? "1" : text)) as JsonObject,
  }));
  return distinctBy([...calls, ...numbered], (call) => stringifyJson(call)).slice(0, MOST_PROBES);
}

function refusalIn(reply: Reply): string | undefined {
  if (reply.kind !== "result") return reply.kind === "error" ? `${member(reply.error, "message")}` : undefined;
  const { result } = reply;
  const outcome = member(result, "isError") ? "tool-error" : "success";
  const answer: StepAnswer = { method: "tools/call", outcome, result };
  return isRefusal(answer) ? reasonOf(answer) : undefined;
}

function notCaught(
  { name, hosts }: Upstream,
  called: string[],
  refusal: string | undefined,
  session: Session,
): StartError {
  const said = refusal ? ` It said ${JSON.stringify(clip(refusal, LONGEST_QUOTE))}.` : "";
  return new StartError({
    stage: "start",
    message: `No request to ${hosts[0]} was caught when it ran ${called.join(", ")}, so it may reach the real host. No other tool was called.${said}`,
    fix:
      `Give it \${upstream.${name}} as its base URL, or make its HTTP client follow HTTPS_PROXY and trust SSL_CERT_FILE. ` +
      `If those calls send no request, write one that does under upstreams.${name}, as "probe: { name: TOOL, arguments: {…} }".`,
    stderr: (!refusal && session.stderr()) || undefined,
  });
}

function notStartedByUs({ hosts }: Upstream): StartError {
  const message = `Its requests to ${hosts[0]} cannot be caught, since it is only a URL. No tool was called.`;
  return new StartError({ stage: "start", message, fix: 'Give it a "command", or leave it out of the run with -i.' });
}
