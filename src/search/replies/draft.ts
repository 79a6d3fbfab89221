// The replies to one call while they grow: it changes them as hints say, and remembers what it has tried.

import type { PathKey } from "../../base/json/path.ts";
import { isAtOrBelow, placesIn, valueAt } from "../../base/json/places.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { indexBy } from "../../base/lists.ts";
import { isIdName } from "../../ids/names.ts";
import { type Endpoint, replyWith } from "./endpoints.ts";
import { guess, isOfAFailure, isOfAPage, isOfASort, kindByName, kindOfValue, nameAt, wrappersOf } from "./guesses.ts";
import type { Hint, MemberKind } from "./hints.ts";

/** What is known of one place in an endpoint's reply. */
export interface ReplyMember {
  match: string;
  at: PathKey[];
  /** The one that the code has shown, or else the first that it has tested for. */
  kind?: MemberKind;
  /** Undefined where the kind was only tested for. */
  kindShownBy?: "code" | "validator";
  /** The values that a validator allows. */
  choices: Json[];
  /** Those that the code itself looks for. */
  sought: Json[];
  /** A validator has asked for it. */
  isRequired?: boolean;
}

/** By `keyOf`. Tools share it, as they share endpoints. */
export type ReplyMembers = Map<string, ReplyMember>;

type Placed = Hint & { reply: number };

const DEEPEST = 14;
const MOST_OF_A_NAME = 2;
const MOST_CHOICES = 40;
const TEXTS = ["string", "url", "date", "email", "uuid"];

export function keyOfMember({ match, at }: Pick<ReplyMember, "match" | "at">): string {
  return JSON.stringify([match, ...at]);
}

export class Draft {
  endpoints: Endpoint[];
  /** Those that this call has asked for, whether or not the reply has them. */
  readonly read = new Set<ReplyMember>();
  /** Those that are only read, and have been added since `added` was last emptied. */
  added: ReplyMember[] = [];
  /** The call fails with them. */
  readonly harmful = new Set<ReplyMember>();
  /** How many more may be added at once. */
  room = Number.POSITIVE_INFINITY;
  /** What the replies are to be. Only a page has a next one, and only a failure has an error. */
  readonly #sort: "success" | "page" | "failure";
  readonly #members: ReplyMembers;
  readonly #tried = new Set<string>();

  constructor(endpoints: Endpoint[], members: ReplyMembers, sort: "success" | "page" | "failure" = "success") {
    this.endpoints = endpoints;
    this.#members = members;
    this.#sort = sort;
  }

  /** Goes back to earlier replies, from which the same changes may be made again. */
  revert(endpoints: Endpoint[]): void {
    this.endpoints = endpoints;
    this.added = [];
    this.#tried.clear();
  }

  /** False if nothing has changed. `last` is the endpoint that was asked last. With `works`, declared replies stay. */
  apply(hints: readonly Hint[], last: number, works: boolean): boolean {
    const before = this.endpoints;
    const read = new Set(hints.flatMap(({ reply, at }) => (reply === last ? `${at}` : [])));
    const placed = hints.flatMap((hint) => this.#placed(hint, last, read)).filter((one) => this.#isOfUse(one));
    const refused: Placed[] = [];
    const isRelated = (a: Placed, b: Placed): boolean =>
      a.reply === b.reply && (isAtOrBelow(a.at, b.at) || isAtOrBelow(b.at, a.at));
    for (const hint of placed) {
      const member = this.#memberOf(hint);
      const list = hint.isRefused ? "choices" : "sought";
      member[list] = [...new Set([...member[list], ...(hint.choices ?? [])])].slice(0, MOST_CHOICES);
      // A union complains once for each of its options, and the first is followed.
      if (hint.isRefused && refused.some((other) => isRelated(hint, other))) continue;
      if (hint.isRefused) refused.push(hint);
      if (hint.isRefused && !hint.isUnwanted) member.isRequired = true;
      if (hint.isUnwanted) this.harmful.add(member);
      if (hint.type && (hint.isRefused || member.kindShownBy !== "validator"))
        Object.assign(member, { kind: hint.type, kindShownBy: hint.isRefused ? "validator" : "code" });
    }
    for (const [member, own] of indexBy(placed, (hint) => this.#memberOf(hint))) {
      const [{ reply }] = own;
      const endpoint = this.endpoints[reply] as Endpoint;
      // Code looks for an error in any reply, even in a list.
      const isBelow = ({ at, ...hint }: Placed): boolean =>
        hint.reply === reply && at.length > member.at.length && isAtOrBelow(at, member.at) && !this.#isAStrayError(at);
      // What has members that are read is of the right kind already.
      if (!member.kindShownBy) member.kind = placed.some(isBelow) ? undefined : (this.#testedKind(own) ?? member.kind);
      if (!works || endpoint.reply !== endpoint.declared || this.#sort !== "success")
        this.#mend(
          reply,
          member,
          refused.find((hint) => own.includes(hint)),
        );
    }
    return this.endpoints !== before;
  }

  #isAStrayError(at: PathKey[]): boolean {
    return this.#sort !== "failure" && isOfAFailure(at);
  }

  #isOfUse({ reply, at, type, isRefused }: Placed): boolean {
    const isTooOften = (name: PathKey): boolean =>
      name !== 0 && at.filter((key) => key === name).length > MOST_OF_A_NAME;
    // A type that holds itself has no end.
    if (at.length > DEEPEST || at.some(isTooOften)) return false;
    // An object that is to be an object has been taken for a list, and the complaint is about one of its keys.
    return !(isRefused && type === "object" && isObject(valueAt(this.endpoints[reply]?.reply.json, at)));
  }

  /** Code that tests for several types takes any of them. */
  #testedKind(own: Placed[]): MemberKind | undefined {
    const { reply, at } = own[0] as Placed;
    const value = valueAt(this.endpoints[reply]?.reply.json, at);
    const tested = own.flatMap((hint) => hint.tested ?? []);
    const fits = value !== undefined && tested.some((kind) => isOfKind(value, kind));
    // General code, such as a library's, asks the same of every member.
    const isText = isIdName(nameAt(at)) || isOfASort(at);
    return fits || (isText && /array|object/.test(`${tested[0]}`)) ? undefined : tested[0];
  }

