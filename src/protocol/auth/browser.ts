import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** No shell sees the address, which a server chose. Where there is no browser, the printed address serves. */
export function openBrowser(page: URL): void {
  const { BROWSER } = process.env;
  const [file = "xdg-open", ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? []);
  spawn(file, [...args, page.href], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
