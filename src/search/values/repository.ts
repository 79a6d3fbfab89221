import { ASKS_FOR_REPOSITORY } from "../../engine/git/start.ts";
import type { Shape } from "../../json-schema/read/form.ts";
import { spacedName } from "../../json-schema/read/role.ts";

/** A guess from a tool's name, its description and the arguments that are paths. */
export function seemsToWantRepository(tool: string, description: string, shape: Shape): boolean {
  const paths = shape.forms
    .flatMap(({ properties }) => [...properties.values()].flatMap(({ forms }) => forms))
    .filter(({ role }) => role === "path");
  const prose = [description, ...paths.map((form) => form.description)];
  return (
    /\bgit\b/.test(spacedName(tool)) ||
    paths.some(({ name }) => /\b(repo|repository|git)\b/.test(name)) ||
    (paths.length > 0 && prose.some((text) => ASKS_FOR_REPOSITORY.test(text)))
  );
}
