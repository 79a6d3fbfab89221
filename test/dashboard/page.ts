import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { expect, onTestFinished } from "vitest";
import { atEndOfFile } from "../support/file-end.ts";
import { testNeeding } from "../support/needs.ts";
import { chromiumPath, launch } from "./browser.ts";

export const testInChromium = testNeeding("Chromium", chromiumPath);

let browser = null;

function launchForThisFile() {
  atEndOfFile.push(async () => {
    const launched = await browser;
    browser = null;
    await launched.close();
  });
  return launch();
}

/** Opens a report from disk. The test fails if the page errs, logs, opens a prompt or asks for anything else. */
export async function open(file, hash = "", options = {}) {
  browser ??= launchForThisFile();
  const page = await (await browser).newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${url}#${hash}`);
  return page;
}

/** Each element's text as it is drawn, on one line. */
export async function texts(page, selector) {
  return (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

/** What axe-core has against the page as it stands. Its script goes in past the page's content security policy. */
export async function violationsOn(page) {
  if (!(await page.evaluate("Boolean(window.axe)"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

export function focused(page) {
  return page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
}

/** Starts `work` for the first test that needs it, so that nothing runs where the tests skip. */
export function once(work) {
  let result = null;
  return () => {
    result ??= work();
    return result;
  };
}
