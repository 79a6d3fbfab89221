// The one table of an answer's parts. Comparison, paths, stand-ins, redaction, cutting and the reports all walk it.

import type { Json } from "../base/json/value.ts";
import type { Answer, Archive, Database, FileState, StepAnswer } from "./answer.ts";

export interface Part {
  /** The word that a path into it starts with. */
  root: string;
  /** What a report prints above it. The reply itself needs no title. */
  title?: string;
  /** It is the reply itself. Where two outcomes differ, replies are not compared, but all else is. */
  isReply?: true;
  /** Paths in it that are never compared. */
  ignored?: string[];
  /** How many levels keep their type in a stored answer. A large value below them may be cut to a text. */
  uncutLevels: number;
}

/** A field that is added to `StepAnswer` or `Answer` is a type error until it has an entry here. */
export type StepPartName = Exclude<keyof StepAnswer, "method" | "outcome">;
export type CellPartName = Exclude<keyof Answer, "revision" | "detailed" | "steps" | "opaque" | "cuts" | "time">;

/** In the order in which they come about. */
const OF_A_STEP: Record<StepPartName, Part> = {
  asked: {
    root: "asked",
    title: "It asked for",
    ignored: ["asked[*].params._meta.progressToken", "asked[*].params.elicitationId"],
    uncutLevels: 2,
  },
  sent: { root: "sent", title: "It sent upstream", uncutLevels: 2 },
  progress: { root: "progress", title: "It reported progress", uncutLevels: 2 },
  logs: { root: "logs", title: "It logged", uncutLevels: 2 },
  notified: { root: "notified", title: "It notified", uncutLevels: 2 },
  error: { root: "error", isReply: true, uncutLevels: 1 },
  result: { root: "$", isReply: true, uncutLevels: 1 },
};

const OF_A_CELL: Record<CellPartName, Part> = {
  startup: { root: "startup", title: "Sent upstream while starting", uncutLevels: 2 },
  files: { root: "files", title: "Files left in the sandbox", uncutLevels: 2 },
  observed: { root: "observed", title: "Observed afterwards", uncutLevels: 1 },
};

function listed<Name extends string>(table: Record<Name, Part>): readonly (Part & { name: Name })[] {
  return (Object.keys(table) as Name[]).map((name) => ({ name, ...table[name] }));
}

export const STEP_PARTS = listed(OF_A_STEP);
export const CELL_PARTS = listed(OF_A_CELL);
export const PARTS = [...STEP_PARTS, ...CELL_PARTS];
export const PATH_ROOTS = PARTS.map(({ root }) => root);

/** Whether a part is a list of requests to upstreams. */
export function holdsRequests(root: string | undefined): boolean {
  return root === "sent" || root === "startup";
}

export function isCellRoot(root: string): boolean {
  return CELL_PARTS.some((part) => part.root === root);
}

/** Gives the new value of a part. `step` counts from 0, and is absent for a part of the whole cell. */
export type PartMapper = (value: Json, part: (typeof PARTS)[number], step?: number) => Json;

/** Rewrites every part that an answer has. The answer itself comes back where no part changes. */
export function mapParts(answer: Answer, map: PartMapper): Answer {
  const mapOwn = <Owner extends Answer | StepAnswer>(owner: Owner, parts: Readonly<typeof PARTS>, step?: number) => {
    let mapped = owner;
    for (const part of parts) {
      const value = owner[part.name as keyof Owner] as Json | undefined;
      const next = value === undefined ? undefined : map(value, part, step);
      if (next !== value) mapped = { ...mapped, [part.name]: next };
    }
    return mapped;
  };
  const steps = answer.steps.map((step, index) => step && mapOwn(step, STEP_PARTS, index));
  const isSame = steps.every((step, index) => step === answer.steps[index]);
  return mapOwn(isSame ? answer : { ...answer, steps }, CELL_PARTS);
}

export interface ContentMapper {
  /** `step` counts from 0. */
  json(value: Json, step?: number): Json;
  /** For the name, text and target of a file. */
  text(text: string): string;
  /** For the name of a file, where that is treated otherwise. */
  name?(path: string): string;
}

/** Rewrites all that a server chose in an answer, and none of our own words, such as a file's `kind`. */
export function mapContent(answer: Answer, mapper: ContentMapper): Answer {
  return mapParts(answer, (value, { name }, step) =>
    name === "files" ? mapFiles(value as Record<string, FileState>, mapper) : mapper.json(value, step),
  );
}

function mapFiles(files: Record<string, FileState>, mapper: ContentMapper): Record<string, FileState> {
  let isChanged = false;
  const noted = <Value>(old: Value, next: Value): Value => {
    isChanged ||= next !== old;
    return next;
  };
  const text = (old: string): string => noted(old, mapper.text(old));
  const json = <Value extends Json>(old: Value): Value => noted(old, mapper.json(old) as Value);
  const database = ({ tables = {}, columns = {}, schema, unread }: Database): Database =>
    unread === undefined
      ? {
          tables: json(tables),
          columns: json(columns),
          ...(schema && {
            schema: { database: json(schema.database), tables: json(schema.tables), derived: json(schema.derived) },
          }),
        }
      : { unread: text(unread) };
  const archive = ({ members, unread = "" }: Archive): Archive =>
    members ? { members: noted(members, mapFiles(members, mapper)) } : { unread: text(unread) };
  const entries = Object.entries(files).map(([path, file]) => [
    mapper.name ? noted(path, mapper.name(path)) : text(path),
    {
      ...file,
      ...(file.text !== undefined && { text: text(file.text) }),
      ...(file.target !== undefined && { target: text(file.target) }),
      ...(file.database && { database: database(file.database) }),
      ...(file.archive && { archive: archive(file.archive) }),
    },
  ]);
  return isChanged ? Object.fromEntries(entries) : files;
}
