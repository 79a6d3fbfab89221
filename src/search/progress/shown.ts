// A search or a list succeeds on an empty store too, but then its filters, order and limits are not compared.

import { SANDBOX } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { valuesIn } from "../../ids/leaves.ts";
import type { Walk, WalkStep } from "../engine/walk.ts";
import type { Operation } from "../operations.ts";
import type { Call } from "../scenario.ts";
import { textOfStep } from "./reading.ts";

const SHORTEST_TEXT = 3;

/** The tool of the latest write in a walk whose text a read shows. `usual` is what the tool says without that write. */
export function writerShownBy(read: WalkStep, { steps }: Walk, usual = ""): Operation | undefined {
  const [answer] = [...read.cells.values()].flatMap(({ answer }) => answer?.steps[0] ?? []);
  if (!answer || read.call.operation.changesState) return undefined;
  const [said, known] = [textOfStep(answer), usual + stringifyJson(read.call.input.arguments)];
  const isShown = (text: unknown): boolean =>
    typeof text === "string" && text.length >= SHORTEST_TEXT && said.includes(text) && !known.includes(text);
  return steps.findLast(
    ({ call, isRefused }) =>
      call.operation.changesState &&
      !isRefused &&
      !call.upstream &&
      [...valuesIn(call.input.arguments)].some(({ value }) => isShown(value)),
  )?.call.operation;
}

/** Whether a read names the sandbox, or a file that it began with. Those hold more than one call would write. */
export function readsSeeds({ operation, input }: Call, { contents: { files } }: Walk): boolean {
  if (!files || operation.changesState) return false;
  const isSeed = (path: string): boolean => path === SANDBOX || Object.hasOwn(files, path.replace(`${SANDBOX}/`, ""));
  return [...valuesIn(input.arguments)].some(({ value }) => typeof value === "string" && isSeed(value));
}
