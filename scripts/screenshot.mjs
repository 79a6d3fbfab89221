// Remakes docs/dashboard.png from a real run. It needs Chromium.
//   .ci/split-and-merge && node scripts/screenshot.mjs [REPORT_HTML]
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createJiti } from "jiti";

const { launch } = await createJiti(import.meta.url).import("../test/dashboard/browser.ts");
const report = pathToFileURL(resolve(process.argv[2] ?? "test-results/report.html"));

const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 780 }, colorScheme: "light" });
  await page.goto(report.href);
  await page.screenshot({ path: fileURLToPath(new URL("../docs/dashboard.png", import.meta.url)) });
} finally {
  await browser.close();
}
