// Keeps notes under handles that differ on every run. With TOKEN set, HTTP needs it as a bearer token.
// `--mode`: forgetful (a note comes back changed) or curt (its question is worded in another way).
import { randomUUID } from "node:crypto";
import { failure, flags, serve } from "../../../fixtures/servers/lib/serve.mjs";

const notes = new Map();
const structured = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value });
const question = {
  method: "elicitation/create",
  params: {
    message: flags.mode === "curt" ? "Sure?" : "Are you sure?",
    requestedSchema: { type: "object", properties: {} },
  },
};

serve({
  tools: {
    reflect: (input) => structured(input),
    create: ({ text }) => {
      const handle = randomUUID();
      notes.set(handle, flags.mode === "forgetful" ? text.slice(1) : text);
      return structured({ handle });
    },
    read: ({ handle }) => {
      if (!notes.has(handle)) throw failure(-32602, `No note ${handle}`);
      return `Note ${handle} says ${notes.get(handle)}`;
    },
    confirm: async (_, call) => {
      if (!call.stateless) await call.ask(question);
      else if (!call.params.inputResponses) return { resultType: "input_required", inputRequests: { sure: question } };
      return "done";
    },
    era: (_, call) => (call.stateless ? "stateless" : "handshake"),
    refuse: () => ({ isError: true, content: [{ type: "text", text: "Not today" }] }),
    crawl: (_, { notify, params }) => {
      const progressToken = params._meta?.progressToken;
      if (progressToken !== undefined) notify("notifications/progress", { progressToken, progress: 1 });
    },
    hang: () => {},
    crash: () => process.exit(7),
  },
  route: ({ headers }, response) => {
    if (!process.env.TOKEN || headers.authorization === `Bearer ${process.env.TOKEN}`) return false;
    response.writeHead(headers.authorization ? 403 : 401).end();
    return true;
  },
});
