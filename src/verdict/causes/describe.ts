// Says what a contrast shows. The first description that fits is the one.

import { generalPath } from "../../compare/answers/paths.ts";
import { CUT_PIN } from "../../model/pin.ts";
import type { Difference } from "../../model/result.ts";
import type { Contrast } from "./contrast.ts";
import type { Description } from "./description.ts";
import { type Described, describeAround } from "./fields.ts";
import { describeFileEncoding, describeFileFormat } from "./file-format.ts";
import { describeLongRefusals, describeNewArgument, describeOutcome, isRefusedInWordsByOne } from "./outcomes.ts";
import { describeRequest } from "./requests.ts";
import { describeEncoding, describeProse, wayOf } from "./texts.ts";
import { describeOtherText, describeValues } from "./values.ts";

export function describeContrast(contrast: Contrast): Described {
  const found = describeAlone(contrast);
  const ofSchema =
    found.description.scope === "anywhere" && contrast.change.kind !== "outcome"
      ? undefined
      : describeNewArgument(contrast);
  return { ...found, description: ofSchema ?? found.description };
}

function describeAlone(contrast: Contrast): Described {
  const { whole = contrast, change } = contrast;
  if (change.kind === "outcome" || isRefusedInWordsByOne(whole))
    return { description: describeOutcome(whole), shownAt: whole };
  const ofRequest = describeRequest(contrast);
  if (ofRequest) return { description: ofRequest, shownAt: contrast };
  const around = describeAround(contrast.items ? contrast : whole);
  if (around) return around;
  const ofWhole =
    describeProse(whole) ??
    describeLongRefusals(whole) ??
    describeFileEncoding(whole) ??
    describeFileFormat(whole) ??
    describeOtherText(whole);
  if (ofWhole) return { description: ofWhole, shownAt: whole };
  const ofEncoding = describeEncoding(whole) ?? describeEncoding(contrast);
  if (ofEncoding) return { description: ofEncoding, shownAt: contrast };
  if (wayOf(whole)) return { description: describeValues(whole), shownAt: whole };
  const isShortOrder = whole.change.kind === "order" && whole.sides.every(({ value }) => !CUT_PIN.test(value));
  return { description: describeValues(contrast), shownAt: isShortOrder ? whole : contrast };
}

/** For noise, listed items and what could not be compared, whose own message says all. Its title has no verb. */
export function describePlainly({ kind, path, message, against, sides, rule }: Difference): Description {
  const isNoise = kind === "noise";
  const isSharedNoise = isNoise && sides.every(({ implementations: [id = ""] }) => against.includes(id));
  return {
    key: `${kind} ${generalPath(path)}`,
    exactly: isNoise ? undefined : sides.map(({ value }) => value).join(" against "),
    scope: "tool",
    harm: isSharedNoise ? "habit" : "value",
    verb: "",
    detail: message,
    isPlaced: true,
    rule,
  };
}
