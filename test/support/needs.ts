import { test } from "vitest";

const full = process.env.MCP_RIGOR_FULL === "1";

/** A test that needs more than Node. Without it the test skips and says why; in CI it fails. */
export function testNeeding(what, present) {
  return (name, body, timeout?) =>
    test(
      name,
      (context) => {
        if (present) return body(context);
        if (full) throw new Error(`This test needs ${what}, and MCP_RIGOR_FULL=1 lets nothing skip.`);
        context.skip(`needs ${what}`);
      },
      timeout,
    );
}
