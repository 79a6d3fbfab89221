import { expect } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { focused, once, open, testInChromium, texts } from "./page.ts";
import { BASELINE, SPEC, sharedProject } from "./run.ts";

inProcess();

const folder = sharedProject();
const report = once(() => {
  folder.write("specs/all.yaml", SPEC);
  folder.write("baseline.yaml", BASELINE);
  return folder.run("out", "test", "--baseline", "baseline.yaml");
});
const shownCases = (page) => texts(page, "tr.case th");

testInChromium("the first screen has each percentage, the grid, the failures and the causes", async () => {
  const page = await open(await report());
  const { implementations } = JSON.parse(folder.read("out/results.json"));
  expect(await texts(page, ".card .figure b")).toEqual(implementations.map((one) => `${one.parityPercent}%`));
  expect(await texts(page, "tr.tool")).toEqual([
    "page lists ✓ 1 ✓ 1 ≠ schema",
    "say talk ✕ 2 of 6 ! 3 of 6 ✕ 3 of 6",
    "save files ≠ 1 of 1 ✓ 1 ✓ 1",
  ]);
  expect((await texts(page, ".tally")).at(-1)).toBe("✓ 5 ok ≠ 2 differing ✕ 1 failed ≠ 1 schema");
  const panels = (await texts(page, "aside")).join();
  expect(panels).toMatch(
    /^Failures 2 say\/rust crashes on rust \(crash\) .* say\/all fail on go, rust, odd .* Causes 5/,
  );
  expect(panels).toContain("go, rust 9007199254740993 odd 9007199254740992");
  expect(panels).toMatch(/rust gives "b" for "a" .* odd gives "c" for "a" .* rust gives "its own way" for "done"/);
  for (const selector of [".cards", ".grid", ".causes >> nth=-1"]) {
    expect((await page.locator(selector).boundingBox()).y).toBeLessThan(700);
  }
});

testInChromium("a cell opens its input, the marked answers, what was masked, stderr and the command", async () => {
  const page = await open(await report());
  await page.getByRole("button", { name: "say talk" }).click();
  await page.getByRole("button", { name: "say/odd alone on odd: differs, answer B" }).click();
  expect(await texts(page, ".answers h4")).toEqual(["Ago, rust", "Bodd"]);
  expect(await texts(page, ".line-differs")).toEqual(['"n": 9007199254740993', '"n": 9007199254740992']);
  expect(await texts(page, ".line-masked")).toEqual(['"at": 1,', '"at": 2,']);
  const [left, right] = await Promise.all([0, 1].map((at) => page.locator(".answers > *").nth(at).boundingBox()));
  expect([left.y, left.x + left.width <= right.x]).toEqual([right.y, true]);
  const [text] = await texts(page, "dialog");
  expect((await texts(page, ".input")).join()).toContain('"stderr": "rounded it\\n"');
  expect(text).toContain("Masked ignore $.structuredContent.at");
  expect(text).toContain("stderr and traces odd rounded it");
  expect(text).toContain("dist/cli.js test --baseline baseline.yaml --case 'say/odd alone'");
});

