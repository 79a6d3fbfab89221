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
  pages: {
    ...pypi("llm-wiki-mcp==0.1.1", "llm_wiki_mcp.server:main"),
    args: ["--wiki-root", "${sandbox}"],
    files: ["llm_wiki_mcp/{parser,log_format,slug}.py", "llm_wiki_mcp/{storage,tools}/*.py"],
  },
  learning: {
    ...pypi("knowledge-graph-mcp==0.1.0 mcp==1.30.0", "knowledge_graph_mcp.server:main"),
    env: { KNOWLEDGE_GRAPH_DB_PATH: "${sandbox}/knowledge.db" },
    files: ["knowledge_graph_mcp/services/*.py"],
  },
  analysis: {
    ...pypi("universal-json-agent-mcp==0.2.1 mcp==1.30.0", "universal_json_agent_mcp.server:main"),
    cwd: "${sandbox}",
    files: ["universal_json_agent_mcp/tools/*.py"],
  },
  jottings: {
    ...pypi("mcp-obsidian-vault==0.5.0 mcp==1.30.0", "obsidian_mcp.server:run"),
    cwd: "${sandbox}",
    env: { HOME: "${sandbox}" },
    fixture: {
      ".config/obsidian/obsidian.json": '{"vaults":{"v1":{"path":"work"}}}',
      "work/.obsidian/app.json": "{}",
    },
    // It starts a desktop program.
    leftOut: ["open_in_obsidian"],
    files: ["obsidian_mcp/server.py"],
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
  chat: {
    ...pypi("mcp-server-mattermost==0.6.1", "mcp_server_mattermost:main"),
    cwd: "${sandbox}",
    env: { MATTERMOST_URL: "${upstream}", MATTERMOST_TOKEN: "made-up-token" },
    files: ["mcp_server_mattermost/client.py", "mcp_server_mattermost/tools/*.py"],
  },
  budget: {
    ...pypi("ynab-mcp-server==0.2.1 mcp==1.30.0 ynab==1.9.0", "ynab_mcp_server:main"),
    env: { YNAB_PAT: "made-up-token", XDG_DATA_HOME: "${sandbox}" },
    upstream: { hosts: ["api.ynab.com"], probe: "list-budgets" },
    files: ["ynab_mcp_server/{server,ynab_client}.py"],
  },
  bookmarks: {
    ...npm("@karakeep/mcp@0.33.1", "dist/index.js"),
    env: { KARAKEEP_API_ADDR: "${upstream}", KARAKEEP_API_KEY: "made-up-token" },
    isStateless: true,
    files: ["dist/index.js"],
  },
};

export const HELD_OUT = { "held-out-state": withState, "held-out-api": wrappingAnApi };
