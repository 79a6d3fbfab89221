// What the server offers besides its tools, in the shapes that both SDKs take.
import { dates } from "./tools/dates.ts";

export const SERVER_INFO = { name: "workspace", version: "1.0.0" };

type ResourceResult = { contents: { uri: string; mimeType: string; text: string }[] };
type PromptResult = { messages: { role: "user"; content: { type: "text"; text: string } }[] };

const PLAIN_TEXT = "text/plain";
const FOCUSES = ["bugs", "security", "speed", "style"];

function plainText(uri: URL, text: string): ResourceResult {
  return { contents: [{ uri: uri.href, mimeType: PLAIN_TEXT, text }] };
}

export const about = {
  name: "about",
  uri: "workspace://about",
  config: { description: "What this server is.", mimeType: PLAIN_TEXT },
  read: (uri: URL): ResourceResult =>
    plainText(uri, dates.areEnabled ? "A small workspace server, with dates." : "A small workspace server."),
};

export const greeting = {
  name: "greeting",
  template: "workspace://greeting/{name}",
  config: { description: "Greets someone by name.", mimeType: PLAIN_TEXT },
  read: (uri: URL, { name }: Record<string, unknown>): ResourceResult =>
    plainText(uri, `Hello, ${decodeURIComponent(String(name))}!`),
};

export const reviewFile = {
  name: "review_file",
  description: "Asks for a review of a file.",
  completeFocus: (typed = ""): string[] => FOCUSES.filter((focus) => focus.startsWith(typed)),
  get: ({ path, focus = "bugs" }: { path: string; focus?: string }): PromptResult => ({
    messages: [{ role: "user", content: { type: "text", text: `Review ${path} for ${focus}.` } }],
  }),
};
