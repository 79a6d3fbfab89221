// Servers that `explore` is not tuned on. They were chosen by their READMEs: do not read their source, and run them
// only to measure finished work. One that has been tuned on moves to servers.mjs, and a new one takes its place.
// Spares: PyPI beancount-mcp (a ledger of accounts) and PyPI kanbanger (a kanban board).
import { npm, pypi } from "./packages.mjs";

const notServing = ["main"];

const withState = {
  bugs: {
    ...pypi("bugledger-mcp==0.1.2", "bugledger_mcp.mcp_server:main"),
    env: { BUGLEDGER_HOME: "${sandbox}" },
    files: ["bugledger_mcp/{database,tools,utils}/*.py"],
    notServing,
  },
  bank: {
    ...npm("@allpepper/memory-bank-mcp@0.2.2", "dist/main/index.js"),
    env: { MEMORY_BANK_ROOT: "${sandbox}" },
    files: ["dist/**/*.js"],
    notServing,
  },
  chess: {
    ...pypi("mcp-chess==0.1.9 mcp==1.30.0", "mcp_chess.server:main"),
    disposable: true,
    files: ["mcp_chess/server.py"],
    notServing,
  },
  study: {
    ...pypi("dsa-tracker-mcp==1.0.1 mcp==1.30.0", "dsa_tracker_mcp.server:main"),
    env: { DSA_TRACKER_DB: "${sandbox}/progress.db" },
    files: ["dsa_tracker_mcp/server.py"],
    notServing,
  },
};

const wrappingAnApi = {
  hubspot: {
    ...npm("@hubspot/mcp-server@0.4.0", "dist/index.js"),
    env: { PRIVATE_APP_ACCESS_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.hubapi.com", "api.hubspot.com"] },
    isStateless: true,
    files: ["dist/{tools,utils}/**/*.js"],
    notServing,
  },
  zendesk: {
    ...pypi("mcp-zendesk==0.0.2 mcp==1.30.0", "mcp_zendesk:main"),
    env: {
      ZENDESK_BASE_URL: "${upstream}",
      ZENDESK_EMAIL: "made-up@example.invalid",
      ZENDESK_API_TOKEN: "made-up-token",
    },
    isStateless: true,
    files: ["mcp_zendesk/*.py"],
    notServing,
  },
};

export const HELD_OUT = { "held-out-state": withState, "held-out-api": wrappingAnApi };
