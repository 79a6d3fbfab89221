// Servers that `explore` is not tuned on. They were chosen by their READMEs. Whoever tunes the search should not read
// their source, and runs them only to measure finished work. One that has been tuned on moves to servers.mjs.
import { npm, pypi } from "./packages.mjs";

const withState = {
  word: {
    ...pypi("docx-mcp-server==0.7.4 mcp==1.30.0", "docx_mcp.cli:main"),
    disposable: true,
    // It needs a language model.
    leftOut: ["scrub_pii"],
    files: ["docx_mcp/{server,markdown}.py", "docx_mcp/document/{base,comments,creation,footnotes,formatting}.py"],
    notServing: ["main"],
  },
  obsidian: {
    ...npm("obsidian-mcp@1.0.6", "build/main.js"),
    // It refuses a vault under /tmp, so give the benchmark another TMPDIR.
    args: ["${sandbox}/vault1"],
    fixture: { "vault1/.obsidian/app.json": "{}" },
    files: ["build/main.js"],
    bundled: /^src\//,
  },
  applications: {
    ...pypi("tracker-mcp==0.5.2", "tracker_mcp.server:main"),
    env: { TRACKER_PATH: "${sandbox}/jobs.csv" },
    makeFixture: ["new", "jobs.csv"],
    files: ["tracker_mcp/{tracker,insights,doctor}.py"],
  },
  disk: {
    ...pypi("mcp-filesystem==0.3.0 mcp==1.30.0", "mcp_filesystem:main"),
    args: ["--stdio"],
    cwd: "${sandbox}",
    isStateless: true,
    files: ["mcp_filesystem/{file,directory}_*.py"],
  },
  beans: {
    ...pypi("beancount-mcp==0.1.1 mcp==1.30.0", "beancount_mcp"),
    args: ["${sandbox}/main.bean", "--transport", "stdio"],
    fixture: {
      "main.bean": [
        ...["2024-01-01 open Assets:Bank", "2024-01-01 open Expenses:Food", ""],
        ...['2024-02-03 * "Shop" "Bread" #home', '  id: "t1"', "  Expenses:Food  2.50 USD", "  Assets:Bank", ""],
      ].join("\n"),
    },
    files: ["beancount_mcp/server.py"],
  },
};

const wrappingAnApi = {
  vikunja: {
    ...pypi("rmc-vikunja-mcp==0.4.6 mcp==1.30.0", "vikunja_mcp"),
    env: { VIKUNJA_URL: "${upstream}", VIKUNJA_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["vikunja_mcp/models.py", "vikunja_mcp/{client,tools}/*.py"],
  },
  n8n: {
    ...npm("@leonardsellem/n8n-mcp-server@0.1.8", "build/index.js"),
    env: {
      ...{ N8N_API_URL: "${upstream}/api/v1", N8N_API_KEY: "made-up-token" },
      ...{ N8N_WEBHOOK_USERNAME: "made-up", N8N_WEBHOOK_PASSWORD: "made-up-password" },
    },
    isStateless: true,
    files: ["build/{api,resources,tools,utils}/**/*.js", "!build/tools/*/handler.js"],
  },
  toggl: {
    ...pypi("toggl-mcp==0.1.8.2 mcp==1.30.0", "toggl_mcp"),
    env: { TOGGL_API_TOKEN: "made-up-token", TOGGL_WORKSPACE_ID: "1" },
    upstream: { hosts: ["api.track.toggl.com"], probe: "toggl_get_user" },
    isStateless: true,
    files: ["toggl_mcp/{main,toggl_client}.py"],
    notServing: ["setup_and_run", "run"],
  },
  paperless: {
    ...npm("@baruchiro/paperless-mcp@2.2.1", "build/index.js"),
    env: { PAPERLESS_URL: "${upstream}", PAPERLESS_API_KEY: "made-up-token" },
    isStateless: true,
    files: ["build/{api,tools}/**/*.js", "!**/*.test.js"],
  },
  news: {
    ...npm("hn-mcp@1.0.0", "dist/index.js"),
    upstream: { hosts: ["hacker-news.firebaseio.com", "hn.algolia.com"], probe: "search_hn" },
    files: ["dist/{services,tools}/*.js"],
  },
  sentry: {
    ...pypi("mcp-server-sentry==2025.1.14 mcp==1.30.0", "mcp_server_sentry"),
    args: ["--auth-token", "made-up-token"],
    upstream: { hosts: ["sentry.io"], probe: "get_sentry_issue" },
    isStateless: true,
    files: ["mcp_server_sentry/server.py"],
    notServing: ["main"],
  },
};

export const HELD_OUT = { "held-out-state": withState, "held-out-api": wrappingAnApi };
