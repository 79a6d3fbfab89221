import type { Revision } from "../../model/revision.ts";
import type { Finding } from "./checks.ts";

/** An implementation that is ready for the suite. Making one, and `run`, reject with a `StartError`. */
export interface Subject {
  revision: Revision;
  /** Whether its scenarios may run side by side. */
  concurrent: boolean;
  run(scenario: string): Promise<Finding[]>;
  close(): Promise<void>;
}
