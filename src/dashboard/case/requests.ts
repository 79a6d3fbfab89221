import { isObject, type Json, member, omit } from "../../base/json/value.ts";
import { type DomContent, h } from "../dom.ts";
import { note, paged } from "../widgets.ts";
import { jsonLines, type Paths } from "./json-lines.ts";
import { listing } from "./listing.ts";
import { isMarked, marksBelow } from "./marks.ts";

const IN_THE_TITLE = ["upstream", "method", "path"];

/** The requests that a server made to its upstreams during one step, in their order. */
export function requestList(requests: Json[], marks: Paths): DomContent {
  if (requests.length === 0) return note(isMarked(marks) ? h("mark", {}, "≠ no request") : "No request.");
  return paged(h("ol", { class: "files requests" }), [...requests.entries()], 10, ([at, request]) => {
    const own = marksBelow(marks, at, request, requests.length);
    const [upstream, method, path] = IN_THE_TITLE.map((name) => String(member(request, name) ?? ""));
    const line = `${method} ${path}`;
    const title = [isMarked(own) ? h("mark", {}, `≠ ${line}`) : line, " ", h("small", {}, `to ${upstream}`)];
    const rest = listing(jsonLines(withoutTitle(request), own));
    return h("li", {}, h("details", { open: isMarked(own) }, h("summary", {}, title), rest));
  });
}

function withoutTitle(request: Json): Json {
  return isObject(request) ? omit(request, ...IN_THE_TITLE) : request;
}
