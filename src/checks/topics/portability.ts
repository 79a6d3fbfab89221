import { groupBy } from "../../base/lists.ts";
import { plural } from "../../base/text/words.ts";
import { byRule, type HostRefusal, hostRefusals } from "../../compare/portability/portability.ts";
import { HOSTS, type HostId } from "../../compare/portability/rules.ts";
import type { Check } from "../check.ts";
import { type CheckedServer, shared } from "../checked-server.ts";
import { listed, noneIn } from "../survey.ts";
import { fail, inconclusive, pass } from "../verdict.ts";

const HOST_IDS = Object.keys(HOSTS) as HostId[];
const MOST_PLACES = 5;

export const PORTABILITY_CAVEAT =
  "The portability checks apply published rules, and called no real API. Many hosts rewrite a schema before they " +
  "send it, and Gemini's rules for schemas are those of `parameters`, not of `parametersJsonSchema`.";

const allRefusals = shared(async (server): Promise<HostRefusal[]> => {
  const tools = (await listed(server, "tool")).items.map(({ value }) => value);
  return hostRefusals(tools, server.implementation.entryId);
});

async function refusalsBy(server: CheckedServer, host: HostId): Promise<HostRefusal[]> {
  return (await allRefusals(server)).filter(({ rule }) => rule.sources[host]);
}

function describe(host: HostId, refusals: [HostRefusal, ...HostRefusal[]]): string {
  const { what, sources } = refusals[0].rule;
  const [url, date] = sources[host] ?? [];
  const shown = groupBy(refusals.slice(0, MOST_PLACES), ({ accepted }) => accepted).flatMap((same) => [
    ...same.map(({ place }) => `- ${place}`),
    `Accepted: ${same[0].accepted}`,
  ]);
  const count = refusals.length > MOST_PLACES ? `, in ${refusals.length} places such as` : "";
  return [`${HOSTS[host]} refuses ${what}${count}:`, ...shown, `Source (${date}): ${url}`].join("\n");
}

export const portabilityChecks = HOST_IDS.map(
  (host): Check => ({
    id: `portability/${host}`,
    level: "must",
    title: `The names and input schemas of the tools keep the known rules of ${HOSTS[host]}`,
    capability: "tools",
    onlyIfSelected: true,
    async run(server) {
      const listing = await listed(server, "tool");
      const broken = byRule(await refusalsBy(server, host));
      if (broken.length > 0) return fail(broken.map((refusals) => describe(host, refusals)).join("\n"));
      if (listing.items.length === 0) return noneIn(listing);
      return listing.doubt ? inconclusive(listing.doubt) : pass();
    },
  }),
);

/** What the checks would find, for a run that did not select them. */
export async function countRefusals(server: CheckedServer): Promise<string[]> {
  const counts: string[] = [];
  for (const host of HOST_IDS) {
    const { length } = await refusalsBy(server, host);
    if (length > 0) counts.push(`${HOSTS[host]} in ${plural(length, "place")}`);
  }
  if (counts.length === 0) return [];
  const { id } = server.implementation;
  return [`The tools of ${id} break the rules of ${counts.join(", ")}. See --profile portability.`];
}
