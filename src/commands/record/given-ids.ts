import { isNumber, type Json } from "../../base/json/value.ts";
import { affinity } from "../../ids/affinity.ts";
import { valuesIn } from "../../ids/leaves.ts";
import { isIdName, singularWordsOf } from "../../ids/names.ts";
import { SHORTEST_UNMISTAKABLE } from "../../ids/opaque.ts";
import { ID_TOKENS, isSurelyMadeUp, possibleIdsIn } from "../../ids/recorded.ts";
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

    for (const [place, found] of possibleIdsIn(call.result)) {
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
      const inside = [...new Set(text.match(ID_TOKENS))].filter((token) => token !== text);
      return inside.flatMap((token) => {
        const isLong = token.length >= SHORTEST_UNMISTAKABLE;
        const endsUri = key === "uri" && text.endsWith(`/${token}`);
        if (!isLong && !endsUri) return [];
        const given = best(token, key, () => true);
        return isLong ? slots(token, given) : slots(token, given).slice(-1);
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
  return [text, ...(text.match(ID_TOKENS) ?? [])].filter(({ length }) => length >= SHORTEST_UNMISTAKABLE);
}
