// The clock of a simulated day. Steps are the day's own, and times are seconds since 1970 as the clock shows them.
import { counted } from "../../grid/page/dom.js";
import { dayStep, partitionPoint } from "./plan.js";

export const HOUR = 3600;
const DAY = 24 * HOUR;

/**
 * @typedef {object} Clock
 * @property {number} seconds of a step
 * @property {[number, number][]} times the first request's step and time, and again wherever the clock was set. Random requests have none
 * @property {boolean} hasDates
 *
 * @typedef {import("./plan.js").Plan} Plan
 */

/**
 * @param {Clock} clock
 * @param {number} step
 */
export function timeAt({ seconds, times }, step) {
  const [from, time] = times[Math.max(0, partitionPoint(times, ([own]) => own <= step) - 1)] ?? [0, 0];
  return Math.floor(time + (step - from) * seconds + 1e-6);
}

/**
 * The first step at or after a time.
 * @param {Clock} clock
 * @param {number} time
 */
export function stepAt({ seconds, times }, time) {
  const [from, own] = times.findLast(([, own]) => own <= time) ?? times[0] ?? [0, 0];
  return Math.max(0, from + Math.ceil((time - own) / seconds - 1e-6));
}

/** @type {(time: number) => number} */
const midnightOf = (time) => Math.floor(time / DAY) * DAY;

/** @param {Clock} clock */
export const firstMidnight = ({ times }) => midnightOf(times[0]?.[1] ?? 0);

/** @type {(time: number) => string} */
export const timeOfDay = (time) => new Date(1000 * (time - midnightOf(time))).toISOString().slice(11, 19);

/**
 * `undefined` if all that the page plays lies within one day.
 * @param {Plan} plan
 * @param {number} time
 */
export function dayOf(plan, time) {
  const { clock } = plan;
  if (!clock || timeAt(clock, dayStep(plan, plan.steps.count)) < firstMidnight(clock) + DAY) return undefined;
  return clock.hasDates ? new Date(1000 * time).toISOString().slice(0, 10) : `day ${(midnightOf(time) - firstMidnight(clock)) / DAY + 1}`;
}

/**
 * The time of a step of the page, or without a clock its number.
 * @param {Plan} plan
 * @param {number} step
 */
export function momentOf(plan, step) {
  const own = dayStep(plan, step);
  return plan.clock ? timeOfDay(timeAt(plan.clock, own)) : `${plan.hasSteps ? "step" : "move"} ${own}`;
}

/** @type {(clock: Clock, steps: number) => string} */
export const minutesOf = ({ seconds }, steps) => ((steps * seconds) / 60).toFixed(1);

/** @type {(plan: Plan, steps: number) => string} */
export const durationOf = ({ clock }, steps) => (clock ? `${minutesOf(clock, steps)} minutes` : counted(steps, "step"));

/**
 * Reads "10:00", "2026-03-02 10:00" or "day 2 10:00:30". Without a day, it is the first time that the clock shows this.
 * @param {Clock} clock
 * @param {string} text
 */
export function readTime(clock, text) {
  const found = text.trim().match(/^(?:(\d{4}-\d\d-\d\d)[ t]+|day\s*(\d+)\s+)?([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/i);
  if (!found) return undefined;
  const [, date, day, hours, minutes, seconds = "0"] = found;
  const midnight = date ? Date.parse(date) / 1000 : firstMidnight(clock) + DAY * (Number(day ?? 1) - 1);
  const time = midnight + HOUR * Number(hours) + 60 * Number(minutes) + Number(seconds);
  const isPast = !date && !day && time + HOUR <= (clock.times[0]?.[1] ?? 0);
  return Number.isFinite(time) ? time + (isPast ? DAY : 0) : undefined;
}
