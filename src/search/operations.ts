// Tools, prompts, resources and templates as one kind of thing: something to call with arguments.

import { escapePlaceholders } from "../base/json/placeholders.ts";
import { stringifyJson } from "../base/json/stringify.ts";
import { isObject, type Json, type JsonObject, member } from "../base/json/value.ts";
import type { Column } from "../engine/column.ts";
import type { ExploredTool } from "../model/exploration.ts";
import type { CompareRules } from "../model/rules.ts";
import { splitOf } from "../model/sides.ts";
import { LISTS } from "../model/surface.ts";
import type { Choice } from "./select.ts";
import type { ExploreSetup } from "./setup.ts";
import { commonRules } from "./values/seeds.ts";
import { inputsFor, type RunInputs, type ToolInputs } from "./values/source.ts";

export interface Operation {
  name: string;
  /** Absent for a tool. */
  kind?: ExploredTool["kind"];
  /** No server has it. It is called to see how they refuse. */
  isUnlisted?: true;
  /** Those that list it. */
  columns: Column[];
  /** A guess, which only orders the search. What may be called at all is decided in `select.ts`. */
  changesState: boolean;
  inputs: ToolInputs;
  category?: string;
  /** From its cases in the specs, for inputs that bring no rules of their own. */
  compare?: CompareRules;
  timeoutMs: number;
  /** `sent` is undefined for a request that has no `arguments` at all. */
  request(sent: JsonObject | undefined): { method: string; params: JsonObject };
}

type ListedOperation = Pick<Operation, "name" | "kind" | "isUnlisted" | "columns" | "changesState" | "request"> &
  Pick<Choice, "entries" | "writes">;

