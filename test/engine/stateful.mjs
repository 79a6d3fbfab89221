// Keeps state. `--mode` picks how it differs from the others.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { flags, serve } from "../../fixtures/servers/lib/serve.mjs";

const { mode } = flags;
let items = [];
let meeting;

serve({
  revisions: ["2025-11-25"],
  tools: {
    /** Appends to the file STORE. */
    note({ text }) {
      appendFileSync(process.env.STORE, mode === "upper" ? text.toUpperCase() : text);
      return "noted";
    },
    /** Inserts into PostgreSQL. */
    insert({ body }) {
      const input = `INSERT INTO notes (body) VALUES (${mode === "nulls" ? "NULLIF(:'body', '')" : ":'body'"}) RETURNING id`;
      return execFileSync("psql", ["-qAt", "-v", `body=${body}`], { input }).toString();
    },
    save({ text }) {
      if (mode !== "forgetful")
        writeFileSync(join(process.env.ROOT, "out.txt"), mode === "upper" ? text.toUpperCase() : text);
      return "saved";
    },
    async add({ item }) {
      const before = items;
      await pause(20);
      items = [...(mode === "racy" ? before : items), item];
      return `Added item ${process.pid}.`;
    },
    count: () => String(items.length),
    /** Answers only once a second call has come. */
    meet: () =>
      new Promise((resolve) => {
        if (!meeting) meeting = resolve;
        else for (const each of [meeting, resolve]) each("met");
      }),
    type: ({ value }) => typeof value,
    work(_, { notify, params }) {
      const progressToken = params._meta?.progressToken;
      if (progressToken)
        notify("notifications/progress", { progressToken, progress: 1, total: mode === "racy" ? 2 : 1 });
      notify("notifications/message", { level: "info", data: "working" });
      return "done";
    },
    /** Does what the nth of `runs` says, counting over all its processes. */
    waver({ runs }) {
      const count = existsSync("runs") ? readFileSync("runs").length : 0;
      appendFileSync("runs", "x");
      return runs[count] === "exit" ? process.exit(9) : { content: [], structuredContent: runs[count] };
    },
  },
});
