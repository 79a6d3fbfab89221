import { member } from "../../base/json/value.ts";
import { LISTS } from "../../model/surface.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import { type Check, STATELESS } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { expectError } from "../expect.ts";
import { type Exchange, excerpt } from "../link/exchange.ts";
import { allListed, arrayAt, type Listing, listed, textAt } from "../survey.ts";
import { fail, inconclusive, judgeEach, notApplicable, pass, undeclared } from "../verdict.ts";

const PAGE = "server/utilities/pagination";

async function pagedLists(server: CheckedServer): Promise<[Listing, ...Listing[]]> {
  const [first, ...others] = (await allListed(server)).filter(({ pages }) => pages.length > 1);
  if (!first) throw notApplicable("No list has a second page.");
  return [first, ...others];
}

export const paginationChecks: Check[] = [
  {
    id: "pagination/ends",
    level: "must",
    title: "Following `nextCursor` comes to an end",
    section: `${PAGE}#response-format`,
    async run(server) {
      const listings = await pagedLists(server);
      const endless = listings.find(({ loops }) => loops);
      if (endless)
        return fail(`${endless.list.method} repeats a page and its cursor, so its pages never end.`, ...endless.pages);
      const doubt = listings.find((listing) => listing.doubt)?.doubt;
      return doubt ? inconclusive(doubt) : pass(...listings[0].pages);
    },
  },
  {
    id: "pagination/stable-cursor",
    level: "should",
    title: "A cursor gives the same page when it is used again",
    section: `${PAGE}#implementation-guidelines`,
    async run(server) {
      const [{ list, pages }] = await pagedLists(server);
      const second = pages[1] as Exchange;
      const again = await server.request(list.method, { cursor: member(second.params, "cursor") ?? null });
      const namesIn = ({ result }: Exchange): string =>
        JSON.stringify(arrayAt(result, list.key).map((item) => textAt(item, list.identity)));
      if (second.result === undefined) return inconclusive(`The second page got ${second.outcome}.`, second);
      if (namesIn(second) === namesIn(again)) return pass(again);
      return fail(`A cursor of ${list.method} gave another page the second time.`, second, again);
    },
  },
  {
    id: "pagination/invalid-cursor",
    level: "should",
    title: "A cursor that the server never gave gets -32602",
    section: `${PAGE}#error-handling`,
    async run(server) {
      const list = LISTS.find(({ capability }) => server.declares(capability));
      if (!list) return undeclared("tools, resources or prompts");
      const { pages, doubt = "" } = await listed(server, list.kind);
      if (pages[0]?.result === undefined) return inconclusive(doubt);
      const exchange = await server.request(list.method, { cursor: "mcp-rigor-no-such-cursor" });
      return expectError(exchange, `${list.method} with a made-up cursor`, { code: ERROR_CODES.invalidParams });
    },
  },
  {
    id: "pagination/cache-scope",
    level: "must",
    title: "All pages of a list have the same `cacheScope`",
    section: "server/utilities/caching#interaction-with-pagination",
    ...STATELESS,
    async run(server) {
      const lists = (await pagedLists(server)).map(({ list, pages }) => ({
        list,
        frames: pages.flatMap(({ frames }) => frames),
        scopes: [...new Set(pages.flatMap(({ result }) => textAt(result, "cacheScope") ?? []))],
      }));
      return judgeEach(
        lists,
        pass(),
        ({ list, scopes }) => scopes.length > 1 && `${list.method} has ${excerpt(scopes)}`,
      );
    },
  },
];
