import { expect, test } from "vitest";
import { parseJson } from "../../../src/base/json/parse.ts";
import { stringifyJson } from "../../../src/base/json/stringify.ts";
import { taskHandleProblems } from "../../../src/protocol/shape/task.ts";
import { project, startCli } from "../../support/cli.ts";
import { skipWithoutReference } from "../../support/reference.ts";
import { disagreements, mutationsOf, ourProblems, referenceAccepts } from "./agreement.ts";

const BUILDS_MS = 900_000;

/** Each message that the server sent in one cell, with the method that it answers. */
function samplesIn(trace, revision) {
  const frames = trace
    .trimEnd()
    .split("\n")
    .map((line) => parseJson(line));
  const methods = new Map();
  return frames.flatMap(({ direction, message }) => {
    if (direction === "sent" && message?.method) methods.set(String(message.id), message.method);
    if (direction !== "received") return [];
    return { revision, message, method: message.method === undefined ? methods.get(String(message.id)) : undefined };
  });
}

test(
  "the shape rules and the official schemas agree on every frame of the bundled matrix, and on its mutations",
  async (context) => {
    skipWithoutReference(context);
    const output = project();
    await startCli(["test", "--trace", "--output-dir", output.dir]);
    const { implementations, cases } = output.json("results.json");
    expect(implementations.filter(({ status }) => status === "error")).toEqual([]);

    const all = implementations
      .filter(({ status }) => status === "ran")
      .flatMap(({ id, protocolVersion }) => {
        const ran = cases.map(({ cells }) => cells[id]).filter((cell) => cell && cell.status !== "skipped");
        const samples = ran.flatMap(({ trace }) => samplesIn(output.read(trace), protocolVersion));
        expect(samples.length, id).toBeGreaterThan(100);
        return samples;
      });
    // A task's handle belongs to an extension, which the revisions' schemas do not hold.
    const isHandle = ({ message }) => message.result?.resultType === "task";
    expect(all.filter(isHandle).flatMap(({ message }) => taskHandleProblems(message.result))).toEqual([]);
    const frames = all.filter((frame) => !isHandle(frame));
    expect(frames.filter(({ message, method }) => !message.method && !method)).toEqual([]);
    expect(frames.flatMap(ourProblems)).toEqual([]);
    expect(disagreements(frames).slice(0, 5)).toEqual([]);

    const keyOf = ({ revision, method, message }) => stringifyJson([revision, method ?? null, { ...message, id: 0 }]);
    const distinct = [...new Map(frames.map((frame) => [keyOf(frame), frame])).values()];
    const mutations = distinct.flatMap((frame, seed) => mutationsOf(frame, { seed, most: 100 }));
    expect(disagreements(mutations).slice(0, 5)).toEqual([]);
    const accepted = mutations.filter(referenceAccepts).length;
    expect(Math.min(accepted, mutations.length - accepted)).toBeGreaterThan(1000);
  },
  BUILDS_MS,
);
