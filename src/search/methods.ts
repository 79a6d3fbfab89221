// The steps that are about a whole server, as operations that take nothing.

import { LISTS } from "../model/surface.ts";

export const RESTART = "restart";

/** By the extension that a server declares, the key of its list. */
export const EXTENSION_LISTS = {
  "io.modelcontextprotocol/skills": "skills",
  "io.modelcontextprotocol/events": "events",
};

export const METHODS = [
  RESTART,
  ...LISTS.map(({ method }) => method),
  ...Object.values(EXTENSION_LISTS).map((key) => `${key}/list`),
];
