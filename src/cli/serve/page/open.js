// Bringing in a game record or a diagram: by dropping it, by pasting it, or through the Open dialog.

import { ELSEWHERE, openGame } from "./actions.js";
import { byId, isInTextField } from "./elements.js";
import { placeDiagram, wildcardsText } from "./go/diagrams.js";
import { areaName, sizeText, wholeBoard } from "./go/points.js";
import { emptyPosition } from "./go/rules.js";
import { readStep, wordsReaching } from "./go/steps.js";
import { enter, place, step } from "./place.js";
import { keepRecord } from "./records.js";
import { OPTION_WORDS } from "./results.js";
import { causeOf, get } from "./server.js";
import { runTask } from "./tasks.js";
import { shownView } from "./view.js";

/** Something that a record in SGF, GIB, UGF or NGF has, and that no diagram does. */
const RECORD_SIGN = /\(\s*(;|[A-Z]+\[)|\\HS|\[Header\]|^PM[A-Z]{2}[BW]/m;
/** Something that a file with a diagram has. */
const DIAGRAM_SIGN = /\$\$|^[\d |]*([.XO] ?){2}/m;
/** The largest board takes half of it, and a request has room for it however it is encoded. */
const MAX_DIAGRAM_BYTES = 5000;

const dialog = byId("opening", HTMLDialogElement);
const pasted = byId("pasted", HTMLTextAreaElement);
const picker = byId("picker", HTMLInputElement);
const fault = byId("opening-fault", HTMLElement);

/**
 * @param {Blob} file
 * @param {AbortSignal} signal
 * @param {string} [encoding]
 * @returns {Promise<void>}
 */
async function openRecord(file, signal, encoding) {
  const opened = { ...ELSEWHERE, record: await keepRecord(file, signal, encoding), corner: "whole", tab: "review" };
  // The record before this one is no longer kept, so Back must not lead to it.
  if (place.state.record) step(opened, { ahead: [] });
  else openGame(opened);
}

/**
 * The first run of lines with `$$`, without the words, quoting or tags that a forum's post has around them.
 * @param {string} text
 * @returns {string} All of the text, if it has no such line.
 */
function diagramIn(text) {
  const run = /\$\$.*(\r?\n[> \t]*\$\$.*)*/.exec(text.replace(/\[\/go\]/gi, "\n\n"));
  return run ? run[0].replace(/^[>\s]+/gm, "") : text;
}

/**
 * A diagram that was copied from this page has the rest of its question in its title.
 * @param {string} text
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function openDiagram(text, signal) {
  if (new Blob([text]).size > MAX_DIAGRAM_BYTES) throw new Error("That is no game record, and too long for a diagram.");
  const diagram = await get("diagram", { text }, { signal });
  const [title = "", said] = /^\$\$\S* (?:Area (\w+:\w+)|Whole board).*/.exec(text) ?? [];
  const { size, area, stones, wildcards } = placeDiagram(diagram, shownView().position.size, said);
  const rect = areaName(area, size);
  const isWhole = !said && wildcards.size === 0 && rect === areaName(wholeBoard(size), size);
  const order = title.match(/\b[BW]:\w+/g)?.flatMap((word) => readStep(word, emptyPosition(size))?.played ?? []) ?? [];
  const options = OPTION_WORDS.filter(([, , words]) => title.includes(words));
  enter({
    ...ELSEWHERE,
    ...Object.fromEntries(options),
    size: sizeText(size),
    moves: wordsReaching({ size, stones, toPlay: diagram.to_play }, order).join(","),
    rect: isWhole ? "" : rect,
    wild: wildcardsText(wildcards, stones),
  });
}

/**
 * The start of a file, in UTF-8 unless a mark at its start says UTF-16.
 * @param {Blob} file
 * @returns {Promise<string>} Empty if it cannot be read.
 */
function startOf(file) {
  const reader = new FileReader();
  reader.readAsText(file.slice(0, 4 * MAX_DIAGRAM_BYTES));
  return new Promise((resolve) => (reader.onloadend = () => resolve(String(reader.result ?? ""))));
}

/**
 * @param {File | string} brought
 * @returns {Promise<void>}
 */
function open(brought) {
  const isText = typeof brought === "string";
  return runTask(`Opening ${isText ? "the text" : brought.name}`, async (signal) => {
    const text = isText ? brought : await startOf(brought);
    try {
      if (!RECORD_SIGN.test(text) && (isText || DIAGRAM_SIGN.test(text))) await openDiagram(diagramIn(text), signal);
      else await openRecord(new Blob([brought]), signal, isText ? "utf-8" : undefined);
      dialog.close();
      pasted.value = "";
    } catch (error) {
      if (!dialog.open) throw error;
      fault.textContent = isText ? causeOf(error) : `${brought.name}: ${causeOf(error)}`;
    }
    return "";
  });
}

/**
 * @param {Event} event
 * @param {?DataTransfer} data
 * @returns {void}
 */
function receive(event, data) {
  const brought = data?.files.item(0) ?? (isInTextField(event) ? "" : data?.getData("text/plain"));
  if (!brought) return;
  event.preventDefault();
  void open(brought);
}

/** @returns {void} */
export function listenForOpening() {
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
  byId("open", HTMLElement).addEventListener("click", () => {
    fault.textContent = "";
    dialog.showModal();
  });
  byId("open-pasted", HTMLElement).addEventListener("click", () => void open(pasted.value));
  picker.addEventListener("change", () => {
    const file = picker.files?.item(0);
    // Otherwise choosing the same file again would be no change.
    picker.value = "";
    if (file) void open(file);
  });
}