const UNLISTED_TOOL = "no_such_tool";
const DEFAULT_TIMEOUT_MS = 3000;
const READING_WORD = /(^|[^a-z])(get|list|read|search|find|open|show|query|count|status|log|diff|stats?)($|[^a-z])/;
const TEMPLATE_EXPRESSION = /\{([+#./;?&]?)([^{}]+)\}/g;

/** What the servers share comes first. */
export async function operationsOf(
  choices: readonly Choice[],
  setup: ExploreSetup,
): Promise<{ operations: Operation[]; unlisted?: Operation; inputs: RunInputs }> {
  const { columns, context, specs, hints, selection, seed, runs } = setup;
  const tools = choices.filter(({ leftOut }) => !leftOut).map(listedTool);
  // Nothing promises that a tool which is not listed only reads.
  const unlisted = selection.writes ? unlistedBy(columns) : [];
  const all = selection.tools?.length ? tools : [...tools, ...othersListedBy(columns), ...unlisted];
  const keyOf = ({ kind, name }: ListedOperation): string => (kind ? `${kind} ${name}` : name);
  const inputs = await inputsFor({
    tools: all.map((one) => ({ tool: keyOf(one), entries: one.entries, writes: one.writes })),
    implementations: columns.map(({ implementation }) => implementation),
    cases: specs.cases,
    hints,
    seed,
    runs,
    lookup: context.lookup,
    limits: context.limits,
  });

  const operations = all.map((listed): Operation => {
    const { entries, writes, ...own } = listed;
    const cases = specs.cases.filter(({ tool, target }) => tool === keyOf(listed) && target === undefined);
    const timeouts = cases.flatMap(({ steps }) => steps.map(({ timeoutMs = 0 }) => timeoutMs));
    return {
      ...own,
      inputs: inputs.of(keyOf(listed)),
      category: specs.tools.find(({ name }) => name === keyOf(listed))?.category,
      compare: commonRules(cases),
      timeoutMs: setup.timeoutMs ?? timeouts.reduce((a, b) => Math.max(a, b), DEFAULT_TIMEOUT_MS),
    };
  });
  return {
    operations: operations.filter(({ isUnlisted }) => !isUnlisted).sort((a, b) => b.columns.length - a.columns.length),
    unlisted: operations.find(({ isUnlisted }) => isUnlisted),
    inputs,
  };
}

export function takesArguments({ inputs }: Operation): boolean {
  return inputs.space.shape.forms.some(({ properties }) => properties.size > 0);
}

export function seemsToAdd({ changesState, name }: Operation): boolean {
  return changesState && !/delete|remove|clear|reset/i.test(name);
}

function listedTool({ tool: name, columns, entries, writes }: Choice): ListedOperation {
  const hints = entries.map(({ annotations }) => member(annotations, "readOnlyHint"));
  const soundsLikeReading = READING_WORD.test(name.replace(/(?<=[a-z])[A-Z]/g, "_$&").toLowerCase());
  return {
    name,
    columns,
    entries,
    writes,
    changesState: hints.includes(false) || !(hints.includes(true) || soundsLikeReading),
    request: (sent) => ({ method: "tools/call", params: named(name, sent) }),
  };
}

function unlistedBy(all: readonly Column[]): ListedOperation[] {
  const columns = all.filter(({ server, result }) => server && result.surface?.tools.length);
  if (columns.length < 2 || columns.some((column) => column.listedTool(UNLISTED_TOOL))) return [];
  const entries = [{ inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }];
  return [{ ...listedTool({ tool: UNLISTED_TOOL, columns, entries, writes: false }), isUnlisted: true }];
}

function named(name: string, sent: JsonObject | undefined): JsonObject {
  return sent ? { name, arguments: sent } : { name };
}

/** Each prompt, resource and template, with a schema made up for its arguments. */
function othersListedBy(columns: readonly Column[]): ListedOperation[] {
  return LISTS.flatMap(({ kind, key, identity }) => {
    if (kind === "tool") return [];
    const items = columns.flatMap((column) =>
      (column.server ? (column.result.surface?.[key] ?? []) : []).flatMap((item) => {
        const name = item[identity];
        return typeof name === "string" ? { column, item, name } : [];
      }),
    );
    return splitOf(items, ({ name }) => name).map((same): ListedOperation => {
      const { name } = same[0];
      return {
        name,
        kind,
        columns: [...new Set(same.map(({ column }) => column))],
        entries: same.map(({ item }) => ({ ...item, inputSchema: schemaOf(kind, name, item) })),
        // A template's variable may become part of a path, whatever its name.
        writes: kind === "template",
        changesState: false,
        request: (sent): ReturnType<Operation["request"]> =>
          kind === "prompt"
            ? { method: "prompts/get", params: named(name, sent) }
            : {
                method: "resources/read",
                params: { uri: kind === "template" ? filledIn(name, sent) : asWritten(name) },
              },
      };
    });
  });
}

function schemaOf(kind: Operation["kind"], name: string, item: JsonObject): JsonObject {
  const variables = [...name.matchAll(TEMPLATE_EXPRESSION)].flatMap(([, operator = "", list = ""]) =>
    variablesIn(list).map((variable) => ({ name: variable, required: !/[?&]/.test(operator) })),
  );
  const written = kind === "template" ? variables : kind === "prompt" ? item.arguments : [];
  const declared = (Array.isArray(written) ? (written as Json[]) : []).filter(isObject);
  // An id that goes into an address may well be a number.
  const type = kind === "template" ? ["string", "integer"] : "string";
  const property = ({ name, description = "" }: JsonObject) => [String(name), { type, description }];
  return {
    type: "object",
    properties: Object.fromEntries(declared.map(property)),
    required: declared.filter(({ required }) => required === true).map(({ name }) => String(name)),
  };
}

function variablesIn(list: string): string[] {
  return list.split(",").map((variable) => variable.replace(/\*$|:\d+$/, ""));
}

/** A listed address, in which only the sandbox's stand-in is a placeholder. */
function asWritten(uri: string): string {
  return uri.split("${sandbox}").map(escapePlaceholders).join("${sandbox}");
}

/** Expands an RFC 6570 template with texts. The placeholders in them stay as they are. */
export function filledIn(template: string, values: JsonObject = {}): string {
  return template.replace(TEMPLATE_EXPRESSION, (whole, operator: string, list: string, at: number) => {
    if (template[at - 1] === "$") return whole;
    const encode = operator === "+" || operator === "#" ? encodeURI : encodeURIComponent;
    const parts = variablesIn(list).flatMap((variable) => {
      const value = member(values, variable);
      if (value === undefined) return [];
      const text = typeof value === "string" ? value : stringifyJson(value);
      const encoded = text.includes("${sandbox}")
        ? text
        : text.replace(/(\$\{[^{}]*\})|\$\$\{|./gsu, (piece, placeholder) => placeholder ?? encode(piece));
      return /[;?&]/.test(operator) ? `${variable}=${encoded}` : encoded;
    });
    const separator = /[?&]/.test(operator) ? "&" : /[./;]/.test(operator) ? operator : ",";
    return parts.length === 0 ? "" : operator.replace("+", "") + parts.join(separator);
  });
}
