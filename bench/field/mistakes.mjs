// Mistakes that a porter might make, by server and file. A model wrote them from the source, before `explore` had met the server.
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
};
