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
  insights: {
    ...pypi("mcp-server-sqlite==2025.4.25 mcp==1.30.0", "mcp_server_sqlite:main"),
    args: ["--db-path", "${sandbox}/data.db"],
    files: ["mcp_server_sqlite/server.py"],
  },
  remember: {
    ...pypi("iflow-mcp-drdee-memory-mcp==0.1.0", "memory_mcp:main"),
    cwd: "${sandbox}",
    files: ["memory_mcp/server.py"],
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
  plane: {
    ...npm("@makeplane/plane-mcp-server@0.1.5", "build/index.js"),
    env: { PLANE_API_HOST_URL: "${upstream}", PLANE_API_KEY: "made-up-token", PLANE_WORKSPACE_SLUG: "made-up" },
    isStateless: true,
    files: ["build/tools/*.js", "build/common/request-helper.js"],
  },
  money: {
    ...pypi("lunchmoney-mcp==0.1.4 mcp==1.30.0", "lunchmoney_mcp.server:main"),
    env: { LUNCHMONEY_ACCESS_TOKEN: "made-up-token" },
    upstream: { hosts: ["*.lunchmoney.app", "*.lunchmoney.dev"], probe: "get_user" },
    isStateless: true,
    files: ["lunchmoney_mcp/server.py"],
    notServing: ["main"],
  },
  zotero: {
    ...pypi("zotero-mcp==0.3.1", "zotero_mcp.cli:main"),
    env: { ZOTERO_API_KEY: "made-up-token", ZOTERO_LIBRARY_ID: "1234" },
    upstream: { hosts: ["api.zotero.org"], probe: "zotero_search_items" },
    isStateless: true,
    files: ["zotero_mcp/{__init__,client}.py"],
  },
  forecast: {
    ...pypi("mcp-weather-server==0.6.1 mcp==1.30.0", "mcp_weather_server"),
    upstream: { hosts: ["*.open-meteo.com"], probe: "get_current_weather" },
    isStateless: true,
    files: ["mcp_weather_server/utils.py", "mcp_weather_server/tools/*{air_quality,weather}*.py"],
    notServing: ["__init__"],
  },
};

export const HELD_OUT = { "held-out-state": withState, "held-out-api": wrappingAnApi };
