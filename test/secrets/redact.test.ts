import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clip, clipStart } from "../../src/base/text/clip.ts";
import { Redactor } from "../../src/secrets/redactor.ts";
import { SecretFinder } from "../../src/secrets/secrets.ts";

const SECRET = "made-up-value-17";

function redactorFor({ redact = [], ...entry }, environment = {}) {
  const finder = new SecretFinder(environment);
  finder.implementation({ args: [], env: {}, headers: {}, inheritEnv: false, ...entry });
  finder.registry({ redact });
  return new Redactor(finder.secrets);
}

const base64 = (text, alphabet = "base64") => Buffer.from(text).toString(alphabet);

describe("what is a secret", () => {
  it.each([
    ["X", { args: ["--name", "a ${env.X}"] }],
    ["X", { env: { NAME: "${env.X}" } }],
    ["X", { url: "http://127.0.0.1/${env.X}/mcp" }],
    ["X", { headers: { Authorization: "Bearer ${env.X}" } }],
    ["X", { redact: ["${env.X}"] }],
    ["MY_TOKEN", { inheritEnv: true }],
    ["MY_TOKEN", { inheritEnv: ["MY_TOKEN"] }],
    ["MY_TOKEN", { build: { args: [], env: {} } }],
    ...["API_KEY", "apiKey", "DB_PASSWORD", "GITHUB_PAT", "CLIENT_SECRET"].map((name) => [
      name,
      { env: { [name]: SECRET } },
    ]),
    ["token", { args: ["--token", SECRET] }],
    ["api-key", { args: [`--api-key=${SECRET}`] }],
    ["Authorization", { args: ["--header", `Authorization: Bearer ${SECRET}`] }],
    ["Authorization-2", { headers: { Authorization: `Basic ${base64(`me:${SECRET}`)}` } }],
    ["X-Tenant", { headers: { "X-Tenant": SECRET } }],
    ["Cookie-2", { headers: { Cookie: `a=1; session=${SECRET}` } }],
    ["url-credential", { url: `http://me:${SECRET}@127.0.0.1/mcp` }],
    ["url-credential", { env: { DATABASE_URL: `postgres://me:${SECRET}@127.0.0.1/db` } }],
    ["access_token", { url: `http://127.0.0.1/mcp?v=1&access_token=${SECRET}` }],
    ["clientSecret", { oauth: { clientSecret: SECRET } }],
    ["listed-1", { redact: [SECRET] }],
    ["listed-2", { redact: ["another one", SECRET] }],
  ])("%s in %j", (name, entry) => {
    expect(redactorFor(entry, { X: SECRET, MY_TOKEN: SECRET }).text(`got ${SECRET}.`)).toBe(`got [redacted:${name}].`);
  });

  it("short and harmless values do not shred the text", () => {
    const env = {
      LEVEL: "${env.LEVEL}",
      DEBUG: "${env.DEBUG}",
      MODE: "${env.MODE}",
      USE_AUTH: "true",
      API_KEY: "1",
      MAX_TOKENS: "4096",
      TOKEN_TTL: "3600",
      SORT_KEY: "name",
      KEY_FILE: "/etc/key.pem",
      AUTH_HEADER: "Authorization",
      KEYBOARD: "dvorak-layout",
    };
    const entry = { env, headers: { Accept: "application/json" }, inheritEnv: true };
    const redactor = redactorFor(entry, { LEVEL: "error", DEBUG: "1", MODE: "production", PWD: "/home/me" });
    const line = `error 1 production /home/me application/json ${Object.values(env).join(" ")}`;
    expect(redactor.text(line)).toBe(line);
  });
});

