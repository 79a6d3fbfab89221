// One import for the command, which loads all of this only when it runs.
export { withRevisions } from "./client.ts";
export { columnChecker } from "./columns.ts";
export { findSuite, nodeFrom } from "./locate.ts";
export { Scenarios } from "./scenarios.ts";
export { OfficialSuite } from "./suite.ts";
