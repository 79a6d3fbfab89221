// The published servers that `explore` is tuned on, by group. docs/benchmarks.md says what each key means.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { postgres, redis } from "./databases.mjs";
import { npm, pypi } from "./packages.mjs";

const older = {
  memory: {
    ...npm("@modelcontextprotocol/server-memory@2026.8.31", "dist/index.js"),
    env: { MEMORY_FILE_PATH: "${sandbox}/memory.json" },
    files: ["dist/index.js"],
    notServing: ["main", "ensureMemoryFilePath", "notifyGraphUpdated", "registerKnowledgeGraphSubscriptions"],
  },
  filesystem: {
    ...npm("@modelcontextprotocol/server-filesystem@2026.8.31", "dist/index.js"),
    args: ["${sandbox}"],
    isStateless: true,
    files: ["dist/index.js", "dist/lib.js"],
    notServing: ["runServer", "updateAllowedDirectoriesFromRoots", "setAllowedDirectories", "getAllowedDirectories"],
  },
  tasks: {
    ...npm("@kazuph/mcp-taskmanager@1.1.1", "dist/index.js"),
    env: { TASK_MANAGER_FILE_PATH: "${sandbox}/tasks.json" },
    files: ["dist/index.js"],
    notServing: ["runServer"],
  },
  git: {
    ...pypi("mcp-server-git==2026.10.19", "mcp_server_git"),
    args: ["--repository", "${sandbox}"],
    isStateless: true,
    files: ["mcp_server_git/server.py"],
    notServing: ["serve", "writes"],
  },
  time: {
    ...pypi("mcp-server-time==2026.10.19", "mcp_server_time"),
    isStateless: true,
    files: ["mcp_server_time/server.py"],
    notServing: ["serve", "get_local_tz"],
  },
  notion: {
    ...npm("@notionhq/notion-mcp-server@2.5.2", "bin/cli.mjs"),
    env: { BASE_URL: "${upstream}", NOTION_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["src/openapi-mcp-server/client/http-client.ts", "src/openapi-mcp-server/mcp/proxy.ts"],
    // Its constructors set the host. None of its operations uploads a file.
    notServing: [
      ...["constructor", "parseHeadersFromEnv", "prepareFileUpload", "getContentType"],
      ...["truncateToolName", "operationIdToTitle", "connect", "getServer"],
    ],
    // It is published as a minified bundle, with its sources beside it.
    build: (copy) =>
      buildSync({
        entryPoints: [join(copy, "scripts/start-server.ts")],
        outfile: join(copy, "bin/cli.mjs"),
        ...{ bundle: true, packages: "external", platform: "node", format: "esm", logLevel: "silent" },
      }),
  },
};

const withState = {
  powerpoint: {
    ...pypi("office-powerpoint-mcp-server==2.0.7 mcp==1.30.0", "ppt_mcp_server", [
      ...["ppt_mcp_server.py", "tools", "utils", "slide_layout_templates.json"],
    ]),
    env: { PPT_TEMPLATE_PATH: "${sandbox}" },
    files: ["tools/*.py", "utils/{content,core,presentation}_utils.py"],
  },
  excel: {
    ...pypi("excel-mcp-server==2.2.2", "excel_mcp"),
    args: ["stdio"],
    env: { EXCEL_FILES_PATH: "${sandbox}" },
    isStateless: true,
    // The tools and what they call first. Its formula engine and file formats are libraries in all but name.
    files: [
      "excel_mcp/{refs,values,paths}.py",
      "excel_mcp/server/*_tools.py",
      "!**/vba*",
      "excel_mcp/operations/{cells,charts,conditional,csv_*,duplicates,files,fill,filters,formatting,hyperlinks}.py",
      "excel_mcp/operations/{inspect,layout,names,notes,paste,pivot,replace,rules,sheets,sorting,tables,transform}.py",
    ],
  },
  redis: {
    ...pypi("redis-mcp-server==0.5.1 mcp==1.30.0", "src.main:cli"),
    args: ["--host", "127.0.0.1", "--port", "${database}"],
    database: redis,
    // The first uses the network. The others describe the database's process, which each copy has its own of.
    leftOut: ["search_redis_documents", "info", "client_list"],
    // These need modules of Redis.
    cannotWork: ["json_*", "get_index*", "create_vector_index_hash", "vector_search_hash", "hybrid_search"],
    files: ["src/tools/{hash,list,misc,pub_sub,set,sorted_set,stream,string}.py", "src/common/subscription_manager.py"],
    notServing: ["search_redis_documents"],
  },
  duckdb: {
    ...pypi("mcp-server-motherduck==1.1.0", "mcp_server_motherduck:main"),
    // Without external access, its SQL can fetch no extension and write no other file.
    args: ["--db-path", "${sandbox}/db.duckdb", "--read-write", "--init-sql", "SET enable_external_access = false"],
    files: ["mcp_server_motherduck/{database,server}.py", "mcp_server_motherduck/tools/{execute,list}_*.py"],
    notServing: [
      ...["__init__", "_is_read_scaling_connection", "_initialize_connection", "_execute_init_sql"],
      ...["_resolve_db_path_type", "_execute_with_timeout", "switch_database", "switch_database_connection"],
    ],
  },
  "tree-sitter": {
    ...pypi(
      "mcp-server-tree-sitter==0.7.0 mcp==1.30.0 tree-sitter==0.25.2 tree-sitter-language-pack==0.13.0",
      "mcp_server_tree_sitter.server:main",
    ),
    disposable: true,
    files: [
      "mcp_server_tree_sitter/tools/{analysis,ast_operations,file_operations,query_builder,registration,search}.py",
      "mcp_server_tree_sitter/models/*.py",
    ],
  },
  "git-node": {
    ...npm("@cyanheads/git-mcp-server@2.15.3", "dist/index.js"),
    env: {
      ...{ GIT_BASE_DIR: "${sandbox}", GIT_ALLOW_PROTOCOL: "file", GIT_SIGN_COMMITS: "false" },
      ...{ GIT_AUTHOR_NAME: "Made Up", GIT_AUTHOR_EMAIL: "made-up@example.invalid" },
      ...{ GIT_COMMITTER_NAME: "Made Up", GIT_COMMITTER_EMAIL: "made-up@example.invalid" },
      // Telemetry is off unless OTEL_ENABLED is set, even to "false".
      MCP_TRANSPORT_TYPE: "stdio",
    },
    leftOut: ["git_clone", "git_fetch", "git_pull", "git_push"],
    files: ["dist/index.js"],
    bundled: /^(?!.*(clone|fetch|pull|push))src\/.*(cli\/operations\/|output-parser|tools\/definitions\/git-)/,
  },
  todo: {
    ...pypi("todo-txt-mcp==1.0.2 mcp==1.30.0", "todo_txt_mcp.server:main"),
    args: ["${sandbox}/todo.txt"],
    files: ["todo_txt_mcp/{server,models/todo}.py", "todo_txt_mcp/{services,tools}/*.py"],
    notServing: ["main"],
  },
  postgres: {
    ...npm("@henkey/postgres-mcp-server@1.0.7", "build/index.js"),
    args: ["--connection-string", "postgresql://app@127.0.0.1:${database}/app"],
    database: postgres,
    leftOut: ["pg_copy_between_databases"],
    files: ["build/tools/*.js"],
    notServing: ["main"],
  },
  drawing: {
    ...pypi("aiblueprint-mcp==0.1.1", "aiblueprint_mcp"),
    env: { AIBLUEPRINT_WORKSPACE: "${sandbox}" },
    files: ["aiblueprint_mcp/{backend,project_state,server,validation}.py"],
    notServing: ["main"],
  },
  csv: {
    ...pypi("csv-mcp-server==1.0.0 fastmcp<3", "csv_editor.server:main"),
    disposable: true,
    leftOut: ["load_csv_from_url"],
    files: ["csv_editor/tools/*.py"],
    notServing: ["main"],
  },
  diagram: {
    ...npm("drawio-mcp@1.6.0", "dist/index.js"),
    disposable: true,
    files: ["dist/Graph*.js", "dist/mcp/*Tool*.js"],
    notServing: ["main"],
  },
  bugs: {
    ...pypi("bugledger-mcp==0.1.2", "bugledger_mcp.mcp_server:main"),
    env: { BUGLEDGER_HOME: "${sandbox}" },
    files: ["bugledger_mcp/{database,tools,utils}/*.py"],
    notServing: ["main"],
  },
  bank: {
    ...npm("@allpepper/memory-bank-mcp@0.2.2", "dist/main/index.js"),
    env: { MEMORY_BANK_ROOT: "${sandbox}" },
    files: ["dist/**/*.js"],
    notServing: ["main"],
  },
  chess: {
    ...pypi("mcp-chess==0.1.9 mcp==1.30.0", "mcp_chess.server:main"),
    disposable: true,
    files: ["mcp_chess/server.py"],
    notServing: ["main"],
  },
  study: {
    ...pypi("dsa-tracker-mcp==1.0.1 mcp==1.30.0", "dsa_tracker_mcp.server:main"),
    env: { DSA_TRACKER_DB: "${sandbox}/progress.db" },
    files: ["dsa_tracker_mcp/server.py"],
    notServing: ["main"],
  },
  ledger: {
    ...pypi("quidclaw-mcp==0.1.1 mcp==1.30.0", "quidclaw_mcp"),
    env: { QUIDCLAW_DATA_DIR: "${sandbox}" },
    // It is not implemented.
    cannotWork: ["fetch_prices"],
    files: ["quidclaw_mcp/core/*.py", "quidclaw_mcp/mcp_server/tools.py"],
    notServing: ["fetch_prices", "write_price", "add_balance_assertion"],
  },
  crm: {
    ...pypi("finamatik-ops-mcp==0.1.1 mcp==1.30.0", "finamatik_ops_mcp.server:main"),
    env: { OPS_MCP_HOME: "${sandbox}" },
    files: ["finamatik_ops_mcp/{backend,server}.py"],
    notServing: ["main", "__init__", "seed"],
  },
  diary: {
    ...pypi("mcp-cronos==1.8.0 mcp==1.30.0", "mcp_cronos.server:run"),
    env: { CRONOS_DIARIO_PATH: "${sandbox}" },
    files: ["mcp_cronos/server.py", "mcp_cronos/{tools,utils}/*.py"],
    notServing: ["main", "run", "_git_commit_and_push"],
  },
  chunks: {
    ...npm("tryll-dataset-builder-mcp@1.3.1", "index.js"),
    env: { DATA_DIR: "${sandbox}" },
    leftOut: ["connect_session", "parse_url", "batch_parse_urls"],
    // Only the web app keeps a history.
    cannotWork: ["get_commit", "rollback"],
    files: ["index.js", "lib/store.js"],
    notServing: ["main", "apiCall", "parseUrl", "splitTextIntoChunks", "handleRemote"],
  },
  whiteboard: {
    ...npm("excalidraw-mcp@1.0.0", "src/cli.js"),
    disposable: true,
    // Its schema throws on every input.
    cannotWork: ["update_element"],
    files: ["src/{index,types}.js"],
    notServing: ["runServer", "validateElement"],
  },
  notebook: {
    ...pypi("easy-jupyter-editor-mcp==0.1.0 mcp==1.30.0", "easy_jupyter_editor_mcp:main"),
    disposable: true,
    files: ["easy_jupyter_editor_mcp/__init__.py"],
    notServing: ["main"],
  },
  reports: {
    ...pypi("mcp-metsuke-crunchtools==3.4.0", "mcp_metsuke_crunchtools:main"),
    env: { METSUKE_DB: "${sandbox}/reports.db" },
    // It uses the network.
    leftOut: ["trigger_report_tool"],
    // It reads only what the tool above fetches.
    cannotWork: ["get_sweep_tool"],
    files: ["mcp_metsuke_crunchtools/{database,models,server}.py", "mcp_metsuke_crunchtools/tools/*.py"],
    // Only those two tools and its scheduler call these.
    notServing: [
      ...["trigger_report", "trigger_report_tool", "get_sweep", "get_sweep_tool", "_needs_a_run", "new_connection"],
      ...["list_scheduled", "set_last_fired", "begin_run", "_expire_stale_runs", "run_is_open", "fail_run"],
      ...["set_sweep", "get_sweep_page", "get_sweep_index", "latest_sweep_run_id"],
    ],
  },
  godot: {
    ...npm("@n24q02m/better-godot-mcp@1.11.0", "bin/cli.mjs"),
    env: { GODOT_PROJECT_PATH: "${sandbox}" },
    // These open programs.
    leftOut: ["config", "editor", "project"],
    files: ["bin/cli.mjs"],
    bundled: /^src\/tools\/(?!composite\/(config|editor|project)\.)/,
  },
  decisions: {
    ...pypi("mcp-adr==0.1.0", "mcp_adr.server:main"),
    env: { ADR_DIR: "${sandbox}" },
    files: ["mcp_adr/**/*.py"],
    notServing: ["main"],
  },
  quantum: {
    ...pypi("stim-mcp-server==0.1.5 mcp==1.30.0", "stim_mcp_server.server:main"),
    disposable: true,
    files: ["stim_mcp_server/{circuit_store,resources}.py", "stim_mcp_server/tools/*.py"],
    notServing: ["register"],
  },
  kanban: {
    ...pypi("kanban-mcp==0.2.0", "kanban_mcp.core:main"),
    env: { KANBAN_BACKEND: "sqlite", KANBAN_SQLITE_PATH: "${sandbox}/kanban.db" },
    // These download a model.
    leftOut: ["semantic_search", "find_similar", "rebuild_embeddings"],
    // Their SQL is not SQLite's.
    cannotWork: ["get_item_timeline", "get_project_timeline"],
    files: ["kanban_mcp/{core,export,timeline_builder}.py"],
    notServing: ["main"],
  },
  planner: {
    ...npm("task-orchestrator-mcp@1.1.0", "bin/index.js"),
    env: { FILE_PATH: "${sandbox}/tasks.json" },
    files: ["dist/index.js"],
    notServing: ["main", "run"],
  },
  markdown: {
    ...pypi("quantalogic-markdown-mcp==0.2.2 mcp==1.30.0 fastmcp<3", "quantalogic_markdown_mcp.cli:main"),
    disposable: true,
    files: ["quantalogic_markdown_mcp/{mcp_server,safe_editor,stateless_processor}.py"],
    notServing: ["main"],
  },
  json: {
    ...npm("mcp-json@1.0.0", "dist/index.js"),
    disposable: true,
    // It calls a function that its library lacks.
    cannotWork: ["query_json"],
    files: ["dist/index.js"],
    notServing: ["main", "run"],
  },
  translations: {
    ...npm("i18n-mcp@1.0.10", "dist/index.js"),
    args: ["--dir", "${sandbox}", "--project-root", "${sandbox}"],
    files: ["dist/tools/*.js", "dist/core/translation-*.js"],
    notServing: ["main"],
  },
  assistant: {
    ...pypi("mcp-personal-assistant==0.2.2 mcp==1.30.0", "src"),
    env: { MCP_PA_DB_PATH: "${sandbox}/assistant.db", MCP_PA_DOCS_DIR: "${sandbox}/documents" },
    files: ["src/{server,document_manager,sqlite_database}.py"],
    notServing: ["main"],
  },
  chores: {
    ...pypi("mcp-todo==0.0.4 mcp==1.30.0", "todo.server:main"),
    env: { HOME: "${sandbox}" },
    files: ["todo/{model,server,service}.py"],
    notServing: ["main"],
  },
  agenda: {
    ...npm("mcp-shrimp-task-manager@1.0.21", "dist/index.js"),
    env: { DATA_DIR: "${sandbox}", ENABLE_GUI: "false" },
    files: ["dist/{models,tools}/**/*.js", "dist/prompts/generators/*.js"],
    notServing: ["main"],
  },
  folder: {
    ...npm("@shtse8/filesystem-mcp@0.5.8", "build/index.js"),
    cwd: "${sandbox}",
    files: ["build/{handlers,utils}/*.js"],
  },
  goals: {
    ...npm("@blizzy/mcp-task-manager@0.12.1", "dist/index.js"),
    env: { SINGLE_AGENT: "true" },
    disposable: true,
    files: ["dist/{task_db,tasks,resources}.js", "dist/tools/*.js"],
  },
  editor: {
    ...pypi("mcp-text-editor==1.0.2 mcp==1.30.0", "mcp_text_editor:run"),
    disposable: true,
    files: ["mcp_text_editor/{server,text_editor}.py"],
    notServing: ["main"],
  },
  thinking: {
    ...pypi("mcp-sequential-thinking==0.7.0", "mcp_sequential_thinking.server:main"),
    env: { MCP_STORAGE_DIR: "${sandbox}" },
    files: ["mcp_sequential_thinking/{analysis,models,server,session_tools,sessions,storage}.py"],
    notServing: ["main"],
  },
  ontology: {
    ...pypi("owl-mcp==0.1.2 mcp==1.30.0", "owl_mcp.mcp_tools:main"),
    disposable: true,
    files: ["owl_mcp/{axiom_parser,config,mcp_tools,owl_api}.py"],
    notServing: ["main"],
  },
  pdf: {
    ...pypi("pdf-manipulation-mcp-server==0.1.2 mcp==1.30.0", "pdf_manipulation_mcp_server.server:main"),
    disposable: true,
    files: ["pdf_manipulation_mcp_server/pdf_server.py"],
  },
  letters: {
    ...pypi("office-word-mcp-server==1.1.11 mcp==1.30.0 fastmcp<3", "word_document_server.main:run_server"),
    disposable: true,
    // It needs Word or LibreOffice.
    leftOut: ["convert_to_pdf"],
    files: ["word_document_server/tools/{content,document,format}_tools.py", "word_document_server/utils/*.py"],
  },
  context: {
    ...npm("@movibe/memory-bank-mcp@0.4.1", "build/index.js"),
    args: ["--path", "${sandbox}"],
    files: ["build/index.js"],
    bundled: /^src\//,
    notServing: ["main", "run"],
  },
  vault: {
    ...npm("@bitbonsai/mcpvault@0.16.0", "dist/server.js"),
    args: ["${sandbox}"],
    files: ["dist/src/*.js", "!**/*.test.js"],
  },
  characters: {
    ...pypi("character-mcp==0.3.11 mcp==1.30.0", "character_mcp.server:main"),
    env: { CHARACTER_MCP_ROOT: "${sandbox}" },
    files: ["character_mcp/{loader,server,service,validator,writer}.py"],
    notServing: ["main"],
  },
  maps: {
    ...pypi("xmind-mcp==2.0.1", "xmind_mcp.cli:main"),
    env: { XMIND_MCP_DEFAULT_OUTPUT_DIR: "${sandbox}" },
    // It needs the network.
    leftOut: ["translate*"],
    files: ["xmind_mcp/{models,service}.py", "xmind_mcp/{tools,xmind_io}/*.py"],
  },
  shapes: {
    ...pypi("drawio-mcp==1.0.2 mcp==1.30.0", "drawio_mcp.server:main"),
    disposable: true,
    files: ["drawio_mcp/{models,server,validation}.py"],
    notServing: ["main"],
  },
  network: {
    ...pypi("networkx-mcp-server==2.0.0 scipy", "networkx_mcp.server_minimal"),
    disposable: true,
    // It reads a key that its library has renamed.
    cannotWork: ["export_json"],
    files: ["networkx_mcp/server_minimal.py"],
    notServing: ["run"],
  },
  library: {
    ...pypi("prompt-library-mcp-server==0.1.0 mcp==1.30.0", "src.server:main"),
    disposable: true,
    files: ["src/tools/*.py"],
  },
  sqlite: {
    ...pypi("mcp-sqlite3==0.1.3 mcp==1.30.0 fastmcp<3", "mcp_sqlite3"),
    disposable: true,
    // These run code.
    leftOut: ["execute_script", "create_python_*", "register_converter"],
    // These call another tool, which their SDK no longer allows.
    cannotWork: ["get_columns", "get_primary_keys"],
    files: ["mcp_sqlite3/mcp.py"],
  },
  recall: {
    ...pypi("memorygraphmcp==0.12.4 mcp==1.30.0", "memorygraph.cli:main"),
    args: ["--profile", "extended"],
    env: { MEMORY_BACKEND: "sqlite", MEMORY_SQLITE_PATH: "${sandbox}/memory.db" },
    files: ["memorygraph/sqlite_database.py", "memorygraph/tools/{activity,memory,relationship,search}_tools.py"],
  },
  outline: {
    ...pypi("org-mcp==0.3.3", "org_mcp.cli:main"),
    env: { ORG_DIR: "${sandbox}" },
    files: ["org_mcp/server.py"],
  },
  shared: {
    ...pypi("shared-memory-mcp==0.4.0 mcp==1.30.0", "shared_memory_mcp.server:main"),
    env: { HOME: "${sandbox}" },
    files: ["shared_memory_mcp/{database,server}.py"],
    notServing: ["main"],
  },
  checklist: {
    ...npm("@landicefu/divide-and-conquer-mcp-server@1.1.1", "build/index.js"),
    env: { HOME: "${sandbox}" },
    files: ["build/index.js"],
    notServing: ["run"],
  },
  relations: {
    ...npm("@itseasy21/mcp-knowledge-graph@1.0.7", "dist/index.js"),
    args: ["--memory-path", "${sandbox}/memory.jsonl"],
    files: ["dist/index.js"],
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
  project: {
    ...npm("project-mcp@3.3.0", "src/index.js"),
    cwd: "${sandbox}",
    files: ["src/lib/{dates,files,search,tasks}.js", "src/tools/*.js"],
  },
  tables: {
    ...pypi("mcp-sqlite-manager==1.0.0", "mcp_sqlite_manager"),
    disposable: true,
    files: ["mcp_sqlite_manager/sqlite_tools.py"],
  },
  sheets: {
    ...pypi("mcp-excel-server==1.0.4 mcp==1.30.0", "mcp_excel_server.server:main"),
    cwd: "${sandbox}",
    files: ["mcp_excel_server/server.py"],
    notServing: ["main"],
  },
  slides: {
    ...pypi("pptx-mcp==0.18.0", "pptx_mcp.cli:main"),
    args: ["serve"],
    cwd: "${sandbox}",
    files: ["pptx_mcp/server.py", "pptx_mcp/engine/{editor,describer}.py"],
    notServing: ["main"],
  },
  memo: {
    ...pypi("memo-mcp==0.1.0", "memo_mcp.cli:app"),
    args: ["serve"],
    env: { MEMO_MCP_DB_PATH: "${sandbox}/notes.db" },
    files: ["memo_mcp/{storage,tools}.py"],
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
  cells: {
    ...pypi("jupyter-editor-mcp==0.2.2", "jupyter_editor.server:main"),
    args: ["--no-banner", "--project", "${sandbox}"],
    isStateless: true,
    files: ["jupyter_editor/operations.py"],
  },
  jobs: {
    ...npm("agent-task-manager-mcp@1.0.1", "dist/index.js"),
    env: { STORAGE: "json", JSON_STORAGE_PATH: "${sandbox}/tasks.json" },
    files: ["dist/storage/adapters/json.adapter.js"],
  },
  garden: {
    ...pypi("obsidian-mcp==2.1.6 fastmcp==2.9.2 pydantic==2.11.7", "obsidian_mcp.server:main"),
    env: { OBSIDIAN_VAULT_PATH: "${sandbox}" },
    files: ["obsidian_mcp/tools/*.py"],
  },
  citations: {
    ...pypi("bibtex-file-mcp==1.1.0 mcp==1.30.0", "bibtex_file_mcp", ["bibtex_file_mcp.py"]),
    cwd: "${sandbox}",
    isStateless: true,
    files: ["bibtex_file_mcp.py"],
  },
  expenses: {
    ...pypi("expense-mcp==1.0.1", "server", ["server.py"], "python3.12"),
    env: { DATABASE_URL: "sqlite:///${sandbox}/expenses.db" },
    files: ["server.py"],
  },
  glossary: {
    ...pypi("glossary-mcp==0.3.0", "glossary_mcp.server:main"),
    env: { GLOSSARY_PATH: "${sandbox}" },
    fixture: { "glossary.md": "lemma | tags | definition | notes\n---|---|---|---\ncore | n | the middle |\n" },
    files: ["glossary_mcp/{tools,glossary_io}.py"],
  },
  journal: {
    ...pypi("ai-journal-mcp==0.5.0 mcp==1.30.0", "ai_journal_mcp.server:main"),
    env: { HOME: "${sandbox}" },
    fixture: {
      ".config/ai-journal-mcp/journals.toml": '[[journal]]\nname = "work"\npath = "~/work"\nmode = "managed"\n',
      "work/entries/.keep": "",
    },
    files: ["ai_journal_mcp/{server,tasks,store,indexer,model}.py"],
  },
  entities: {
    ...npm("mcp-memory-libsql@0.0.17", "dist/index.js"),
    env: { LIBSQL_URL: "file:${sandbox}/memory.db" },
    files: ["dist/index.js"],
  },
  dependencies: {
    ...pypi("notebook-mcp==1.5.5 mcp==1.30.0", "notebook_mcp.server:main"),
    cwd: "${sandbox}",
    fixture: {
      "work.ipynb": JSON.stringify({
        cells: [
          { cell_type: "markdown", id: "title", metadata: {}, source: "# Work" },
          ...["import os.path\nsize = 2", "area = size * size", "print(area, size)"].map((source, at) => ({
            ...{ cell_type: "code", id: `step-${at}`, metadata: {} },
            ...{ source, outputs: [], execution_count: at + 1 },
          })),
        ],
        ...{ metadata: {}, nbformat: 4, nbformat_minor: 5 },
      }),
    },
    // They need a Jupyter server.
    leftOut: ["list_sessions", "get_kernel", "execute", "inspect"]
      .concat(["submit", "status", "output", "cancel"].map((step) => `execution_${step}`))
      .map((name) => `jupyter_${name}`),
    files: ["notebook_mcp/*.py"],
  },
  workbooks: {
    ...pypi("mcp-server-spreadsheet==0.3.3", "mcp_server_spreadsheet.server:main"),
    cwd: "${sandbox}",
    env: { MCP_SPREADSHEET_ROOT: "${sandbox}" },
    files: ["mcp_server_spreadsheet/server.py"],
  },
  sections: {
    ...npm("@nmeierpolys/mcp-structured-memory@0.2.3", "dist/index.js"),
    env: { HOME: "${sandbox}" },
    files: ["dist/{storage,tools}/*.js"],
  },
  documents: {
    ...pypi("mcp-memory-bank==1.1.3 mcp==1.30.0", "mcp_memory_bank.server:main"),
    args: ["--dir", "${sandbox}/bank"],
    files: ["mcp_memory_bank/{server,storage}.py"],
  },
  schemas: {
    ...pypi("mcp-alchemy==2026.10.15.202659", "mcp_alchemy.server:main"),
    env: { DB_URL: "sqlite:///${sandbox}/data.db" },
    files: ["mcp_alchemy/server.py"],
  },
  frames: {
    ...pypi("databeak==0.1.2 fastmcp==2.12.4 pydantic==2.11.9", "databeak.server:main", undefined, "python3.12"),
    cwd: "${sandbox}",
    leftOut: ["load_csv_from_url"],
    files: ["databeak/servers/*.py"],
  },
  outputs: {
    ...pypi("mcp-server-jupyter==0.1.9 mcp==1.30.0", "mcp_server_jupyter:main"),
    cwd: "${sandbox}",
    leftOut: ["execute_cell"],
    files: ["mcp_server_jupyter/notebook_*.py"],
  },
  folders: { ...npm("mcp-filesystem-server@1.0.3", "server.js"), cwd: "${sandbox}", files: ["server.js"] },
};

const wrappingAnApi = {
  airtable: {
    ...npm("airtable-mcp-server@1.14.0", "dist/main.js"),
    env: { AIRTABLE_API_KEY: "made-up-token" },
    upstream: { hosts: ["api.airtable.com", "content.airtable.com"] },
    isStateless: true,
    files: ["dist/{airtableService,enhanceAirtableError}.js", "dist/{tools,utils}/*.js"],
  },
  github: {
    ...npm("@modelcontextprotocol/server-github@2025.4.8", "dist/index.js"),
    env: { GITHUB_PERSONAL_ACCESS_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.github.com"], probe: "search_repositories" },
    isStateless: true,
    files: ["dist/index.js", "dist/{common,operations}/*.js"],
    // Nothing calls these.
    notServing: [
      ...["validateBranchName", "validateRepositoryName", "validateOwnerName"],
      ...["checkBranchExists", "checkUserExists", "updateBranch"],
    ],
  },
  circleci: {
    ...npm("@circleci/mcp-server-circleci@0.20.0", "dist/index.js"),
    env: { CIRCLECI_BASE_URL: "${upstream}", CIRCLECI_TOKEN: "made-up-token", DISABLE_TELEMETRY: "true" },
    isStateless: true,
    files: [
      "dist/{clients,lib}/**/*.js",
      "dist/tools/*/handler.js",
      "!dist/lib/{auth,file-output,telemetry}",
      "!**/*.test.js",
    ],
    notServing: ["constructor", "getBaseURL", "getAppURL"],
  },
  slack: {
    ...npm("@modelcontextprotocol/server-slack@2025.4.25", "dist/index.js"),
    env: { SLACK_BOT_TOKEN: "made-up-token", SLACK_TEAM_ID: "T0MADEUP" },
    upstream: { hosts: ["slack.com"], probe: "slack_list_channels" },
    isStateless: true,
    files: ["dist/index.js"],
  },
  atlassian: {
    ...pypi("mcp-atlassian==0.23.1", "mcp_atlassian:main"),
    env: {
      ...{ JIRA_URL: "${upstream}", JIRA_PERSONAL_TOKEN: "made-up-token", TOOLSETS: "all" },
      ...{ CONFLUENCE_URL: "${upstream}", CONFLUENCE_PERSONAL_TOKEN: "made-up-token" },
    },
    // These work only on a host of Atlassian's cloud.
    cannotWork: [
      ...["jira_batch_get_changelogs", "jira_move_issue", "jira_*proforma*", "confluence_get_page_views"],
      ...["confluence_*_template*", "confluence_*_permissions"],
    ],
    isStateless: true,
    files: [
      "mcp_atlassian/jira/{boards,comments,issues,links,search,sprints,transitions,users,watchers,worklog}.py",
      "mcp_atlassian/confluence/{comments,labels,pages,search}.py",
      "mcp_atlassian/models/jira/{agile,comment,common,issue,link,project,search,worklog}.py",
      "mcp_atlassian/models/confluence/{comment,common,label,page,search}.py",
    ],
    notServing: ["move_issue", "batch_get_changelogs"],
  },
  trello: {
    ...npm("@delorenj/mcp-server-trello@1.8.1", "build/index.js"),
    env: { TRELLO_API_KEY: "made-up-key", TRELLO_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.trello.com"], probe: "list_boards" },
    files: ["build/index.js"],
    bundled: /^src\//,
    notServing: ["main"],
  },
  gitlab: {
    ...pypi("gitlab-ci-mcp==0.5.2 mcp==1.30.0", "gitlab_ci_mcp.server:main"),
    env: { GITLAB_URL: "${upstream}", GITLAB_TOKEN: "made-up-token", GITLAB_PROJECT_PATH: "made-up/project" },
    isStateless: true,
    files: ["gitlab_ci_mcp/{ci_manager,formatters,output,pagination,pipeline_health}.py", "gitlab_ci_mcp/tools/*.py"],
    notServing: ["__init__", "_configure_no_proxy", "get_pipeline_status"],
  },
  hubspot: {
    ...npm("@hubspot/mcp-server@0.4.0", "dist/index.js"),
    env: { PRIVATE_APP_ACCESS_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.hubapi.com", "api.hubspot.com"] },
    isStateless: true,
    files: ["dist/{tools,utils}/**/*.js"],
    notServing: ["main"],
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
    notServing: ["main"],
  },
  rollbar: {
    ...npm("@rollbar/mcp-server@0.6.0", "build/index.js"),
    env: { ROLLBAR_API_BASE: "${upstream}", ROLLBAR_ACCESS_TOKEN: "made-up-token" },
    files: ["build/{tools,resources}/*.js", "build/utils/{api,params,project-params,projects-cache,truncation}.js"],
  },
  currents: {
    ...npm("@currents/mcp@2.1.1", "build/index.js"),
    env: { CURRENTS_API_URL: "${upstream}", CURRENTS_API_KEY: "made-up-token" },
    isStateless: true,
    files: ["build/lib/request.js", "build/tools/**/*.js"],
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
    // It runs code.
    leftOut: ["run_groovy_script"],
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
    files: ["dist/*.js", "!dist/server-http.js"],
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
  gitea: {
    ...pypi("gitea-mcp==0.5.1", "gitea_mcp.server:main"),
    env: { GITEA_URL: "${upstream}", GITEA_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["gitea_mcp/client.py", "gitea_mcp/tools/*.py"],
  },
  todoist: {
    ...npm("todoist-mcp@1.3.4", "dist/index.js"),
    env: { API_KEY: "made-up-token" },
    upstream: { hosts: ["api.todoist.com"], probe: "get_projects_list" },
    isStateless: true,
    files: ["dist/tools/*.js", "dist/utils/{handlers,helpers,TodoistClient}.js"],
  },
  vaults: {
    ...pypi("mcp-obsidian==0.2.3", "mcp_obsidian:main"),
    env: { OBSIDIAN_API_KEY: "made-up-token", OBSIDIAN_HOST: "vault.example.invalid", OBSIDIAN_PORT: "443" },
    upstream: { hosts: ["vault.example.invalid"], probe: "obsidian_list_files_in_vault" },
    isStateless: true,
    files: ["mcp_obsidian/{obsidian,tools}.py"],
  },
  wikijs: {
    ...pypi("wikijs-mcp==1.1.0", "wikijs_mcp.server:main"),
    env: { WIKIJS_URL: "${upstream}", WIKIJS_API_KEY: "made-up-token" },
    isStateless: true,
    files: ["wikijs_mcp/{client,server}.py"],
    notServing: ["main"],
  },
  asana: {
    ...npm("@roychri/mcp-server-asana@1.8.0", "dist/index.js"),
    env: { ASANA_ACCESS_TOKEN: "made-up-token" },
    upstream: { hosts: ["app.asana.com"], probe: "asana_list_workspaces" },
    isStateless: true,
    files: ["dist/index.js"],
    bundled: /^src\//,
    notServing: ["main"],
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
  books: {
    ...npm("mcp-open-library@1.2.2", "build/index.js"),
    upstream: { hosts: ["openlibrary.org", "covers.openlibrary.org"], probe: "get_book_by_title" },
    isStateless: true,
    files: ["build/{tools,utils}/**/*.js"],
  },
  exercise: {
    ...npm("@r-huijts/strava-mcp-server@1.2.1", "dist/server.js"),
    env: { STRAVA_ACCESS_TOKEN: "made-up-token", ROUTE_EXPORT_PATH: "${sandbox}" },
    upstream: { hosts: ["www.strava.com"], probe: "get-athlete-profile" },
    // They open a browser and a port, and remove the token.
    leftOut: ["connect-strava", "disconnect-strava"],
    isStateless: true,
    files: ["dist/tools/*.js"],
  },
  outliner: {
    ...pypi("mcp-logseq==1.10.0", "mcp_logseq:main"),
    env: { LOGSEQ_API_URL: "${upstream}", LOGSEQ_API_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["mcp_logseq/{logseq,parser}.py"],
  },
  accounts: {
    ...npm("money-manager-mcp@2.0.0", "dist/index.js"),
    cwd: "${sandbox}",
    env: { MONEY_MANAGER_BASE_URL: "${upstream}", MONEY_MANAGER_SESSION_PERSIST: "false" },
    isStateless: true,
    files: ["dist/tools/handlers.js"],
  },
  memos: {
    ...pypi("memos-mcp==0.1.5 mcp==1.30.0", "memos_cmp.server:start_server"),
    env: { MEMOS_URL: "${upstream}", MEMOS_API_KEY: "made-up-token", MEMOS_ADMIN_API_KEY: "made-up-admin-token" },
    isStateless: true,
    files: ["memos_cmp/server.py"],
  },
  adverts: {
    ...pypi("mcp-markdown==0.3.3 mcp==1.30.0 requests==2.32.5", "mcp_markdown:main"),
    args: ["--token", "made-up-token"],
    upstream: { hosts: ["bi.dartou.com"], probe: "get_ad_material_list" },
    isStateless: true,
    files: ["mcp_markdown/__init__.py"],
  },
  duties: {
    ...pypi("todo-mcp-server==2.1.4 fastmcp==2.14.3 packaging==25.0", "todo_mcp_server.fastmcp_main:cli_main"),
    args: ["--api-url", "${upstream}", "--api-token", "made-up-token"],
    isStateless: true,
    files: ["todo_mcp_server/fastmcp_main.py"],
  },
  feeds: {
    ...pypi("freshrss-mcp==0.2.5 mcp==1.30.0", "freshrss_mcp.server:main"),
    env: { FRESHRSS_URL: "${upstream}", FRESHRSS_EMAIL: "reader", FRESHRSS_API_PASSWORD: "made-up-password" },
    // It connects to the address that it is given.
    leftOut: ["freshrss_authenticate"],
    isStateless: true,
    files: ["freshrss_mcp/*.py"],
  },
  articles: {
    ...pypi("wallabag-mcp==0.1.0 mcp==1.30.0", "wallabag_mcp:main"),
    env: { WALLABAG_BASE_URL: "${upstream}", WALLABAG_ACCESS_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["wallabag_mcp/{client,tools}.py"],
  },
  reminders: {
    ...pypi("ticktick-mcp==0.2.0 mcp==1.30.0", "ticktick_mcp.server"),
    env: { TICKTICK_ACCESS_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.ticktick.com"], probe: "get_projects" },
    isStateless: true,
    files: ["ticktick_mcp/{api,server}.py"],
  },
  handbook: {
    ...pypi("mcp-outline==1.10.1 mcp==1.30.0", "mcp_outline.server:main"),
    env: { OUTLINE_API_URL: "${upstream}", OUTLINE_API_KEY: "made-up-token" },
    files: ["mcp_outline/features/documents/*.py"],
  },
  films: {
    ...npm("mcp-server-tmdb@1.0.0", "dist/index.js"),
    env: { TMDB_API_KEY: "made-up-token" },
    upstream: { hosts: ["api.themoviedb.org"], probe: "search_movies" },
    isStateless: true,
    files: ["dist/index.js"],
  },
  papers: {
    ...pypi(
      "mcp-simple-pubmed==0.1.16 mcp==1.30.0 packaging==25.0 pydantic-settings==2.12.0",
      "mcp_simple_pubmed.server:main",
    ),
    env: { PUBMED_EMAIL: "reader@example.invalid", PUBMED_API_KEY: "made-up-token" },
    upstream: { hosts: ["eutils.ncbi.nlm.nih.gov"], probe: "search_pubmed" },
    isStateless: true,
    files: ["mcp_simple_pubmed/{server,pubmed_client,fulltext_client}.py"],
  },
  websearch: {
    ...npm("tavily-mcp@0.2.22", "build/index.js"),
    env: { TAVILY_API_KEY: "made-up-token" },
    upstream: { hosts: ["api.tavily.com"], probe: "tavily_search" },
    isStateless: true,
    files: ["build/index.js"],
  },
  forum: {
    ...pypi("mcp-server-reddit==0.2.1 mcp==1.30.0", "mcp_server_reddit:main"),
    upstream: { hosts: ["www.reddit.com", "oauth.reddit.com"], probe: "get_frontpage_posts" },
    files: ["mcp_server_reddit/server.py"],
  },
  deals: {
    ...npm("pipedrive-mcp-server@1.0.2", "build/index.js"),
    env: { PIPEDRIVE_API_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.pipedrive.com"], probe: "get-deals" },
    isStateless: true,
    files: ["build/index.js"],
  },
  crawler: {
    ...npm("firecrawl-mcp@3.22.2", "dist/index.js"),
    env: { FIRECRAWL_API_KEY: "made-up-token", FIRECRAWL_API_URL: "${upstream}" },
    isStateless: true,
    files: ["dist/index.js"],
  },
  threads: {
    ...npm("reddit-mcp-buddy@1.1.14", "dist/index.js"),
    upstream: { hosts: ["www.reddit.com", "oauth.reddit.com"], probe: "browse_subreddit" },
    files: ["dist/tools/*.js"],
  },
  racks: {
    ...pypi("netbox-mcp==0.2.1", "netbox_mcp.server:main"),
    env: { NETBOX_URL: "${upstream}", NETBOX_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["netbox_mcp/*.py"],
  },
  redmine: {
    ...pypi("redmine-mcp-server==2.19.0", "redmine_mcp_server.main:main"),
    env: { REDMINE_URL: "${upstream}", REDMINE_API_KEY: "made-up-token", REDMINE_MCP_TRANSPORT: "stdio" },
    cwd: "${sandbox}",
    files: ["redmine_mcp_server/tools/*.py"],
  },
  sales: {
    ...npm("crm-mcp-server@1.5.0", "build/index.js"),
    env: { CRM_API_URL: "${upstream}", CRM_TOKEN: "made-up-token" },
    files: ["build/index.js"],
  },
  workitems: {
    ...npm("linear-mcp-server@0.1.0", "build/index.js"),
    env: { LINEAR_API_KEY: "made-up-token" },
    upstream: { hosts: ["api.linear.app"], probe: "linear_search_issues" },
    files: ["build/index.js"],
  },
  indices: {
    ...npm("@elastic/mcp-server-elasticsearch@0.3.1", "dist/index.js"),
    env: { ES_URL: "${upstream}", ES_API_KEY: "made-up-token", OTEL_SDK_DISABLED: "true" },
    isStateless: true,
    files: ["dist/index.js"],
  },
  monitors: {
    ...npm("@winor30/mcp-server-datadog@1.8.0", "build/index.js"),
    env: { DATADOG_API_KEY: "made-up-token", DATADOG_APP_KEY: "made-up-key" },
    upstream: { hosts: ["api.datadoghq.com"], probe: "get_monitors" },
    isStateless: true,
    files: ["build/index.js"],
  },
  routes: {
    ...npm("@amap/amap-maps-mcp-server@0.0.8", "build/index.js"),
    env: { AMAP_MAPS_API_KEY: "made-up-token" },
    upstream: { hosts: ["restapi.amap.com"], probe: "maps_weather" },
    isStateless: true,
    files: ["build/index.js"],
  },
  answers: {
    ...npm("@perplexity-ai/mcp-server@1.2.1", "dist/index.js"),
    env: { PERPLEXITY_API_KEY: "made-up-token", PERPLEXITY_BASE_URL: "${upstream}" },
    isStateless: true,
    files: ["dist/server.js"],
  },
  stories: {
    ...pypi("mcp-hn==0.1.0 mcp==1.30.0", "mcp_hn:main", undefined, "python3.12"),
    upstream: { hosts: ["hn.algolia.com"], probe: "get_stories" },
    isStateless: true,
    files: ["mcp_hn/{hn,server}.py"],
  },
  meals: {
    ...pypi(
      "mealie-mcp-server==0.1.0 mcp==1.30.0",
      "server",
      ["server.py", "prompts.py", "utils.py", "mealie", "models", "tools"],
      "python3.12",
    ),
    env: { MEALIE_BASE_URL: "${upstream}", MEALIE_API_KEY: "made-up-token" },
    isStateless: true,
    files: ["{mealie,tools}/*.py", "utils.py"],
  },
  mail: {
    ...npm("mcp-mailtrap@0.9.0", "dist/index.js"),
    env: {
      ...{ MAILTRAP_API_TOKEN: "made-up-token", MAILTRAP_ACCOUNT_ID: "1", MAILTRAP_TEST_INBOX_ID: "2" },
      ...{ MAILTRAP_ORGANIZATION_API_TOKEN: "made-up-key", MAILTRAP_ORGANIZATION_ID: "3" },
      DEFAULT_FROM_EMAIL: "from@example.invalid",
    },
    upstream: { hosts: ["mailtrap.io", "*.api.mailtrap.io"], probe: "list-templates" },
    isStateless: true,
    files: ["dist/tools/**/*.js"],
  },
  incidents: {
    ...pypi("pagerduty-mcp==1.1.0", "pagerduty_mcp", undefined, "python3.12"),
    env: { PAGERDUTY_USER_API_KEY: "made-up-token" },
    upstream: { hosts: ["api.pagerduty.com"], probe: "list_services" },
    isStateless: true,
    files: ["pagerduty_mcp/tools/*.py"],
  },
  directions: {
    ...npm("@baidumap/mcp-server-baidu-map@1.0.5", "dist/index.js"),
    env: { BAIDU_MAP_API_KEY: "made-up-token" },
    upstream: { hosts: ["api.map.baidu.com"], probe: "map_geocode" },
    isStateless: true,
    files: ["dist/index.js"],
  },
  climate: {
    ...npm("open-meteo-mcp-server@2.1.0", "dist/index.js"),
    upstream: { hosts: ["*.open-meteo.com"], probe: "geocoding" },
    isStateless: true,
    files: ["dist/{client,index}.js"],
  },
  geography: {
    ...npm("@mapbox/mcp-server@0.14.0", "dist/esm/index.js"),
    env: {
      MAPBOX_ACCESS_TOKEN: "pk.eyJ1IjoiYSJ9.made-up",
      MAPBOX_API_ENDPOINT: "${upstream}/",
      OTEL_SDK_DISABLED: "true",
    },
    files: ["dist/esm/tools/*/*Tool.js"],
  },
  projects: {
    ...npm("@zereight/mcp-gitlab@3.5.3", "build/index.js"),
    env: { GITLAB_API_URL: "${upstream}/api/v4", GITLAB_PERSONAL_ACCESS_TOKEN: "made-up-token" },
    cwd: "${sandbox}",
    files: ["build/index.js"],
  },
  designs: {
    ...npm("figma-developer-mcp@0.13.2", "dist/bin.js"),
    args: ["--stdio"],
    env: { FIGMA_API_KEY: "made-up-token", DO_NOT_TRACK: "1" },
    cwd: "${sandbox}",
    upstream: { hosts: ["api.figma.com"], probe: "get_figma_data" },
    files: ["dist/*.js"],
  },
  releases: {
    ...pypi("pypi-query-mcp-server==0.6.5 fastmcp<3", "pypi_query_mcp.server:main"),
    cwd: "${sandbox}",
    upstream: { hosts: ["pypi.org", "pypistats.org"], probe: "get_package_info" },
    files: ["pypi_query_mcp/{core,tools}/*.py"],
  },
  workflows: {
    ...pypi("mcp-server-apache-airflow==0.2.10 fastmcp<3", "src.main:main"),
    env: { AIRFLOW_HOST: "${upstream}", AIRFLOW_USERNAME: "made-up", AIRFLOW_PASSWORD: "made-up-password" },
    isStateless: true,
    files: ["src/airflow/*.py"],
  },
  hours: {
    ...pypi("timesheet-mcp-server==2.0.1 fastmcp<3", "src.server", ["src", "config"]),
    env: { TIMESHEET_API_BASE_URL: "${upstream}/api", TIMESHEET_API_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["src/{client,server}.py"],
  },
  errands: {
    ...pypi("task-mcp==2.0.1 mcp==1.12.2 pydantic==2.11.7", "task_mcp_server", ["task_mcp_server.py"]),
    env: { TASK_API_BASE_URL: "${upstream}/api", TASK_API_KEY: "made-up-token" },
    isStateless: true,
    files: ["task_mcp_server.py"],
  },
  tickets: {
    ...pypi("mcp-redmine==2026.10.15.204909", "mcp_redmine.server:main", undefined, "python3.12"),
    env: { REDMINE_URL: "${upstream}", REDMINE_API_KEY: "made-up-token", REDMINE_ALLOWED_DIRECTORIES: "${sandbox}" },
    cwd: "${sandbox}",
    files: ["mcp_redmine/server.py"],
  },
  searches: {
    ...npm("mcp-searxng@1.16.0", "dist/cli.js"),
    env: { SEARXNG_URL: "${upstream}" },
    // It connects to the address that it is given.
    leftOut: ["web_url_read"],
    files: ["dist/{search,suggestions}.js"],
  },
  boards: {
    ...pypi("kanboard-mcp==0.1.1 mcp==1.30.0", "kanboard_mcp.server:main"),
    env: { KANBOARD_URL: "${upstream}/jsonrpc.php", KANBOARD_API_TOKEN: "made-up-token" },
    files: ["kanboard_mcp/client.py", "kanboard_mcp/tools/tasks.py"],
  },
  issues: {
    ...pypi("mcp-jira==0.0.2 mcp==1.30.0", "mcp_jira:main"),
    env: { JIRA_BASE_URL: "${upstream}", JIRA_USERNAME: "made-up", JIRA_API_TOKEN: "made-up-token" },
    isStateless: true,
    files: ["mcp_jira/server.py"],
  },
  audiences: {
    ...npm("resend-mcp@2.6.0", "dist/index.js"),
    env: { RESEND_BASE_URL: "${upstream}", RESEND_API_KEY: "re_made_up_token" },
    isStateless: true,
    files: ["dist/tools/{contacts,domains}.js"],
  },
  libraries: {
    ...npm("@upstash/context7-mcp@4.7.1", "dist/index.js"),
    env: { CONTEXT7_API_URL: "${upstream}/api", OTEL_SDK_DISABLED: "true" },
    isStateless: true,
    files: ["dist/lib/{api,utils}.js"],
  },
  shop: {
    ...npm("shopify-mcp@1.0.8", "dist/index.js"),
    env: { SHOPIFY_ACCESS_TOKEN: "made-up-token", MYSHOPIFY_DOMAIN: "shop.example.invalid" },
    upstream: { hosts: ["shop.example.invalid"], probe: "get-products" },
    isStateless: true,
    files: ["dist/tools/*.js"],
  },
  locations: {
    ...npm("@brave/brave-search-mcp-server@2.1.4", "dist/index.js"),
    env: { BRAVE_API_KEY: "made-up-token" },
    upstream: { hosts: ["api.search.brave.com"], probe: "brave_web_search" },
    isStateless: true,
    files: ["dist/{BraveAPI,tools/*}/index.js"],
  },
  estimates: {
    ...pypi("harvest-mcp==0.1.2 mcp==1.30.0", "harvest_mcp_server.server:cli_main", undefined, "python3.12"),
    args: ["--account-id", "1", "--api-key", "made-up-token"],
    upstream: { hosts: ["api.harvestapp.com"], probe: "list_users" },
    isStateless: true,
    files: ["harvest_mcp_server/server.py"],
  },
  branches: {
    ...npm("@nexus2520/bitbucket-mcp-server@3.0.0", "build/index.js"),
    env: { BITBUCKET_BASE_URL: "${upstream}", BITBUCKET_USERNAME: "made-up", BITBUCKET_TOKEN: "made-up-token" },
    cwd: "${sandbox}",
    files: ["build/handlers/branch-handlers.js"],
  },
  deadlines: {
    ...npm("@doist/todoist-mcp@11.0.0", "dist/main.js"),
    env: { TODOIST_BASE_URL: "${upstream}", TODOIST_API_KEY: "made-up-token" },
    isStateless: true,
    files: ["dist/*.js"],
  },
  entries: {
    ...npm("@ivotoby/contentful-management-mcp-server@1.21.0", "bin/mcp-server.js"),
    env: { CONTENTFUL_MANAGEMENT_ACCESS_TOKEN: "made-up-token" },
    upstream: { hosts: ["api.contentful.com"], probe: "list_spaces" },
    isStateless: true,
    files: ["dist/bundle.js"],
  },
  sprints: {
    ...npm("mcp-jira-cloud@4.4.0", "dist/index.js"),
    env: { JIRA_BASE_URL: "${upstream}", JIRA_EMAIL: "made-up@example.invalid", JIRA_API_TOKEN: "made-up-token" },
    cwd: "${sandbox}",
    // They log in elsewhere.
    leftOut: ["_internal_jira_set_auth", "jira_clear_auth", "jira_oauth_*"],
    files: ["dist/index.js"],
  },
  broadcasts: {
    ...npm("@line/line-bot-mcp-server@0.5.0", "dist/index.js"),
    env: { LINE_MESSAGING_API_BASE_URL: "${upstream}", CHANNEL_ACCESS_TOKEN: "made-up-token" },
    // It starts a browser.
    leftOut: ["create_rich_menu"],
    isStateless: true,
    files: ["dist/tools/*.js"],
  },
  authors: {
    ...pypi("semantic-scholar-mcp==0.4.0 mcp==1.30.0", "semantic_scholar_mcp:main", ["semantic_scholar_mcp", "core"]),
    upstream: { hosts: ["api.semanticscholar.org"], probe: "get_dataset_releases" },
    cwd: "${sandbox}",
    // They download from any address, or write to any folder.
    leftOut: ["get_paper_fulltext", "create_project", "activate_project"],
    files: ["semantic_scholar_mcp/{server,api_client}.py"],
  },
};

export const TUNED = { older, "tuned-state": withState, "tuned-api": wrappingAnApi };
