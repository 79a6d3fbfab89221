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
  merges: {
    ...npm("@modelcontextprotocol/server-gitlab@2025.4.25 zod@3.25.76", "dist/index.js"),
    env: { GITLAB_API_URL: "${upstream}/api/v4", GITLAB_PERSONAL_ACCESS_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["dist/index.js"],
    notServing: ["runServer"],
  },
  bitbucket: {
    ...npm("bitbucket-mcp@5.0.6", "dist/index.js"),
    env: {
      ...{ BITBUCKET_URL: "${upstream}/2.0", BITBUCKET_TOKEN: "made-up-token", BITBUCKET_WORKSPACE: "made-up" },
      ...{ BITBUCKET_LOG_DISABLE: "true", BITBUCKET_ENABLE_DANGEROUS: "true" },
    },
    isStateless: true,
    files: ["dist/*.js"],
    notServing: ["run"],
  },
  places: {
    ...npm("@modelcontextprotocol/server-google-maps@0.6.2", "dist/index.js"),
    env: { GOOGLE_MAPS_API_KEY: "made-up-token" },
    upstream: { hosts: ["maps.googleapis.com"], probe: "maps_geocode" },
    isStateless: true,
    files: ["dist/index.js"],
    notServing: ["runServer"],
  },
  jenkins: {
    ...pypi("mcp-jenkins==3.6.0", "mcp_jenkins:main"),
    args: ["--jenkins-url", "${upstream}", "--jenkins-username", "made-up", "--jenkins-password", "made-up-password"],
    isStateless: true,
    files: ["mcp_jenkins/server/*.py", "mcp_jenkins/jenkins/**/*.py"],
    notServing: ["__init__"],
  },
  prometheus: {
    ...pypi("prometheus-mcp-server==1.6.2", "prometheus_mcp_server.main:run_server"),
    env: { PROMETHEUS_URL: "${upstream}" },
    files: ["prometheus_mcp_server/server.py"],
  },
  backlog: {
    ...npm("backlog-mcp-server@0.20.4", "build/index.js"),
    env: { BACKLOG_DOMAIN: "made-up.backlog.invalid", BACKLOG_API_KEY: "made-up-token" },
    upstream: { hosts: ["made-up.backlog.invalid"], probe: "get_space" },
    isStateless: true,
    files: ["build/{tools,handlers,backlog}/**/*.js"],
  },
  shortcut: {
    ...npm("@shortcut/mcp@0.25.0", "dist/index.js"),
    env: { SHORTCUT_API_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.app.shortcut.com"] },
    files: ["dist/*.js"],
    notServing: ["startServer"],
  },
  freshdesk: {
    ...pypi("freshdesk-mcp==1.2.0 mcp==1.30.0", "freshdesk_mcp.server:main"),
    env: { FRESHDESK_DOMAIN: "made-up.freshdesk.invalid", FRESHDESK_API_KEY: "made-up-token" },
    upstream: { hosts: ["made-up.freshdesk.invalid"], probe: "get_ticket_fields" },
    isStateless: true,
    files: ["freshdesk_mcp/server.py"],
    notServing: ["main"],
  },
  wikipedia: {
    ...pypi("wikipedia-mcp==2.0.1", "wikipedia_mcp"),
    upstream: { hosts: ["*.wikipedia.org"] },
    isStateless: true,
    files: ["wikipedia_mcp/{server,wikipedia_client}.py"],
    notServing: ["__init__", "main"],
  },
  linear: {
    ...npm("@tacticlaunch/mcp-linear@1.4.3", "dist/index.js"),
    env: { LINEAR_API_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.linear.app"] },
    isStateless: true,
    files: ["dist/services/*.js", "dist/tools/handlers/*.js"],
  },
};

export const HELD_OUT = { "held-out-state": withState, "held-out-api": wrappingAnApi };
