import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const chromiumPath =
  process.env.CHROMIUM_PATH ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export function launch() {
  if (!chromiumPath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM_PATH.");
  // Playwright passes --no-sandbox, which root and most containers need. Only our own pages are opened.
  return chromium.launch({ executablePath: chromiumPath });
}
