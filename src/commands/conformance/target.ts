import type { Revision } from "../../model/revision.ts";
import type { ScenarioCheck } from "./checks.ts";

/** An implementation that is ready for the suite. Making one, and `run`, reject with a `StartError`. */
export interface SuiteTarget {
  revision: Revision;
  /** Whether its scenarios may run side by side. */
  concurrent: boolean;
  run(scenario: string): Promise<ScenarioCheck[]>;
  close(): Promise<void>;
}
