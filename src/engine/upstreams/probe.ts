import { expandJson } from "../../base/json/placeholders.ts";
import { type JsonObject, member } from "../../base/json/value.ts";
import { suggest } from "../../base/text/words.ts";
import { upstreamsNamedBy } from "../../config/upstreams.ts";
import { exampleArguments } from "../../json-schema/values/example.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";
import { type Session, StartError } from "../../model/session.ts";
import type { Upstream } from "../../model/upstream.ts";
import type { UpstreamsHost } from "../context.ts";
import { withServerNames } from "../names.ts";

export interface ProbeTarget extends UpstreamsHost {
  readonly implementation: Implementation;
}

/** A client that goes round the proxy takes each of these calls to the real host, so they are few. */
const MOST_PROBES = 5;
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
    for (const { name, arguments: written } of calls) {
      if (calledUpstreams.has(upstream.name)) break;
      const input = expandJson(written, (key) => (key === "sandbox" ? sandbox : context.lookup(key)));
      await session.request("tools/call", withServerNames({ name, arguments: input }, implementation), options);
    }
    if (!calledUpstreams.has(upstream.name))
      throw notCaught(
        upstream,
        calls.map(({ name }) => name),
        session,
      );
  }
}

function probesFor(
  { name, hosts, probe }: Upstream,
  tools: JsonObject[],
  { id }: Implementation,
): Required<NonNullable<Upstream["probe"]>>[] {
  const callOf = (tool: JsonObject) => ({
    name: String(tool.name),
    arguments: probe?.arguments ?? exampleArguments(tool.inputSchema),
  });
  if (probe) {
    const tool = tools.find((one) => one.name === probe.name);
    if (tool) return [callOf(tool)];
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
  return readOnly
    .toSorted((a, b) => cost(a) - cost(b))
    .slice(0, MOST_PROBES)
    .map(callOf);
}

function notCaught({ name, hosts }: Upstream, called: string[], session: Session): StartError {
  return new StartError({
    stage: "start",
    message: `No request to ${hosts[0]} was caught when it ran ${called.join(", ")}, so it may reach the real host. No other tool was called.`,
    fix:
      `Give it \${upstream.${name}} as its base URL, or make its HTTP client follow HTTPS_PROXY and trust SSL_CERT_FILE. ` +
      `If those calls need no request, name one that does with "probe" under upstreams.${name}.`,
    stderr: session.stderr() || undefined,
  });
}

function notStartedByUs({ hosts }: Upstream): StartError {
  const message = `Its requests to ${hosts[0]} cannot be caught, since it is only a URL. No tool was called.`;
  return new StartError({ stage: "start", message, fix: 'Give it a "command", or leave it out of the run with -i.' });
}
