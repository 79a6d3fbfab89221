// The mask `clock`. Times agree where they are written alike and lie equally far from the calls that gave them.

import { DAY, MINUTE, type Time, timesIn } from "../../base/text/times.ts";
import type { CallTime } from "../../model/answer.ts";

/** A time that may have been read off a clock, and when its case ran. */
export interface ClockReading extends Time {
  call: CallTime;
}

/** A text with its readings. */
export interface Clocks {
  text: string;
  readings: ClockReading[];
}

/** A file system's clock lags, and a time may be rounded up. */
const SLACK_MS = 1000;
const FURTHEST_BACK = 400 * DAY;
const FURTHEST_AHEAD = 4000 * DAY;
const UNITS = [
  ["d", DAY],
  ["h", 60 * MINUTE],
  ["m", MINUTE],
] as const;

function isNear({ ms, hasDate }: Time, now: number): boolean {
  return !hasDate || (ms > now - FURTHEST_BACK && ms < now + FURTHEST_AHEAD);
}

export function mayHoldClock(text: string, now: number): boolean {
  for (const time of timesIn(text)) if (isNear(time, now)) return true;
  return false;
}

export function clocksIn(text: string, call: CallTime | undefined): Clocks | undefined {
  if (!call) return undefined;
  const readings: ClockReading[] = [];
  for (const time of timesIn(text)) if (isNear(time, call.from)) readings.push(Object.assign(time, { call }));
  return readings.length > 0 ? { text, readings } : undefined;
}

/** The text with something else in the place of each reading. */
export function withReadingsReplaced(
  { text, readings }: Clocks,
  write: (reading: ClockReading, at: number) => string,
): string {
  let [written, end] = ["", 0];
  for (const [at, reading] of readings.entries()) {
    written += text.slice(end, reading.index) + write(reading, at);
    end = reading.index + reading.text.length;
  }
  return written + text.slice(end);
}

/** Equal for texts that differ at most in their distances. */
export function outlineOf(clocks: Clocks): string {
  return withReadingsReplaced(clocks, ({ form }) => `<clock ${form}>`);
}

export function clocksAgree(a: Clocks, b: Clocks): boolean {
  return (
    outlineOf(a) === outlineOf(b) && a.readings.every((one, at) => readingsAgree(one, b.readings[at] as ClockReading))
  );
}

export function readingsAgree(a: ClockReading, b: ClockReading): boolean {
  if (a.text === b.text) return true;
  // A time without an offset may be local, and so may turn its date at another moment than UTC does.
  return a.form === b.form && [false, true].some((isLocal) => areEquallyFar(a, b, isLocal && !a.offset));
}

function areEquallyFar(a: ClockReading, b: ClockReading, isLocal: boolean): boolean {
  const [[least, most], [otherLeast, otherMost]] = [distanceOf(a, isLocal), distanceOf(b, isLocal)];
  return (least <= otherMost && otherLeast <= most) || (isEarlier(a, isLocal) && isEarlier(b, isLocal));
}

/** It names the distance, so that a difference reads the same in every run. A distance that is not round stays a time. */
export function standInOf(reading: ClockReading): string {
  const distance = roundDistanceOf(reading);
  return distance ? `<clock ${distance} ${reading.form}>` : reading.text;
}

/** For a name, which is paired by its text alone, and so must not depend on how soon the call followed the start. */
export function standInOfName(reading: ClockReading): string {
  return [false, !reading.offset].some((isLocal) => isEarlier(reading, isLocal) || isNow(reading, isLocal))
    ? `<clock now ${reading.form}>`
    : reading.text;
}

/** Such as `now`, `now+15m`, or `earlier` for a time between the start of the run and that of the case. */
export function roundDistanceOf(reading: ClockReading): string | undefined {
  if (isNow(reading, false)) return "now";
  if (isEarlier(reading, false)) return "earlier";
  const [least, most] = distanceOf(reading, false);
  for (const [name, ms] of UNITS) {
    const count = Math.ceil(least / ms);
    if (count * ms <= most && (ms > MINUTE || isRoundInMinutes(count)))
      return `now${count > 0 ? "+" : ""}${count}${name}`;
  }
  return undefined;
}

/** Any fixed time lies a whole number of minutes away for some seconds of each minute. */
function isRoundInMinutes(count: number): boolean {
  return Math.abs(count) <= 120 || count % 15 === 0;
}

/** Whether a single reading is enough to take it for a clock. Any date lies a round number of days away. */
export function isRunning(reading: ClockReading): boolean {
  const distance = roundDistanceOf(reading);
  return distance === "now" || distance === "earlier" || (distance !== undefined && reading.unit <= 1000);
}

function isNow(reading: ClockReading, isLocal: boolean): boolean {
  const [least, most] = distanceOf(reading, isLocal);
  return least <= 0 && most >= 0;
}

/** Such as the start of the server, the time of a fixture's file, or that of a row from an earlier case. */
function isEarlier(reading: ClockReading, isLocal: boolean): boolean {
  const { since, from } = reading.call;
  const ms = instantOf(reading, isLocal);
  return reading.unit < DAY && ms + reading.unit + SLACK_MS > since && ms <= from;
}

/** The least and the most that may have been added to the clock, which was read at some moment of the case. */
function distanceOf(reading: ClockReading, isLocal: boolean): [number, number] {
  const { from, to, zone } = reading.call;
  const shift = isLocal ? zone * MINUTE : 0;
  const unit = Math.max(reading.unit, 1000);
  const since = (moment: number): number =>
    (Math.floor(instantOf(reading, false, shift) / unit) - Math.floor((moment + shift) / unit)) * unit;
  return [since(to + SLACK_MS), since(from - SLACK_MS)];
}

/** A time of day is taken for the one nearest to the call. */
function instantOf({ ms, hasDate, call }: ClockReading, isLocal: boolean, callShift = 0): number {
  const own = isLocal ? ms - call.zone * MINUTE : ms;
  return hasDate ? own : own + Math.round((call.from + callShift - own) / DAY) * DAY;
}
