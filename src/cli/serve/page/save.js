// Taking things along: a diagram as text or as a picture, a game, the games that were found, or the tree of their moves.

import { reportParams, shownHabit, wantReport } from "./departures.js";
import { byId, isInTextField } from "./elements.js";
import { boardText, diagramText } from "./go/diagrams.js";
import { areaName, nameOf, wholeBoard } from "./go/points.js";
import { FILTER_KEYS, pick } from "./place.js";
import { getFigure, getReview } from "./records.js";
import { OPTION_WORDS, anchorOf, listedGames, orderIn } from "./results.js";
import { tell } from "./screen.js";
import { get, request } from "./server.js";
import { runTask } from "./tasks.js";
import { shownView } from "./view.js";

/** @import {OpenGame, View} from "./view.js" */

/** Long enough for any browser to have started the download. */
const KEEP_FILE_MS = 60_000;

const dialog = byId("saving", HTMLDialogElement);
const status = byId("saving-status", HTMLElement);
const diagram = byId("diagram", HTMLTextAreaElement);

/**
 * @param {string} message
 * @returns {void}
 */
function report(message) {
  if (dialog.open) status.textContent = message;
  else tell(message);
}

/**
 * @param {string} name
 * @param {(signal: AbortSignal) => Promise<{content: BlobPart, remark?: string}>} make
 * @returns {Promise<void>}
 */
function download(name, make) {
  dialog.close();
  return runTask(`Preparing ${name}`, async (signal) => {
    const { content, remark = "" } = await make(signal);
    const type = name.endsWith(".svg") ? "image/svg+xml" : "application/x-go-sgf";
    const href = URL.createObjectURL(new Blob([content], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
    return `Downloaded ${name}. ${remark}`;
  });
}

/**
 * The reply that has a picture of what is on the board: a record's marks, a departure, or else the next moves.
 * @param {View} view
 * @param {AbortSignal} signal
 * @returns {Promise<{svg?: string}>}
 */
function getPicture({ state, game, tab, words, question, part, departure }, signal) {
  const named = { ...state, game: game?.id };
  if (game && tab === "game" && words.length === 0) return getFigure(named, game.at, signal);
  if (part && departure && !part.area) return getReview(named, { svg: "1" }, signal);
  const habit = tab === "player" && shownHabit(state);
  if (!habit) return get(question.route, { ...question.params, limit: "0", svg: "1" }, { signal });
  const offset = String(wantReport(state).value?.departures.indexOf(habit));
  return get("report", { ...reportParams(state), offset, limit: "1", svg: "1" }, { signal });
}

/**
 * @param {View} view
 * @returns {Promise<void>}
 */
function downloadPicture(view) {
  return download("diagram.svg", async (signal) => ({ content: (await getPicture(view, signal)).svg ?? "" }));
}

/**
 * @param {OpenGame} game
 * @returns {Promise<void>}
 */
export function downloadGame({ id }) {
  return download(`game-${id}.sgf`, async (signal) => {
    return { content: await request(`games/${id}/sgf`, {}, { signal }) };
  });
}

/**
 * @param {View} view
 * @returns {Promise<void>}
 */
export function downloadReview({ state, game }) {
  return download("reviewed.sgf", async (signal) => {
    return { content: (await getReview({ ...state, game: game?.id }, { annotate: "1" }, signal)).sgf ?? "" };
  });
}

/**
 * @param {View} view
 * @returns {Promise<void>}
 */
export function downloadGames(view) {
  const params = view.tab === "player" && !view.departure ? listedGames(view) : view.question.params;
  return download("games.sgf", async (signal) => {
    const content = await request("export", params, { signal });
    if (content.size === 0) throw new Error("no game was found.");
    return { content };
  });
}

/**
 * @param {View} view
 * @returns {Promise<void>}
 */
function downloadTree({ state, position, area, wildcards }) {
  const params = {
    board: boardText(position),
    to_play: state.next ?? position.toPlay,
    depth: byId("depth", HTMLInputElement).value,
    min_games: byId("min-games", HTMLInputElement).value,
    ...(area && { rect: areaName(area, position.size), ...anchorOf(state, area) }),
    ...pick(state, [...FILTER_KEYS, "swap_colors"]),
  };
  return download("tree.sgf", async (signal) => {
    if (wildcards.size > 0) throw new Error("a tree starts from stones alone, so take the wildcards off.");
    if (area && state.ordered) throw new Error("a tree starts from stones alone, so turn “In this order” off.");
    const { sgf, nodes, complete } = await get("tree", params, { signal });
    return { content: sgf, remark: `Nodes: ${nodes}.${complete ? "" : " The least played moves are left out."}` };
  });
}

/**
 * Its title has what else is asked of the stones, so that it can be pasted back as the same question.
 * @param {View} view
 * @returns {string}
 */
function diagramOf({ state, position, area, wildcards }) {
  const { size, toPlay } = position;
  const options = OPTION_WORDS.filter(([key, value]) => state[key] === value).map(([, , words]) => words);
  const order = area && state.ordered ? orderIn(position, area) : [];
  const title = [area ? `Area ${areaName(area, size)}` : "Whole board", ...options].join(", ");
  const moves = order.map(({ color, point }) => ` ${color}:${nameOf(point, size)}`).join("");
  return diagramText(position, area ?? wholeBoard(size), wildcards, toPlay, title + moves);
}

/**
 * Copying gives the diagram, unless some text is selected.
 * @param {ClipboardEvent} event
 * @returns {void}
 */
function onCopy(event) {
  if (isInTextField(event) || getSelection()?.toString()) return;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", diagramOf(shownView()));
  report("The diagram is copied.");
}

/** @returns {Promise<void>} */
async function copyDiagram() {
  diagram.select();
  try {
    await navigator.clipboard.writeText(diagram.value);
    report("The diagram is copied.");
  } catch {
    report("The browser keeps this page from the clipboard. The diagram is selected, so you can copy it.");
  }
}

/** @returns {void} */
export function listenForSaving() {
  addEventListener("copy", onCopy);
  byId("save", HTMLElement).addEventListener("click", () => {
    diagram.value = diagramOf(shownView());
    status.textContent = "";
    dialog.showModal();
  });
  byId("copy", HTMLElement).addEventListener("click", () => void copyDiagram());
  byId("save-svg", HTMLElement).addEventListener("click", () => void downloadPicture(shownView()));
  byId("save-games", HTMLElement).addEventListener("click", () => void downloadGames(shownView()));
  byId("save-tree", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    void downloadTree(shownView());
  });
}
