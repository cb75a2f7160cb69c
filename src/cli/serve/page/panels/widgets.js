// Small parts that several panels have.

import { byId, element } from "../elements.js";
import { nameOf } from "../go/points.js";
import { adjust, linkTo, place } from "../place.js";

/** @import {Attributes, Child, Description} from "../elements.js" */
/** @import {Color, Move, Size} from "../go/points.js" */
/** @import {State} from "../place.js" */
/** @import {Wins} from "../replies.js" */

export const COLOR_NAMES = { B: "Black", W: "White" };

/**
 * @param {number} number
 * @returns {string}
 */
export function digits(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 * @returns {string}
 */
export function count(number, noun) {
  return `${digits(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Whole percentages that add up to 100. Those that rounding down cuts most are rounded up.
 * @param {number[]} counts
 * @returns {string[]}
 */
export function percentages(counts) {
  const total = counts.reduce((sum, part) => sum + part, 0);
  const exact = counts.map((part) => (100 * part) / total);
  const whole = exact.map(Math.floor);
  const missing = 100 - whole.reduce((sum, part) => sum + part, 0);
  const byCut = [...counts.keys()].sort((one, other) => (exact[other] % 1) - (exact[one] % 1));
  byCut.slice(0, missing).forEach((place) => (whole[place] += 1));
  return whole.map((percent, place) => (percent === 0 && counts[place] > 0 ? "<1%" : `${percent}%`));
}

/**
 * @param {(string | false | null | undefined)[]} parts
 * @returns {Description}
 */
export function quiet(...parts) {
  return element("span", { class: "quiet" }, parts.filter(Boolean).join(" · "));
}

/**
 * @param {Color} color
 * @returns {Description}
 */
export function dot(color) {
  return element("span", { class: `dot ${color}`, role: "img", "aria-label": COLOR_NAMES[color] });
}

/**
 * @param {Move} move
 * @param {Size} size
 * @returns {Description}
 */
export function moveName({ color, point }, size) {
  return element("span", { class: "named" }, dot(color), nameOf(point, size));
}

/**
 * A button that cannot act is not disabled outright, since that would take the keyboard's focus from it.
 * @param {?(() => void)} action
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Description}
 */
export function button(action, attributes, ...children) {
  return element(
    "button",
    { type: "button", onclick: action, "aria-disabled": !action && "true", ...attributes },
    ...children,
  );
}

/**
 * @param {boolean} isOn
 * @param {() => void} action
 * @param {Child[]} children
 * @returns {Description}
 */
export function toggle(isOn, action, ...children) {
  return button(action, { "aria-pressed": String(isOn) }, ...children);
}

/**
 * A link to another state, which can also be opened in a new tab.
 * @param {State} changes
 * @param {(changes: State) => void} follow
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Description}
 */
export function link(changes, follow, attributes, ...children) {
  const href = linkTo(changes);
  /** @type {(event: MouseEvent) => void} */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    place.memory = { ...place.memory, followed: href };
    follow(changes);
  };
  return element("a", { href, onclick, ...attributes }, ...children);
}

/** Whether the select that was used last was worked by the keyboard. */
let isSelectingByKey = false;

/**
 * After a choice with the pointer it gives up the focus, so that the keys work the board again.
 * @param {Attributes} attributes
 * @param {[value: string, text: string][]} options
 * @param {(value: string) => void} choose
 * @returns {Description}
 */
export function select(attributes, options, choose) {
  /** @type {(event: {target: HTMLSelectElement}) => void} */
  const onchange = ({ target }) => {
    if (!isSelectingByKey) byId("panel", HTMLElement).focus({ preventScroll: true });
    choose(target.value);
  };
  const watching = { onkeydown: () => (isSelectingByKey = true), onpointerdown: () => (isSelectingByKey = false) };
  return element(
    "select",
    { ...attributes, ...watching, onchange },
    options.map(([value, text]) => element("option", { value }, text)),
  );
}

/** @returns {Description} */
export function showMore() {
  return button(() => adjust({}, { pages: place.memory.pages + 1 }), { class: "more" }, "Show more");
}

/**
 * Who won: the player that the filters name, or else each colour. The numbers stand beside the bar, where they always
 * have room.
 * @param {Wins} wins
 * @returns {Description}
 */
export function winBar({ black_wins, white_wins, player_wins, player_losses = 0 }) {
  const isPlayers = player_wins !== undefined;
  const [first, second] = isPlayers ? [player_wins, player_losses] : [black_wins, white_wins];
  if (first + second === 0) return element("span", { class: "wins quiet" }, "no results");
  const title = isPlayers ? `The player won ${first} and lost ${second}` : `Black won ${first}, White won ${second}`;
  const [firstShare, secondShare] = percentages([first, second]);
  const filled = element("span", { style: `width: ${(100 * first) / (first + second)}%` });
  return element(
    "span",
    { class: isPlayers ? "wins players" : "wins", title },
    element("span", { class: "number" }, firstShare),
    element("span", { class: "bar", role: "img", "aria-label": title }, filled),
    element("span", {}, secondShare),
  );
}
