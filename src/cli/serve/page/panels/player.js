// A player's page: all their games, and their report. Without a player it lists all the games that the filters keep.

import { ELSEWHERE, openGame } from "../actions.js";
import { wantReply } from "../answers.js";
import { departureOf, shownHabit, stateOfHabit, wantReport } from "../departures.js";
import { element } from "../elements.js";
import { readBoard } from "../go/diagrams.js";
import { sizeText } from "../go/points.js";
import { enter, go, place, playerOf } from "../place.js";
import { DEFAULT_SORT, listedGames, wantPages } from "../results.js";
import { chipsRow, meantNames, nearNames } from "./filters.js";
import { gameRow, sorting } from "./games.js";
import { button, count, digits, link, moveName, quiet, select, showMore, toggle } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {State} from "../place.js" */
/** @import {GameLine, Habit, Names, Report} from "../replies.js" */
/** @import {View} from "../view.js" */

/** @type {[string, string][]} A report takes a few searches for each game. */
const SPANS = [
  ["20", "The latest 20 games"],
  ["100", "The latest 100 games"],
  ["all", "All games"],
];
const HABITS_A_PAGE = 20;
/** How many of the others' moves a habit's row names. */
const NAMED_MOVES = 3;

/**
 * @param {GameLine} game
 * @returns {Description}
 */
function lineRow(game) {
  const { id, size, handicap } = game;
  const facts = [sizeText(size) !== "19" && size.join("×"), (handicap ?? 0) > 1 && `handicap ${handicap}`];
  return gameRow(game, { ...ELSEWHERE, game: String(id) }, openGame, facts);
}

/**
 * @param {Habit} habit
 * @param {boolean} isShown
 * @returns {Description}
 */
function habitRow(habit, isShown) {
  const { board, rect, played, games, move, wins, losses } = habit;
  const { size } = readBoard(board);
  const instead = departureOf(habit).instead.slice(0, NAMED_MOVES);
  /** @type {(changes: State) => void} */
  const show = (changes) => {
    enter(changes, { pages: place.memory.pages });
    scrollTo(0, 0);
  };
  return element(
    "div",
    { class: "habit", "aria-current": isShown && "true" },
    link(
      { ...ELSEWHERE, ...stateOfHabit(habit), tab: "player" },
      show,
      {},
      moveName(played, size),
      ` ${rect ? "in a corner" : "on the whole board"}: ${count(games.length, "game")}, won ${wins}, lost ${losses}`,
      element(
        "span",
        { class: "quiet" },
        "Others play",
        instead.flatMap((next) => [" ", moveName(next, size), ` (${digits(next.count)})`]),
      ),
    ),
    link({ ...ELSEWHERE, game: String(games[0]), move: String(move) }, openGame, {}, "Game"),
  );
}

/**
 * @param {Report} report
 * @returns {Child}
 */
function lossesSection({ stages, mistakes }) {
  const means = stages.map(({ name, moves, points_lost }) => `${(points_lost / moves).toFixed(2)} in the ${name}`);
  const rows = mistakes.map(({ game, move, board, played, points_lost }) => {
    const text = ` lost ${points_lost.toFixed(1)} `;
    const opened = { ...ELSEWHERE, game: String(game), move: String(move) };
    return link(
      opened,
      openGame,
      {},
      element("span", {}, moveName(played, readBoard(board).size), text, quiet(`game ${game}, move ${move}`)),
    );
  });
  return (
    stages.length > 0 &&
    element(
      "section",
      { id: "losses" },
      element("h2", {}, "Points lost"),
      element("p", {}, `The mean for a move is ${means.join(", ")}.`),
      element("div", { class: "list" }, rows),
    )
  );
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function reportSections({ state }) {
  const { value: report, fault } = wantReport(state);
  if (!report) {
    const stop = button(() => go({ report: "" }), {}, "Stop");
    return [!fault && element("p", { class: "row" }, element("progress", {}), "Reviewing the games …", stop)];
  }
  if (report.others === 0) return [lossesSection(report), quiet("The filters keep no game of others to compare with.")];
  const habits = report.departures.slice(0, HABITS_A_PAGE * place.memory.pages);
  const shown = shownHabit(state);
  const compared = `in ${count(report.games, "game")}, from the play of ${count(report.others, "other")}`;
  return [
    lossesSection(report),
    element("h2", {}, `${count(report.total, "departure")} ${compared}`),
    element(
      "div",
      { class: "list" },
      habits.map((habit) => habitRow(habit, habit === shown)),
    ),
    habits.length < report.departures.length && showMore(),
  ];
}

/**
 * All that the store has of one player, whatever the filters.
 * @param {string} name
 * @returns {string}
 */
function career(name) {
  const player = wantReply("players", { part: name, exact: "1", limit: "1" }).value?.players.at(0);
  return player ? `${count(player.games, "game")}: won ${digits(player.wins)}, lost ${digits(player.losses)}` : "";
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
export function playerPanel(view) {
  const { state, position } = view;
  const typed = playerOf(state);
  const { pages } = wantPages("games", { ...listedGames(view), sort: state.sort ?? DEFAULT_SORT });
  /** @type {Names} */
  const names = pages.at(0)?.reply ?? {};
  const meant = names.partial_names?.find((partial) => partial.name === typed)?.players ?? (typed ? [typed] : []);
  const name = meant.length === 1 && !names.unknown_names?.some((it) => it.name === typed) ? meant[0] : null;
  const hasReport = Boolean(state.report && name);
  const games = pages.flatMap(({ reply }) => reply.games);
  const total = pages.length > 0 && count(pages[0].reply.total, "game");
  const list = [element("div", { class: "list" }, games.map(lineRow)), pages.at(-1)?.reply.more && showMore()];
  return [
    element(
      "p",
      { id: "career" },
      element("span", { class: "total" }, name ?? (typed ? `“${typed}”` : "All games")),
      quiet(typed ? name && career(name) : `on the ${position.size.join("×")} board, whatever stones they start with`),
    ),
    chipsRow(view),
    element(
      "div",
      { class: "row" },
      name && toggle(!hasReport, () => go({ report: "", departure: "" }), "Games"),
      name && toggle(hasReport, () => go({ report: state.report ?? SPANS[0][0], about: name, player: "" }), "Report"),
      hasReport
        ? select({ key: "span", value: state.report, "aria-label": "Games to review" }, SPANS, (report) =>
            go({ report }),
          )
        : sorting(view),
      !hasReport && element("span", { id: "listed", class: "quiet" }, total),
    ),
    hasReport &&
      chipsRow(view) &&
      quiet("Only an opponent chooses the player's games. The other filters choose those to compare with."),
    meantNames(state, names),
    nearNames(state, names),
    element("div", { key: hasReport, class: "sheet" }, hasReport ? reportSections(view) : list),
  ];
}
