// The tabs beside the board, and what each of them shows.

import { firstFault, retry } from "../answers.js";
import { byId, element } from "../elements.js";
import { areaName } from "../go/points.js";
import { AREA_KEYS, FILTER_KEYS, adjust, pick, without } from "../place.js";
import { commentsPanel } from "./comments.js";
import { tabName } from "./controls.js";
import { faultyField, filtersPanel, labelled } from "./filters.js";
import { gamePanel } from "./game.js";
import { firstGames, gamesPanel, similarGames } from "./games.js";
import { movesPanel, ordersSection } from "./moves.js";
import { playerPanel } from "./player.js";
import { reviewPanel } from "./review.js";
import { summary, totals } from "./summary.js";
import { button, quiet } from "./widgets.js";
import { yearsPanel } from "./years.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Results} from "../results.js" */
/** @import {Tab, View} from "../view.js" */

/**
 * The tabs that list what was found take over a review's corner as their area.
 * @param {View} view
 * @param {Tab} tab
 * @returns {void}
 */
function openTab({ part, position }, tab) {
  const takesOver = part && !["game", "review", "filters"].includes(tab);
  const corner = part?.area && { rect: areaName(part.area, position.size), swap_colors: "1" };
  adjust({ tab, ...(takesOver && { ...without(AREA_KEYS), ...corner }) });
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
    return button(() => openTab(view, tab), attributes, tabName(tab, view.state));
  });
}

/**
 * A fault comes last, and sticks to the bottom of the screen, so that its coming and going moves nothing.
 * @param {View} view
 * @returns {Child[]}
 */
export function panel(view) {
  const content = element("div", { key: view.tab, id: view.tab, class: "sheet" }, sheet(view));
  const fault = view.fault ?? firstFault();
  const flaw = view.flaw && element("p", { class: "fault", role: "alert" }, view.flaw);
  return [content, fault ? faultBanner(view, fault) : flaw];
}

/**
 * @param {View} view
 * @param {string} fault
 * @returns {Description}
 */
function faultBanner(view, fault) {
  const hasOldResults =
    view.finding.results !== null &&
    !view.finding.isCurrent &&
    !["game", "review", "player", "filters"].includes(view.tab);
  return element(
    "div",
    { class: "fault", role: "alert" },
    element("p", {}, labelled(view, fault), " ", hasOldResults && quiet("The results are the last that came.")),
    faultyField(view) && view.tab !== "filters" && button(() => openTab(view, "filters"), {}, "Change the filter"),
    button(retry, {}, "Retry"),
  );
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function sheet(view) {
  if (view.tab === "filters") return [totals(view), filtersPanel(view)];
  if (!view.isReady) return [!view.fault && quiet("Loading …")];
  if (view.game && view.tab === "game") return gamePanel(view, view.game, () => openTab(view, "moves"));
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
      return commentsPanel(view, listing);
    case "player":
      return playerPanel(view);
    default:
      return [
        summary(view),
        listing((found) => [
          ordersSection(view, found),
          movesPanel(view, found),
          firstGames(found, () => openTab(view, "games")),
          similarGames(view, found),
        ]),
      ];
  }
}
