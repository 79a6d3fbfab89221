import { formatPath } from "../../base/json/path.ts";
import { isNumber, type Json } from "../../base/json/value.ts";
import { escapePattern } from "../../base/text/pattern.ts";
import { isUuid } from "../../base/text/uuid.ts";
import { affinity } from "../../ids/affinity.ts";
import { capturedValue, placesOfIds } from "../../ids/find.ts";
import { leavesOf, valuesIn } from "../../ids/leaves.ts";
import { isIdName, singularWordsOf } from "../../ids/names.ts";
import { SHORTEST_UNMISTAKABLE } from "../../ids/opaque.ts";
import type { Capture } from "../../model/case.ts";
import type { RecordedCall } from "./conversation.ts";
import { type SlotFinder, type TemplateSlot, templateSlotsOf, textOfScalar } from "./template.ts";

/** An id that a server made up, and where it gave it. */
interface GivenId {
  value: Json;
  /** Its name is only a stem. */
  place: Capture;
  call: RecordedCall;
  /** The place of its call among the answered ones. */
  turn: number;
  capture?: Capture;
}

const ALL = Number.POSITIVE_INFINITY;
const LONGEST_ID = 4096;
const MOST_IDS = 100_000;
const MOST_IDS_IN_A_TEXT = 200;
const TOKENS = /[\w-]+/g;
/** It mixes letters and digits more than a word with a number does. */
const RANDOM = /^(?=.*\d[a-z].*\d|.*[a-z]\d.*[a-z]\d)[\w-]{12,200}$/i;
const TIMESTAMP = /^\d{4}-\d\d-\d\d/;

/** Turns the ids that one answer gives, and a later request sends back, into opaque captures. */
export class GivenIds {
  readonly #byText = new Map<string, GivenId[]>();
  readonly #captures = new Map<RecordedCall, Capture[]>();
  readonly #timesNamed = new Map<string, number>();
  /** What the host or an upstream said first. A replay says it again, so it is no server's own id. */
  readonly #told = new Set<string>();
  #turns = 0;
  #count = 0;

  capturesOf(call: RecordedCall): Capture[] | undefined {
    return this.#captures.get(call);
  }

