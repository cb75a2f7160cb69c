// The filters: their form, the names that it completes, and the chips that show them in the other tabs.

import { wantReply } from "../answers.js";
import { element } from "../elements.js";
import { FILTER_KEYS, go, without } from "../place.js";
import { screen, show } from "../screen.js";
import { button, count, digits, quiet, select } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {State} from "../place.js" */
/** @import {Names} from "../replies.js" */
/** @import {View} from "../view.js" */
/** @typedef {(typeof FILTER_KEYS)[number]} FilterKey */
/** @typedef {{label: string, kind?: "name" | "flag" | "winner", example?: string}} Field */

/** @type {Record<FilterKey, Field>} */
const FIELDS = {
  player: { label: "Player", kind: "name" },
  opponent: { label: "Opponent", kind: "name" },
  black: { label: "Black", kind: "name" },
  white: { label: "White", kind: "name" },
  exact: { label: "Whole names only", kind: "flag" },
  event: { label: "Event" },
  since: { label: "Since", example: "1980" },
  until: { label: "Until", example: "2016-03" },
  winner: { label: "Winner", kind: "winner" },
  min_rank: { label: "Lowest rank", example: "7p" },
  handicap: { label: "Handicap", example: "0" },
  komi: { label: "Komi", example: "6.5" },
  source: { label: "Source" },
  where: { label: "Property", example: "PC=osaka" },
  main_line: { label: "Main lines only", kind: "flag" },
};
/** @type {[string, string][]} */
const WINNERS = [
  ["", "Any"],
  ["B", "Black"],
  ["W", "White"],
  ["draw", "Draw"],
];
const MAX_SUGGESTIONS = "6";

/**
 * The server starts its cause with the name of a parameter that it cannot read.
 * @param {View} view
 * @returns {?FilterKey}
 */
export function faultyField({ fault }) {
  return FILTER_KEYS.find((key) => fault?.startsWith(`${key}: `)) ?? null;
}

/**
 * @param {View} view
 * @param {string} fault
 * @returns {string} The fault, with the label of its field in the place of the parameter.
 */
export function labelled(view, fault) {
  const key = faultyField(view);
  return key ? fault.replace(key, FIELDS[key].label) : fault;
}

/**
 * @param {View} view
 * @returns {Description[]}
 */
export function filterChips(view) {
  return FILTER_KEYS.filter((key) => view.state[key]).map((key) => {
    const { label, kind } = FIELDS[key];
    const attributes = { class: key === faultyField(view) ? "chip wrong" : "chip", title: "Remove this filter" };
    return button(() => go({ [key]: "" }), attributes, kind === "flag" ? label : `${label}: ${view.state[key]}`);
  });
}

/**
 * The chips in a row of their own, if there are any.
 * @param {View} view
 * @returns {?Description}
 */
export function chipsRow(view) {
  const chips = filterChips(view);
  return chips.length > 0 ? element("div", { class: "row options" }, chips) : null;
}

/**
 * Offers the players whose names are like one that nobody has.
 * @param {State} state
 * @param {Names} names
 * @returns {?Description}
 */
export function nearNames(state, names) {
  const unknown = names.unknown_names?.at(0);
  if (!unknown) return null;
  const text = `No player matches “${unknown.name}”.${unknown.near.length > 0 ? " Did you mean:" : ""}`;
  return element(
    "p",
    { class: "row", id: "near" },
    element("span", {}, text),
    nameButtons(state, unknown.name, unknown.near),
  );
}

/**
 * Says whom a name stands for, if that is several players or a team.
 * @param {State} state
 * @param {Names} names
 * @returns {?Description}
 */
export function meantNames(state, names) {
  const partial = names.partial_names?.find(({ players, teams }) => players.length > 1 || teams);
  if (!partial) return null;
  const buttons = nameButtons(state, partial.name, partial.players);
  return element("p", { class: "row", id: "meant" }, `“${partial.name}” stands for:`, buttons, partial.more && "…");
}

/**
 * Each puts its name in the place of one that was typed.
 * @param {State} state
 * @param {string} typed
 * @param {string[]} names
 * @returns {Description[]}
 */
function nameButtons(state, typed, names) {
  const named = /** @type {const} */ (["about", ...FILTER_KEYS.filter((key) => FIELDS[key].kind === "name")]);
  const keys = named.filter((key) => state[key] === typed);
  return names.map((name) => button(() => go(Object.fromEntries(keys.map((key) => [key, name]))), {}, name));
}

/**
 * @param {FilterKey} key
 * @param {string} text
 * @param {(event: never) => void} onblur
 * @returns {Child}
 */
