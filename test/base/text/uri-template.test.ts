import { expect, test } from "vitest";
import { expandTemplate, templateVariables, valuesInAddress } from "../../../src/base/text/uri-template.ts";

test.each([
  ["notes://é/{id}", { id: "a b/é" }, "notes://é/a%20b%2F%C3%A9"],
  ["notes://{+rest}{?q,limit}", { rest: "a/b", limit: "2" }, "notes://a/b?limit=2"],
  ["notes://{id:2}{/constructor}", { id: "abc" }, "notes://ab"],
  ["notes://{id}", { id: "${id1} a" }, "notes://${id1}%20a"],
  ["file://{path}", { path: "${sandbox}/a" }, "file://${sandbox}/a"],
  ["file://${sandbox}/{name}", { name: "a" }, "file://${sandbox}/a"],
])("%s is expanded with %j", (template, values, uri) => {
  expect(expandTemplate(template, values)).toBe(uri);
});

test("a template's variables are required, except in its query", () => {
  expect(templateVariables("x://${sandbox}/{a:3}{/b*}{?c}")).toEqual([
    { name: "a", required: true },
    { name: "b", required: true },
    { name: "c", required: false },
  ]);
});

test.each([
  ["notes://{book}/pages/{page}", "notes://b-1/pages/7", { book: "b-1", page: "7" }],
  ["notes://{book}/pages/{page}", "notes://b-1/covers/7", {}],
  ["notes://{id}/{id}", "notes://a/b", {}],
])("%s takes its values from %s", (template, address, values) => {
  expect(valuesInAddress(template, address)).toEqual(values);
});
