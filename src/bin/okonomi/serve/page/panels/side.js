// The tabs beside the board, and what each of them shows.

import { retry } from "../answers.js";
import { byId, element } from "../elements.js";
import { FILTER_KEYS, adjust, pick } from "../place.js";
import { commentsPanel, wordSearch } from "./comments.js";
import { faultyField, filtersPanel } from "./filters.js";
import { gamePanel } from "./game.js";
import { firstGames, gamesPanel } from "./games.js";
import { movesPanel } from "./moves.js";
import { reviewPanel } from "./review.js";
import { summary, totals } from "./summary.js";
import { button, quiet } from "./widgets.js";
import { yearsPanel } from "./years.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Results} from "../results.js" */
/** @import {Tab, View} from "../view.js" */

/**
 * @param {Tab} tab
 * @returns {void}
 */
function openTab(tab) {
  adjust({ tab });
  byId("panel", HTMLElement).scrollTop = 0;
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
export function tabs(view) {
  const { results, isCurrent } = view.finding;
  const filters = Object.keys(pick(view.state, FILTER_KEYS)).length;
  /** @type {Partial<Record<Tab, boolean>>} */
  const hasSomething = { comments: isCurrent && results !== null && results.comments.length > 0, filters: filters > 0 };
  return view.tabs.map((tab) => {
    const attributes = {
      id: `tab-${tab}`,
      "aria-current": tab === view.tab && "page",
      class: hasSomething[tab] && "filled",
    };
    return button(() => openTab(tab), attributes, tab[0].toUpperCase() + tab.slice(1));
  });
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
export function panel(view) {
  const found = view.tab === "comments" && view.state.contains ? wordSearch(view) : null;
  const fault = view.fault ?? found?.fault;
  // The form shows a fault of its own beside the field.
  const isShownAtField = view.tab === "filters" && faultyField(view) !== null;
  return [
    fault && !isShownAtField && faultBanner(view, fault),
    view.flaw && element("p", { class: "fault", role: "alert" }, view.flaw),
    element("div", { key: view.tab, id: view.tab, class: "sheet" }, sheet(view, found?.list)),
  ];
}

/**
 * @param {View} view
 * @param {string} fault
 * @returns {Description}
 */
function faultBanner(view, fault) {
  const hasOldResults =
    view.finding.results !== null && !view.finding.isCurrent && !["game", "review"].includes(view.tab);
  return element(
    "div",
    { class: "fault", role: "alert" },
    element("p", {}, fault, " ", hasOldResults && quiet("The results below are the last that came.")),
    faultyField(view) && button(() => openTab("filters"), {}, "Change the filter"),
    button(retry, {}, "Retry"),
  );
}

/**
 * @param {View} view
 * @param {Child[] | undefined} foundByWords
 * @returns {Child[]}
 */
function sheet(view, foundByWords) {
  if (view.tab === "filters") return [totals(view), filtersPanel(view)];
  if (!view.isReady) return [!view.fault && quiet("Loading …")];
  if (view.game && view.tab === "game") return gamePanel(view, view.game, () => openTab("moves"));
  if (view.game && view.tab === "review") return reviewPanel(view, view.game);
  const { results, isCurrent } = view.finding;
  /** @type {(describe: (results: Results) => Child[]) => Child} Those of an earlier question are dimmed. */
  const listing = (describe) =>
    results && element("div", { class: isCurrent ? "sheet" : "sheet old" }, describe(results));
  switch (view.tab) {
    case "games":
      return [summary(view), listing((found) => gamesPanel(view, found))];
    case "years":
      return [summary(view), listing(yearsPanel)];
    case "comments":
      return commentsPanel(view, foundByWords, listing);
    default:
      return [summary(view), listing((found) => [movesPanel(view, found), firstGames(found, () => openTab("games"))])];
  }
}
