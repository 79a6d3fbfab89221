import { UUID } from "../../base/text/uuid.ts";

export interface StringFormat {
  /** Well-formed values, the plainest first. */
  samples: string[];
  /** Values that only look well-formed. */
  malformed: string[];
  /** What else is well-formed, for values that come from specs or the schema. */
  pattern: RegExp;
}

const DATE = String.raw`\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(Z|[+-]\d\d:\d\d)`;
const whole = (source: string): RegExp => new RegExp(`^(${source})$`, "i");
const words = (text: string): string[] => text.trim().split(/\s+/);

const DATES = words(`2024-01-15 2024-02-29 2023-02-28 2024-12-31 2021-01-03 2024-03-10 2024-10-27 2000-02-29 1900-02-28
  2100-03-01 1970-01-01 1969-12-31 2038-01-20 1582-10-10 0099-01-01 0001-01-01 9999-12-31 2024-01-31 2024-08-09`);
const TIMES = words(`10:20:30Z 00:00:00Z 12:00:00Z 23:59:59.999Z 10:20:30.5Z 10:20:30.123456789Z 23:30:00-08:00
  00:15:00+05:45 10:20:30+00:00 02:30:00+14:00 10:20:30z`);

const EMAIL: StringFormat = {
  samples: words("a@example.invalid A.B+c@Example.INVALID o'x@a.b.invalid 1@a-b.invalid"),
  malformed: ["a", "a@", "a b@example.invalid"],
  pattern: /^[^@\s]+@[^@\s]+\.[^@\s]+$/,
};
const BASE64: StringFormat = {
  samples: ["YWJj", "", "YQ==", "YWI=", "+/+/", "AA==", "w6k=", "/w=="],
  malformed: ["YQ", "-_-_", "YW Jj", "!"],
  pattern: /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
};

const FORMATS = new Map<string | undefined, StringFormat>(
  Object.entries({
    date: {
      samples: DATES,
      malformed: ["2023-02-29", "2024-13-01", "2024-1-5", "20240115", ""],
      pattern: whole(DATE),
    },
    time: { samples: TIMES, malformed: ["24:00:00Z", "10:20", "10:20:30"], pattern: whole(TIME) },
    "date-time": {
      samples: [
        ...TIMES.map((time) => `${DATES[0]}T${time}`),
        ...DATES.slice(1).map((date) => `${date}T02:30:00Z`),
        "2016-12-31T23:59:60Z",
      ],
      malformed: ["2023-02-29T00:00:00Z", "2024-01-15T10:20:30", "2024-01-15 10:20:30Z", "2024-01-15", ""],
      pattern: whole(`${DATE}T${TIME}`),
    },
    duration: {
      samples: words("P1D PT0S PT90M P1W P1Y2M3DT4H5M6S P1M PT1M PT36H"),
      malformed: ["P", "1D", "PT"],
      pattern: /^P(?=.)(\d+[YMWD])*(T(\d+[HMS])+)?$/,
    },
    uuid: {
      samples: words(`123e4567-e89b-42d3-a456-426614174000 123E4567-E89B-42D3-A456-426614174000
        00000000-0000-0000-0000-000000000000 ffffffff-ffff-ffff-ffff-ffffffffffff 018f3a2b-7c4d-7e5f-8a6b-0123456789ab`),
      malformed: ["123e4567e89b42d3a456426614174000", "{123e4567-e89b-42d3-a456-426614174000}", "a"],
      pattern: whole(UUID),
    },
    "json-pointer": {
      samples: ["/a", "", "/", "/a/0", "/a~1b", "/a~0b", "/~01", "/-", "/01"],
      malformed: ["a", "/~2"],
      pattern: /^(\/([^~/]|~[01])*)*$/,
    },
    regex: {
      samples: [..."a . ^a a$ a|b a*? (a)(b)? [^a] (?=a) (a)\\1".split(" "), "", "\\d", "\\w+", "\\s", "\\b"],
      malformed: ["(", "[a", "*"],
      pattern: /^/,
    },
    email: EMAIL,
    "idn-email": EMAIL,
    byte: BASE64,
    base64: BASE64,
  }),
);

export function formatNamed(name: string | undefined): StringFormat | undefined {
  return FORMATS.get(name);
}

/** Any text fits a format that is not known here. */
export function fitsFormat(name: string | undefined, text: string): boolean {
  const format = FORMATS.get(name);
  return !format || (format.pattern.test(text) && !format.malformed.includes(text));
}