testInChromium("a case shows its files, its failed expectation, its crash or why it is accepted", async () => {
  const page = await open(await report(), "case=save/writes");
  expect(await texts(page, ".files > li")).toEqual(["≠ a.txt one", "≠ a.txt two"]);
  expect(await texts(page, ".answers h4")).toEqual(["Arust, odd", "Bgo", "Arust, odd", "Bgo"]);
  for (const [hash, wanted] of [
    ["case=say/all fail", /go, rust, odd failed · expectation .*wanted.*done/],
    ["case=say/rust crashes&column=rust", /rust error · crash .*panicked at main.rs/],
    ["case=say/accepted", /Known in the baseline rust baseline.yaml:\d+:\d+ Its SDK words it so\./],
    ["case=gone", /This run has no such case/],
  ]) {
    await page.goto(page.url().replace(/#.*/, `#${hash}`));
    await expect.poll(async () => (await texts(page, "dialog")).join()).toMatch(wanted);
  }
});

testInChromium("each filter leaves its cases, and they combine", async () => {
  const page = await open(await report());
  const after = async (action) => {
    await action;
    return (await shownCases(page)).sort();
  };
  const show = (name) => page.getByRole("button", { name }).click();
  const clear = () => page.getByRole("link", { name: "Clear filters" }).click();
  expect(await after(show("Failing 2"))).toEqual(["all fail", "rust crashes"]);
  expect(await after(show("Known 1"))).toEqual(["accepted"]);
  expect(await after(show("Diverging 4"))).toEqual(["accepted", "odd alone", "three ways", "writes"]);
  expect(await after(page.getByLabel("Category").selectOption("files"))).toEqual(["writes"]);
  await clear();
  expect(await after(page.getByLabel("Only this one differs").selectOption("odd"))).toEqual(["odd alone"]);
  await clear();
  expect(await after(page.getByLabel("Search").fill("WAYS say"))).toEqual(["three ways"]);
  await clear();
  expect(await after(page.getByRole("link", { name: "1 case, known" }).click())).toEqual(["accepted"]);
  const oddCard = page.locator(".card", { hasText: "odd" });
  expect(await after(oddCard.getByRole("link", { name: "2 differing" }).click())).toEqual(["odd alone", "three ways"]);
  expect(await after(oddCard.getByRole("link", { name: "1 failed" }).click())).toEqual(["all fail"]);
});

testInChromium("the URL keeps the view, and Back undoes a step", async () => {
  const page = await open(await report());
  await page.getByLabel("Search").fill("say");
  await page.getByRole("button", { name: "Diverging" }).click();
  await page.getByLabel("Switch between light and dark").click();
  await page.getByRole("button", { name: "say/three ways on rust" }).click();
  const copy = await open(await report(), new URL(page.url()).hash.slice(1));
  expect(await texts(copy, "main, dialog")).toEqual(await texts(page, "main, dialog"));
  expect(await copy.getByLabel("Search").inputValue()).toBe("say");
  expect(await copy.locator("html").getAttribute("data-theme")).toBe("dark");
  await page.goBack();
  await page.locator("dialog").waitFor({ state: "hidden" });
  expect(await shownCases(page)).toHaveLength(3);
});

testInChromium("the keyboard alone reaches a case, walks on and comes back", async () => {
  const page = await open(await report());
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return focused(page);
  };
  expect(await press("/")).toBe("Search");
  expect(await press("Tab", "ArrowDown", "Enter", "ArrowDown", "End", "ArrowLeft")).toMatch(
    /^say\/rust crashes on rust/,
  );
  await press("Enter", "j");
  expect(await texts(page, "#case-title")).toEqual(["say/all fail"]);
  expect(await press("Escape")).toMatch(/^say\/rust crashes on rust/);
  // The grid is one stop.
  expect(await press("Tab", "Tab")).toBe("say/rust crashes");
  await page.getByRole("tab", { name: "Matrix" }).focus();
  expect(await press("ArrowRight")).toMatch(/^Lists/);
  expect(await press("End")).toMatch(/^Run/);
});

testInChromium("a cell that says `schema` opens the differences of that schema", async () => {
  const page = await open(await report());
  await page.getByRole("button", { name: /^page on odd/ }).click();
  expect(await texts(page, ".detail")).toEqual([expect.stringContaining("limit is required")]);
});

testInChromium("the surface and timing tabs show what the run measured", async () => {
  const page = await open(await report(), "tab=surface");
  expect((await texts(page, "tbody tr")).slice(0, 2)).toEqual([
    "page tool · 1 difference ✓ agrees ✓ agrees ≠ differs",
    expect.stringContaining("limit is required"),
  ]);
  await page.getByRole("tab", { name: "Timing" }).click();
  expect(await texts(page, "tbody th")).toEqual(["Start-up", "All cases", "page", "say", "save"]);
  const { cases } = JSON.parse(folder.read("out/results.json"));
  const times = cases.flatMap(({ tool, cells }) => (tool === "say" ? cells.go.durationMs : [])).sort((a, b) => a - b);
  const [cell] = await texts(page, "tr:has(th:text-is('say'), th :text-is('say')) td");
  const shown = [...cell.matchAll(/([\d.]+) (m?s)/g)].map(([, size, unit]) => size * (unit === "s" ? 1000 : 1));
  expect(shown[0] / times[2]).toBeCloseTo(1, 0.9);
  expect(shown[1] / times[5]).toBeCloseTo(1, 0.9);
});

for (const colorScheme of ["light", "dark"]) {
  testInChromium(`${colorScheme}: text has a contrast of 4.5, and every cell a sign and a label`, async () => {
    const page = await open(await report(), "q=/&case=say/odd alone", { colorScheme });
    const { faint, brightness } = await page.evaluate(() => {
      const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
      const luminanceOf = (colors) => {
        for (const color of colors) Object.assign(pen, { fillStyle: color }).fillRect(0, 0, 1, 1);
        const linear = (value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
        const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map(linear);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      };
      const behind = (at) => (at ? [...behind(at.parentElement), getComputedStyle(at).backgroundColor] : []);
      const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
      const faint = [...document.querySelectorAll("main *, dialog *")].filter(hasText).filter((element) => {
        const ratio = luminanceOf(behind(element)) / luminanceOf([getComputedStyle(element).color]);
        return element.checkVisibility() && Math.max(ratio, 1 / ratio) < 4.5;
      });
      return { faint: faint.map(({ outerHTML }) => outerHTML), brightness: luminanceOf(behind(document.body)) };
    });
    expect(faint).toEqual([]);
    expect(brightness > 0.5).toBe(colorScheme === "light");
    expect(await page.locator(".cell[aria-label]:has(.sign:not(:empty))").count()).toBe(3 * (3 + 8));
  });
}

testInChromium("nothing overflows a phone's screen", async () => {
  const page = await open(await report(), "", { viewport: { width: 360, height: 700 } });
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  await page.goto(page.url().replace(/#.*/, "#case=say/three ways"));
  expect(await page.locator(".body").evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);
});
