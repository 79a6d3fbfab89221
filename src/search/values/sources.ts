// Where the value of one argument can come from. Getting in, edges and sequences all draw on this list.

import { interleave } from "../../base/iterate.ts";
import { dateIn } from "../../base/json/days.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import { escapePlaceholders, SANDBOX } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, mapStrings } from "../../base/json/value.ts";
import { distinct } from "../../base/lists.ts";
import { LEADING_DATE } from "../../base/text/times.ts";
import { valuesInAddress } from "../../base/text/uri-template.ts";
import { isSeeking, OF_LIKE_NAMES } from "../../ids/affinity.ts";
import { singularWordsOf } from "../../ids/names.ts";
import type { Form } from "../../json-schema/read/form.ts";
import { describedValuesOf, valuesOfKinds } from "../../json-schema/values/described.ts";
import { REVISION } from "../../json-schema/values/kinds.ts";
import { ordinaryScalars } from "../../json-schema/values/ordinary.ts";
import { fileEndingsIn, objectsIn } from "../../json-schema/values/prose.ts";
import { PLAIN_FILE, sampleNamed } from "../../json-schema/values/sample-files.ts";
import { HEADINGS } from "../../json-schema/values/sample-formats.ts";
import type { Operation } from "../operations.ts";
import { freshNamesIn, isFreshName } from "./fresh-names.ts";
import { objectWith } from "./listed-in-description.ts";
import { isALength, type Literals } from "./literals/literals.ts";
import { membersNamedIn, valuesDemandedBy } from "./refusals.ts";
import type { Seen } from "./seen.ts";
import { type Slot, takesFreeText, undeclaredShape, withoutPathRole } from "./slots.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** One argument that wants a value. */
export interface Wanted {
  slot: Slot;
  operation: Operation;
  vocabulary: Vocabulary;
  /** What its walk has seen. */
  seen?: Seen;
  /** What the servers said to the present value. */
  refusal?: string;
}

export interface Source {
  name: string;
  /** Its values are ones that the server has a word for, so that each may have code of its own. */
  isTelling?: true;
  /** The likeliest first. Some may not fit the argument. */
  valuesFor(wanted: Wanted): Json[];
}

/** Each has a 29 February. */
const YEARS_TO_COME = ["2092", "2096"];
const FIRST_POSITIONS = [0, 1];
const MOST_WORDS = 4;
const MOST_MEMBERS = 8;
const LONGEST_REFUSAL = 200;
const ANY_TEXT = undeclaredShape("any").forms.find(({ type }) => type === "string") as Form;
const LEAST_AFFINITY = 1;
const HOLDS_A_DOCUMENT = /\b(content|text|body|data|document|source|payload|markdown|json|xml|ya?ml|csv)$/;

