// Taking things along: a diagram, a game, the games that were found, or the tree of their moves.

import { byId, isInTextField } from "./elements.js";
import { boardText, diagramText } from "./go/diagrams.js";
import { areaName, wholeBoard } from "./go/points.js";
import { FILTER_KEYS, pick } from "./place.js";
import { getReview } from "./records.js";
import { anchorOf, questionAbout } from "./results.js";
import { tell } from "./screen.js";
import { causeOf, get, request } from "./server.js";
import { shownView } from "./view.js";

/** @import {OpenGame, View} from "./view.js" */

/** Long enough for any browser to have started the download. */
const KEEP_FILE_MS = 60_000;

const dialog = byId("saving", HTMLDialogElement);
const status = byId("saving-status", HTMLElement);
const diagram = byId("diagram", HTMLTextAreaElement);

/** Closing the dialog stops the work that it asked for. */
let saving = new AbortController();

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
async function download(name, make) {
  saving.abort();
  saving = new AbortController();
  const { signal } = saving;
  report(`Preparing ${name} …`);
  try {
    const { content, remark = "" } = await make(signal);
    const href = URL.createObjectURL(new Blob([content], { type: "application/x-go-sgf" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
    report(`Downloaded ${name}. ${remark}`);
  } catch (error) {
    if (!signal.aborted) report(`${name} was not made: ${causeOf(error)}`);
  }
}

/**
 * @param {OpenGame} game
 * @returns {Promise<void>}
 */
export function downloadGame({ id }) {
  return download(`game-${id}.sgf`, async (signal) => {
    return { content: await (await request(`games/${id}/sgf`, {}, { signal })).blob() };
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
export function downloadGames({ position, area, wildcards }) {
  const { params } = questionAbout(position, area, wildcards);
  return download("games.sgf", async (signal) => {
    const content = await (await request("export", params, { signal })).blob();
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
    ...(area && { rect: areaName(area, position.size), ...anchorOf(area) }),
    ...pick(state, [...FILTER_KEYS, "swap_colors"]),
  };
  return download("tree.sgf", async (signal) => {
    if (wildcards.size > 0) throw new Error("a tree starts from stones alone, so take the wildcards off.");
    const { sgf, nodes, complete } = await get("tree", params, { signal });
    return { content: sgf, remark: `Nodes: ${nodes}.${complete ? "" : " The least played moves are left out."}` };
  });
}

/**
 * @param {View} view
 * @returns {string}
 */
function diagramOf({ position, area, wildcards }) {
  return diagramText(position, area ?? wholeBoard(position.size), wildcards, position.toPlay);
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
  dialog.addEventListener("close", () => saving.abort());
  byId("copy", HTMLElement).addEventListener("click", () => void copyDiagram());
  byId("save-games", HTMLElement).addEventListener("click", () => void downloadGames(shownView()));
  byId("save-tree", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    void downloadTree(shownView());
  });
}
