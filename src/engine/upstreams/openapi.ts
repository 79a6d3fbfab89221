import { sample } from "openapi-sampler";
import { entriesOf, isObject, type Json, type JsonObject, member, toPlain } from "../../base/json/value.ts";
import { readDocument, type SchemaDocument } from "../../json-schema/document.ts";
import type { SentRequest, UpstreamReply } from "../../model/upstream.ts";
import { pathPattern } from "./routes.ts";

const MOST_REFERENCES = 20;
// Deeper than this, the optional parts of a large API multiply into megabytes.
const SAMPLING = { skipWriteOnly: true, quiet: true, maxSampleDepth: 6 };

/** Replies from an OpenAPI 3 or Swagger 2 document: an operation's example of success, or else a sample of its schema. */
export class OpenApiReplies {
  readonly #document: JsonObject;
  readonly #references: SchemaDocument;
  readonly #paths: { pattern: RegExp; operations: Json }[];
  readonly #replies = new Map<Json, UpstreamReply>();
  #plainDocument: object | undefined;

  constructor(document: JsonObject) {
    this.#document = document;
    this.#references = readDocument(document);

    // `/issues/search` comes before `/issues/{id}`.
    const variablesIn = (path: string): number => path.split("{").length;
    this.#paths = entriesOf(document.paths as JsonObject)
      .sort(([a], [b]) => variablesIn(a) - variablesIn(b))
      .map(([path, operations]) => ({ pattern: pathPattern(path), operations }));
  }

  /** A path may come with or without the base path of the document's servers. */
  replyTo({ method, path }: SentRequest): UpstreamReply | undefined {
    const common = basePathsOf(this.#document);
    for (const { pattern, operations } of this.#paths) {
      const bases = ["", ...common, ...[operations, member(operations, method.toLowerCase())].flatMap(basePathsOf)];
      if (!bases.some((base) => path.startsWith(base) && pattern.test(path.slice(base.length)))) continue;
      const operation = member(this.#resolved(operations), method.toLowerCase());
      if (operation === undefined) continue;
      if (!this.#replies.has(operation)) this.#replies.set(operation, this.#successOf(operation));
      return this.#replies.get(operation);
    }
    return undefined;
  }

  #successOf(operation: Json): UpstreamReply {
    const responses = member(operation, "responses");
    const codes = isObject(responses) ? Object.keys(responses).sort() : [];
    const code = codes.find((one) => one.startsWith("2")) ?? "default";
    const status = Number(code) || 200;
    const response = this.#resolved(member(responses, code));

    // Swagger 2 has its examples by media type, and its schema on the response itself.
    const byType = member(response, "content") ?? member(response, "examples");
    const types = isObject(byType) ? Object.keys(byType) : [];
    const type = types.find((one) => /json|\*/.test(one)) ?? types[0] ?? "application/json";
    const media = member(member(response, "content"), type);
    const body = media === undefined ? (member(byType, type) ?? this.#sampleOf(response)) : this.#exampleOf(media);

    if (body === undefined) return { status };
    const headers = type.includes("*") ? undefined : { "content-type": type };
    return typeof body === "string" && !type.includes("json")
      ? { status, headers, text: body }
      : { status, headers, json: body };
  }

  #exampleOf(media: Json): Json | undefined {
    const examples = member(media, "examples");
    const first = isObject(examples) ? this.#resolved(entriesOf(examples)[0]?.[1]) : undefined;
    return member(media, "example") ?? member(first, "value") ?? this.#sampleOf(media);
  }

  #sampleOf(holder: Json | undefined): Json | undefined {
    const schema = member(holder, "schema");
    if (schema === undefined) return undefined;
    this.#plainDocument ??= toPlain(this.#document) as object;
    return sample(toPlain(schema) as object, SAMPLING, this.#plainDocument) as Json;
  }

  #resolved(start: Json | undefined): Json | undefined {
    let value = start;
    for (let count = 0; count < MOST_REFERENCES; count++) {
      const reference = member(value, "$ref");
      if (typeof reference !== "string") return value;
      value = this.#references.resolve(value as JsonObject);
      if (value === undefined)
        throw new Error(`its OpenAPI document refers to ${reference}, which is not in that file`);
    }
    throw new Error("its OpenAPI document has a $ref that leads back to itself");
  }
}

/** Of a document, a path or an operation. A variable in a server's URL has its default. */
function basePathsOf(holder: Json | undefined): string[] {
  const urls = [member(holder, "servers") ?? []]
    .flat()
    .map((server) =>
      String(member(server, "url") ?? "").replace(/\{([^{}]*)\}/g, (written, name) =>
        String(member(member(member(server, "variables"), name), "default") ?? written),
      ),
    );
  return [String(member(holder, "basePath") ?? ""), ...urls].map((url) =>
    url
      .replace(/^.*?\/\/[^/]*/, "")
      .replace(/^\.?\/*/, "/")
      .replace(/\/$/, ""),
  );
}
