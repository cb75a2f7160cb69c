// How a position and its moves rose and fell over the years.

import { element } from "../elements.js";
import { range } from "../go/points.js";
import { digits, moveName, quiet } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Year} from "../replies.js" */
/** @import {Choice, Results} from "../results.js" */
/** @typedef {{name: string, years: number[]}} Period */
/** @typedef {{name: string, games: number, of: number}} Bar */

const SMALL_BARS = 12;
const LARGE_BARS = 100;
const CHARTED_MOVES = 5;
/** A move that is rarer than this, beside the most played one, has too few games for a chart. */
const CHARTED_SHARE = 0.02;
/** The share of the games that a chart's start may leave out, so a few old ones do not squeeze all the rest. */
const EARLY_SHARE = 0.05;

/**
 * The first year that a chart must show.
 * @param {Year[]} years
 * @param {"games" | "of"} what
 * @returns {number} Infinity if there are no games.
 */
function firstYear(years, what) {
  const total = years.reduce((sum, year) => sum + year[what], 0);
  let seen = 0;
  return years.find((year) => (seen += year[what]) > total * EARLY_SHARE)?.year ?? Infinity;
}

/**
 * Equal runs of years, up to the last year that the store has.
 * @param {Year[]} years Those of the position, in order.
 * @param {number} first
 * @param {number} most
 * @returns {Period[]}
 */
function periodsOf(years, first, most) {
  const last = years.at(-1)?.year;
  if (last === undefined || first > last) return [];
  const length = Math.ceil((last - first + 1) / most);
  const ends = range(0, Math.floor((last - first) / length))
    .map((back) => last - back * length)
    .reverse();
  return ends.map((end) => {
    const start = end - length + 1;
    return { name: length === 1 ? String(end) : `${start}–${end}`, years: range(start, end) };
  });
}

/**
 * @param {Year[]} years
 * @param {Period} period
 * @param {"games" | "of"} what
 * @returns {number}
 */
function sumIn(years, period, what) {
  return years.filter(({ year }) => period.years.includes(year)).reduce((sum, year) => sum + year[what], 0);
}

/**
 * A move's share of the games that had the position.
 * @param {Choice} choice
 * @param {Year[]} years Those of the position.
 * @param {Period[]} periods
 * @returns {Bar[]}
 */
function barsOfMove(choice, years, periods) {
  return periods.map((period) => {
    return { name: period.name, games: sumIn(choice.years ?? [], period, "games"), of: sumIn(years, period, "games") };
  });
}

/**
 * @param {Bar} bar
 * @returns {number}
 */
function shareOf({ games, of }) {
  return of === 0 ? 0 : games / of;
}

/**
 * @param {number} share
 * @returns {string}
 */
function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/**
 * Its tallest bar fills it.
 * @param {Bar[]} bars
 * @returns {Description}
 */
function chart(bars) {
  const highest = Math.max(...bars.map(shareOf)) || 1;
  return element(
    "span",
    { class: "chart" },
    bars.map((bar) => {
      const title = `${bar.name}: ${digits(bar.games)} of ${digits(bar.of)} games, ${percent(shareOf(bar))}`;
      return element("span", { title }, element("span", { style: `height: ${(100 * shareOf(bar)) / highest}%` }));
    }),
  );
}

/**
 * In an area the years are counted by point, for both colours together. They go with the colour that is listed first.
 * @param {Choice} choice
 * @param {Choice[]} choices
 * @returns {boolean}
 */
export function hasOwnYears(choice, choices) {
  return choice.count > 0 && choice === choices.find(({ years }) => years === choice.years);
}

/**
 * @param {Choice} choice
 * @param {Year[]} years Those of the position.
 * @returns {Child}
 */
export function trendOfMove(choice, years) {
  const bars = barsOfMove(choice, years, periodsOf(years, firstYear(years, "games"), SMALL_BARS));
  return bars.length > 1 && chart(bars);
}

/**
 * @param {Child[]} caption
 * @param {Bar[]} bars
 * @returns {Description}
 */
function figure(caption, bars) {
  const peak = bars.reduce((best, bar) => (shareOf(bar) > shareOf(best) ? bar : best));
  return element(
    "figure",
    {},
    element(
      "figcaption",
      {},
      element("span", {}, caption),
      quiet(`at most ${percent(shareOf(peak))}, in ${peak.name}`),
    ),
    chart(bars),
    element("div", { class: "axis" }, quiet(bars[0].name), quiet(bars.length > 1 && bars.at(-1)?.name)),
  );
}

/**
 * @param {Results} results
 * @returns {Child[]}
 */
export function yearsPanel({ totals, choices, position, question: { area } }) {
  const years = totals.years ?? [];
  const first = firstYear(years, "games");
  if (first === Infinity) return [totals.games > 0 && quiet("None of these games has a date.")];
  // The years before a position came into fashion are part of its story.
  const periods = periodsOf(years, Math.min(first, firstYear(years, "of")), LARGE_BARS);
  const bars = periods.map((period) => {
    return { name: period.name, games: sumIn(years, period, "games"), of: sumIn(years, period, "of") };
  });
  const charted = choices.filter(
    (choice) => hasOwnYears(choice, choices) && choice.count >= choices[0].count * CHARTED_SHARE,
  );
  /** @type {(tag: string, texts: string[]) => Description} */
  const row = (tag, texts) =>
    element(
      "tr",
      {},
      texts.map((text) => element(tag, {}, text)),
    );
  const rows = years
    .filter((year) => year.games > 0)
    .reverse()
    .map((year) => {
      return row("td", [String(year.year), digits(year.games), digits(year.of), percent(year.games / year.of)]);
    });
  return [
    figure(["Share of all games"], bars),
    ...charted.slice(0, CHARTED_MOVES).map((choice) => {
      const caption = [moveName(choice, position.size), area ? " next, by either colour" : " next"];
      return figure(caption, barsOfMove(choice, years, periods));
    }),
    element("table", {}, row("th", ["Year", "Games", "Of", "Share"]), rows),
  ];
}
