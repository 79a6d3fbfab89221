import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { isStateless, REVISIONS } from "../../../src/model/revision.ts";
import { LISTS } from "../../../src/model/surface.ts";
import { skipWithoutReference } from "../../support/reference.ts";
import { disagreements, mutationsOf, ourProblems, referenceAccepts } from "./agreement.ts";
import { record } from "./record.ts";
import { samplesFor } from "./samples.ts";

describe("the shape rules and the official schemas", () => {
  beforeEach((context) => skipWithoutReference(context));

  it.each(REVISIONS)("agree on written samples and all their mutations in %s", (revision) => {
    const samples = samplesFor(revision).flatMap((sample) => [sample, ...mutationsOf(sample)]);
    expect(disagreements(samples).slice(0, 5)).toEqual([]);
    const accepted = samples.filter(referenceAccepts).length;
    expect(Math.min(accepted, samples.length - accepted)).toBeGreaterThan(1000);
  });
});

const SERVERS = fileURLToPath(new URL("../../../implementations/typescript/", import.meta.url));
const call = (name, input = {}) => ["tools/call", { name, arguments: input }];
const REQUESTS = [
  ...LISTS.map(({ method }) => [method]),
  ["ping"],
  ["no/such/method"],
  call("echo_text", { text: "hello" }),
  call("count_to", { n: 2 }),
  call("list_files"),
  call("preview_image", { path: "a.gif" }),
  call("read_file", { path: "none" }),
  call("ask_name"),
  ["resources/read", { uri: "workspace://about" }],
  ["resources/read", { uri: "workspace://none" }],
  ["prompts/get", { name: "review_file", arguments: { path: "a" } }],
  [
    "completion/complete",
    { ref: { type: "ref/prompt", name: "review_file" }, argument: { name: "focus", value: "s" } },
  ],
];

describe.each(["server", "server-v1"])("the frames of the bundled %s", (entry) => {
  const revisions = REVISIONS.filter((revision) => entry === "server" || !isStateless(revision));
  const frames = new Map();
  let root: string;

  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), "mcp-rigor-shape-"));
    writeFileSync(join(root, "a.gif"), "GIF89a");
    execFileSync(process.execPath, [join(SERVERS, "build.mjs"), entry]);
    const command = [process.execPath, join(SERVERS, `dist/${entry}.mjs`), "--root", root];
    for (const revision of revisions) frames.set(revision, await record(command, revision, REQUESTS));
  });
  afterAll(() => rmSync(root, { recursive: true }));

  it.each(revisions)("draw no complaint in %s", (revision) => {
    expect(frames.get(revision).length).toBeGreaterThan(REQUESTS.length + 2);
    expect(frames.get(revision).flatMap(ourProblems)).toEqual([]);
  });

  it.for(revisions)("and their mutations get the official verdict in %s", (revision, context) => {
    skipWithoutReference(context);
    const samples = frames.get(revision).flatMap((sample) => [sample, ...mutationsOf(sample, { seed: 7, most: 300 })]);
    expect(disagreements(samples).slice(0, 5)).toEqual([]);
  });
});
