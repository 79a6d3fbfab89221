// Mistakes that a porter might make, by server and file. A model wrote them from the source, before `explore` had met them.
// Each is its name, a text to look for, the first such expression from there on, and what replaces that.

export const MISTAKES = {
  obsidian: {
    "build/main.js": [
      ["append does not trim", 'operation === "append"', "existingContent.trim()", "existingContent"],
      ["search minds case", "const searchLine", "line.toLowerCase()", "line"],
      ["tags are not sorted", "function addTagsToFrontmatter", "Array.from(existingTags).sort()", "[...existingTags]"],
      ["plural of one match", "function formatSearchResult", "result.matchedFiles === 1", "false"],
      ["no dash in a camel-case tag", "function normalizeTag(", '"$1-$2"', '"$1$2"'],
      [
        "hidden folders are searched",
        "function getAllMarkdownFiles",
        'entry.name.startsWith(".")',
        'entry.name === ".obsidian"',
      ],
      ["a move overwrites", "function moveNote", "await fileExists(fullDestPath)", "false"],
      [
        "a child tag is not renamed",
        "function updateFrontmatterTags",
        'normalizedTag.startsWith(normalizedOldTag + "/")',
        "false",
      ],
      [
        "recursive: false is ignored",
        "function createCreateDirectoryTool",
        "args.recursive ?? true",
        "args.recursive || true",
      ],
      ["the reason is not kept", "function deleteNote", "options.reason", "undefined"],
    ],
  },
  applications: {
    "tracker_mcp/tracker.py": [
      ["query minds case", "def list_applications", "query.casefold()", "query"],
      ["truncated at the limit", "def list_applications", "len(out) > limit", "len(out) >= limit"],
      ["a weekend is kept", "def weekday_or_monday", "d.weekday() >= 5", "d.weekday() >= 6"],
      ["due on the last day is left out", "def followups_due", "d <= horizon", "d < horizon"],
      ["duplicates mind case", "def add_application", "company.casefold()", "company"],
      ["a note is not trimmed", "def _stamp", "text.strip()", "text"],
      ["oldest write first", "def recent_writes", "entries[-limit:][::-1]", "entries[-limit:]"],
      ["a rate is a whole number", "def funnel", "round(100 * out[name] / len(rs), 1)", "100 * out[name] // len(rs)"],
      ["a future reply is taken", "def set_status", "on > self.today()", "False"],
      ["the contact is dropped", "def log_followup", 'contact and cfg.has("followup_contact")', "False"],
    ],
  },
  disk: {
    "mcp_filesystem/file_read.py": [
      ["the last line is left out", "selected_lines =", "end_idx + 1", "end_idx"],
      ["lines split at LF alone", "def _read_normal_file", "content.splitlines()", 'content.split("\\n")'],
      ["line 0 is taken", "def file_read", "start_line < 1", "start_line < 0"],
    ],
    "mcp_filesystem/file_write.py": [
      ["letters are counted as bytes", "def _write_overwrite", "len(content_bytes)", "len(content)"],
      ["append adds no line end", "def _write_append", "not lines[-1].endswith('\\n')", "False"],
      ["blank content is taken", "def _validate_parameters", "content.strip()", "content"],
      ["insert stops a line early", "def _write_insert", "len(original_lines) + 1", "len(original_lines)"],
    ],
    "mcp_filesystem/file_find.py": [
      ["find minds case", "def _recursive_file_search", "item.lower()", "item"],
      [
        "a dot matches anything",
        "def _pattern_match",
        "re.escape(pattern)",
        're.escape(pattern).replace("\\\\.", ".")',
      ],
    ],
    "mcp_filesystem/directory_list.py": [
      ["the filter of folders is ignored", "def directory_list", "filter_type == 'directory'", "False"],
    ],
  },
  beans: {
    "beancount_mcp/server.py": [
      ["tags are dropped", "def tool_get_transaction", "list(entry.tags)", "[]"],
      [
        "an absent cost is text",
        "def tool_get_transaction",
        "str(posting.cost) if posting.cost else None",
        "str(posting.cost)",
      ],
      ["no line end after a transaction", "async def beancount_submit_transaction", 'transaction+"\\n"', "transaction"],
      [
        "a type lacks its module",
        "def query_bql",
        "f'{t.datatype.__module__}.{t.datatype.__qualname__}'",
        "t.datatype.__qualname__",
      ],
      ["an empty id is looked up", "def tool_get_transaction", "not tx_id", "tx_id is None"],
      ["files are listed with their folder", "def resources", "path.relative_to(ledger_dir)", "path"],
    ],
  },
  toggl: {
    "toggl_mcp/main.py": [
      ["yes is not true", "def to_bool", "lower_val in ('true', '1', 'yes', 'y', 'on')", "lower_val in ('true', '1')"],
      ["the time zone is ignored", "def to_utc_string", "tz.localize(dt)", "dt"],
      ["workspace 0 is taken", "    if workspace_id:", "workspace_id", "workspace_id is not None"],
      [
        "a duration drops its days",
        "async def toggl_create_time_entry",
        "(stop_dt - start_dt).total_seconds()",
        "(stop_dt - start_dt).seconds",
      ],
      [
        "an empty description is dropped",
        "async def toggl_update_time_entry",
        "description is not None",
        "description",
      ],
      ["no tags are not sent", "async def toggl_bulk_update_time_entries", "tags is not None", "tags"],
      [
        "billable: false is dropped",
        'kwargs = {\n        "start": to_utc_string(None',
        "billable is not None",
        "billable",
      ],
      ["no timer is no message", " if result else {", "result", "True"],
    ],
    "toggl_mcp/toggl_client.py": [
      [
        "an empty body is parsed",
        "async def _request",
        "response.json() if response.content else {}",
        "response.json()",
      ],
      [
        "403 is no tasks",
        "async def get_project_tasks",
        "e.response.status_code == 404",
        "e.response.status_code in (403, 404)",
      ],
    ],
  },
  paperless: {
    "build/api/documentEnhancer.js": [
      ["all is kept", "function convertDocsWithNames", '["all", "results"]', '["results"]'],
      ["a tag is not named", "tagMap.get", "tagMap.get(tagId) || String(tagId)", "String(tagId)"],
      [
        "an unknown type has no name",
        "documentTypeMap.get",
        "documentTypeMap.get(doc.document_type) || String(doc.document_type)",
        'documentTypeMap.get(doc.document_type) ?? ""',
      ],
    ],
    "build/api/PaperlessAPI.js": [
      ["406 is like any failure", "catch (error)", "406", "-1"],
      [
        "serial number 0 is sent",
        "postDocument(",
        "metadata.archive_serial_number",
        "metadata.archive_serial_number !== undefined",
      ],
    ],
    "build/tools/utils/documentQuery.js": [
      ["false and 0 are no values", "function hasValue", "value !== undefined && value !== null", "Boolean(value)"],
      ["a list is joined with spaces", "function setQueryParam", '","', '", "'],
    ],
    "build/tools/utils/empty.js": [["an empty list is sent", "const arrayNotEmpty", "array.length", "true"]],
    "build/tools/documents.js": [
      ["a numeric reply stays text", "api.postDocument(", "/^\\d+$/.test(response)", "false"],
      ["deleting needs no confirm", 'args.method === "delete" &&', "!args.confirm", "args.confirm === false"],
    ],
  },
  news: {
    "dist/services/hn-api.js": [
      ["dead stories are listed", "async getStories", "!item.dead", "true"],
      ["an author is empty", "processStory(item) {", "item.by || 'unknown'", "item.by ?? ''"],
      ["one level too deep", "async fetchComments", "currentDepth >= maxDepth", "currentDepth > maxDepth"],
      ["one story too many", "async getStories", "storyIds.slice(0, limit)", "storyIds.slice(0, limit + 1)"],
      ["one days ago", "timeAgo(timestamp) {", "days > 1", "true"],
    ],
    "dist/tools/index.js": [
      ["a month has 31 days", "case 'pastMonth'", "2592000", "2678400"],
      ["a long hit has no dots", "async searchHN", "content.substring(0, 500) + '...'", "content.substring(0, 500)"],
      ["no title of the story", "async searchHN", "hit.title || hit.story_title || ''", "hit.title || ''"],
      ["many hits are counted", "async searchHN", "results.nbHits > 1000", "false"],
      ["a term minds case", "async hnExplain", "params.term.toLowerCase()", "params.term"],
    ],
  },
  sentry: {
    "mcp_server_sentry/server.py": [
      ["the last hash is used", "async def handle_sentry_issue", "hashes[0]", "hashes[-1]"],
      ["a line is unknown", "def create_stacktrace", 'frame.get("lineNo", "?")', 'frame.get("lineNo", 0)'],
      ["context shows its number", "def create_stacktrace", "ctx_line[1]", "ctx_line[0]"],
      ["traces are joined with nothing", "def create_stacktrace", '"\\n".join(stacktraces)', '"".join(stacktraces)'],
      [
        "a URL keeps its last slash",
        "def extract_issue_id",
        'parsed_url.path.strip("/")',
        'parsed_url.path.lstrip("/")',
      ],
      ["the first date is the last", "return SentryIssueData(", 'issue_data["lastSeen"]', 'issue_data["firstSeen"]'],
    ],
  },
  pages: {
    "llm_wiki_mcp/parser.py": [
      ["a link is not trimmed", "def extract_links", "m.group(1).strip()", "m.group(1)"],
      ["a link is listed twice", "def extract_links", "candidate in seen", "False"],
    ],
    "llm_wiki_mcp/storage/local.py": [
      [
        "a page is overwritten without its tag",
        "async def write_page",
        "expected_etag != current_etag",
        "expected_etag and expected_etag != current_etag",
      ],
    ],
    "llm_wiki_mcp/tools/inventory.py": [
      ["a length is in bytes", "async def wiki_inventory", "len(page.body)", "len(page.body.encode())"],
      ["mentions mind case", "def _scan_mentions", "re.IGNORECASE", "0"],
      ["a term is a pattern", "def _scan_mentions", "re.escape(term)", "term"],
      [
        "lines count from 0",
        "def _scan_mentions",
        "enumerate(body_text.splitlines(), start=1)",
        "enumerate(body_text.splitlines())",
      ],
    ],
    "llm_wiki_mcp/log_format.py": [
      ["a title may hold a return", "def _check_title", '"\\r" in v', "False"],
      ["a line of the log is not trimmed", "def parse_log_entries", "raw_line.rstrip()", "raw_line"],
    ],
    "llm_wiki_mcp/slug.py": [
      ["a slug may have capitals", "def is_valid_slug", "_SLUG_RE.match(slug)", "_SLUG_RE.match(slug.lower())"],
    ],
  },
  learning: {
    "knowledge_graph_mcp/services/spaced_repetition.py": [
      ["quality 3 is a failure", "def calculate_next_review", "quality >= 3", "quality > 3"],
      ["a second interval is a week", "new_interval = 6", "6", "7"],
    ],
    "knowledge_graph_mcp/services/query_engine.py": [
      ["a subgraph goes one step too far", "def get_subgraph", "current_depth >= depth", "current_depth > depth"],
      ["nodes are not sorted", "def _query_all_nodes", '" ORDER BY concept ASC LIMIT ?"', '" LIMIT ?"'],
    ],
    "knowledge_graph_mcp/services/graph_service.py": [
      [
        "a difficulty of 0 is ignored",
        "def update_node",
        "update_data.difficulty is not None",
        "update_data.difficulty",
      ],
      [
        "a misconception is kept twice",
        "def update_node",
        "update_data.misconception_detected not in misconceptions",
        "True",
      ],
      ["an id keeps its underscores", "def _generate_node_id", 'node_id.strip("_")', "node_id"],
      ["a cycle is taken", "def _would_create_cycle", "current == source_id", "False"],
    ],
    "knowledge_graph_mcp/services/mermaid_generator.py": [
      [
        "only the first quote is replaced",
        "def _escape_label",
        "label.replace('\"', \"'\")",
        "label.replace('\"', \"'\", 1)",
      ],
      ["an id may start with a digit", "def _sanitize_id", "sanitized[0].isdigit()", "False"],
    ],
  },
  analysis: {
    "universal_json_agent_mcp/tools/stats.py": [
      [
        "the variance is of a sample",
        "variance =",
        "sum((x - mean) ** 2 for x in nums_sorted) / n",
        "sum((x - mean) ** 2 for x in nums_sorted) / max(1, n - 1)",
      ],
    ],
    "universal_json_agent_mcp/tools/query.py": [
      ["search minds case", "def search_text", "0 if case_sensitive else re.IGNORECASE", "0"],
      ["one match is a list", "def jsonpath_query", "len(values) == 1", "False"],
    ],
    "universal_json_agent_mcp/tools/export.py": [["text is exported as ASCII", "json.dump(target", "False", "True"]],
    "universal_json_agent_mcp/tools/aggregate.py": [
      ["counts are not sorted", "def value_counts", "counter.most_common()", "counter.items()"],
    ],
    "universal_json_agent_mcp/tools/explore.py": [
      ["a structure goes one level deeper", "def _build_structure", "depth >= max_depth", "depth > max_depth"],
    ],
    "universal_json_agent_mcp/tools/transform.py": [
      [
        "a missing field is null",
        "def pick_fields",
        "{f: item[f] for f in fields if f in item}",
        "{f: item.get(f) for f in fields}",
      ],
      ["numbers are sorted as text", "def sort_by", "x[field]", "str(x[field])"],
      ["a seed of 0 is ignored", "def sample", "seed is not None", "seed"],
    ],
    "universal_json_agent_mcp/tools/advanced_query.py": [
      ["or is and", "def multi_filter", "any(matches)", "all(matches)"],
    ],
  },
  jottings: {
    "obsidian_mcp/server.py": [
      ["a vault's name minds case", "def get_vault_by_name", "name.lower()", "name"],
      ["notes are not sorted", "def list_notes", "sorted(notes, key=lambda n: n.relative_path)", "notes"],
      ["hidden notes are listed", "def list_notes", "part.startswith('.')", "False"],
      ["an ending is added twice", "def write_note", "not note_path.endswith('.md')", "True"],
      ["search minds case", "def search_notes", "query.lower()", "query"],
      ["a snippet is shorter", "def search_notes", "idx + len(query) + 30", "idx + 30"],
      ["lines are split at line feeds", "def search_notes", "content.splitlines()", "content.split('\\n')"],
      ["a flag is an integer", "def detect_value_type", "isinstance(value, bool)", "False"],
      ["items of lists are not sampled", "def get_schema", "isinstance(value, list)", "False"],
      [
        "0 samples are 10",
        'elif name == "get_vault_schema"',
        'arguments.get("sample_values", 10)',
        'arguments.get("sample_values") or 10',
      ],
    ],
  },
  chat: {
    "mcp_server_mattermost/client.py": [
      [
        "a 500 is not retried",
        "def _is_retryable_exception",
        "exc.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR",
        "exc.status_code > HTTPStatus.INTERNAL_SERVER_ERROR",
      ],
      [
        "the message of an error is not read",
        "def _parse_error_response",
        'data.get("message", response.text)',
        "response.text",
      ],
      [
        "unread messages go below 0",
        "async def get_my_channels_with_unreads",
        'max(0, channel.get("total_msg_count", 0) - member.get("msg_count", 0))',
        'channel.get("total_msg_count", 0) - member.get("msg_count", 0)',
      ],
      ["a flag is spelt as in Python", "async def get_posts_since", '"true"', '"True"'],
      ["an empty list of files is sent", "if file_ids:", "file_ids", "file_ids is not None"],
      [
        "an emoji is in lower case",
        "async def remove_reaction",
        'f"/users/me/posts/{post_id}/reactions/{emoji_name}"',
        'f"/users/me/posts/{post_id}/reactions/{emoji_name.lower()}"',
      ],
      [
        "the given name of an upload is ignored",
        "name = filename or resolved_path.name",
        "filename or resolved_path.name",
        "resolved_path.name",
      ],
      [
        "a download keeps its folders",
        "name = Path(raw_name).name",
        "Path(raw_name).name",
        "raw_name.replace('/', '_')",
      ],
    ],
    "mcp_server_mattermost/tools/channels.py": [
      ["read channels count as unread", "if only_unread:", "ch.unread_msg_count > 0", "ch.unread_msg_count >= 0"],
    ],
    "mcp_server_mattermost/tools/messages.py": [
      [
        "a page may go with since",
        "def _validate_get_channel_messages_mode",
        "page != 0 or per_page != _DEFAULT_PER_PAGE",
        "per_page != _DEFAULT_PER_PAGE",
      ],
    ],
  },
  budget: {
    "ynab_mcp_server/server.py": [
      ["a balance is rounded down", 'elif name == "list-accounts"', "acc.balance / 1000", "acc.balance // 1000"],
      ["a month is a year", 'elif name == "list-transactions"', "since_date[:7]", "since_date[:4]"],
      ["a missing payee is None", "transaction_list =", "t.payee_name or 'N/A'", "t.payee_name"],
      ["hidden categories are listed", 'elif name == "list-categories"', "not cat.hidden", "True"],
      ["spending keeps its sign", 'elif name == "list-categories"', "abs(cat.activity)", "cat.activity"],
      [
        "money is moved the wrong way",
        "new_from_budgeted =",
        "from_cat.budgeted - amount",
        "from_cat.budgeted + amount",
      ],
      ["falsy fields of an update are dropped", "for tx in args.update_transactions", "v is not None", "v"],
      ["duplicates are not told", "if duplicate_ids:", "duplicate_ids", "False"],
      ["a group's name minds case", 'if "bills" in', "group.name.lower()", "group.name"],
      ["an amount is rounded", 'elif name == "manage-budgeted-amount"', "int(args.amount)", "round(args.amount)"],
    ],
  },
  bookmarks: {
    "dist/index.js": [
      [
        "a missing author is null",
        "function compactBookmark",
        'bookmark.content.author ?? ""',
        "bookmark.content.author",
      ],
      ["no assets are an empty text", "function compactBookmark", "bookmark.assets.length > 0", "true"],
      ["an empty title is kept", "Title: ${bookmark.title ?", "bookmark.title", "bookmark.title != null"],
      ["tags are joined without a space", "Tags: ${bookmark.tags", '", "', '","'],
      ["the cursor is not sent", "cursor: nextCursor", "nextCursor", "undefined"],
      [
        "HTML is not turned into Markdown",
        "async function getBookmarkContentHandler",
        'turndownService.turndown(htmlContent ?? "")',
        "htmlContent",
      ],
      ["a link's own title is not used", "const titleFromContent", "getRes.data.content.title", "undefined"],
      ["the next page is not told", "async function listHighlightsHandler", "res.data.nextCursor", "false"],
      [
        "an empty highlight is taken",
        "async function createHighlightHandler",
        "input.endOffset <= input.startOffset",
        "input.endOffset < input.startOffset",
      ],
      ["an empty update is sent", "async function updateHighlightHandler", "Object.keys(body).length === 0", "false"],
    ],
  },
  cells: {
    "jupyter_editor/operations.py": [
      [
        "a preview of 100 letters gets dots",
        "def list_all_cells",
        "len(cell['source']) > 100",
        "len(cell['source']) >= 100",
      ],
      ["search minds case", "def search_cells", "0 if case_sensitive else re.IGNORECASE", "0"],
      [
        "only the first match in a cell",
        "def search_cells",
        "regex.finditer(source)",
        "list(regex.finditer(source))[:1]",
      ],
      ["a text that stands twice is replaced", "def str_replace_in_cell", "source.count(old_str) > 1", "False"],
      ["cell 0 means the notebook", "def get_metadata", "cell_index is None", "not cell_index"],
      [
        "cells are deleted from the front",
        "def delete_cells_batch",
        "sorted(cell_indices, reverse=True)",
        "sorted(cell_indices)",
      ],
      [
        "the type does not filter a replacement",
        "def search_replace_all",
        "cell_type and cell['cell_type'] != cell_type",
        "False",
      ],
      ["a separator before the first notebook", "def merge_notebooks", "add_separators and i > 0", "add_separators"],
      ["the context is always given", "def search_across_notebooks", "not return_context", "False"],
      ["the count of runs is kept", "cell['outputs'] = []", "None", "cell['execution_count']"],
    ],
  },
  jobs: {
    "dist/storage/adapters/json.adapter.js": [
      [
        "a context replaces the default one",
        "taskCreate: async",
        "{ ...defaultContext, ...input.context }",
        "input.context ?? defaultContext",
      ],
      [
        "all tags must match",
        "taskList: async",
        "filter.tags.some((tag) => t.tags.includes(tag))",
        "filter.tags.every((tag) => t.tags.includes(tag))",
      ],
      ["the limit is an end", "taskList: async", "filter.skip + filter.limit", "filter.limit"],
      ["an empty list does not clear the tags", "taskUpdate: async", "input.tags !== undefined", "input.tags?.length"],
      ["a context is not merged", "taskUpdate: async", "{ ...t.context, ...input.context }", "input.context"],
      ["subtasks outlive their task", "taskDelete: async", "s.taskId !== id", "true"],
      [
        "its holder cannot lock again",
        "taskLock: async",
        "t.agentId !== null && t.agentId !== agentId",
        "t.agentId !== null",
      ],
      ["the lowest priority goes first", "subtaskGetNext: async", "b.priority - a.priority", "a.priority - b.priority"],
      ["dependencies are ignored", "subtaskGetNext: async", "!s.dependsOn.every((d) => passed.has(d))", "false"],
      ["no count of 0 tokens", "sessionUpdate: async", "data.tokenCount !== undefined", "data.tokenCount"],
    ],
  },
  garden: {
    "obsidian_mcp/tools/note_management.py": [
      ["an append does not trim", "def update_note", "existing_note.content.rstrip()", "existing_note.content"],
      ["a missing note is always created", "if not note_exists", "create_if_not_exists", "True"],
      [
        "a heading minds case",
        "def edit_note_section",
        "line_text.lower() == heading_text.lower()",
        "line_text == heading_text",
      ],
      [
        "a section ends only at a higher one",
        "def edit_note_section",
        "next_level <= heading_level",
        "next_level < heading_level",
      ],
      ["no line end before a new section", "if create_if_missing", "not note_content.endswith('\\n')", "False"],
    ],
    "obsidian_mcp/tools/organization.py": [
      ["a move onto itself is not named", "def move_note", "source_path == destination_path", "False"],
      ["a move is always a renaming", "def move_note", "source_name != dest_name", "True"],
      ["a renaming may change the folder", "def rename_note", "old_dir != new_dir", "False"],
      [
        "a folder may end in .md",
        "def create_folder",
        "folder_path.endswith('.md') or folder_path.endswith('.markdown')",
        "False",
      ],
      ["a folder keeps its last slash", "def create_folder", "folder_path.strip('/')", "folder_path"],
    ],
  },
  instructions: {
    "mode_manager_mcp/instruction_manager.py": [
      ["a language keeps its case", "def filename", "self.language.lower()", "self.language"],
      ["a title is not capitalized", "def initial_content", "self.language.title()", "self.language"],
      [
        "the ending is added twice",
        "def _ensure_instruction_extension",
        "filename.endswith(INSTRUCTION_FILE_EXTENSION)",
        "False",
      ],
      ["the order minds case", "def list_instructions", 'x["name"].lower()', 'x["name"]'],
      ["a file is overwritten", "def create_instruction", "file_path.exists()", "False"],
      [
        "empty content is ignored",
        "def update_instruction",
        "content is not None and frontmatter is None",
        "content and frontmatter is None",
      ],
      ["no backup before a deletion", "def delete_instruction", "True", "False"],
    ],
    "mode_manager_mcp/simple_file_ops.py": [
      ["a value is cut at each colon", "def parse_frontmatter(", 'line.split(":", 1)', 'line.split(":")[:2]'],
      ["a number stays a text", "def parse_frontmatter(", "int(value)", "value"],
    ],
  },
  citations: {
    "bibtex_file_mcp.py": [
      ["a type keeps its case", "def _parse_single_entry", "match.group(1).lower()", "match.group(1)"],
      ["a field keeps its case", "def _parse_fields", "field_name.lower()", "field_name"],
      [
        "a percent sign always begins a comment",
        "def _clean_content",
        "not self._is_in_string(line, line.find('%'))",
        "True",
      ],
      ["a value is not trimmed", "def _parse_braced_value", "value.strip()", "value"],
      ["four entries are shown", "def read_bibtex_file", "entries[:5]", "entries[:4]"],
      ["a key ignores case", "def get_bibtex_entry", "entry.key == key", "entry.key.lower() == key.lower()"],
    ],
  },
  books: {
    "build/utils/search.js": [
      ["an ISBN keeps its dashes", "function normaliseIsbn", 'value.replace(/[^0-9Xx]/g, "")', "value"],
      [
        "an edition keeps its prefix",
        "function toBestEdition",
        'edition.key.replace(/^\\/books\\//, "")',
        "edition.key",
      ],
      ["the year 0 is kept", "function toBookInfo", "doc.first_publish_year || null", "doc.first_publish_year ?? null"],
      [
        "a rating is not rounded",
        "function toBookInfo",
        "Math.round(doc.ratings_average * 100) / 100",
        "doc.ratings_average",
      ],
      [
        "none found is the length",
        "function toSearchResults",
        "response.numFound ?? docs.length",
        "response.numFound || docs.length",
      ],
    ],
    "build/tools/get-book-by-id/index.js": [
      ["a type of id minds case", "function normaliseIdType", "idType.toLowerCase()", "idType"],
      [
        "no pages from the details",
        "const bookDetails",
        "recordData.number_of_pages ?? recordDetails?.number_of_pages",
        "recordData.number_of_pages",
      ],
      [
        "an empty list of authors stays",
        "Object.keys(bookDetails)",
        'typedKey === "authors" || typedKey === "publishers"',
        'typedKey === "publishers"',
      ],
    ],
    "build/tools/get-author-info/index.js": [
      [
        "a biography stays an object",
        "const authorData",
        'typeof authorData.bio === "object" && authorData.bio !== null',
        "false",
      ],
    ],
    "build/tools/search-books/index.js": [
      ["the language is not named", "No books found", "{ ...criteria, language }", "criteria"],
    ],
  },
  exercise: {
    "dist/tools/getAllActivities.js": [
      [
        "the type goes before the sport",
        "function formatActivitySummary",
        "activity.sport_type || activity.type",
        "activity.type || activity.sport_type",
      ],
      ["minutes include the hours", "function formatDuration", "(seconds % 3600) / 60", "seconds / 60"],
    ],
    "dist/tools/getActivityLaps.js": [
      ["an empty name is shown", "const lapSummaries", "lap.name || 'Unnamed Lap'", "lap.name ?? 'Unnamed Lap'"],
      [
        "the heart rate is whole",
        "const lapSummaries",
        "lap.average_heartrate.toFixed(1)",
        "lap.average_heartrate.toFixed(0)",
      ],
    ],
    "dist/tools/exploreSegments.js": [
      ["category 0 needs no riding", "execute:", "minCat !== undefined || maxCat !== undefined", "minCat || maxCat"],
      ["heights stay in metres", "const elevationFactor", "3.28084", "1"],
    ],
    "dist/tools/getRecentActivities.js": [
      [
        "a distance of 0 is shown",
        "const distanceStr",
        "activity.distance ? `${activity.distance}m` : 'N/A'",
        "activity.distance != null ? `${activity.distance}m` : 'N/A'",
      ],
    ],
    "dist/tools/getAthleteZones.js": [
      ["no open last bucket", "function formatDistribution", "bucket.max === -1", "false"],
      ["403 has no message of its own", "let userFriendlyMessage", 'errorMessage.includes("403")', "false"],
    ],
    "dist/tools/listSegmentEfforts.js": [
      [
        "a null rank is shown",
        "function formatSegmentEffort",
        "effort.pr_rank !== null",
        "effort.pr_rank !== undefined",
      ],
    ],
  },
  outliner: {
    "mcp_logseq/logseq.py": [
      ["properties of the last block", "def get_page_content", "blocks[0]", "blocks[-1]"],
      [
        "a page is deleted by its small name",
        "def delete_page",
        'p.get("originalName") or p.get("name")',
        'p.get("name") or p.get("originalName")',
      ],
      [
        "a page that exists is created",
        "def create_page_with_blocks",
        "self.page_exists(title)",
        "self.page_exists(title) and False",
      ],
      ["the empty first block stays", "def create_page_with_blocks", "not api_props", "False"],
      ["ids are never kept", "def insert_batch_block", "_batch_ids_are_valid(blocks)", "False"],
    ],
    "mcp_logseq/parser.py": [
      ["a tab is one space", "def _get_indent_level", 'char == "\\t"', "False"],
      ["a date keeps no ISO form", "isinstance(obj, datetime.date)", "obj.isoformat()", "obj.strftime('%x')"],
      ["front matter is not read", "def parse_frontmatter", 'not content.startswith("---")', "True"],
    ],
  },
  accounts: {
    "dist/tools/handlers.js": [
      ["a failed result is a success", "function succeeded", 'response.result !== "fail"', "true"],
      ["amounts lose their cents", "function toNumber", "parseFloat(value)", "parseInt(value)"],
      ["no book is named", "function handleInitGetData", "args.mbid", "false"],
      ["a lone row is dropped", "function handleTransactionList", "[raw.dataset.row]", "[]"],
      ["no empty content is sent", "function handleTransactionCreate", 'args.mbContent || ""', "args.mbContent"],
      ["ids are joined by commas", "function handleTransactionDelete", 'args.ids.join(":")', 'args.ids.join(",")'],
      ["an ending minds case", "function handleSummaryExportExcel", "outputPath.toLowerCase()", "outputPath"],
      [
        "a debt keeps its sign",
        "function handleCardList",
        "Math.abs(toNumber(card.notPayMoney))",
        "toNumber(card.notPayMoney)",
      ],
      [
        "no asset's id for a card",
        "function handleCardCreate",
        "response.cardId || response.assetId",
        "response.cardId",
      ],
      ["day 31 is no day", "function toDayValue", "n <= 31", "n < 31"],
    ],
  },
  memos: {
    "memos_cmp/server.py": [
      ["an empty reply is parsed", "def _make_request(", "response.content", "True"],
      ["a query goes before a filter", "content.contains(", "filter_expr", "filter_expr and not query"],
      ["a list of users is taken", "def get_users", "isinstance(response, dict)", "True"],
      [
        "only the first tag is removed",
        "def delete_memo_tag(self",
        'content.replace(tag_with_hash, "")',
        'content.replace(tag_with_hash, "", 1)',
      ],
      ["no tags means the default one", "def create_memo(content", "tags is None", "not tags"],
      ["a second hash is added", "def create_memo(content", 'not tag.startswith("#")', "True"],
      ["a tag is added twice", "def create_memo(content", "tag not in content_with_tags", "True"],
    ],
  },
  adverts: {
    "mcp_markdown/__init__.py": [
      [
        "an empty list of figures is the default one",
        "def get_ad_material_list",
        "zhibiao_list is None",
        "not zhibiao_list",
      ],
      ["an empty start is yesterday", "def get_ad_material_list", "start_time is None", "not start_time"],
      ["the depth is passed on", '"is_deep": ', "False", "is_deep"],
      ["no items lose the data", "= data\n        return result", "data", "{}"],
      ["headers keep their English names", "if prop_map:\n        for cn_name", "prop_map", "False"],
      ["columns come from the last item", "all_headers = ", "items[0]", "items[-1]"],
      ["every column is kept", "elif field not in", "field not in requested_fields", "False"],
    ],
  },
  duties: {
    "todo_mcp_server/fastmcp_main.py": [
      ["an empty description is not sent", "async def create_task", "description is not None", "description"],
      ["an empty date is sent", "if due_date:", "due_date", "due_date is not None"],
      ["a blank project is a number", "async def create_task", "project_id.strip()", "project_id"],
      ["any success is a creation", "async def create_task", "response.status_code == 201", "response.is_success"],
      [
        "the lowest priority is unknown",
        "if priority not in [0, 1, 2, 3]:\n",
        "priority not in [0, 1, 2, 3]",
        "priority not in [1, 2, 3]",
      ],
      ["a page has no limit", "async def list_tasks", "min(limit, 100)", "limit"],
      ["the lowest priority is no filter", "async def list_tasks", "priority is not None", "priority"],
      ["the total is that of the page", "async def list_tasks", "data.get('total', len(tasks))", "len(tasks)"],
      [
        "a null description is none",
        "async def get_task(",
        "task.get('description', '无')",
        "(task.get('description') or '无')",
      ],
      ["a missing task is any failure", "async def get_task(", "response.status_code == 404", "False"],
    ],
  },
  house: {
    "homeassistant_mcp/tools/devices/lights.py": [
      ["no brightness of 0", "async def _turn_on_light", "brightness is not None", "brightness"],
      [
        "a light has no name to fall back on",
        "async def _list_lights",
        'light.get("attributes", {}).get("friendly_name", light.get("entity_id"))',
        'light.get("attributes", {}).get("friendly_name")',
      ],
      [
        "a dark light has no brightness",
        "async def _list_lights",
        '"brightness" in light.get("attributes", {})',
        'light.get("attributes", {}).get("brightness")',
      ],
      ["any entity is a light", "async def _turn_off_light", 'not entity_id.startswith("light.")', "False"],
      ["absent attributes are null", '"last_updated": state', 'state.get("attributes", {})', 'state.get("attributes")'],
    ],
    "homeassistant_mcp/hass/client.py": [
      ["a domain needs no dot", "async def get_states", 'f"{domain}."', "domain"],
      ["an area minds case", "async def get_states", "area.lower()", "area"],
      [
        "a 403 is a bad token",
        "async def get_states",
        "e.response.status_code == 401",
        "e.response.status_code in (401, 403)",
      ],
    ],
  },
  expenses: {
    "server.py": [
      ["a search matches only the start", "async def expense_search", 'f"%{params.query}%"', 'f"{params.query}%"'],
      [
        "the last day is left out",
        "async def expense_search",
        "Expense.date <= params.date_to",
        "Expense.date < params.date_to",
      ],
      ["a most of 0 is none", "async def expense_search", "params.max_amount is not None", "params.max_amount"],
      ["amounts have no commas", "def _fmt", 'f"{CURRENCY}{amount:,.0f}"', 'f"{CURRENCY}{amount:.0f}"'],
      ["no warning from 80%", "def _budget_alert", "pct >= 80", "pct >= 90"],
      [
        "categories are not sorted",
        "async def expense_summary",
        "sorted(by_cat.items(), key=lambda x: -x[1])",
        "by_cat.items()",
      ],
      ["income counts against a budget", "async def budget_list", 'Expense.type == "expense"', 'Expense.type != ""'],
      [
        "a goal keeps only the last amount",
        "async def goal_update",
        "goal.saved / goal.target * 100",
        "params.amount / goal.target * 100",
      ],
      ["a bar is rounded", "async def goal_list", '"█" * int(pct // 10)', '"█" * round(pct / 10)'],
      ["the average is of transactions", "async def expense_insights", "max(len(by_day), 1)", "len(expenses)"],
    ],
  },
  chores: {
    "todo/service.py": [
      ["an id is the count", "def next_id", "max([t.id for t in tasks], default=0)", "len(tasks)"],
      ["tags cannot be emptied", "def update_task", "data.tags is not None", "data.tags"],
      [
        "all tags must match",
        "def list_tasks",
        "any(tag in t.tags for tag in filters.tags)",
        "all(tag in t.tags for tag in filters.tags)",
      ],
      ["a description minds case", "def list_tasks", "t.desc.lower()", "t.desc"],
      ["no date comes first", "def list_tasks", "(1, datetime.max)", "(-1, datetime.max)"],
      [
        "no priority comes first",
        "def list_tasks",
        "priority_order.get(t.priority, 3)",
        "priority_order.get(t.priority, -1)",
      ],
      ["none is a priority", "def list_tasks", 'filters.priority == "none"', "False"],
      [
        "a limit of 0 gives nothing",
        "def list_tasks",
        "filters.limit or 10",
        "10 if filters.limit is None else filters.limit",
      ],
      ["a week begins today", 'case "week"', "today + timedelta(days=1)", "today"],
    ],
  },
  study: {
    "dsa_tracker_mcp/server.py": [
      ["a confidence of 2 is high", "def _next_review_date", "c <= 2", "c < 2"],
      ["names must be closer", "def _find_problem", "0.6", "0.8"],
      ["solved is forgotten", "def _status_label", 'row["ever_solved"]', "False"],
      [
        "0 minutes are not shown",
        "async def log_attempt",
        "params.time_taken_minutes is not None",
        "params.time_taken_minutes",
      ],
      ["a category minds case", "async def search_problems", "params.category.lower()", "params.category"],
      [
        "a query matches the start",
        "async def search_problems",
        'params.query.lower() not in row["name"].lower()',
        'not row["name"].lower().startswith(params.query.lower())',
      ],
      [
        "the latest attempt comes first",
        "async def get_problem_history",
        '"SELECT * FROM attempts WHERE problem_id = ? ORDER BY id ASC"',
        '"SELECT * FROM attempts WHERE problem_id = ? ORDER BY id DESC"',
      ],
      [
        "a problem is solved twice",
        "async def get_stats",
        "\"SELECT COUNT(DISTINCT problem_id) FROM attempts WHERE status = 'solved'\"",
        "\"SELECT COUNT(*) FROM attempts WHERE status = 'solved'\"",
      ],
    ],
  },
  bugs: {
    "bugledger_mcp/database/repository.py": [
      ["a stack is asked for as it is", "def get_patterns", "stack is not None", "False"],
      ["all words must match", "def fts_query", '" OR "', '" AND "'],
      ["one letter is a word", "def fts_query", "len(word) > 1", "len(word) > 0"],
      ["the project is no filter", "def search_bugs", '" AND bug_records.project = ?"', '" AND ? IS NOT NULL"'],
      ["hits have no order", "def search_bugs", '" ORDER BY bug_records_fts.rank LIMIT ?"', '" LIMIT ?"'],
      [
        "a resolution outlives its bug",
        "def delete_bug",
        '"DELETE FROM bug_resolutions WHERE record_id = ?"',
        '"SELECT ?"',
      ],
    ],
    "bugledger_mcp/tools/get_patterns.py": [
      ["older records are one too many", "if truncated:", "total - len(lines)", "total - len(lines) + 1"],
    ],
    "bugledger_mcp/tools/update_bug.py": [
      ["fields are not sorted", "def update_bug", "sorted(fields.keys())", "list(fields)"],
    ],
  },
  feeds: {
    "freshrss_mcp/server.py": [
      ["content is cut later", "def freshrss_get_articles", "content[:300]", "content[:301]"],
      ["a feed keeps its prefix", "def freshrss_get_unread_count", "count.id[5:]", "count.id"],
      ["any category is a label", "def freshrss_get_articles", 'cat.startswith("user/-/label/")', "True"],
      [
        "the total is not read",
        "def freshrss_get_unread_count",
        'count.id == "user/-/state/com.google/reading-list"',
        "False",
      ],
      [
        "any other order is newest",
        "def freshrss_get_articles",
        'params.order == "newest"',
        'params.order != "oldest"',
      ],
    ],
    "freshrss_mcp/client.py": [
      ["slashes are not encoded", "def get_stream_contents", 'quote(stream_id, safe="")', "quote(stream_id)"],
      ["the token is not trimmed", "def get_token", "(await response.text()).strip()", "await response.text()"],
    ],
    "freshrss_mcp/models.py": [
      ["any link is the page", "def url", 'link.get("type") == "text/html"', "True"],
      ["a star is not seen", "def is_starred", '"user/-/state/com.google/starred" in self.categories', "False"],
      ["an empty cursor is the end", "def has_more", "self.continuation is not None", "bool(self.continuation)"],
    ],
  },
  articles: {
    "wallabag_mcp/tools.py": [
      ["a page has no upper limit", "def wallabag_list_entries", "min(per_page, 100)", "per_page"],
      ["false is no filter", "def _bool_int", "value is None", "not value"],
      ["a line break joins words", "def _strip_html", '"<br>"', '"<br/>"'],
      ["dots at the limit", "def _strip_html", "len(cleaned) > limit", "len(cleaned) >= limit"],
      [
        "a slug is no label",
        "def _format_entry_list",
        't.get("label") or t.get("slug") or str(t)',
        't.get("label") or str(t)',
      ],
      [
        "an empty title is shown",
        "def _format_entry_list",
        "entry.get('title') or '(untitled)'",
        "entry.get('title', '(untitled)')",
      ],
      ["ranges need not be a list", "def wallabag_create_annotation", "not isinstance(ranges, list)", "False"],
    ],
    "wallabag_mcp/client.py": [
      ["an error's body is whole", "def _request", "exc.response.text[:500]", "exc.response.text"],
      ["plain items are not read", "def _items", 'isinstance(data.get("items"), list)', "False"],
      ["the total is dropped", "def pagination", '("page", "pages", "limit", "total")', '("page", "pages", "limit")'],
    ],
  },
  reminders: {
    "ticktick_mcp/api.py": [
      [
        "the least priority is left out",
        "def get_tasks_by_priority",
        't.get("priority", 0) >= min_priority',
        't.get("priority", 0) > min_priority',
      ],
      ["a tag minds case", "def get_tasks_by_tag", "t.lower() == tag_lower", "t == tag"],
      ["tags are not sorted", "def get_all_tags", "sorted(list(tags))", "sorted(tags, reverse=True)"],
      ["today is the whole text", "def get_today_tasks", "due_date.startswith(today)", "due_date == today"],
      ["priority 0 is not sent", "def update_task", "priority is not None", "priority"],
      ["a subtask goes first", "def add_subtask", "len(items)", "0"],
      ["subtasks count from 1", "def create_task_with_subtasks", "enumerate(subtasks)", "enumerate(subtasks, 1)"],
    ],
    "ticktick_mcp/server.py": [
      [
        "medium priority is white",
        "def format_task(",
        '{0: "⚪", 1: "🔵", 3: "🟡", 5: "🔴"}',
        '{0: "⚪", 1: "🔵", 2: "🟡", 5: "🔴"}',
      ],
      ["any status is done", "def format_tasks_list", 'item.get("status") == 1', 'item.get("status")'],
      [
        "an empty view is a list",
        "def format_project",
        'project.get("viewMode", "list")',
        'project.get("viewMode") or "list"',
      ],
    ],
  },
  handbook: {
    "mcp_outline/features/documents/document_search.py": [
      ["a full page is not noted", "def _format_search_results", "len(results) == limit", "len(results) > limit"],
      ["a ranking of 0 is left out", "def _format_search_results", '"ranking" in result', 'result.get("ranking")'],
      ["children are not indented", "def format_node", "depth + 1", "depth"],
      ["a title minds case", "def get_document_id_from_title", "query.lower()", "query"],
    ],
    "mcp_outline/features/documents/document_reading.py": [
      ["code blocks have headings", "def parse_headings", 'stripped.startswith("```")', "False"],
      ["a window passes the end", "def read_document", "min(start + limit, total)", "start + limit"],
      ["numbers are not padded", "def format_lines_with_numbers", "len(str(start + len(lines)))", "1"],
    ],
    "mcp_outline/features/documents/document_collaboration.py": [
      ["comments count from 1", "def _format_comments", "enumerate(comments, offset + 1)", "enumerate(comments, 1)"],
      [
        "a comment keeps its letters",
        "def get_comment",
        "json.dumps(data, indent=2)",
        "json.dumps(data, indent=2, ensure_ascii=False)",
      ],
      [
        "no total is none",
        "def list_document_comments",
        'pagination.get("total", len(comments))',
        'pagination.get("total", 0)',
      ],
    ],
  },
  films: {
    "dist/index.js": [
      ["six are recommended", "const recommendations", "5", "6"],
      ["the whole date is shown", 'case "search_movies"', 'movie.release_date?.split("-")[0]', "movie.release_date"],
      [
        "a date is needed",
        'case "get_trending"',
        'movie.release_date?.split("-")[0]',
        'movie.release_date.split("-")[0]',
      ],
      [
        "the last page has a next",
        "ListResourcesRequestSchema, async",
        "data.page < data.total_pages",
        "data.page <= data.total_pages",
      ],
      ["anyone directs", "const movieInfo", 'person.job === "Director"', "true"],
      ["the status is a number", "async function fetchFromTMDB", "response.statusText", "response.status"],
    ],
  },
  papers: {
    "mcp_simple_pubmed/pubmed_client.py": [
      [
        "names are the other way round",
        "def get_article_details",
        'f"{last_name} {fore_name}"',
        'f"{fore_name} {last_name}"',
      ],
      [
        "a keyword keeps its dot",
        "def get_article_details",
        "keyword.text.strip().rstrip('.')",
        "keyword.text.strip()",
      ],
      ["a DOI is not read", "def get_article_details", "id_type == 'doi'", "False"],
      ["one part gets its label", "def _get_full_abstract", "len(abstract_texts) == 1", "False"],
      ["the journal is the first title", "def get_article_details", "'.//Journal/Title'", "'.//ArticleTitle'"],
    ],
    "mcp_simple_pubmed/fulltext_client.py": [
      ["another article is taken", "def get_full_text", "article_pmid_elem.text != pmid", "False"],
    ],
    "mcp_simple_pubmed/server.py": [
      ["no upper limit", "async def search_pubmed", "min(max(1, max_results), 50)", "max(1, max_results)"],
    ],
  },
  glossary: {
    "glossary_mcp/tools.py": [
      [
        "the marker minds case",
        "_DEPRECATED_PAT = ",
        're.compile(r"\\s*deprecated\\b", re.IGNORECASE)',
        're.compile(r"\\s*Deprecated\\b")',
      ],
      ["a lemma is found in any case", "def _find", "entry.lemma == lemma", "entry.lemma.lower() == lemma.lower()"],
      ["a carriage return is let in", "def _bad_cell", '"\\n" in value or "\\r" in value', '"\\n" in value'],
      ["a blank definition is let in", "def _validate", "not definition.strip()", "not definition"],
      ["all tags are needed", "def list_terms", "not (tags & only)", "not (only <= tags)"],
      ["no tags are no change", "def update_term", "tags is not None", "tags"],
      ["notes cannot be cleared", "def update_term", "notes is not None", "notes"],
      ["a term may follow itself", "def deprecate_term", "superseded_by == lemma", "False"],
      ["old notes are dropped", "parts = [head]", "entry.notes", "False"],
    ],
    "glossary_mcp/glossary_io.py": [
      ["a backslash is not escaped", "def escape_definition", 'text.replace("\\\\", "\\\\\\\\")', "text"],
    ],
  },
  journal: {
    "ai_journal_mcp/tasks.py": [
      ["a second id ends in 1", "def create_task", "base, 2", "base, 1"],
      [
        "an unknown blocker does not block",
        "def is_ready",
        'blocker is None or blocker.status != "done"',
        'blocker is not None and blocker.status != "done"',
      ],
      ["titles sort by case", "def sorted_tasks", "t.title.lower()", "t.title"],
      ["done tasks are not last", "def sorted_tasks", 't.status == "done"', "False"],
      ["tags cannot be cleared", "with journal_lock(root):  # read", "tags is not None", "tags"],
    ],
    "ai_journal_mcp/store.py": [
      [
        "parts are not trimmed",
        "def _as_list",
        '[part.strip() for part in value.split(",") if part.strip()]',
        'value.split(",")',
      ],
    ],
    "ai_journal_mcp/model.py": [
      ["a slug is cut in a word", "def slugify", 'slug[:max_len].rsplit("-", 1)[0]', "slug[:max_len]"],
    ],
    "ai_journal_mcp/indexer.py": [
      ["the last day is left out", "def search(", '" AND e.date <= ?"', '" AND e.date < ?"'],
      [
        "months are newest first",
        "def entries_over_time",
        '" GROUP BY month ORDER BY month"',
        '" GROUP BY month ORDER BY month DESC"',
      ],
      ["themes have no limit", "def suggest_themes", "counts.most_common(limit)", "counts.most_common()"],
    ],
  },
  entities: {
    "dist/index.js": [
      ["blank lines are kept", "function sanitize_input", "/\\n{3,}/g", "/\\n{4,}/g"],
      ["tabs are dropped", "function sanitize_input", "/[^\\P{C}\\n\\t]/gu", "/[^\\P{C}\\n]/gu"],
      [
        "old observations are kept",
        "async create_entities",
        '"DELETE FROM observations WHERE entity_name = ?"',
        '"DELETE FROM observations WHERE entity_name = ? AND 0"',
      ],
      [
        "a type is not updated",
        "async create_entities",
        '"UPDATE entities SET entity_type = ? WHERE name = ?"',
        '"UPDATE entities SET entity_type = coalesce(entity_type, ?) WHERE name = ?"',
      ],
      ["a hyphen is no wildcard", "async search_entities", "/[\\s_-]+/g", "/[\\s_]+/g"],
      ["a limit of 0 is 10", "async search_entities", "limit > 50 ? 50 : limit", "Math.min(limit || 10, 50)"],
      ["twenty are recent", "async get_recent_entities", "10", "20"],
      [
        "a relation goes whatever its type",
        "async delete_relation",
        '"DELETE FROM relations WHERE source = ? AND target = ? AND relation_type = ?"',
        '"DELETE FROM relations WHERE source = ? AND target = ? AND ? IS NOT NULL"',
      ],
      [
        "relations that lead in are not listed",
        "async get_relations_for_entities",
        "[...entity_names, ...entity_names]",
        "[...entity_names, ...entity_names.map(() => null)]",
      ],
      ["a blank query is searched", "async search_nodes", 'query.trim() === ""', 'query === ""'],
    ],
  },
  websearch: {
    "build/index.js": [
      ["a country leaves the topic", 'case "tavily_search"', "args.country", "false"],
      [
        "only a start ends a range",
        "async search(",
        "searchParams.start_date || searchParams.end_date",
        "searchParams.start_date",
      ],
      ["false is not sent", "async search(", 'value !== ""', 'value !== "" && value !== false'],
      [
        "a message is not read",
        "const responseData",
        "responseData.detail || responseData.message || responseData",
        "responseData.detail || responseData",
      ],
      [
        "a wait of 0 is left out",
        "function formatKeylessEnvelope",
        "err.retry_after_seconds != null",
        "err.retry_after_seconds",
      ],
      ["an image is always an object", "function formatResults", "typeof image === 'string'", "false"],
      [
        "no images have a heading",
        "function formatResults",
        "response.images && response.images.length > 0",
        "response.images",
      ],
      [
        "dots at the limit",
        "function formatCrawlResults",
        "page.raw_content.length > 200",
        "page.raw_content.length >= 200",
      ],
      ["pages count from 0", "function formatMapResults", "index + 1", "index"],
      [
        "403 is a bad key",
        "async research(",
        "error.response?.status === 401",
        "[401, 403].includes(error.response?.status)",
      ],
    ],
  },
  forum: {
    "mcp_server_reddit/server.py": [
      [
        "no author is empty",
        "def _build_post",
        "submission.author_display_name or '[deleted]'",
        "submission.author_display_name",
      ],
      ["a gallery is a link", "def _get_post_type", "PostType.GALLERY", "PostType.LINK"],
      ["a link gives its target", "def _get_post_content", "submission.permalink", "submission.link"],
      ["replies go one deeper", "def _build_comment_tree", "depth <= 0", "depth < 0"],
      ["comments are by age", "def get_post_comments", "'top'", "'new'"],
      [
        "a limit of 0 is 10",
        "case RedditTools.GET_SUBREDDIT_NEW_POSTS",
        'arguments.get("limit", 10)',
        'arguments.get("limit") or 10',
      ],
      [
        "letters are kept",
        'raise ValueError(f"Unknown tool',
        "json.dumps(result, default=lambda x: x.model_dump(), indent=2)",
        "json.dumps(result, default=lambda x: x.model_dump(), indent=2, ensure_ascii=False)",
      ],
    ],
  },
  deals: {
    "build/index.js": [
      ["no pipelines are an error", '"get-stages"', "pipelinesResponse.data || []", "pipelinesResponse.data"],
      ["a failure's stages are taken", '"get-stages"', "stagesData.success && stagesData.data", "stagesData.data"],
      ["a stage gets its pipeline's id", '"get-stages"', "pipeline.name", "pipeline.id"],
      [
        "later stages come first",
        '"get-stages"',
        "allStages.push(...pipelineStages)",
        "allStages.unshift(...pipelineStages)",
      ],
      ["no data is an empty list", '"get-persons"', "response.data", "(response.data ?? [])"],
    ],
  },
  indices: {
    "dist/index.js": [
      ["the count of documents is read by its real name", "'list_indices'", "index.docsCount", 'index["docs.count"]'],
      [
        "no mappings are null",
        "Mappings for index ${index}: ",
        "mappingResponse[index]?.mappings ?? {}",
        "mappingResponse[index]?.mappings ?? null",
      ],
      [
        "keywords are highlighted too",
        "const textFields",
        "fieldData.type === 'text'",
        "['text', 'keyword'].includes(fieldData.type)",
      ],
      [
        "highlights are joined by a space",
        "const contentFragments",
        "highlights.join(' ... ')",
        "highlights.join(' ')",
      ],
      ["a highlighted field is shown twice", "const contentFragments", "!(field in highlightedFields)", "true"],
      ["an explanation is always shown", "const contentFragments", "explain && hit._explanation", "hit._explanation"],
      ["a hit is not trimmed", "const contentFragments", "content.trim()", "content"],
      ["a total is never a number", "const metadataFragment", "typeof result.hits.total === 'number'", "false"],
      ["the position is always 0", "const result = await esClient.search", "queryBody.from ?? 0", "0"],
      ["an empty index is none", "const shardsInfo", "index != null", "index"],
    ],
  },
  monitors: {
    "build/index.js": [
      ["services are not sorted", "get_all_services: async", "Array.from(services).sort()", "Array.from(services)"],
      [
        "the time of a change is rounded",
        "const monitors =",
        "Math.floor(new Date(monitor.modified).getTime() / 1e3)",
        "Math.round(new Date(monitor.modified).getTime() / 1e3)",
      ],
      ["no state is in capitals", "const monitors =", '"unknown"', '"Unknown"'],
      ["a skipped monitor is ignored", "const summary =", "acc.skipped++", "acc.ignored++"],
      ["titles mind case", "let filteredDashboards", "dashboard.title?.toLowerCase()", "dashboard.title"],
      [
        "one tag is enough",
        "let filteredDashboards",
        "tags.every((tag) => dashboardTags.includes(tag))",
        "tags.some((tag) => dashboardTags.includes(tag))",
      ],
      [
        "a host's name is encoded",
        "const hosts =",
        "`https://app.datadoghq.com/infrastructure?host=${host.name}`",
        "`https://app.datadoghq.com/infrastructure?host=${encodeURIComponent(host.name)}`",
      ],
      ["a star is a query", "get_rum_grouped_event_count: async", 'query !== "*" ? query : void 0', "query"],
      [
        "an average is rounded",
        "get_rum_page_performance: async",
        "sum / values.length",
        "Math.round(sum / values.length)",
      ],
      [
        "a metric of 0 is none",
        "get_rum_page_performance: async",
        'typeof value === "number"',
        'typeof value === "number" && value !== 0',
      ],
    ],
  },
  routes: {
    "build/index.js": [
      [
        "a district is its city",
        "async function handleReGeocode",
        "data.regeocode.addressComponent.district",
        "data.regeocode.addressComponent.city",
      ],
      ["no places are an error", "async function handleGeo(", "data.geocodes || []", "data.geocodes"],
      [
        "the last forecast is taken",
        "async function handleWeather",
        "data.forecasts[0].casts",
        "data.forecasts.at(-1).casts",
      ],
      [
        "no photos are null",
        "async function handleSearchDetail",
        "poi.photos && poi.photos.length > 0 ? poi.photos[0] : undefined",
        "poi.photos?.[0] ?? null",
      ],
      ["no code is a success", "async function handleBicycling", "data.errcode !== 0", "data.errcode"],
      [
        "an empty reason is given",
        "async function handleWalking",
        "data.info || data.infocode",
        "data.info ?? data.infocode",
      ],
      [
        "a stop on the way has its line's name",
        "async function handleTransitIntegrated",
        "via_stop.name",
        "busline.name",
      ],
      ["a status may be a number", "async function handleDistance", 'data.status !== "1"', 'data.status != "1"'],
      ["no city is suggested", "async function handleTextSearch", "data.suggestion && data.suggestion.ciytes", "false"],
      ["the radius is 100", "async function handleAroundSearch", '"1000"', '"100"'],
    ],
  },
  answers: {
    "dist/server.js": [
      ["an error has no status text", "async function makeApiRequest", "response.statusText", '""'],
      ["parts are joined by a line end", "export function extractAgentText", '""', '"\\n"'],
      ["a citation is repeated", "const emitted", "emitted.has(id)", "false"],
      ["a result needs no address", "export function formatAgentResponseText", "!result.url", "false"],
      [
        "a failure has no message",
        'case "response.failed"',
        'error?.message || "Agent request failed"',
        '"Agent request failed"',
      ],
    ],
  },
  stories: {
    "mcp_hn/hn.py": [
      ["no points are left out", "def _format_story_details", '"points" in story', 'story.get("points")'],
      ["a null address is left out", "def _format_story_details", '"url" in story', 'story.get("url") is not None'],
      [
        "no comments are no error",
        "def _validate_comments_is_list_of_dicts",
        "not isinstance(comments[0], int)",
        "not comments or not isinstance(comments[0], int)",
      ],
      ["comments go one deeper", '"text": comment["text"]', "depth > 1", "depth > 0"],
      [
        "replies have no limit",
        "def _format_comment_details",
        'comment["children"][:num_comments]',
        'comment["children"]',
      ],
      ["a type is not trimmed", "def get_stories", "story_type.lower().strip()", "story_type.lower()"],
      ["shows are by date", '"search", "tags": "show_hn"', '"search"', '"search_by_date"'],
      [
        "a user has ten stories",
        'response["stories"] =',
        "_get_user_stories(user_name, num_stories)",
        "_get_user_stories(user_name)",
      ],
    ],
    "mcp_hn/server.py": [
      [
        "letters are kept",
        'name == "get_story_info"',
        "json.dumps(hn.get_story_info(story_id), indent=2)",
        "json.dumps(hn.get_story_info(story_id), indent=2, ensure_ascii=False)",
      ],
    ],
  },
  meals: {
    "utils.py": [
      ["a page of 0 is left out", "def format_api_params", "v is None", "not v"],
      ["lists are joined with a space", "def format_api_params", '",".join(v)', '", ".join(v)'],
    ],
    "mealie/client.py": [
      ["a null reply is passed on", "response_data = response.json()", "response_data is None", "False"],
      [
        "a blank reply is passed on",
        "except json.JSONDecodeError",
        'not response.text or response.text.strip() == ""',
        "not response.text",
      ],
    ],
    "mealie/mealplan.py": [
      ["a title alone is not enough", "def create_mealplan", "not recipe_id and not title", "not recipe_id"],
    ],
    "tools/mealplan_tools.py": [
      [
        "a bulk entry loses its type",
        "for entry in entries",
        "entry_obj.model_dump()",
        'entry_obj.model_dump(exclude={"entry_type"})',
      ],
    ],
    "tools/recipe_tools.py": [
      ["a concise recipe has no rating", "def get_recipe_concise", '"rating"', '"name"'],
      ["nulls are sent", "def update_recipe", "recipe.model_dump(exclude_none=True)", "recipe.model_dump()"],
      ["an empty yield is not sent", "def patch_recipe", "recipe_yield is not None", "recipe_yield"],
      ["a file keeps its folder", "def upload_recipe_image_file", "os.path.basename(image_path)", "image_path"],
    ],
  },
  dependencies: {
    "notebook_mcp/analyzer.py": [
      ["a cell without an id counts from 1", "def _cell_id", 'f"cell_{index}"', 'f"cell_{index + 1}"'],
      [
        "line ends are kept",
        "source = normalize_newlines",
        'normalize_newlines(cell.get("source") or "")',
        'cell.get("source") or ""',
      ],
      ["a cell is not trimmed", "def export_notebook_to_script", "c.source.rstrip()", "c.source"],
      ["uses are not sorted", "s = summarize_python_source", "sorted(s.uses)", "sorted(s.uses, reverse=True)"],
    ],
    "notebook_mcp/state_engine.py": [
      [
        "an equal count is newer",
        "def compute_notebook_state",
        "pc.execution_count > exec_count",
        "pc.execution_count >= exec_count",
      ],
      ["a count of 0 is none", "def compute_notebook_state", "exec_count is None", "not exec_count"],
      [
        "an unexecuted cell makes none stale",
        "for p in sorted(preds.get(c.cell_id",
        'f"depends_on_unexecuted:{p}"',
        'f"depends_on_newer_execution:{p}"',
      ],
    ],
    "notebook_mcp/ast_analysis.py": [
      ["an import defines its whole name", "def visit_Import", 'alias.name.split(".")[0]', "alias.name"],
    ],
    "notebook_mcp/dependency_graph.py": [
      ["one cell more is taken", "def upstream_slice", "len(selected) < max_cells", "len(selected) <= max_cells"],
    ],
  },
  workbooks: {
    "mcp_server_spreadsheet/server.py": [
      ["quotes round a name are kept", "def _get_sheet", "_strip_wrapping_quotes(name)", "None"],
      ["an ending minds case", "def list_workbooks", "f.suffix.lower()", "f.suffix"],
      ["a position counts from 0", "def add_sheet", "position - 1", "position"],
      ["fewer rows are inserted than given", "def insert_rows", "max(count, len(data) if data else 0)", "count"],
      ["the last column is not cleared", "def clear_range", "max_col + 1", "max_col"],
      ["a search is from the start", "def search_sheet", "regex.search(str(val))", "regex.match(str(val))"],
      ["empty rows are records", "def _sheet_to_records", "all(v is None for v in row)", "False"],
      ["a repeated heading counts from 2", "def _dedup_headers", 'f"{h}_{seen[h]}"', 'f"{h}_{seen[h] + 1}"'],
      ["a sample has two rows", "def describe_table", "rows[:3]", "rows[:2]"],
      ["a keyword minds case", "def sql_query", "sql_stripped.split()[0].upper()", "sql_stripped.split()[0]"],
    ],
  },
  hours: {
    "src/client.py": [
      [
        "a code of null is a failure",
        "result = response.json()",
        "code is not None and code != 0",
        '"code" in result and code != 0',
      ],
      [
        "403 is a bad token",
        "response = await client.request",
        "response.status_code == 401",
        "response.status_code in (401, 403)",
      ],
    ],
    "src/server.py": [
      ["a project 0 is none", "async def get_my_time_entries", "project_id is not None", "project_id"],
      ["a list has no total", "async def get_projects", "len(data)", "0"],
      ["a month is not padded", "async def get_my_time_stats", 'f"{year}-{month:02d}-01"', 'f"{year}-{month}-01"'],
      [
        "Saturday is a workday",
        "async def get_my_time_stats",
        "current_date.weekday() < 5",
        "current_date.weekday() <= 5",
      ],
      [
        "an empty line of business is shown",
        "business_line = entry.get",
        'f"{project_name} ({business_line})" if business_line else project_name',
        'f"{project_name} ({business_line})"',
      ],
      [
        "the smallest project is first",
        "project_distribution = [",
        "sorted(project_hours.items(), key=lambda x: x[1], reverse=True)",
        "sorted(project_hours.items(), key=lambda x: x[1])",
      ],
      ["an average has one place", '"average_hours_per_day"', "round(average_hours, 2)", "round(average_hours, 1)"],
    ],
  },
  errands: {
    "task_mcp_server.py": [
      [
        "the time of a change is that of the making",
        "def format_task_display",
        "task.last_updated_at",
        "task.created_at",
      ],
      ["an empty description is shown", "lines = [", "task.description", "True"],
      ["hours count to 12", "def format_task_display", '"%Y-%m-%d %H:%M"', '"%Y-%m-%d %I:%M"'],
      ["the total is counted", "def list_tasks", "task_list.total", "len(task_list.tasks)"],
      ["tasks count from 0", "def list_tasks", "enumerate(task_list.tasks, 1)", "enumerate(task_list.tasks)"],
      [
        "false is not sent",
        "def update_task",
        "update_data.model_dump(exclude_none=True)",
        "{key: value for key, value in update_data.model_dump().items() if value}",
      ],
      ["a failure to delete is none", "def delete_task", "response.raise_for_status()", "None"],
    ],
  },
  directions: {
    "dist/index.js": [
      [
        "no place is no id",
        "async function handleReverseGeocode",
        "data.result.pois[0] ? data.result.pois[0].uid : null",
        "data.result.pois[0]?.uid",
      ],
      [
        "only results are read",
        "async function handlePlaceSearch",
        "data.results || data.result || []",
        "data.results || []",
      ],
      [
        "null details are left out",
        "async function handlePlaceDetails",
        "'detail_info' in data.result",
        "data.result.detail_info",
      ],
      [
        "origins are joined by a semicolon",
        "async function handleDistanceMatrix",
        'origins.join("|")',
        'origins.join(";")',
      ],
      ["a failure is read as elsewhere", "async function handleDirections", "data.msg", "data.message"],
      ["a road needs no city", "async function handleRoadTraffic", "roadName && city", "roadName"],
      [
        "a radius of 0 is sent",
        "async function handleRoadTraffic",
        "center && radius",
        "center && radius !== undefined",
      ],
    ],
  },
  tickets: {
    "mcp_redmine/server.py": [
      ["a leading slash is kept", "url = urljoin", "path.lstrip('/')", "path"],
      ["bytes become a text", "except ValueError", "response.content", "response.text"],
      ["a key minds case", "def redact", 'k.lower().replace("-", "_")', 'k.replace("-", "_")'],
      [
        "letters are escaped",
        "def format_response",
        "yaml.safe_dump(obj, allow_unicode=True, sort_keys=False, width=4096)",
        "yaml.safe_dump(obj, sort_keys=False, width=4096)",
      ],
      ["an empty description is sent", "params = {'filename'", "description", "description is not None"],
      [
        "an empty file is saved",
        "def redmine_download",
        'response["status_code"] != 200 or not response["body"]',
        'response["status_code"] != 200',
      ],
      [
        "any type is an image",
        "def redmine_attachment_image",
        'not content_type.startswith("image/")',
        "not content_type",
      ],
      [
        "a size at the limit is too large",
        "def redmine_attachment_image",
        'attachment.get("filesize", 0) > ATTACHMENT_IMAGE_MAX_BYTES',
        'attachment.get("filesize", 0) >= ATTACHMENT_IMAGE_MAX_BYTES',
      ],
    ],
  },
  sections: {
    "dist/storage/StorageManager.js": [
      [
        "a section's name minds case",
        "findSection(content",
        "section.name.toLowerCase() === sectionName.toLowerCase()",
        "section.name === sectionName",
      ],
      ["a heading needs no space", "parseSections(content) {", "/^(#{1,6})\\s+(.+)$/", "/^(#{1,6})\\s*(.+)$/"],
      ["an empty section gets blank lines", "= section.content", "section.content", "true"],
    ],
    "dist/tools/addToListHelpers.js": [
      ["a dash stays in a key", "function formatKeyName", "/[_-]/g", "/_/g"],
      ["stars have no limit", "function formatStarRating", "numStars <= 5", "true"],
    ],
    "dist/tools/createMemory.js": [
      ["dashes are not joined", ".replace(/\\s+/g", "/-+/g", "/-/g"],
      ["blank content is kept", "const title", "params.content.trim()", "true"],
    ],
    "dist/tools/searchWithinMemory.js": [
      [
        "a fourth match is shown",
        "sectionContent.includes(query)",
        "matchingLines.slice(0, 3)",
        "matchingLines.slice(0, 4)",
      ],
    ],
    "dist/tools/moveListItemHelpers.js": [
      [
        "an item minds case",
        "function findItemBoundaries",
        "line.toLowerCase().includes(identifier.toLowerCase())",
        "line.includes(identifier)",
      ],
    ],
    "dist/tools/updateListItem.js": [
      ["a new field goes last", "if (!fieldUpdated)", "updatedItemLines[0].startsWith('### ')", "false"],
    ],
  },
  documents: {
    "mcp_memory_bank/storage.py": [
      [
        "an empty document gets blank lines",
        "def append_content",
        'base + "\\n\\n" + content if base else content',
        'base + "\\n\\n" + content',
      ],
      ["an append replaces the tags", "def append_content", "existing.tags", "tags or existing.tags"],
      ["an append drops the core flag", "def append_content", "existing.core", "core"],
      ["common documents are not searched", "def search_by_tags", '[project_id, ""]', "[project_id]"],
      [
        "a repeated tag counts once",
        "def search_by_tags",
        "(*project_ids, *tags, len(tags))",
        "(*project_ids, *tags, len(set(tags)))",
      ],
      ["no content is an empty text", "def _read_md", "post.content or None", "post.content"],
      ["a lone tag is split", "def _read_md", "[raw_tags]", "list(raw_tags)"],
      ["a length is in bytes", "def append_content", 'len(doc.content or "")', 'len((doc.content or "").encode())'],
    ],
    "mcp_memory_bank/server.py": [
      ["a missing document is left out", "def _handle_read_documents", "result.append(None)", "None"],
      ["empty content is appended", "def _handle_append_content", "not content", "content is None"],
    ],
  },
  schemas: {
    "mcp_alchemy/server.py": [
      ["a filter ignores case", "def filter_table_names", "q in x", "q.lower() in x.lower()"],
      [
        "false members are shown",
        "column_parts =",
        '[k if k in show_key_only else f"{k}={v}" for k, v in column.items() if v]',
        '[k if k in show_key_only else f"{k}={v}" for k, v in column.items() if v is not None]',
      ],
      ["relationships are left out", "# Process relationships", "foreign_keys", "False"],
      ["a falsy value is NULL", "def format_value", "val is None", "not val"],
      ["the row that is cut is counted", "elif did_truncate", "i-1", "i"],
      [
        "parameters are not passed",
        "def execute_query(",
        "connection.execute(text(query), params)",
        "connection.execute(text(query))",
      ],
      [
        "tables are parted by a blank line",
        "def schema_definitions",
        '"\\n".join(format(inspector, table_name) for table_name in table_names)',
        '"\\n\\n".join(format(inspector, table_name) for table_name in table_names)',
      ],
    ],
  },
  searches: {
    "dist/search.js": [
      ["entries are not trimmed", "function splitCommaSeparated", "entry.trim()", "entry"],
      ["a known name minds case", "function normalizeCommaSeparated", "requested.toLowerCase()", "requested"],
      ["all is sent as a language", "function normalizeLanguageParam", 'value && value !== "all"', "value"],
      ["a safe search of 0 is left out", "function normalizeSafesearchParam", "value !== undefined", "value"],
      [
        "a line break stays in a title",
        "function asTextLineString",
        'asSafeString(value).replace(/[\\r\\n\\u2028\\u2029]+/gu, " ")',
        "asSafeString(value)",
      ],
      [
        "suggestions have no space",
        "function formatSearchMetadata",
        'data.suggestions.join(", ")',
        'data.suggestions.join(",")',
      ],
      ["an empty box is shown", "const lines = [`Infobox", "infobox.content", "infobox.content !== undefined"],
      ["an empty list has items", "function hasItems", "items.length > 0", "true"],
    ],
    "dist/suggestions.js": [
      [
        "the first suggestion is dropped",
        "const data = JSON.parse",
        "Array.isArray(data[1]) ? data[1] : []",
        "Array.isArray(data[1]) ? data[1].slice(1) : []",
      ],
    ],
  },
  boards: {
    "kanboard_mcp/tools/tasks.py": [
      ["a priority of 0 is left out", "def createTask", "priority is not None", "priority"],
      ["no tags are left out", "def createTask", "tags is not None", "tags"],
      ["a description cannot be cleared", "def updateTask", "description is not None", "description"],
      ["closed tasks are no filter", "def searchTasks", "status_id is not None", "status_id"],
      ["null has a length", "def getOverdueTasks(", "len(tasks) if tasks else 0", "len(tasks)"],
      ["an update always succeeds", "def updateTask", '{"updated": success}', '{"updated": True}'],
    ],
    "kanboard_mcp/client.py": [
      [
        "a refusal minds case",
        "def _execute_with_retry",
        '"unauthorized" in str(e).lower()',
        '"unauthorized" in str(e)',
      ],
    ],
  },
  issues: {
    "mcp_jira/server.py": [
      ["400 is no failure", "async def make_jira_request", "response.status_code >= 400", "response.status_code > 400"],
      ["no assignee is unknown", "async def search_issues", '"Unassigned"', '"Unknown"'],
      [
        "an empty summary is the default",
        "async def search_issues",
        "fields.get('summary', 'No summary')",
        "(fields.get('summary') or 'No summary')",
      ],
      ["an empty description is sent", "fields = {}", "description", "description is not None"],
      [
        "a transition minds case",
        "async def transition_issue",
        'transition.get("name").lower() == transition_name.lower()',
        'transition.get("name") == transition_name',
      ],
      ["transitions are sorted", "available = [", "', '.join(available)", "', '.join(sorted(available))"],
      [
        "a null description is the default",
        "async def get_issue_types",
        "issue_type.get('description', 'No description')",
        "(issue_type.get('description') or 'No description')",
      ],
      ["me minds case", "def jql_search_prompt", 'assignee.lower() == "me"', 'assignee == "me"'],
      [
        "any part makes a report",
        "def create_bug_prompt",
        "all([summary, steps, expected, actual])",
        "any([summary, steps, expected, actual])",
      ],
    ],
  },
  audiences: {
    "dist/tools/contacts.js": [
      ["an empty first name is left out", "'list-contacts'", "contact.first_name != null", "contact.first_name"],
      ["no properties are shown", "'get-contact'", "Object.keys(props).length > 0", "true"],
      [
        "an address goes before an id",
        "if (id) {\n            response = await resend.contacts.remove",
        "id",
        "id && !email",
      ],
      [
        "a name cannot be cleared",
        "const commonOptions",
        "{ id, ...commonOptions }",
        "{ id, ...commonOptions, lastName: lastName ?? undefined }",
      ],
      ["one topic is plural", "Contact has ${topics.length}", "topics.length === 1", "false"],
      ["a limit is lost with a cursor", "'list-contact-segments'", "{ limit, before }", "{ before }"],
    ],
    "dist/tools/domains.js": [
      ["a priority of 0 is left out", "function formatDnsRecords", "r.priority !== undefined", "r.priority"],
      ["no records are an empty text", "function formatDnsRecords", "records.length === 0", "false"],
      ["tracking cannot be turned off", "'update-domain'", "openTracking !== undefined", "openTracking"],
      ["more domains are not told of", "'list-domains'", "response.data?.has_more ?? false", "false"],
    ],
  },
  libraries: {
    "dist/lib/utils.js": [
      ["a score of 7 is medium", "function getSourceReputationLabel", "sourceReputation >= 7", "sourceReputation > 7"],
      [
        "a score of 0 is unknown",
        "function getSourceReputationLabel",
        "sourceReputation === undefined",
        "!sourceReputation",
      ],
      ["snippets of -1 are shown", "function formatSearchResult(", "result.totalSnippets !== -1", "true"],
      ["a benchmark of 0 is shown", "function formatSearchResult(", "result.benchmarkScore > 0", "true"],
      ["no versions are shown", "function formatSearchResult(", "result.versions.length > 0", "true"],
      ["a filter is not told of", "function formatSearchResults", "searchResponse.searchFilterApplied", "false"],
    ],
    "dist/lib/api.js": [
      [
        "an empty message is given",
        "async function parseErrorResponse",
        "json?.message",
        "json?.message !== undefined",
      ],
      ["403 is a bad key", "The library you are trying", "status === 401", "status === 401 || status === 403"],
      ["an empty text is a document", "function fetchLibraryContext", "!text", "false"],
    ],
  },
  outputs: {
    "mcp_server_jupyter/notebook_manager.py": [
      [
        "a raw cell is code",
        'elif cell_type == "raw"',
        "nbformat.v4.new_raw_cell(source=source)",
        "nbformat.v4.new_code_cell(source=source)",
      ],
      ["the first place is the end", "def add_cell", "position == -1", "position <= 0"],
      ["a source is trimmed", "cell.source = new", "new_source", "new_source.strip()"],
      [
        "an id minds no case",
        "def get_cell_by_id",
        'cell.get("id") == cell_id',
        'cell.get("id", "").lower() == cell_id.lower()',
      ],
    ],
    "mcp_server_jupyter/notebook_cell.py": [
      [
        "a text goes before an image",
        "class CellOutput",
        '"image/png" in data',
        '"image/png" in data and "text/plain" not in data',
      ],
      ["a display is not read", "class CellOutput", 'output_type == "display_data"', "False"],
      ["a traceback is left out", '"evalue"', 'output_data.get("traceback", [])', "[]"],
      [
        "a stream is trimmed",
        'elif output_type == "stream"',
        'output_data.get("text", "")',
        'output_data.get("text", "").strip()',
      ],
    ],
  },
  folders: {
    "server.js": [
      ["the last level is not searched", "async function search(", "depth > maxDepth", "depth >= maxDepth"],
      [
        "contents mind case",
        "if (searchContents && entry.isFile())",
        "content.toLowerCase().includes(pattern.toLowerCase())",
        "content.includes(pattern)",
      ],
      ["a file is found twice", "if (searchContents && entry.isFile())", "!results.includes(fullPath)", "true"],
      ["a plain exclusion is a whole name", "const globPattern", "pattern.includes('*')", "true"],
      [
        "every match is replaced",
        "if (modifiedContent.includes(normalizedOld))",
        "modifiedContent.replace(normalizedOld, normalizedNew)",
        "modifiedContent.replaceAll(normalizedOld, normalizedNew)",
      ],
      [
        "names are sorted by their bytes",
        '"list_directory"',
        "a.name.localeCompare(b.name)",
        "(a.name < b.name ? -1 : 1)",
      ],
      ["a link is a file", '"list_directory"', "entry.isSymbolicLink()", "false"],
      ["a tree goes one deeper", "async function buildTree", "depth >= maxDepth", "depth > maxDepth"],
      ["a move never overwrites", '"move_file"', "!overwrite", "true"],
      ["the limit is not told", '"search_files"', "results.length >= maxResults", "false"],
    ],
  },
  shop: {
    "dist/tools/getProducts.js": [
      ["an empty title is a filter", "const variables", "searchTitle", "searchTitle !== undefined"],
      ["the last image is taken", "const imageUrl", "product.images.edges[0]", "product.images.edges.at(-1)"],
      [
        "a stock of 0 is null",
        "const variants",
        "variantEdge.node.inventoryQuantity",
        "variantEdge.node.inventoryQuantity || null",
      ],
    ],
    "dist/tools/getOrders.js": [
      ["any is a status", "let queryFilter", 'status !== "any"', "true"],
      ["no variant is left out", "variant: lineItem.variant", "null", "undefined"],
      ["no customer is left out", "customer: order.customer", "null", "undefined"],
    ],
    "dist/tools/updateCustomer.js": [
      ["errors are parted otherwise", "userErrors.length > 0", '", "', '"; "'],
      [
        "metafields must be there",
        "const metafields",
        "customer.metafields?.edges.map((edge) => edge.node)",
        "customer.metafields.edges.map((edge) => edge.node)",
      ],
    ],
    "dist/tools/getCustomers.js": [
      ["an empty search is left out", "const variables", "searchQuery", "searchQuery || undefined"],
    ],
  },
  locations: {
    "dist/BraveAPI/index.js": [
      ["a goggle is not trimmed", "const normalizeGoggle", "value.trim()", "value"],
      ["a filter stays with a summary", "if (key === 'result_filter')", "parameters.summary === true", "false"],
      ["false is left out", "const candidates", "value !== undefined && value !== null", "value"],
    ],
    "dist/tools/web/index.js": [
      ["no results are no failure", "if (summarizer)", "web.results.length < 1", "false"],
      ["a thumbnail must be there", "const formatVideoResults", "thumbnail?.src", "thumbnail.src"],
    ],
    "dist/tools/news/index.js": [
      ["breaking has no default", "export const execute", "newsResult.breaking ?? false", "newsResult.breaking"],
    ],
    "dist/tools/local/index.js": [
      ["places have no limit", "const locationIDs", "20", "200"],
      ["the first description is taken", "const formatLocalResults", "id === poi.id", "true"],
      ["a day keeps its capitals", "for (let parts", "full_name.toLowerCase()", "full_name"],
      ["hours have no space", "const existingEntry", "hours.join(', ')", "hours.join(',')"],
    ],
  },
  estimates: {
    "harvest_mcp_server/server.py": [
      [
        "any success is taken",
        "async def harvest_request",
        "response.status_code not in (200, 201)",
        "response.status_code >= 300",
      ],
      ["inactive users are active", "async def list_users", "is_active is not None", "is_active"],
      ["a note stays a number", "async def create_time_entry", "str(notes)", "notes"],
      ["today is in UTC", "async def start_timer", "datetime.now()", "datetime.utcnow()"],
      [
        "an entry is closed by default",
        "async def get_unsubmitted_timesheets",
        'entry.get("is_closed", False)',
        'entry.get("is_closed", True)',
      ],
      [
        "the total is that of all entries",
        '"total_pages": 1',
        "len(unsubmitted_entries)",
        'len(response.get("time_entries", []))',
      ],
      ["items stay in a list", "async def list_estimates", "not include_line_items", "False"],
      ["a number is not made a text", "async def get_estimate_by_number", "str(number)", "number"],
      ["only one page is searched", "async def get_estimate_by_number", 'not response.get("next_page")', "True"],
    ],
  },
  branches: {
    "build/handlers/branch-handlers.js": [
      ["a commit is not cut", "async handleListBranches", "b.latestCommit?.slice(0, 12)", "b.latestCommit"],
      ["false is shown", "async handleListBranches", "b.isDefault || undefined", "b.isDefault"],
      ["the first branch is taken", "async handleGetBranch", "b.displayId === branch_name", "true"],
      ["every reviewer approves", "async fetchBranchPrs", "r.approved", "true"],
      ["merged ones are asked for as open", "if (include_merged_prs)", "'MERGED'", "'OPEN'"],
      [
        "a limit of 0 is the default",
        "async handleListBranches",
        "args.limit ?? this.cfg.pagination.defaultListLimit",
        "args.limit || this.cfg.pagination.defaultListLimit",
      ],
      ["an author minds case", "passesFilters(c, filters)", "c.author.name.toLowerCase()", "c.author.name"],
      ["a search minds case", "passesFilters(c, filters)", "filters.search.toLowerCase()", "filters.search"],
      ["merges are always kept", "const hasClientFilter", "!include_merge_commits", "false"],
      ["a missing flag means more", "const serverHasMore", "response.isLastPage === false", "!response.isLastPage"],
    ],
  },
};