const SAMPLE_TABLE = /\bsample\.(?:csv|xlsx)\b/;
/** One column of texts and one of numbers, a condition, and a list as people write it. */
const NAMING_COLUMNS = ["name", "count", "count > 2", "count, price"];
/** With their marks and without, and one in another case. */
const NAMING_HEADINGS = [HEADINGS.inner, HEADINGS.inner.toLowerCase(), HEADINGS.outer].flatMap((heading) => [
  heading,
  heading.replace(/^#+ /, ""),
]);

const isText = ({ slot }: Wanted): boolean => takesFreeText({ form: withoutPathRole(slot.form) });
const isPath = ({ slot }: Wanted): boolean => slot.form.role === "path";
const isOfNumbers = ({ members, type }: Form): boolean => !members && /^(integer|number)$/.test(type);
const isNumeric = ({ slot }: Wanted): boolean => isOfNumbers(slot.form);

/** The likeliest first. */
export const SOURCES: Source[] = [
  {
    name: "sample",
    valuesFor: ({ slot, operation, vocabulary, refusal }) => vocabulary.samplesFor(operation, slot.form, refusal),
  },
  { name: "part of a sample", isTelling: true, valuesFor: partsOfSample },
  { name: "part of an address", isTelling: true, valuesFor: partsOfAddresses },
  { name: "named members", valuesFor: withNamedMembers },
  { name: "members that are read", valuesFor: withReadMembers },
  { name: "reshaped", valuesFor: ({ slot: { value } }) => (typeof value === "string" ? reshaped(value) : []) },
  { name: "seen", valuesFor: (wanted) => seenFor(wanted, OF_LIKE_NAMES - 1) },
  { name: "document", valuesFor: documentsFor },
  { name: "seen under a word of the refusal", valuesFor: seenUnderWordsOfRefusal },
  { name: "made in the walk", valuesFor: madeInTheWalk },
  { name: "accepted", valuesFor: ({ slot, vocabulary }) => vocabulary.acceptedFor(slot.form) },
  { name: "fixture", valuesFor: fromTheFixture },
  {
    name: "new path",
    valuesFor: (wanted) => (isPath(wanted) ? newNames(wanted).map((name) => `${SANDBOX}/${name}`) : []),
  },
  {
    name: "demanded",
    isTelling: true,
    valuesFor: ({ slot: { form, value }, operation, vocabulary, refusal = "" }) =>
      form.members
        ? []
        : [...valuesDemandedBy(refusal, form), ...vocabulary.demandedFor(operation, form)].filter(
            (one) => one !== value && !isFreshName(one) && !String(one).includes("${") && !vocabulary.isOwnName(one),
          ),
  },
  {
    name: "listed",
    isTelling: true,
    valuesFor: ({ slot, operation, vocabulary }) =>
      vocabulary.listed
        .offersFor(operation.name, slot.form)
        .flatMap(({ value, affinity }) => (affinity >= OF_LIKE_NAMES - 1 ? [value] : [])),
  },
  { name: "near today", isTelling: true, valuesFor: nearToday },
  { name: "compared with it", isTelling: true, valuesFor: comparedInTheCode },
  { name: "word to look for", isTelling: true, valuesFor: wordsToLookFor },
  {
    name: "number in place of a text",
    valuesFor: ({ slot: { form, shape }, refusal }) =>
      refusal && form.type === "string" ? shape.forms.filter(isOfNumbers).flatMap(ordinaryScalars) : [],
  },
  { name: "first position", valuesFor: (wanted) => (isNumeric(wanted) ? FIRST_POSITIONS : []) },
  { name: "described", isTelling: true, valuesFor: ({ slot }) => describedValuesOf(withoutPathRole(slot.form)).values },
  {
    name: "revision",
    isTelling: true,
    valuesFor: (wanted) => {
      const { values, nearMisses } = valuesOfKinds([REVISION]);
      return isText(wanted) && wanted.vocabulary.wantsRepository(wanted.operation) ? [...values, ...nearMisses] : [];
    },
  },
  {
    name: "fresh",
    valuesFor: (wanted) => (isPath(wanted) ? newNames(wanted) : isText(wanted) ? [wanted.vocabulary.names.next()] : []),
  },
  {
    name: "ordinary",
    valuesFor: (wanted) =>
      isPath(wanted)
        ? [SANDBOX, `${SANDBOX}/${PLAIN_FILE}`, `${SANDBOX}/dir`, PLAIN_FILE]
        : wanted.slot.form.type === "object"
          ? [[], ["name"], ["name", "amount"]].map((names) => objectWith(names, () => wanted.vocabulary.names.next()))
          : ordinaryScalars(wanted.slot.form),
  },
  { name: "seen under another name", valuesFor: (wanted) => seenFor(wanted, LEAST_AFFINITY) },
  {
    name: "from the tool's description",
    valuesFor: (wanted) => (takesFreeText(wanted.slot) ? wanted.vocabulary.describedFor(wanted.operation) : []),
  },
  { name: "literal", valuesFor: literalsFor },
];

export const TELLING_SOURCES = SOURCES.filter(({ isTelling }) => isTelling);

/** One from each source in turn. */
export function valuesFor(wanted: Wanted, sources: readonly Source[] = SOURCES): Json[] {
  return [...new Set(interleave(sources.map((source) => source.valuesFor(wanted))))];
}

/** A text that is named as a file is may be one in a folder that the server was given. */
function fromTheFixture(wanted: Wanted): Json[] {
  const { slot, vocabulary } = wanted;
  const { files, folders } = vocabulary.ofFixture;
  const names = slot.form.isFolder ? folders : files;
  if (isPath(wanted)) return names.flatMap((name) => [`${SANDBOX}/${name}`, name]);
  return isText(wanted) && /\bfile/.test(slot.form.name) ? names : [];
}

/** For a call on a sample that is a table, or that has headings. */
function partsOfSample({ slot }: Wanted): Json[] {
  const call = takesFreeText(slot) ? stringifyJson(slot.with("")) : "";
  if (SAMPLE_TABLE.test(call)) return NAMING_COLUMNS;
  const { name, description } = slot.form;
  const namesHeading = /\b(?:heading|section)/i.test(`${name} ${description}`) && !HOLDS_A_DOCUMENT.test(name);
  return namesHeading && call.includes("sample.md") ? NAMING_HEADINGS : [];
}

function partsOfAddresses({ slot, operation: { kind, name }, vocabulary }: Wanted): Json[] {
  const addresses = kind === "template" ? [...vocabulary.addresses] : [];
  return addresses.flatMap((address) => valuesInAddress(name, address)[`${slot.at[0]}`] ?? []);
}

function documentsFor({ slot, seen }: Wanted): Json[] {
  const documents = HOLDS_A_DOCUMENT.test(slot.form.name) ? (seen?.documents ?? []) : [];
  return takesFreeText(slot) ? documents : documents.flatMap((text) => embeddedJson(text) ?? []);
}

/** Those that the call does not have yet come first. That an argument is a path is only a guess. */
function madeInTheWalk(wanted: Wanted): Json[] {
  const { slot } = wanted;
  const names = seenFor({ ...wanted, slot: { ...slot, form: withoutPathRole(slot.form) } }, 0).filter(isFreshName);
  const own: Json[] = names.length > 1 ? freshNamesIn(slot.with("")) : [];
  return names.toSorted((a, b) => Number(own.includes(a)) - Number(own.includes(b)));
}

function seenFor({ slot: { form }, operation, seen }: Wanted, leastAffinity: number): Json[] {
  return (seen?.offersFor(operation.name, form) ?? []).flatMap(({ value, affinity }) =>
    affinity >= leastAffinity || form.role ? [value] : [],
  );
}

/** A date in the future, and JSON as a list. */
function reshaped(text: string): string[] {
  const dates = YEARS_TO_COME.map((year) => text.replace(/^\d{4}(?=-\d\d-\d\d)/, year));
  return [...dates, text.replace(/^\{.*\}$/s, "[$&]")].filter((one) => one !== text);
}

/** Where servers tell the past from the future. */
function nearToday({ slot: { form, value } }: Wanted): Json[] {
  const date = [value, ordinaryScalars(form)[0]].find((one) => LEADING_DATE.test(`${one}`));
  return date ? [0, 1, -1].map((days) => `${date}`.replace(LEADING_DATE, dateIn(days))) : [];
}

/** A search shows how it matches only where it finds something. */
function wordsToLookFor({ slot, operation, vocabulary }: Wanted): Json[] {
  const offers =
    takesFreeText(slot) && isSeeking(slot.form.name) ? vocabulary.listed.offersFor(operation.name, slot.form) : [];
  const words = new Set(offers.flatMap(({ value }) => String(value).match(/\p{L}{3,}/u) ?? []));
  return [...words].slice(0, MOST_WORDS).flatMap((word) => [word.toUpperCase(), word.toLowerCase(), word.slice(1)]);
}

/** Only the server may know what a file with an ending of its own has to hold, so such a file is one to be made. */
function newNames({ slot, operation, vocabulary, refusal = "" }: Wanted): string[] {
  const asked = fileEndingsIn(refusal).filter((ending) => !String(slot.value).endsWith(ending));
  const told = distinct([...asked, ...vocabulary.endingsFor(operation, slot.form)]).slice(0, 2);
  const endings = slot.form.isFolder ? ["", ...told] : [...told, ".txt", ""];
  return endings.map((ending) => vocabulary.names.next() + ending);
}

/** An object as a description shows it, or with the members that it or a refusal names: for one of no declared members, or JSON in a text. */
function withNamedMembers({ slot, operation, vocabulary, refusal = "" }: Wanted): Json[] {
  const { form, value } = slot;
  const isJsonText = takesFreeText(slot) && /json/i.test(`${form.name} ${form.description} ${refusal}`);
  if (form.type !== "object" && !isJsonText) return [];
  const examples = objectsIn(form.description).map((example) => mapStrings(example, escapePlaceholders));
  const named = [refusal, form.description, operation.description].flatMap((prose) => {
    const names = membersNamedIn(prose).filter((name) => name !== slot.at.at(-1) && !operation.name.endsWith(name));
    const members = objectWith(names, () => vocabulary.names.next());
    return names.length > 0 ? { ...members, ...(isObject(value) && value) } : [];
  });
  const objects = [...examples.slice(0, 2), ...named];
  return isJsonText
    ? [...objects, {}].flatMap((object) => [object, [object]].map((one) => stringifyJson(one)))
    : objects;
}

/** An object with the members that the tool's code reads, or with a key that names what the walk has seen. */
function withReadMembers(wanted: Wanted): Json[] {
  const { slot, operation, vocabulary } = wanted;
  if (slot.form.type !== "object") return [];
  const read = vocabulary.codeOf(operation).membersOf(slot.form.name).slice(0, 2);
  const keys = seenUnderWordsOfRefusal({ ...wanted, slot: { ...slot, form: ANY_TEXT } })
    .slice(0, 2)
    .map((key) => [String(key)]);
  return [...interleave([read, keys])].map((names) =>
    objectWith(names.slice(0, MOST_MEMBERS), () => vocabulary.names.next()),
  );
}

/** "No such column" asks for a column, whatever the argument is called. */
function seenUnderWordsOfRefusal({ slot, operation, seen, refusal = "" }: Wanted): Json[] {
  const words = singularWordsOf(refusal.slice(0, LONGEST_REFUSAL));
  const offers = (words.length > 0 && seen?.offersFor(operation.name, slot.form)) || [];
  return offers.flatMap(({ name, value }) =>
    words.includes(singularWordsOf(name)[0] ?? "") && !String(value).includes(" ") ? [value] : [],
  );
}

function comparedInTheCode(wanted: Wanted): Json[] {
  const { slot, operation, vocabulary } = wanted;
  if (slot.form.role) return [];
  const compared = vocabulary.codeOf(operation).comparedWith(slot.form.name);
  // A keyword is often taken in any case.
  const texts = [...compared.texts, ...compared.texts.slice(0, 2).map((text) => text.toUpperCase())];
  return valuesOfLiterals({ ...compared, texts }, wanted);
}

function literalsFor(wanted: Wanted): Json[] {
  return valuesOfLiterals(wanted.vocabulary.literalsOf(wanted.operation), wanted);
}

function valuesOfLiterals({ texts, numbers, replaced }: Literals, wanted: Wanted): Json[] {
  if (isNumeric(wanted)) return numbers.flatMap((number) => [number, number + 1, number - 1]);
  if (isPath(wanted)) {
    const told = wanted.vocabulary.endingsFor(wanted.operation, wanted.slot.form);
    const endings = [...told, ...texts.filter((text) => /^\.[a-z]\w{0,5}$/.test(text))];
    return endings.map((ending) => `${SANDBOX}/${sampleNamed(ending)}`);
  }
  const atLimits = numbers.filter(isALength).flatMap((length) => ["a".repeat(length), "a".repeat(length + 1)]);
  const all = [replaced ?? [], texts].flat();
  return takesFreeText(wanted.slot) ? [...interleave([all, atLimits])] : [];
}
