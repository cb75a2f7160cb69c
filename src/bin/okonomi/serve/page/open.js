// Bringing in a game record or a diagram: by dropping it, by pasting it, or through the Open dialog.

import { ELSEWHERE, openGame } from "./actions.js";
import { byId, isInTextField } from "./elements.js";
import { placeDiagram, wildcardsText } from "./go/diagrams.js";
import { areaName, sizeText, wholeBoard } from "./go/points.js";
import { wordOf } from "./go/steps.js";
import { enter, place, step } from "./place.js";
import { keepRecord } from "./records.js";
import { tell } from "./screen.js";
import { causeOf, get } from "./server.js";
import { shownView } from "./view.js";

/** Something that a record in SGF, GIB, UGF or NGF has, and that no diagram does. */
const RECORD_SIGN = /\(\s*(;|[A-Z]+\[)|\\HS|\[Header\]|^PM[A-Z]{2}[BW]/m;
/** The largest board takes half of it, and a request has room for it however it is encoded. */
const MAX_DIAGRAM_BYTES = 5000;

const dialog = byId("opening", HTMLDialogElement);
const pasted = byId("pasted", HTMLTextAreaElement);
const picker = byId("picker", HTMLInputElement);
const fault = byId("opening-fault", HTMLElement);

/**
 * @param {Blob} file
 * @param {string} [encoding]
 * @returns {Promise<void>}
 */
async function openRecord(file, encoding) {
  const opened = { ...ELSEWHERE, record: await keepRecord(file, encoding), tab: "review" };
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
 * @param {string} text
 * @returns {Promise<void>}
 */
async function openDiagram(text) {
  if (new Blob([text]).size > MAX_DIAGRAM_BYTES) throw new Error("That is no game record, and too long for a diagram.");
  const diagram = await get("diagram", { text });
  const { size, area, setup, wildcards } = placeDiagram(diagram, shownView().position.size);
  const rect = areaName(area, size);
  const isWhole = wildcards.size === 0 && rect === areaName(wholeBoard(size), size);
  const moves = wordOf({ setup, played: null, ...(diagram.to_play === "W" && { toPlay: "W" }) }, "B");
  enter({
    ...ELSEWHERE,
    size: sizeText(size),
    moves,
    rect: isWhole ? "" : rect,
    wild: wildcardsText(wildcards, new Map(setup)),
  });
}

/**
 * @param {File | string} brought
 * @returns {Promise<void>}
 */
async function open(brought) {
  tell("Opening …");
  try {
    if (typeof brought !== "string") await openRecord(brought);
    else if (RECORD_SIGN.test(brought)) await openRecord(new Blob([brought]), "utf-8");
    else await openDiagram(diagramIn(brought));
    tell("");
    dialog.close();
    pasted.value = "";
  } catch (error) {
    const message = typeof brought === "string" ? causeOf(error) : `${brought.name}: ${causeOf(error)}`;
    fault.textContent = message;
    tell(dialog.open ? "" : message);
  }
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
