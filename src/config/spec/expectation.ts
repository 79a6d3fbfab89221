import type { BlockExpectation, Expectation, FileExpectation, Matcher } from "../../model/case.ts";
import type { ExpectationInput, MatcherInput } from "../input.ts";
import type { Document, Holder } from "../read/document.ts";
import {
  checkPath,
  checkPattern,
  checkPlaceholders,
  type PlaceholderNames,
  withoutExtensions,
  withoutUndefined,
  withStandIns,
  writtenValueAt,
} from "../values.ts";
import { checkBase64, sandboxPath } from "./sandbox-files.ts";

const MATCHED = ["json", "asked", "progress", "logs", "sent"] as const;
const CHECKS = ["equals", "notEquals", "exists", "type", "contains", "length", "matches", "schema"] as const;

export interface ExpectationContext {
  document: Document;
  /** Matchers whose `schema` is still to be checked, which needs Ajv. */
  schemas: Set<MatcherInput>;
}

/** `usual` is the status where nothing that is written implies another. */
export function expectationOf(
  input: ExpectationInput,
  usual: Expectation["status"],
  names: PlaceholderNames,
  context: ExpectationContext,
): Expectation {
  const { document } = context;
  const expectation: Expectation = { status: statusOf(document, input, usual), source: document.place(input) };
  for (const key of ["error", "errorPattern", "content", "files"]) checkPlaceholders(document, input, key, names);
  if (input.error || input.errorPattern !== undefined) expectation.error = errorOf(document, input);
  if (input.content) expectation.content = input.content.map((block) => blockOf(document, block));
  for (const key of MATCHED) {
    const matchers = input[key];
    if (matchers) expectation[key] = [matchers].flat().map((matcher) => matcherOf(matcher, names, context));
  }
  if (input.httpStatus !== undefined) expectation.httpStatus = input.httpStatus;
  if (input.files) expectation.files = expectedFiles(document, input.files);
  return expectation;
}

function statusOf(document: Document, input: ExpectationInput, usual: Expectation["status"]): Expectation["status"] {
  const { success, status, error, errorPattern, httpStatus = 0 } = input;
  if (success !== undefined && status !== undefined) {
    document.report(input, "status", '"success" and "status" are the same setting.', "Keep one of the two.", "key");
  }
  const stated = status ?? (success === "any" || success === undefined ? success : success ? "success" : "error");
  const aboutError = error ? "error" : errorPattern === undefined ? undefined : "errorPattern";
  if (aboutError && stated && stated !== "error" && stated !== "any") {
    const fix = "Expect an error with success: false, or remove it.";
    document.report(input, aboutError, `"${aboutError}" cannot hold where the status is ${stated}.`, fix, "key");
  }
  return stated ?? (aboutError || httpStatus >= 400 ? "error" : usual);
}

function errorOf(document: Document, input: ExpectationInput): Expectation["error"] {
  const { error = {}, errorPattern } = input;
  checkPatternAt(document, error, "matches");
  checkPatternAt(document, input, "errorPattern");
  if (error.matches !== undefined && errorPattern !== undefined) {
    const message = '"errorPattern" and "error.matches" are the same setting.';
    document.report(input, "errorPattern", message, "Keep one of the two.", "key");
  }
  return withoutUndefined({ code: error.code, message: error.message, matches: error.matches ?? errorPattern });
}

function blockOf(document: Document, block: BlockExpectation): BlockExpectation {
  checkPatternAt(document, block, "textPattern");
  checkRange(document, block, "minLength", "maxLength");
  return Object.assign({}, block, { source: document.place(block) });
}

function matcherOf(input: MatcherInput, names: PlaceholderNames, { document, schemas }: ExpectationContext): Matcher {
  const checks = CHECKS.filter((key) => input[key] !== undefined);
  if (checks.length === 0) document.reportLack(input, "This checks nothing.", `Add one of ${CHECKS.join(", ")}.`);
  if (input.exists === false && checks.length > 1) refuseMore(document, input);
  // A schema is used as it stands.
  for (const key of ["path", ...checks]) if (key !== "schema") checkPlaceholders(document, input, key, names);
  checkResultPath(document, input, "path");
  checkPatternAt(document, input, "matches");
  if (typeof input.length === "object") {
    checkRange(document, input.length, "min", "max");
    if (input.length.min === undefined && input.length.max === undefined) {
      document.reportLack(input.length, "This checks no length.", 'Add "min" or "max".');
    }
  }
  if (input.schema !== undefined) schemas.add(input);
  return { path: "$", ...input, source: document.place(input) } as Matcher;
}

function expectedFiles(document: Document, files: NonNullable<ExpectationInput["files"]>): Expectation["files"] {
  const entries = new Map<string, FileExpectation>();
  for (const [key, written] of Object.entries(files)) {
    const checks = typeof written === "string" ? { text: written } : written;
    checkPatternAt(document, checks, "matches");
    checkBase64(document, checks);
    if (checks.exists === false && Object.keys(withoutExtensions(checks)).length > 1) refuseMore(document, checks);
    const path = sandboxPath(document, files, key) ?? key;
    if (entries.has(path)) document.report(files, key, `"${path}" is named twice.`, "Join the two.", "key");
    entries.set(path, { ...checks, source: document.place(files, key) });
  }
  return Object.fromEntries(entries);
}

function refuseMore(document: Document, holder: Holder): void {
  document.report(holder, "exists", "What does not exist cannot be checked further.", "Keep exists or the rest.");
}

/** Only `compare` has other roots than `$`. */
export function checkResultPath(document: Document, holder: Holder, key: string): void {
  const path = writtenValueAt(holder, key);
  if (typeof path !== "string") return;
  if (path.startsWith("$")) checkPath(document, holder, key, path.startsWith("${") ? "$" : withStandIns(path));
  else document.report(holder, key, `"${path}" is not a JSONPath.`, "Begin it with $, as in $.content[0].text.");
}

export function checkPatternAt(document: Document, holder: Holder, key: string): void {
  const pattern = writtenValueAt(holder, key);
  if (typeof pattern === "string") checkPattern(document, holder, key, withStandIns(pattern));
}

function checkRange(document: Document, holder: Holder, least: string, most: string): void {
  if (Number(writtenValueAt(holder, least)) > Number(writtenValueAt(holder, most))) {
    document.report(holder, least, `"${least}" is more than "${most}".`, "Swap or correct them.");
  }
}
