// What a server does differently in the requests that it sends.

import { attempt } from "../../base/attempt.ts";
import { embeddedJson, parseJson } from "../../base/json/parse.ts";
import { mapStrings } from "../../base/json/value.ts";
import { childOf, type Node, textOf } from "../../compare/answers/node.ts";
import { codeOf } from "../../compare/answers/paths.ts";
import { dropsFalsy, spelled } from "../../compare/signature/signature.ts";
import { holdsRequests } from "../../model/parts.ts";
import { type Contrast, nodesAt } from "./contrast.ts";
import { type Description, where } from "./description.ts";
import { nameOfRequest } from "./places.ts";
import { describePresence } from "./presence.ts";
import { wayOf } from "./texts.ts";

export function describeRequest(contrast: Contrast): Description | undefined {
  const { place, change, stored } = contrast;
  const [index, part] = place.keys;
  if (!holdsRequests(place.root)) return undefined;
  const tail = place.root === "startup" ? " at start-up" : undefined;
  const [usual, odd] = change.sides;
  if (index === undefined) {
    const words = { verb: "send", object: "its requests in another order", tail };
    return change.kind === "order"
      ? { ...words, key: `${place.root} order`, harm: "value", isPerTool: true }
      : undefined;
  }
  if (part === undefined && change.kind === "presence") {
    const detail = nameOfRequest(stored, (usual ?? odd) as Node);
    const words = usual ? { verb: "leave out", object: "the request" } : { verb: "send", object: "an extra" };
    const key = `${usual ? "lacks" : "adds"} ${place.root} ${detail}`;
    return {
      ...words,
      key,
      inTool: detail,
      inCall: words.verb,
      // Tools share the code that follows pages or tries again.
      pattern: differsOnlyInCount(contrast) ? `${words.verb} a further request` : undefined,
      scope: "call",
      harm: usual ? "loss" : "value",
      detail,
      tail,
      isPlaced: true,
    };
  }
  const [before, after] = nodesAt(contrast, [index]).map((request) => nameOfRequest(stored, request));
  if (part === "scheme" || part === "port") {
    const way = odd ? `the ${part} ${spelled(odd)}` : `the usual ${part}`;
    const words = { verb: "send", detail: after, tail: ` with ${way}${tail ?? ""}`, isPlaced: true as const };
    return { ...words, key: `sends with ${way}`, harm: "value" };
  }
  const words = { harm: "value", verb: "send", tail, isPlaced: true } as const;
  const [from, to] = part === "path" && !wayOf(contrast) ? replacedSegment(contrast) : [];
  if (to)
    return { ...words, key: `segment ${to}`, exactly: from, object: `${codeOf(to)} in the path of`, detail: before };
  if (before !== after && (part === "method" || (part === "path" && !wayOf(contrast)))) {
    return {
      ...words,
      key: `sends ${after} for ${before}`,
      inTool: `another request ${index}`,
      // A client that loses the path sends every request to one place.
      pattern: part === "path" && !after?.includes("*") ? `sends to ${spelled(odd)}` : undefined,
      detail: `${after} in place of ${before}`,
    };
  }
  return describeFalsy(contrast) ?? describeJsonText(contrast);
}

/** Whether both sides have sent some requests, and all with one method. */
function differsOnlyInCount(contrast: Contrast): boolean {
  const lists = nodesAt(contrast, []).map((list) => (list?.kind === "array" ? [...list.children.values()] : []));
  const methods = new Set(lists.flat().map((request) => textOf(childOf(request, "method"))));
  return methods.size === 1 && lists.every(({ length }) => length > 0);
}

/** The one word that a path has in place of others, as `undefined` or `{id}` for its arguments, or `v2` for `v1`. */
function replacedSegment({ change, stored: { given } }: Contrast): [from?: string, to?: string] {
  const [usual = [], odd = []] = change.sides.map((side) => spelled(side).split("/"));
  const [to = "", ...more] = new Set(odd.filter((segment, at) => segment !== usual[at]));
  if (usual.length !== odd.length || more.length > 0 || !/^[$:{]*[a-z][\w-]+\}?$/i.test(to) || given.has(to)) return [];
  const from = usual.find((segment, at) => segment !== odd[at]) ?? "";
  return [/^[a-z]+\d?$/i.test(from) && !given.has(from) ? `for ${from}` : "for data", to];
}

/** As `if (value)` does. */
function describeFalsy(contrast: Contrast): Description | undefined {
  const { place, change } = contrast;
  if (!dropsFalsy(change, place.root)) return undefined;
  // Where the other side has the value under another name, it has not dropped it.
  const [usual, odd] = nodesAt(contrast, place.keys.slice(0, -1)).map((node) =>
    node?.kind === "object" ? node.children : undefined,
  );
  const [holder, other] = change.sides[0] ? [usual, odd] : [odd, usual];
  const value = spelled(change.sides[0] ?? change.sides[1]);
  if ([...(other ?? [])].some(([key, node]) => !holder?.has(key) && spelled(node) === value)) return undefined;
  const plain = describePresence(contrast);
  return {
    ...plain,
    key: `${change.sides[0] ? "lacks" : "adds"} ${value === "[]" ? "empty list in" : "falsy"} ${place.keys[1]}`,
    scope: "anywhere",
    pattern: undefined,
    inTool: undefined,
    tail: `${plain.tail}, where it is ${value || "empty"}`,
    generalTail: " in its requests, where it is 0, false or empty",
  };
}

/** One side passes an argument on as the text that it is, and the other reads the JSON in it, wherever it goes. */
function describeJsonText(contrast: Contrast): Description | undefined {
  const { stored, place, sides } = contrast;
  const texts: string[] = [];
  mapStrings(stored.argumentsOf(place.step ?? 0), (text) => {
    if (embeddedJson(text) || typeof attempt(() => parseJson(text)) === "string") texts.push(text);
    return text;
  });
  const holds = (node: Node | undefined): boolean =>
    node !== undefined &&
    ("children" in node
      ? [...node.children.values()].some(holds)
      : node.type === "string" && texts.some((text) => spelled(node).includes(text)));
  const parts = nodesAt(contrast, place.keys.slice(0, 2));
  const [usual, odd] = parts.map(holds);
  if (usual === odd || parts.some((node) => !node || spelled(node) === "{}")) return undefined;
  const [verb, instead] = usual ? ["parse", "keep"] : ["keep", "parse"];
  const object = `an argument whose text is JSON, ${where(sides[0], instead)} it`;
  return { key: `${verb}s JSON text`, scope: "anywhere", harm: "value", verb, object };
}
