import { expect, test } from "vitest";
import { clocksIn, roundDistanceOf } from "../../../src/compare/answers/clock.ts";

const now = Date.parse("2026-03-01T09:38:00Z");

test.each([
  ["2026-03-01T09:45:00Z", "now+7m"],
  ["2026-03-01T15:08:00Z", "now+330m"],
  ["2026-03-02T00:00:00Z", undefined],
])("the round distance of %s is %s, since a far time is whole minutes away by chance", (text, distance) => {
  const { readings } = clocksIn(text, { since: now, from: now, to: now, zone: 0 });
  expect(roundDistanceOf(readings[0])).toBe(distance);
});

test("a time in a file's name is read with its microseconds", () => {
  const { readings } = clocksIn("backup-20260301-093800-123456.csv", { since: now, from: now, to: now + 200, zone: 0 });
  expect(readings).toMatchObject([{ text: "20260301-093800-123456" }]);
});
