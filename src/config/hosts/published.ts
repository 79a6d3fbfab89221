// The `server.json` that publishes a server. From `server.schema.json` in modelcontextprotocol/registry.

import { isObject, type JsonObject, member } from "../../base/json/value.ts";
import type { ImplementationInput } from "../input.ts";
import type { HostValues } from "./values.ts";
import { inputVariable, placeholderOf } from "./variables.ts";

/** By the type of its registry, the command that runs a package, and the one place that it is fetched from. */
const RUNNERS = new Map([
  ["npm", { start: ["npx", "-y"], home: /\bnpmjs\.(?:org|com)\/?$/ }],
  ["pypi", { start: ["uvx"], home: /\bpypi\.org\/?$/ }],
  ["nuget", { start: ["dnx", "--yes"], home: /\bnuget\.org(?:\/|$)/ }],
  ["oci", { start: ["docker", "run", "-i", "--rm"], home: /\bdocker\.io\/?$/ }],
]);

/** Each package and each remote is a server, named like `weather-npm`. Undefined for any other file. */
export function publishedServers(content: JsonObject): [name: string, server: JsonObject][] | undefined {
  const { name, packages, remotes, $schema } = content;
  const isPublished = [packages, remotes].some(Array.isArray) || /\/server\.schema\.json$/.test(String($schema));
  if (typeof name !== "string" || !isPublished) return undefined;
  return [packages ?? [], remotes ?? []]
    .flat()
    .filter(isObject)
    .map((server) => [
      `${name.split("/").at(-1)}-${server.url ? "remote" : (server.registryType ?? "package")}`,
      server,
    ]);
}

export function entryOfPublished(server: JsonObject, values: HostValues): Partial<ImplementationInput> {
  if (server.url !== undefined) return addressOf(server, {}, values);
  const type = values.text(server, "registryType") ?? "";
  const runner = RUNNERS.get(type);
  const identifier = values.text(server, "identifier");
  const base = values.text(server, "registryBaseUrl");
  if (!runner || !identifier || (base && !runner.home.test(base))) {
    const message = `Only a package with an "identifier" and a public "registryType" (${[...RUNNERS.keys()].join(", ")}) can be started.`;
    const fix =
      type === "mcpb" ? "Unpack the bundle, and name its manifest.json." : 'Start it with --server "ID=COMMAND".';
    values.document.report(server, undefined, message, fix);
    return { command: type || "none" };
  }

  const env = pairsOf(server, "environmentVariables", values, (name) => name);
  const named = { ...env };
  const argumentsAt = (key: string): string[] =>
    objectsAt(server, key, values).flatMap((input) => {
      const flag = input.type === "named" ? values.text(input, "name") : undefined;
      const name = values.text(input, "valueHint") ?? flag ?? "argument";
      const value = inputValue(input, inputVariable(name), values);
      if (value !== undefined) named[name] = named[name.replace(/^-+/, "")] = value;
      // The schema has no word for a flag without a value, such as docker's `--init`.
      const isSwitch = value === undefined && key === "runtimeArguments" && input.valueHint === undefined;
      return value === undefined && !isSwitch ? [] : [flag ?? [], value ?? []].flat();
    });
  const [command, ...start] = runner.start;
  const own = argumentsAt("runtimeArguments").filter((word) => !start.includes(word));
  const rest = argumentsAt("packageArguments");
  const version = values.text(server, "version");
  const isPinned = !version || (type === "oci" && /[:@][^/]*$/.test(identifier));
  const args = [
    ...start,
    ...own,
    ...(type === "oci" ? Object.keys(env).flatMap((name) => ["-e", name]) : []),
    isPinned ? identifier : `${identifier}${type === "oci" ? ":" : "@"}${version}`,
    ...(type === "nuget" && rest.length > 0 ? ["--"] : []),
    ...rest,
  ];
  const { transport } = server;
  return { command, args, env, ...(isObject(transport) && transport.url ? addressOf(transport, named, values) : {}) };
}

function addressOf(
  transport: JsonObject,
  named: Record<string, string>,
  values: HostValues,
): Partial<ImplementationInput> {
  return {
    transport: transport.type === "sse" ? "sse" : "streamable-http",
    url: filled(values.text(transport, "url") ?? "", transport, values, named),
    headers: pairsOf(transport, "headers", values, inputVariable),
  };
}

function objectsAt(holder: JsonObject, key: string, values: HostValues): JsonObject[] {
  return values.list(holder, key).filter(isObject);
}

function pairsOf(
  holder: JsonObject,
  key: string,
  values: HostValues,
  variableOf: (name: string) => string,
): Record<string, string> {
  const pairs = objectsAt(holder, key, values).flatMap((input) => {
    const name = values.text(input, "name") ?? "";
    const value = inputValue(input, variableOf(name), values);
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(pairs);
}

/** What a user would be asked for comes from `variable`. Undefined where it is optional and not set. */
function inputValue(input: JsonObject, variable: string, values: HostValues): string | undefined {
  const fixed = values.text(input, "value");
  if (fixed !== undefined) return filled(fixed, input, values);
  if (process.env[variable]) return placeholderOf(variable);
  return values.text(input, "default") ?? (input.isRequired === true ? placeholderOf(variable) : undefined);
}

/** A name in braces that nothing defines stays as it is. */
function filled(text: string, holder: JsonObject, values: HostValues, named: Record<string, string> = {}): string {
  return text.replace(/(?<!\$)\{([^{}]+)\}/g, (written, name: string) => {
    const input = member(holder.variables, name);
    if (!isObject(input)) return Object.hasOwn(named, name) ? (named[name] as string) : written;
    return inputValue(input, inputVariable(name), values) ?? placeholderOf(inputVariable(name));
  });
}
