import { expect } from "vitest";
import { open, testInChromium, texts, violationsOn } from "../dashboard/page.ts";
import { project } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { JAVASCRIPT, NODE_PROJECT, registryOf } from "./servers.ts";

inProcess();

testInChromium(
  "the dashboard shows a server's source as text, with the lines that never ran marked",
  async () => {
    const markup = "// </script><img src=x onerror=alert(1)>";
    const folder = project({
      ...NODE_PROJECT,
      "server.js": JAVASCRIPT + markup,
      "mcp-rigor.yaml": registryOf({
        plain: { command: "node", args: ["server.js"] },
        absent: { command: "./absent" },
      }),
    });
    await folder.run(["test", "--coverage"]);

    const page = await open(folder.path("test-results/report.html"), "tab=coverage");
    await page.locator(".coverage summary", { hasText: "server.js" }).click();
    await page.locator(".source").waitFor();

    expect(await texts(page, ".coverage h2")).toEqual(["plain: 63.6%", "absent could not be measured"]);
    expect(await texts(page, ".source .bad th")).toEqual(["10", "16", "17"]);
    expect(await texts(page, ".source td:last-child")).toContain(markup);
    expect(await violationsOn(page)).toEqual([]);
  },
  60_000,
);
