import { expect } from "vitest";
import { check, difference, diverge, greenRun } from "../report/sample.ts";
import { focused, open, testInChromium, texts } from "./page.ts";
import { sharedProject } from "./run.ts";

const folder = sharedProject();
const numbers = (size) => Array.from({ length: size }, (_, at) => at);

function pressing(page) {
  return async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return focused(page);
  };
}

function checksPage() {
  const run = Object.assign(greenRun(["go", "rust"], 0), { command: "validate", tools: [] });
  const more = { title: "`id` comes back", url: "https://example.invalid/spec", message: "It did not." };
  run.checks = numbers(60).flatMap((at) => ["go", "rust"].map((id) => check(id, `rpc/c${at}`, "pass", more)));
  run.checks.push(
    check("go", "rpc/should", "fail", { level: "should" }),
    check("go", "rpc/open", "inconclusive"),
    check("rust", "rpc/known", "fail", { known: true, baseline: { used: [0], unused: [] } }),
  );
  run.baseline = { entries: [{ implementation: "rust", check: "rpc/known", reason: "Its SDK does so." }] };
  return folder.page("checks.html", run);
}

function surfacePage() {
  const run = Object.assign(greenRun(["go", "rust"], 0), { command: "diff", tools: [] });
  const item = (name, more = {}) => ({
    kind: "tool",
    name,
    parity: "agree",
    groups: [["go", "rust"]],
    differences: [],
    ...more,
  });
  const sides = [
    { implementations: ["go"], value: "present" },
    { implementations: ["rust"], value: "(absent)" },
  ];
  const lacking = (known) => ({
    parity: "diverge",
    known,
    groups: [["go"], ["rust"]],
    differences: [difference({ step: undefined, path: "$", kind: "presence", sides, against: ["go", "rust"], known })],
  });
  run.surface = [
    item("lacked", lacking()),
    item("excused", { ...lacking(true), baseline: { used: [0], unused: [] } }),
    ...numbers(210).map((at) => item(`t${at}`)),
  ];
  run.baseline = { entries: [{ implementation: "rust", surface: "tool/excused", reason: "It comes next year." }] };
  return folder.page("surface.html", run);
}

testInChromium("checks: a failed SHOULD is a warning, and a known one gives its reason", async () => {
  const page = await open(checksPage(), "check=rpc/known&column=rust");
  expect(await texts(page, ".tally")).toEqual(["✓ 60 ok △ 1 warning ? 1 inconclusive", "✓ 60 ok ≈ 1 known"]);
  expect(await page.locator("main .bad").count()).toBe(0);
  expect((await texts(page, ".detail")).join()).toContain("Its SDK does so.");
  expect(await texts(page, "tr.check:has-text('rpc/c59') small code")).toEqual(["id"]);
});

testInChromium("checks: a link scrolls to its check, and the arrows lead through its details and on", async () => {
  const page = await open(checksPage(), "tab=checks&check=rpc/c50&column=go");
  const { y } = await page.locator("[aria-expanded=true]").boundingBox();
  expect([y > 0, y < 800]).toEqual([true, true]);
  const press = pressing(page);
  await page.locator("[aria-expanded=true]").focus();
  expect(await press("ArrowDown")).toBe("Specification");
  expect(await press("ArrowDown")).toBe("rpc/c51 on go: pass");
  expect(await press("ArrowUp", "ArrowUp", "ArrowRight")).toBe("rpc/c50 on rust: pass");

  await press(...Array(25).fill("ArrowUp"));
  const head = await page.locator("thead th").last().boundingBox();
  expect((await page.locator(":focus").boundingBox()).y).toBeGreaterThanOrEqual(head.y + head.height);
});

testInChromium("surface: a lacking tool is missing, with a filter and the baseline's reason", async () => {
  const page = await open(surfacePage());
  await page.getByRole("button", { name: "Missing 2" }).click();
  expect(await texts(page, "tr.tool td")).toEqual(["• listed", "∅ missing", "• listed", "∅ missing"]);
  await page.getByRole("button", { name: /^excused/ }).click();
  expect((await texts(page, ".detail")).at(-1)).toContain("It comes next year.");
});

testInChromium("showing more keeps the focus in place, and a grid keeps one stop for Tab", async () => {
  const page = await open(surfacePage());
  await page.getByRole("button", { name: "Show more (12 left)" }).focus();
  const press = pressing(page);
  expect(await press("Enter")).toMatch(/^t198/);
  expect(await press("ArrowDown")).toMatch(/^t199/);
  expect(await page.locator(".grid [tabindex='0'], .grid button:not([tabindex])").count()).toBe(1);

  const run = greenRun();
  run.answers.a.steps[0].result.whole = numbers(100);
  const long = await open(folder.page("long.html", run), "case=add/case 0");
  await long.getByRole("button", { name: /^Show \d+ lines/ }).focus();
  expect(await pressing(long)("Enter")).toBe("28,");
});

testInChromium(
  "Back undoes a search but not the theme, and a selection dragged out of a case leaves it open",
  async () => {
    const page = await open(folder.page("back.html", diverge(greenRun())));
    await page.getByLabel("Search").pressSequentially("case 1");
    await page.getByLabel("Switch between light and dark").click();
    await page.goBack();
    await expect.poll(() => page.getByLabel("Search").inputValue()).toBe("");
    expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");

    await page.getByRole("link", { name: "add/case 1" }).click();
    await page.locator(".input").hover();
    await page.mouse.down();
    await page.mouse.move(3, 3);
    await page.mouse.up();
    expect(await page.locator("dialog").isVisible()).toBe(true);
    await page.mouse.click(3, 3);
    expect(await page.locator("dialog").isVisible()).toBe(false);
  },
);

testInChromium("on a phone the columns' names stay in view, each on one line", async () => {
  const run = greenRun(["typescript", "python", "go", "rust", "csharp"], 60);
  const page = await open(folder.page("phone.html", run), "row=tool/add", { viewport: { width: 390, height: 700 } });
  await page.getByRole("button", { name: /^Show more/ }).click();
  await page.getByRole("link", { name: "case 59" }).scrollIntoViewIfNeeded();
  const name = page.locator("thead th span").first();
  expect(await name.evaluate((span) => span.getClientRects().length)).toBe(1);
  await expect.poll(async () => (await name.boundingBox()).y).toBeGreaterThanOrEqual(0);
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(700);
});