describe("the spellings of a secret", () => {
  const secret = 'pä ss/"w+rd"<&>\\9';
  const redactor = new Redactor([{ name: "KEY", value: secret }]);
  const escaped = JSON.stringify(secret).slice(1, -1);

  it.each([
    ["plain", secret],
    ["JSON", escaped],
    ["JSON in JSON", JSON.stringify(escaped).slice(1, -1), ".json"],
    ["Python's JSON", escaped.replace("ä", "\\u00e4")],
    ["Go's JSON", escaped.replace("<&>", "\\u003c\\u0026\\u003e")],
    [".NET's JSON", String.raw`p\u00E4 ss/\u0022w\u002Brd\u0022\u003C\u0026\u003E\\9`],
    ["a URL's part", encodeURIComponent(secret), ".url"],
    ["a form", new URLSearchParams({ v: secret }).toString().slice(2), ".url-3"],
    ["base64", base64(secret), ".base64"],
    ["base64url", base64(secret, "base64url"), ".base64"],
  ])("%s", (_, spelled, suffix = "") => {
    expect(redactor.text(`(${spelled})`)).toBe(`([redacted:KEY${suffix}])`);
  });

  it("inside a longer base64 text, at any offset", () => {
    fc.assert(
      fc.property(fc.string(), fc.string({ minLength: 8 }), fc.string(), (before, value, after) => {
        const safe = new Redactor([{ name: "K", value }]).text(base64(before + value + after));
        expect(safe).toContain("[redacted:K.base64");
      }),
      { seed: 20260728, numRuns: 200 },
    );
  });

  it("one line of a key that has several", () => {
    const key = new Redactor([{ name: "PEM", value: "-----BEGIN-----\nMADEUPMADEUPMADEUP\n-----END-----" }]);
    expect(key.text("bad line MADEUPMADEUPMADEUP")).toBe("bad line [redacted:PEM.line]");
  });

  it("the part that is left where text was cut", () => {
    expect(redactor.text(clip(`a ${secret}`, 12))).toBe("a [redacted:KEY]…");
    expect(redactor.text(clipStart(`${secret} z`, 12))).toBe("…[redacted:KEY] z");
  });
});

describe("a redactor", () => {
  const secrets = { KEY: SECRET, LONGER: `${SECRET}-more`, PIN: "73519", WORD: "redacted", STATUS: "passed" };
  const redactor = new Redactor(
    Object.entries(secrets).map(([name, value]) => ({ name, value })),
    ["sk-\\w+", "[a-z]{7}\\]"],
  );

  it("takes the longest secret, and leaves its own marks alone", () => {
    const once = redactor.text(`${SECRET}-more sk-abc`);
    expect(once).toBe("[redacted:LONGER] [redacted:pattern]");
    expect(redactor.text(once)).toBe(once);
  });

  it("lets a pattern cover a secret and what is around it", () => {
    expect(new Redactor([{ name: "K", value: SECRET }], ["id=\\S+"]).text(`id=a${SECRET}b c`)).toBe(
      "[redacted:pattern] c",
    );
  });

  it("redacts keys and numbers", () => {
    expect(redactor.json({ [SECRET]: [73519, 7] })).toEqual({ "[redacted:KEY]": ["[redacted:PIN.number]", 7] });
  });

  it("redacts every part of an answer, and returns a clean one itself", () => {
    const answerWith = (word) => ({
      steps: [
        null,
        { method: "m", outcome: "success", result: { type: word }, error: { message: word }, asked: [{ word }] },
      ],
      files: { [word]: { kind: "file", text: word }, link: { kind: "symlink", target: word } },
    });
    expect(redactor.answer(answerWith(SECRET))).toEqual(answerWith("[redacted:KEY]"));
    const clean = answerWith("plain");
    expect(redactor.answer(clean)).toBe(clean);
  });

  it("seals a result without breaking its own words", () => {
    const resultWith = (word) => ({
      status: "passed",
      rerun: ["--server", `a=x ${word}`],
      implementations: [
        {
          serverInfo: { type: word },
          surface: { tools: [{ state: word }] },
          diagnosis: { stage: "start", command: word },
        },
      ],
      cases: [
        { steps: [{ params: { command: word, [word]: 1 } }], cells: { reference: { status: "passed", stderr: word } } },
      ],
      tools: [{ implementations: { go: { state: "parity" } } }],
    });
    expect(redactor.seal(resultWith(SECRET))).toEqual(resultWith("[redacted:KEY]"));
  });
});
