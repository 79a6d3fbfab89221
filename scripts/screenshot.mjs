// Remakes docs/dashboard.png from a real run. It needs Chromium, and a built dist/.
//   node scripts/screenshot.mjs [REPORT_HTML]
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createJiti } from "jiti";

const root = fileURLToPath(new URL("../", import.meta.url));
const { launch } = await createJiti(import.meta.url).import("../test/dashboard/browser.ts");
if (!process.argv[2]) {
  spawnSync(process.execPath, ["dist/cli.js", "test", "--config", "fixtures/tracker/mcp-rigor.yaml"], { cwd: root });
}
const report = pathToFileURL(resolve(process.argv[2] ?? join(root, "test-results/report.html")));

const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 780 }, colorScheme: "light" });
  await page.goto(`${report.href}#show=diverging`);
  await page.screenshot({ path: join(root, "docs/dashboard.png") });
} finally {
  await browser.close();
}
