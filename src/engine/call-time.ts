import { mayHoldClock } from "../compare/answers/clock.ts";
import type { Answer, CallTime } from "../model/answer.ts";
import { textOfAnswer } from "../model/answer-text.ts";

const SINCE = Math.floor(performance.timeOrigin);

/** Of something that has just ended. */
export function callTimeOf(from = SINCE): CallTime {
  const to = Date.now();
  return { since: SINCE, from, to, zone: 0 - new Date(to).getTimezoneOffset() };
}

/** Only an answer that may hold a clock says when it was given, so that all others stay equal from run to run. */
export function withTime(answer: Answer, from: number | undefined): Answer {
  return mayHoldClock(textOfAnswer(answer), Date.now()) ? { ...answer, time: callTimeOf(from) } : answer;
}
