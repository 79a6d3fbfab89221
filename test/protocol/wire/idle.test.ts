import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test, vi } from "vitest";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { HttpClient } from "../../../src/protocol/wire/http/client.ts";

test("a call is not written to a connection that the server closed while the runner was busy", async (t) => {
  let received = 0;
  const server = createServer((_, response) => response.end(`${++received}`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = new URL(`http://127.0.0.1:${server.address().port}/`);
  const client = new HttpClient({ url, headers: {} }, { limits: DEFAULT_LIMITS });
  t.onTestFinished(() => {
    vi.restoreAllMocks();
    client.close();
    server.close();
  });
  const post = async () => (await (await client.exchange({ method: "POST", body: "{}" })).text()).text;
  expect(await post()).toBe("1");

  // Time passes and the server hangs up, with no turn of the event loop in which the client could notice.
  vi.spyOn(performance, "now").mockReturnValue(performance.now() + 6000);
  server.closeAllConnections();
  expect(await post()).toBe("2");
});
