import { createJiti } from "jiti";
import { messageOf } from "../../base/text/words.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { RUNNER } from "../../model/package.ts";
import { defineConfig, defineSpecs } from "../input.ts";

/** Runs a module, afresh each time, and gives its default export. Rejects with a `UsageError`. */
export async function defaultExportOf(path: string, source: string, file: string): Promise<unknown> {
  const jiti = createJiti(path, {
    fsCache: false,
    moduleCache: false,
    interopDefault: false,
    // The two helpers work even where the runner is installed outside the module's project.
    virtualModules: { [RUNNER.name]: { defineConfig, defineSpecs } },
  });
  let exported: unknown;
  try {
    // Node would keep the first version of a module that it can run itself, and --watch needs the newest.
    const exports = await jiti.evalModule(source, { filename: path, async: true, forceTranspile: true });
    const { default: named, __esModule } = exports as { default?: unknown; __esModule?: boolean };
    const isCommonJs = !__esModule && Object.keys(exports as object).length > 0;
    exported = await (named ?? (isCommonJs ? exports : undefined));
  } catch (error) {
    throw new UsageError({ message: `${file} could not be run: ${messageOf(error)}`, fix: "Correct the module." });
  }
  if (exported !== undefined) return exported;
  const fix = "End it with export default defineConfig({ … }) or export default defineSpecs({ … }).";
  throw new UsageError({ message: `${file} has no default export.`, fix });
}
