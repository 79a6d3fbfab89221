import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const promised = process.env.MCP_RIGOR_REFERENCE;

/** A folder with the MCP project's JSON Schemas and a JUnit XSD. They are other people's, so the repository has no copy. */
export const REFERENCE = promised || fileURLToPath(new URL("../../../shared/reference", import.meta.url));

/** For `beforeEach` and test bodies. Where `MCP_RIGOR_REFERENCE` names the folder, nothing skips. */
export function skipWithoutReference(context) {
  if (!promised && !existsSync(REFERENCE))
    context.skip("needs the official schemas: name their folder in MCP_RIGOR_REFERENCE");
}
