import { expect } from "vitest";
import { greenRun, runFullOf } from "../report/sample.ts";
import { inProcess } from "../support/in-process.ts";
import { open, testInChromium, texts } from "./page.ts";
import { sharedProject } from "./run.ts";

inProcess();

const MARKUP = `</script><!--<script><img src=x onerror=alert(1)><style>*{display:none}</style>"'&amp; #a=b&c`;
const FOREIGN = "main :is(img, script, style), dialog :is(img, script, style), [onerror], a:not([href^='#'])";
const folder = sharedProject();

testInChromium("markup in a server's answers, files and stderr stays text", async () => {
  const odd = { text: MARKUP, stderr: `stderr ${MARKUP}`, write: `file ${MARKUP}` };
  const testCases = [{ name: MARKUP, input: { path: "${sandbox}/a.html", odd } }];
  folder.write("specs/markup.yaml", { tools: [{ name: "save", category: MARKUP, testCases }] });
  const page = await open(await folder.run("out", "test"));
  await page.getByRole("button", { name: /^save on odd/ }).click();
  await page.reload();
  expect(await texts(page, "#case-title")).toEqual([`save/${MARKUP}`]);
  expect(await texts(page, ".line-differs")).toContain(`"text": ${JSON.stringify(MARKUP)}`);
  expect(await texts(page, "dialog pre")).toEqual(expect.arrayContaining([odd.stderr, odd.write]));
  expect(await page.locator(FOREIGN).count()).toBe(0);
});

for (const text of [MARKUP, "javascript:alert(1)", "__proto__"]) {
  testInChromium(`${text.slice(0, 20)} in every field stays text on every tab`, async () => {
    const page = await open(folder.page("full.html", greenRun(), runFullOf(text)), "q=+");
    const tabs = await page.getByRole("tab").all();
    expect(tabs).toHaveLength(6);
    for (const tab of tabs) {
      await tab.click();
      expect((await texts(page, "#content")).join()).toContain(text);
      expect(await page.locator(FOREIGN).count()).toBe(0);
    }
    for (const view of [{ tab: "checks", check: text, column: text }, { case: text }]) {
      await page.goto(page.url().replace(/#.*/, `#${new URLSearchParams(view)}`));
      await page
        .locator(view.case ? "dialog pre" : ".finding pre")
        .first()
        .waitFor();
      expect(await page.locator(FOREIGN).count()).toBe(0);
    }
  });
}

testInChromium("characters that draw nothing are spelled out", async () => {
  const run = greenRun();
  run.answers.a.steps[0].result.whole = "a\u202eb\u200bc\u00a0d";
  const page = await open(folder.page("unseen.html", run), "case=add/case 0");
  expect((await texts(page, ".answers")).join()).toContain("a\\u202eb\\u200bc\\u00a0d");
});

testInChromium("the last of 3,000 cases has its own evidence, and few are drawn at once", async () => {
  const page = await open(folder.page("large.html", greenRun(undefined, 3000)), "row=tool/add");
  expect(await page.locator("tr.case").count()).toBe(25);
  await page.getByRole("button", { name: "Show more (2,975 left)" }).click();
  expect(await page.locator("tr.case").count()).toBe(125);
  await page.getByLabel("Search").fill("2999");
  await page.getByRole("link", { name: "case 2999" }).click();
  expect(await texts(page, ".input")).toEqual(['{ "a": 2999, "b": 3 }']);
});

testInChromium("a grid with more tools than it draws at once keeps its columns", async () => {
  const run = greenRun();
  run.tools.push(...Array.from({ length: 120 }, (_, at) => ({ ...run.tools[0], name: `tool_${at}`, cases: 0 })));
  const page = await open(folder.page("tall.html", run));
  expect((await page.locator(".cell").first().boundingBox()).width).toBeGreaterThan(100);
  await page.getByRole("button", { name: "Show more (21 left)" }).click();
  expect(await page.locator("tr.tool").count()).toBe(121);
});
