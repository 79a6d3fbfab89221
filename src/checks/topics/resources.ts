import { member } from "../../base/json/value.ts";
import { ERROR_CODES } from "../../protocol/session/envelope.ts";
import { shapeProblems } from "../../protocol/shape/result.ts";
import { type Check, HANDSHAKE } from "../check.ts";
import { shared } from "../checked-server.ts";
import { expectError, isOfBlob, unexpected } from "../expect.ts";
import { excerpt } from "../link/exchange.ts";
import { reads } from "../samples.ts";
import { arrayAt, listed, noneIn, textAt } from "../survey.ts";
import { inconclusive, judgeEach, notApplicable, pass } from "../verdict.ts";
import { allWork, areWellFormed, haveShape, isServed } from "./lists.ts";

const RESOURCES = { capability: "resources" };
const NOT_FOUND = {
  ...RESOURCES,
  level: { "2024-11-05": "should", "2026-07-28": "must" },
  section: "server/resources#error-handling",
} as const;

const OLDER_NOT_FOUND = -32002;
const MISSING_URIS = ["file:///mcp-rigor/no-such-resource", "mcp-rigor://no-such-resource"];

/** Reads a URI that none of the server's templates could match. */
const missingRead = shared(async (server) => {
  const starts = (await listed(server, "template")).items.map(({ name }) => name.replace(/\{.*/s, ""));
  const uri = MISSING_URIS.find((each) => !starts.some((start) => each.startsWith(start)));
  if (!uri) throw inconclusive("A template of the server's may match any URI.");
  return server.request("resources/read", { uri });
});

export const resourceChecks: Check[] = [
  {
    id: "resources/list",
    level: "must",
    title: "A server that declares resources serves `resources/list`",
    section: { "2024-11-05": "server/resources#listing-resources", "2026-07-28": "server/resources#capabilities" },
    ...RESOURCES,
    run: (server) => isServed(server, "resource"),
  },
  {
    id: "resources/definitions",
    level: "must",
    title: "Each resource has a `uri`, a name, and fields of the right types",
    section: "server/resources#resource",
    ...RESOURCES,
    run: (server) => areWellFormed(server, "resource"),
  },
  {
    id: "resources/uris",
    level: "must",
    title: "Each resource's `uri` is a URI, with a scheme",
    section: "server/resources#resource",
    ...RESOURCES,
    async run(server) {
      const listing = await listed(server, "resource");
      return judgeEach(listing.items, noneIn(listing), ({ value }) => {
        const uri = textAt(value, "uri");
        return uri !== undefined && !/^[a-z][a-z\d+.-]*:/i.test(uri) && `${excerpt(uri)} has no scheme`;
      });
    },
  },
  {
    id: "resources/templates-list",
    level: "should",
    title: "A server that declares resources serves `resources/templates/list`",
    section: "server/resources#resource-templates",
    ...RESOURCES,
    run: (server) => isServed(server, "template"),
  },
  {
    id: "resources/template-definitions",
    level: "must",
    title: "Each template has a `uriTemplate`, a name, and fields of the right types",
    section: "server/resources#resource-templates",
    ...RESOURCES,
    run: (server) => areWellFormed(server, "template"),
  },
  {
    id: "resources/read",
    level: "must",
    title: "A listed resource is read as contents of the right shape",
    section: "server/resources#reading-resources",
    ...RESOURCES,
    async run(server) {
      const { exchanges } = await reads(server);
      const unserved = exchanges.find(({ code }) => code === ERROR_CODES.methodNotFound);
      if (unserved) return unexpected(unserved, "The server lists resources, but resources/read");
      return haveShape(server, "resource", exchanges);
    },
  },
  {
    id: "resources/readable",
    level: "should",
    title: "Each listed resource can be read",
    section: "server/resources#reading-resources",
    ...RESOURCES,
    run: async (server) => allWork(server, "resource", await reads(server)),
  },
  {
    id: "resources/blob-encoding",
    level: "must",
    title: "A `blob` is Base64",
    section: "server/resources#security-considerations",
    ...RESOURCES,
    async run(server) {
      const binary = (await reads(server)).exchanges.filter(({ result }) =>
        arrayAt(result, "contents").some((contents) => member(contents, "blob") !== undefined),
      );
      return judgeEach(
        binary,
        notApplicable("No resource that was read is binary."),
        ({ label, result = null, params }) =>
          shapeProblems(label, result, server.revision).some(isOfBlob) &&
          `The blob of ${excerpt(params?.uri)} is not Base64`,
      );
    },
  },
  {
    id: "resources/not-found",
    title: "A missing resource gets an error",
    ...NOT_FOUND,
    run: async (server) => expectError(await missingRead(server), "A missing resource"),
  },
  {
    id: "resources/not-found-code",
    title: "The error for a missing resource is -32002, or -32602 from 2026-07-28 on",
    ...NOT_FOUND,
    async run(server) {
      const exchange = await missingRead(server);
      if (exchange.error === undefined) return inconclusive("A missing resource got no error.", exchange);
      const code = server.stateless ? ERROR_CODES.invalidParams : OLDER_NOT_FOUND;
      return expectError(exchange, "A missing resource", { code });
    },
  },
  {
    id: "resources/subscribe",
    level: "must",
    title: "A server that declares `subscribe` serves `resources/subscribe`",
    section: "server/resources#subscriptions",
    ...HANDSHAKE,
    capability: "resources.subscribe",
    async run(server) {
      const listing = await listed(server, "resource");
      const uri = listing.items[0]?.name;
      if (uri === undefined) return noneIn(listing);
      const exchange = await server.request("resources/subscribe", { uri });
      if (exchange.result !== undefined) return pass(exchange, await server.request("resources/unsubscribe", { uri }));
      // It may refuse this one resource.
      if (exchange.response && exchange.code !== ERROR_CODES.methodNotFound) {
        return inconclusive(`resources/subscribe got ${exchange.outcome}.`, exchange);
      }
      return unexpected(exchange, "The server declares subscribe, but resources/subscribe");
    },
  },
];