  /** Takes the calls in the order of their answers. */
  learn(call: RecordedCall): void {
    const turn = this.#turns++;
    const sent = [...valuesIn([call.params, call.respond as Json], ALL)];
    const replied = [
      ...valuesIn(
        call.exchanges.map(({ reply }) => reply as Json),
        ALL,
      ),
    ];
    for (const { value } of [...sent, ...replied]) {
      for (const text of wholeAndTokens(value)) if (!this.#byText.has(text)) this.#told.add(text);
    }
    if (call.outcome !== "success" || call.result === undefined) return;

    for (const [place, found] of idsIn(call.result)) {
      if ((typeof found !== "string" && !isNumber(found)) || found === "" || textOfScalar(found).length > LONGEST_ID)
        continue;
      // A slice would keep the whole answer alive.
      const value = typeof found === "string" ? structuredClone(found) : found;
      const text = textOfScalar(value);
      const repeats = ({ name, value: other }: (typeof sent)[number]): boolean =>
        textOfScalar(other as string) === text &&
        (place.pattern !== undefined || singularWordsOf(name).join("_") === place.name);
      const isTold =
        text.length < SHORTEST_UNMISTAKABLE
          ? sent.some(repeats) || replied.some((leaf) => textOfScalar(leaf.value as string) === text)
          : this.#told.has(text);
      if (isTold) continue;
      const earlier = this.#byText.get(text) ?? [];
      const given = { value, place: structuredClone(place), call, turn };
      if (earlier.length === 0 && isSurelyMadeUp(text, place)) this.#capture(given);
      if (earlier.length > 0 && text.length >= SHORTEST_UNMISTAKABLE && isNumber(value) === isNumber(earlier[0]?.value))
        continue;
      this.#byText.set(text, [...earlier, given]);
      this.#count++;
    }
    this.#forgetOldest();
  }

  /** Finds the ids in a request, among those that had been given when it was sent. */
  slotsFor(call: RecordedCall): SlotFinder {
    const operation = String(call.params.name ?? call.method);
    const best = (text: string, key: string, fits: (given: GivenId) => boolean): GivenId | undefined => {
      const score = ({ place, call: from }: GivenId): number =>
        affinity(operation, key, {
          name: place.name,
          from: String(from.params.name ?? from.method),
          isId: true,
        });
      const known = (this.#byText.get(text) ?? []).filter((given) => given.turn < call.answersBefore && fits(given));
      // Counters of two kinds of thing may both be at 1. A long id is taken from where it first stood.
      return text.length < SHORTEST_UNMISTAKABLE ? known.toSorted((a, b) => score(b) - score(a))[0] : known[0];
    };
    return (value, key) => {
      const text = textOfScalar(value);
      const slots = (part: string, given: GivenId | undefined): TemplateSlot[] =>
        given ? templateSlotsOf(part, text, () => this.#capture(given).name) : [];
      if (text.length >= SHORTEST_UNMISTAKABLE || isIdName(key)) {
        const whole = best(text, key, (given) => isNumber(given.value) === isNumber(value));
        if (whole || isNumber(value)) return slots(text, whole);
      }
      const inside = [...new Set(text.match(TOKENS))].filter((token) => token !== text);
      return inside.flatMap((token) => {
        if (token.length >= SHORTEST_UNMISTAKABLE)
          return slots(
            token,
            best(token, key, () => true),
          );
        const endsUri = key === "uri" && text.endsWith(`/${token}`);
        return endsUri
          ? slots(
              token,
              best(token, key, () => true),
            ).slice(-1)
          : [];
      });
    };
  }

  #forgetOldest(): void {
    for (const [text, all] of this.#byText) {
      if (this.#count <= MOST_IDS) return;
      if (all.some(({ capture }) => capture)) continue;
      this.#byText.delete(text);
      this.#count -= all.length;
    }
  }

  #capture(given: GivenId): Capture {
    if (given.capture) return given.capture;
    const stem = given.place.name === "sandbox" ? "id" : given.place.name;
    const count = (this.#timesNamed.get(stem) ?? 0) + 1;
    this.#timesNamed.set(stem, count);
    given.capture = { ...given.place, name: count === 1 ? stem : `${stem}${count}`, opaque: true };
    this.#captures.set(given.call, [...(this.#captures.get(given.call) ?? []), given.capture]);
    return given.capture;
  }
}

function wholeAndTokens(value: Json): string[] {
  const text = textOfScalar(value as string);
  return [text, ...(text.match(TOKENS) ?? [])].filter(({ length }) => length >= SHORTEST_UNMISTAKABLE);
}

/** Each place once, with its value. That is read from its own leaf, since an answer may hold thousands. */
function* idsIn(result: Json): Generator<[Capture, Json | undefined]> {
  const leaves = new Map([...leavesOf(result, ALL)].map(({ keys, value }) => [formatPath("$", keys), value]));
  const readings = new Map<string, Set<string>>();
  for (const place of placesIn(result)) {
    const { name, path, pattern, type } = place;
    const [tried, reading] = [readings.get(path) ?? new Set<string>(), `${name} ${type} ${pattern}`];
    if (tried.has(reading) || tried.size >= MOST_IDS_IN_A_TEXT) continue;
    readings.set(path, tried.add(reading));
    const leaf = leaves.get(path);
    yield [place, pattern === undefined ? leaf : capturedValue(leaf, { ...place, path: "$" })];
  }
}

/** Where `explore` would look, and wherever else something random stands, since the host shows what is an id. */
function* placesIn(result: Json): Generator<Capture> {
  for (const place of placesOfIds(result, true, ALL)) if (!place.path.includes("${")) yield place;
  for (const { keys, value, isProse } of leavesOf(result, ALL)) {
    const path = formatPath("$", keys);
    if (typeof value !== "string" || TIMESTAMP.test(value)) continue;
    for (const { 0: token, index } of value.matchAll(TOKENS)) {
      if (!RANDOM.test(token) && !isUuid(token)) continue;
      // The words before it lead to it, as far back as they hold nothing that may vary.
      const lead = /[^\d\n]{0,24}$/.exec(value.slice(Math.max(0, index - 24), index))?.[0] ?? "";
      const pattern = `${escapePattern(lead.replace(/^[\w-]*/, "")) || "^"}([\\w-]{12,})`;
      yield { name: "id", path, ...((isProse || token !== value) && { pattern }), opaque: false };
    }
  }
}

/** Such an id is captured even if nothing uses it, or two runs of one server would differ. Items of a list are data. */
function isSurelyMadeUp(text: string, { name, path }: Capture): boolean {
  const isInList = /\[\d+\]/.test(path.replace(/^\$\.contents?\[\d+\]/, ""));
  return !isInList && (isUuid(text) || (/(?:^|_)id$/.test(name) && RANDOM.test(text) && !/^[\da-f]{40}$/.test(text)));
}
