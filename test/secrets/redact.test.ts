import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clip, clipStart, keepUncut } from "../../src/base/text/clip.ts";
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

describe("however it is escaped", () => {
  const secret = "Zq7v/Kx 2w+é😀9==";
  const redactor = new Redactor([{ name: "KEY", value: secret }], ["sk-\\w+=="]);
  const unicode = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const percent = (text) => Buffer.from(text).toString("hex").replace(/../g, "%$&");

  it.each([
    ["Gson's JSON", secret.replaceAll("=", unicode), ""],
    ["every unit of JSON", secret.replace(/./gs, unicode), ""],
    ["that in JSON", JSON.stringify(secret.replaceAll("=", unicode)).slice(1, -1), ".json"],
    ["every byte of a URL", percent(secret), ".escaped"],
    ["a URL in a URL", encodeURIComponent(encodeURIComponent(secret)), ".url.escaped"],
    ["HTML", secret.replace(/[=é😀]/gu, (one) => `&#${one.codePointAt(0)};`), ".escaped"],
    ["base64 in Gson's JSON", base64(secret).replaceAll("=", unicode), ".base64"],
  ])("%s", (_, spelled, suffix) => {
    expect(redactor.text(`a\\n(${spelled})%20`)).toBe(`a\\n([redacted:KEY${suffix}])%20`);
  });

  it("JSON in base64, and base64 in lines", () => {
    const token = base64(`{"sub":"someone","key":"${secret.replaceAll("=", unicode)}","n":1}`, "base64url");
    expect(redactor.text(token)).toMatch(/^eyJzdWIi\w+\[redacted:KEY.escaped\]\w{8,}$/);
    const wrapped = base64("x".repeat(50) + secret).replace(/.{76}/, "$&\r\n");
    expect(redactor.text(wrapped)).toMatch(/^(eHh4)+\w{0,4}\[redacted:KEY.base64[\w.-]*\][\w=]{0,3}$/);
  });

  it("a pattern's match too", () => {
    expect(redactor.text('{"k":"sk-abc\\u003d\\u003d"} sk-d%3D%3d')).toBe(
      '{"k":"[redacted:pattern]"} [redacted:pattern]',
    );
  });
});

describe("inside another value", () => {
  it.each([
    `{"Authorization":"Bearer ${SECRET}","Notion-Version":"2022-06-28"}`,
    `[{"db":{"password":"${SECRET.replace("-", "\\u002d")}"}}]`,
    `{"db":"Server=h;Password=${SECRET}"}`,
    `{'apiKey': '${SECRET}'}`,
    `Server=h;Password=${SECRET};Database=d`,
    `Driver={SQL};PWD={${SECRET}};`,
    `AccountName=me;AccountKey=${SECRET}`,
    `host=h password='${SECRET}' dbname=d`,
    `x-team=1,x-api-key=${SECRET}`,
    `Authorization: Bearer ${SECRET}`,
    `-Xmx1g -Ddb.password=${SECRET}`,
    `--verbose --token ${SECRET}`,
    `me:${SECRET}@tcp(h:3306)/db`,
    `redis://:first-one@a,redis://:${SECRET}@b`,
  ])("%s", (value) => {
    const entries = [
      { env: { X: value } },
      { env: { Y: "${env.X}" } },
      { inheritEnv: ["X"] },
      { args: ["--set", value] },
    ];
    for (const entry of entries) {
      expect(redactorFor(entry, { X: value }).text(`${SECRET} 2022-06-28`)).toMatch(
        /^\[redacted:[\w.-]+\] 2022-06-28$/,
      );
    }
  });

  it("a password with a space is one secret", () => {
    const redactor = redactorFor({ env: { DB: "Password=correct horse;Server=h" } });
    expect(redactor.text("correct horse is correct")).toBe("[redacted:DB-Password] is correct");
  });
});

describe("structure", () => {
  const names = { ids: ["pg-16"], others: ["db_main_query/a"] };
  const secrets = ["postgres", "pg-16", "db_main"].map((value, at) => ({ name: `S${at}`, value }));
  const redactor = new Redactor(secrets, ["\\d\\d"], 1000, names);

  it.each(["postgres", "db_main"])("keeps %s in keys and in the names of tools, and in no value", (word) => {
    const withValue = (value) => ({
      [word]: value,
      text: `{"${word}_rows": "${value}"}`,
      tools: [{ name: word, description: value }],
    });
    const mark = redactor.text(word);
    expect([mark, redactor.json(withValue(word))]).toEqual([expect.stringContaining("[redacted:S"), withValue(mark)]);
  });

  it("keeps ids, paths and rules in a result", () => {
    const resultWith = (value) => ({
      rerun: ["-i", "postgres", "--server", `postgres=PASS=${value} x`],
      implementations: [{ id: "pg-16@recorded", warnings: [{ code: "w", message: value }] }],
      cases: [
        {
          id: "postgres_query/a",
          compare: { ignore: ["$.postgres[10]"] },
          steps: [{ params: { name: "postgres_query", arguments: { postgres: value } } }],
          cells: { "pg-16": { status: "failed", message: value, stderr: value } },
          differences: [{ path: "$.postgres", message: "postgres differs" }],
        },
      ],
      baseline: { entries: [{ case: "postgres_query/a", reason: "postgres rounds" }] },
    });
    expect(redactor.seal(resultWith("postgres"))).toEqual(resultWith("[redacted:S0]"));
  });

  it("keeps apart two keys that a pattern hides", () => {
    expect(Object.values(redactor.json({ a11: 1, a22: 2 }))).toEqual([1, 2]);
  });
});

it("a spec's secrets are taken out under any name, and become variables where they can", () => {
  const redactor = new Redactor([
    { name: "KEY", value: SECRET, variable: "KEY" },
    { name: "password", value: "another-one-18" },
  ]);
  const specWith = (first, second) => {
    const input = { state: first, type: [second], status: { command: `x ${first}` } };
    return { tests: [{ files: { a: first }, steps: [{ tool: { name: "t", arguments: input } }] }] };
  };
  expect(redactor.spec(specWith(SECRET, "another-one-18"))).toEqual(specWith("${env.KEY}", "[redacted:password]"));
});

it("an excerpt drops a match that it would cut", () => {
  const allowCuts = keepUncut(new Redactor([], ["BEGIN \\w{8} END"]).uncuttable);
  const text = "a BEGIN Zq7vKx2w END z";
  const excerpts = [clip(text, 12), clipStart(text, 12)];
  allowCuts();
  expect([...excerpts, clip(text, 12)]).toEqual(["a …", "… z", "a BEGIN Zq7v…"]);
});
