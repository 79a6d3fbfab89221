import { placeholderNames } from "../base/json/placeholders.ts";
import { isObject, type JsonObject, member } from "../base/json/value.ts";
import { suggest } from "../base/text/words.ts";
import { UsageError } from "../model/diagnostic.ts";
import type { Implementation } from "../model/implementation.ts";
import {
  DEFAULT_UPSTREAM,
  isUpstreamPlaceholder,
  type Route,
  type Upstream,
  upstreamNameOf,
} from "../model/upstream.ts";
import { checkFormat } from "./format/check.ts";
import { commandAt, pathAt, STARTUP_TIMEOUT_MS } from "./implementation.ts";
import type { RouteInput, UpstreamInput } from "./input.ts";
import type { Document } from "./read/document.ts";
import { openDocument } from "./read/open.ts";
import type { LoadOptions } from "./read/text-file.ts";
import { routesOf } from "./routes.ts";
import { checkPlaceholders, type PlaceholderNames, withoutExtensions, withoutUndefined } from "./values.ts";

const IN_ROUTES: PlaceholderNames = { known: [], upstreams: true };
const HOST = /^(?:\*\.)?(?:[a-z\d_-]+\.)*[a-z][a-z\d_-]*$/i;

/** Reads a registry's `upstreams`, and the files that they name. */
export async function upstreamsOf(
  document: Document,
  written: Record<string, UpstreamInput | null>,
  options: LoadOptions,
): Promise<Upstream[]> {
  const upstreams: Upstream[] = [];
  for (const [name, given] of Object.entries(withoutExtensions(written))) {
    const input = given ?? {};
    if (!/^[\w-]+$/.test(name)) {
      document.report(written, name, `"${name}" cannot name an upstream.`, "Use letters, digits, _ and -.", "key");
    }
    upstreams.push(
      withoutUndefined({
        name,
        routes: await routesAt(document, input, name, options),
        openapi: await openApiAt(document, input, options),
        files: (["routes", "openapi"] as const).flatMap(
          (key) => (typeof input[key] === "string" && pathAt(document, input, key)) || [],
        ),
        command: mockAt(document, input),
        hosts: hostsAt(document, input, upstreams),
        probe: probeAt(document, input),
      }),
    );
  }
  return upstreams;
}

/** Gives a column the upstreams that it names, and those that catch fixed hosts. Throws a `UsageError`. */
export function withUpstreams(column: Implementation, declared: readonly Upstream[] = []): Implementation {
  const named = upstreamsNamedBy(column, declared);
  const names = declared.map(({ name }) => name);
  const unknown = named.find((name) => name !== DEFAULT_UPSTREAM && !names.includes(name));
  if (unknown !== undefined) {
    const fix =
      names.length > 0 ? suggest(unknown, names) : 'Declare it under "upstreams", or write plain ${upstream}.';
    const message = `${column.id} uses \${upstream.${unknown}}, but there is no such upstream.`;
    throw new UsageError({ message, fix, place: column.source });
  }
  const upstreams = declared.filter(({ name, hosts }) => named.includes(name) || hosts.length > 0);
  if (named.includes(DEFAULT_UPSTREAM) && !names.includes(DEFAULT_UPSTREAM)) {
    upstreams.push({ name: DEFAULT_UPSTREAM, routes: [], hosts: [] });
  }
  return upstreams.length > 0 && column.role === "server" ? { ...column, upstreams } : column;
}

/** The names of the upstreams whose address an entry is given. */
export function upstreamsNamedBy(
  { command = "", args, env, headers }: Implementation,
  upstreams: readonly Upstream[],
): string[] {
  const placeholders = placeholderNames([command, args, env, headers]).filter(isUpstreamPlaceholder);
  return placeholders.map((placeholder) => upstreamNameOf(placeholder, upstreams));
}

async function routesAt(
  document: Document,
  input: UpstreamInput,
  name: string,
  options: LoadOptions,
): Promise<Route[]> {
  const read = (from: Document, written: RouteInput[]): Route[] => {
    for (const route of written.filter((one) => (one?.upstream ?? name) !== name)) {
      from.report(route, "upstream", `This route stands under the upstream "${name}".`, "Move it, or remove this key.");
    }
    return routesOf(from, written, IN_ROUTES);
  };
  if (typeof input.routes !== "string") return read(document, input.routes ?? []);

  const opened = await fileAt(document, input, "routes", options);
  if (!opened) return [];
  // A file of routes is the bare list, or a map with `routes`, which can hold anchors beside it.
  const file = isObject(opened.parsed.value) ? opened : opened.under("routes");
  const routes = read(file, checkFormat<{ routes: RouteInput[] }>(file, "routes").routes ?? []);
  document.problems.push(...file.problems);
  return routes;
}

async function openApiAt(
  document: Document,
  input: UpstreamInput,
  options: LoadOptions,
): Promise<JsonObject | undefined> {
  const value = (await fileAt(document, input, "openapi", options))?.parsed.value;
  if (value === undefined || isObject(member(value, "paths"))) return value as JsonObject | undefined;
  document.report(input, "openapi", 'This file has no "paths".', "Name an OpenAPI 3 or Swagger 2 document.");
  return undefined;
}

async function fileAt(
  document: Document,
  input: UpstreamInput,
  key: string,
  options: LoadOptions,
): Promise<Document | undefined> {
  const path = pathAt(document, input, key);
  try {
    return path === undefined ? undefined : await openDocument(path, options);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    for (const problem of error.diagnostics) {
      if (problem.place) document.problems.push(problem);
      else document.report(input, key, problem.message, problem.fix ?? "Correct the path.");
    }
    return undefined;
  }
}

function mockAt(document: Document, input: UpstreamInput): Upstream["command"] {
  checkPlaceholders(document, input, "command", { known: ["port"] });
  const mock = commandAt(document, input, "command", {
    what: "mock",
    cwd: document.folder,
    timeoutMs: STARTUP_TIMEOUT_MS,
  });
  if (mock && !placeholderNames([mock.args, mock.env]).includes("port")) {
    const fix = "Pass it ${port}, as in --port ${port} or PORT=${port}. Each session gets a mock of its own.";
    document.report(input, "command", "The mock is not told where to listen.", fix);
  }
  if (mock && input.openapi !== undefined) {
    const message = 'Both "command" and "openapi" would answer what no route matches.';
    document.report(input, "openapi", message, "Keep one of the two.", "key");
  }
  return mock;
}

function hostsAt(document: Document, { hosts = [] }: UpstreamInput, earlier: Upstream[]): string[] {
  return hosts.flatMap((host, index) => {
    const name = host.toLowerCase();
    const owner = earlier.find((upstream) => upstream.hosts.includes(name));
    if (!HOST.test(name) || name === "localhost") {
      const fix = "Write the name of another machine, as in api.example.com, with no scheme, port or path.";
      document.report(hosts, index, `"${host}" cannot be caught.`, fix);
    } else if (owner) {
      document.report(hosts, index, `The upstream "${owner.name}" has this host too.`, "Keep one of the two.");
    }
    return name;
  });
}

function probeAt(document: Document, input: UpstreamInput): Upstream["probe"] {
  const { probe, hosts } = input;
  if (probe === undefined) return undefined;
  if (!hosts?.length) {
    document.report(input, "probe", '"probe" has no effect without "hosts".', 'Add "hosts", or remove it.', "key");
  }
  checkPlaceholders(document, input, "probe", { known: ["sandbox"] });
  return typeof probe === "string" ? { name: probe } : (probe as Upstream["probe"]);
}
