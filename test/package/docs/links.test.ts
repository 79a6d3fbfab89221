import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../support/cli.ts";
import { PAGES, read } from "./pages.ts";

const prose = (page) => read(page).replace(/^```.*?^```/gms, "");
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("every link of %s leads somewhere", (page) => {
  const broken = [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? posix.join(posix.dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README links every page of the manual", () => {
  expect(PAGES.filter((page) => page.startsWith("docs/") && !read("README.md").includes(`(${page})`))).toEqual([]);
});