  #mend(reply: number, member: ReplyMember, refusal: Hint | undefined): void {
    const { at, kind } = member;
    const { origin, reply: old } = this.endpoints[reply] as Endpoint;
    const value = valueAt(old.json, at);
    const named = kindByName(at);
    const guessed = guess(at, !kind || (kind === "string" && TEXTS.includes(named)) ? named : kind, origin);
    const isHeldBack = (this.#sort !== "page" && isOfAPage(at)) || this.#isAStrayError(at);
    if (this.harmful.has(member)) {
      if (refusal?.isUnwanted) this.#put(reply, member, [undefined]);
    } else if (refusal) {
      const nothing = kind === "array" ? [[]] : kind === "boolean" ? [] : [null, kind === "number" ? 0 : ""];
      const dayAlone = kind === "date" ? [String(guessed).replace(/T.*/, "")] : [];
      this.#put(reply, member, [...(refusal.choices ?? []), ...(isHeldBack ? nothing : []), guessed, ...dayAlone]);
    } else if (value === undefined) {
      if (!isHeldBack && this.added.length < this.room && this.#put(reply, member, [guessed])) this.added.push(member);
    } else if (kind && value !== null && !isOfKind(value, kind)) this.#put(reply, member, [guessed]);
  }

  /** Puts the first value there that has not been there yet. */
  #put(reply: number, member: ReplyMember, values: (Json | undefined)[]): boolean {
    const endpoint = this.endpoints[reply] as Endpoint;
    return values.some((value) => {
      const key = `${keyOfMember(member)} ${JSON.stringify(value)}`;
      const isNew = !this.#tried.has(key) && value !== valueAt(endpoint.reply.json, member.at);
      const changed = isNew && replyWith(endpoint.reply, member.at, value);
      if (!changed) return false;
      this.#tried.add(key);
      this.endpoints = this.endpoints.with(reply, { ...endpoint, reply: changed });
      return true;
    });
  }

  /** A refusal is taken to be about the last reply, and every place in it that its path fits. `read` are the paths that a probe has seen read. */
  #placed(hint: Hint, last: number, read: ReadonlySet<string>): Placed[] {
    const { reply = last, at, holding } = hint;
    const json = this.endpoints[reply]?.reply.json;
    if (json === undefined) return [];
    // A reply is never missing, so this is about a member of it, which the code took from a copy.
    if (at.length === 0 && hint.isThere === false)
      return wrappersOf((this.endpoints[reply] as Endpoint).match).map((name) => ({ ...hint, reply, at: [name] }));
    if (hint.reply !== undefined || (at.length === 0 && holding === undefined)) return [{ ...hint, reply }];
    const places = [...placesIn(json)];
    if (holding !== undefined)
      return places.flatMap(([at, value]) => (value === holding ? { ...hint, reply, at } : []));
    // Go leaves the indexes out of a path.
    const namesOf = (keys: PathKey[]): string => `\0${keys.filter((key) => key !== 0).join("\0")}`;
    const isBare = !hint.type && !hint.choices && !hint.isUnwanted;
    const isMissing = isBare || hint.isThere === false;
    const isAsSaid = (whole: PathKey[]): boolean => (valueAt(json, whole) === undefined ? !hint.isThere : !isMissing);
    const fitting = places
      .filter(([, value]) => kindOfValue(value) === (at.at(-1) === 0 ? "array" : "object"))
      .map(([above]) => [...above, at.at(-1) as PathKey])
      .filter((whole) => namesOf(whole).endsWith(namesOf(at)) && isAsSaid(whole));
    // A server's own result may hold the member under other names.
    if (fitting.length === 0 && hint.type && at.length > 1)
      return places.flatMap(([whole]) => (whole.at(-1) === at.at(-1) ? { ...hint, reply, at: whole } : []));
    // A validator that is given one item of a list names a path within that item.
    const watched = fitting.filter((whole) => read.has(`${whole}`));
    // An object that is added everywhere would be missing in itself, so a lone name goes no deeper than a wrapper.
    const isNear = (whole: PathKey[]): boolean =>
      hint.isThere !== false || countOfNames(at) > 1 || countOfNames(whole) <= 2;
    const likely = watched.length > 0 ? watched : fitting.filter(isNear);
    const exact = likely.filter((whole) => namesOf(whole) === namesOf(at) && (at[0] !== 0 || whole[0] === 0));
    return (exact.length > 0 && !isBare ? exact : likely).map((whole) => ({ ...hint, reply, at: whole }));
  }

  #memberOf({ reply, at }: Placed): ReplyMember {
    const match = this.#sort === "failure" ? "*" : (this.endpoints[reply] as Endpoint).match;
    const key = keyOfMember({ match, at });
    const member = this.#members.get(key) ?? { match, at, choices: [], sought: [] };
    this.#members.set(key, member);
    this.read.add(member);
    return member;
  }
}

function isOfKind(value: Json, kind: MemberKind): boolean {
  return kind === "string" ? typeof value === "string" : kindOfValue(value) === kind;
}

function countOfNames(at: PathKey[]): number {
  return at.filter((key) => key !== 0).length;
}
