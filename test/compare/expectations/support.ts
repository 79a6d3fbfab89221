import { mapStrings } from "../../../src/base/json/value.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";

const VALUES = new Map(Object.entries({ sandbox: "/tmp/a.b", two: 2 }));

export const context = {
  lookup: (name) => VALUES.get(name),
  limits: { ...DEFAULT_LIMITS, checkMs: 500 },
  present: (value) => mapStrings(value, (text) => text.replaceAll("s3cret", "[redacted:KEY]")),
};

export const messages = (mismatches) => mismatches.map(({ message }) => message);