function suggestions(key, text, onblur) {
  const players = wantReply("players", { part: text, limit: MAX_SUGGESTIONS }).value?.players ?? [];
  // Pressing one must leave the focus in the field, which would otherwise apply the part that was typed.
  /** @type {(event: Event) => void} */
  const onmousedown = (event) => event.preventDefault();
  return (
    players.length > 0 &&
    element(
      "div",
      { class: "suggestions list", onmousedown },
      players.map((player) => {
        const choose = () => {
          const field = document.getElementById(`filter-${key}`);
          if (field instanceof HTMLInputElement) field.value = player.name;
          field?.focus();
          go({ [key]: player.name });
          show({ typing: null });
        };
        const record = `won ${digits(player.wins)}, lost ${digits(player.losses)}`;
        return button(
          choose,
          { onblur, tabindex: -1 },
          [player.name, ...player.aliases].join(" = "),
          quiet(count(player.games, "game"), record),
        );
      }),
    )
  );
}

/**
 * The arrow keys move between a name's field and its suggestions, and Escape puts those away.
 * @param {KeyboardEvent & {currentTarget: HTMLElement}} event
 * @returns {void}
 */
function moveAmongSuggestions(event) {
  /** @type {HTMLElement[]} */
  const stops = [...event.currentTarget.querySelectorAll("input"), ...event.currentTarget.querySelectorAll("button")];
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by === undefined && event.key !== "Escape") return;
  event.preventDefault();
  event.stopPropagation();
  if (by === undefined) {
    stops[0].focus();
    show({ typing: null });
  } else {
    stops[stops.findIndex((stop) => stop === event.target) + by]?.focus();
  }
}

/**
 * What is typed is applied when the field is left, and on Enter.
 * @param {View} view
 * @param {FilterKey} key
 * @returns {Description}
 */
function textField(view, key) {
  const { label, kind, example } = FIELDS[key];
  const isWrong = faultyField(view) === key;
  /** @type {(box: HTMLElement) => void} */
  const apply = (box) => {
    const text = box.querySelector("input")?.value.trim() ?? "";
    if (text !== (view.state[key] ?? "")) go({ [key]: text });
    if (screen.typing) show({ typing: null });
  };
  /** @type {(event: FocusEvent & {currentTarget: HTMLElement, relatedTarget: ?Node}) => void} */
  const onblur = ({ currentTarget, relatedTarget }) => {
    const box = currentTarget.closest(".field");
    if (box instanceof HTMLElement && !box.contains(relatedTarget)) apply(box);
  };
  /** @type {(event: KeyboardEvent & {currentTarget: HTMLElement}) => void} */
  const onkeydown = (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) apply(event.currentTarget);
    else moveAmongSuggestions(event);
  };
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const oninput = ({ target }) => show({ typing: kind === "name" ? { field: key, text: target.value.trim() } : null });
  const input = element("input", {
    id: `filter-${key}`,
    value: view.state[key] ?? "",
    placeholder: example,
    autocomplete: "off",
    spellcheck: "false",
    "aria-invalid": isWrong && "true",
    oninput,
    onblur,
  });
  return element(
    "div",
    { class: `field ${kind ?? ""}`, onkeydown },
    element("label", {}, label, input),
    screen.typing?.field === key && screen.typing.text && suggestions(key, screen.typing.text, onblur),
  );
}

/**
 * @param {View} view
 * @param {FilterKey} key
 * @returns {Description}
 */
function field(view, key) {
  const { label, kind } = FIELDS[key];
  const id = `filter-${key}`;
  const value = view.state[key] ?? "";
  if (kind === "winner")
    return element(
      "label",
      {},
      label,
      select({ id, value }, WINNERS, (winner) => go({ winner })),
    );
  if (kind !== "flag") return textField(view, key);
  const onchange = () => go({ [key]: value ? "" : "1" });
  return element(
    "label",
    { class: "flag" },
    element("input", { id, type: "checkbox", checked: value !== "", onchange }),
    label,
  );
}

/**
 * @param {View} view
 * @returns {Description}
 */
export function filtersPanel(view) {
  const { results, isCurrent } = view.finding;
  return element(
    "div",
    { class: "sheet" },
    element(
      "div",
      { class: "form" },
      FILTER_KEYS.map((key) => field(view, key)),
    ),
    element(
      "div",
      { class: "row" },
      button(() => go(without(FILTER_KEYS)), {}, "Clear the filters"),
    ),
    isCurrent && results && nearNames(view.state, results.totals),
  );
}
