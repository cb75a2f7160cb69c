// The cards beside the board.

import { bounds, nameOf, pointAt, previewStone } from "./board.js";
import { fill, html } from "./dom.js";

/** @import {Comment, Game, Lookup, Match, Move, Params, Position, Search, Wins} from "./api.js" */
/** @import {Child} from "./dom.js" */
/** @typedef {Move & Wins & {count: number, letter: string, elsewhere?: number}} Choice A next move. */
/** @typedef {object} Actions
 * @property {(move: Move) => void} play
 * @property {(changes: Params) => void} change
 * @property {(changes: Params, attributes: Params, ...children: Child[]) => HTMLElement} link
 * @property {(game: number) => void} download */

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const FIRST_CHOICES = 8;

/** @param {number} number @param {string} noun @returns {string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
/** @param {string} color @returns {string} */
const colorName = (color) => (color === "B" ? "Black" : "White");
/** @param {string} color @returns {HTMLElement} */
const dot = (color) => html("span", { class: `dot ${color}`, role: "img", "aria-label": colorName(color) });
/** @param {Child[]} parts @returns {HTMLElement} */
const quiet = (...parts) => html("span", { class: "quiet" }, parts.filter(Boolean).join(" · "));
/** @param {string} text @returns {HTMLElement} */
const heading = (text) => html("h2", {}, text);

/** @param {Wins} wins @returns {HTMLElement} */
function winBar({ black_wins, white_wins }) {
  if (black_wins + white_wins === 0) return quiet("no results");
  const share = (100 * black_wins) / (black_wins + white_wins);
  const parts = Object.entries({ B: share, W: 100 - share }).map(([color, percent]) => {
    const part = html("span", { class: color }, percent >= 15 && `${Math.round(percent)}%`);
    part.style.width = `${percent}%`;
    return part;
  });
  const title = `Black won ${black_wins}, White won ${white_wins}`;
  return html("span", { class: "bar", title, role: "img", "aria-label": title }, ...parts);
}

/** Most played first. Both colours share a point's letter.
 * @param {Lookup | Search} found @param {string} rect @param {number[]} size @returns {Choice[]} */
export function choicesOf(found, rect, size) {
  const [left, top] = bounds(rect, size) ?? [0, 0];
  const moves = "moves" in found
    ? found.moves.map((move) => ({ ...move, count: move.games }))
    : found.continuations.flatMap((next) =>
      [{ color: "B", count: next.black, ...next.by_black }, { color: "W", count: next.white, ...next.by_white }]
        .map((move) => ({ ...move, point: pointAt(left + next.x, top + next.y), elsewhere: move.after_elsewhere })));
  const played = moves.filter((move) => move.count > 0).sort((a, b) => b.count - a.count);
  const points = [...new Set(played.map((move) => move.point))].filter((point) => point !== "pass");
  return played.map((move) => ({ ...move, letter: LETTERS[points.indexOf(move.point)] ?? "" }));
}

/** @param {?Game} game @param {Position} position @param {boolean} hasLeft Whether moves lead away from the game.
 * @param {Actions} actions @returns {void} */
export function showGame(game, { size, children }, hasLeft, { link, download }) {
  if (!game) return fill("game");
  /** @type {(color: string, name: ?string, rank: ?string) => HTMLElement} */
  const player = (color, name, rank) => html("span", { class: "player" }, dot(color), name ?? "Unknown", " ", quiet(rank));
  const place = game.main_line ? `Move ${game.move} of ${game.moves}` : `Move ${game.move} of a variation`;
  fill(
    "game",
    heading(hasLeft ? `Your moves, after move ${game.move}` : place),
    html("p", { class: "row" }, player("B", game.black, game.black_rank), player("W", game.white, game.white_rank)),
    quiet(game.event, game.date, game.result, game.komi !== null && `komi ${game.komi}`),
    children.length > 1 && html("p", { class: "row", id: "variations" }, quiet("Variations"), ...children.map(({ node, played }) =>
      link({ node: String(node), rect: "" }, {}, played && dot(played.color), played ? nameOf(played.point, size) : "setup"))),
    html("p", { class: "row" },
      html("button", { click: () => download(game.id) }, "Download SGF"),
      hasLeft && link({ moves: "" }, {}, "Back to the game"),
      link({ node: "", moves: "", rect: "", size: size.join("x") }, {}, "Close the game")),
  );
}

/** @param {Lookup | Search} found @param {Position} position @param {Params} state @param {Actions} actions
 * @returns {void} */
export function showSummary(found, { size, to_play }, state, { change }) {
  const box = bounds(state.rect ?? "", size);
  const corners = box && [pointAt(box[0], box[1]), pointAt(box[2], box[3])].map((point) => nameOf(point, size));
  /** @type {(key: string, value: string, text: string) => HTMLElement} */
  const toggle = (key, value, text) => html("button", {
    "aria-pressed": String(state[key] === value),
    click: () => change({ [key]: state[key] === value ? "" : value }),
  }, text);
  fill(
    "summary",
    heading(corners ? `The pattern in ${corners.join(":")}` : `This position · ${colorName(to_play)} to play`),
    html("p", {}, html("span", { class: "total" }, count(found.games, "game")), " ", "hits" in found && quiet(count(found.hits, "hit"))),
    found.games > 0 ? winBar(found) : quiet(corners
      ? "No game has this pattern. Try a smaller area, or fewer filters."
      : "No game has this position. Step back, loosen the filters, or search for an area of it."),
    corners && html("p", { class: "row" },
      toggle("swap_colors", "1", "Either colour"), toggle("next", "B", "Black next"), toggle("next", "W", "White next"),
      html("button", { click: () => change({ rect: "" }) }, "Whole board")),
  );
}

/** @param {Choice[]} choices @param {number[]} size @param {Actions} actions @param {number} shown @returns {void} */
export function showChoices(choices, size, actions, shown = FIRST_CHOICES) {
  if (choices.length === 0) return fill("moves");
  const isLocal = choices[0].elsewhere !== undefined;
  const rows = choices.slice(0, shown).map((choice) => html(
    "button",
    {
      class: isLocal ? "move local" : "move",
      click: () => actions.play(choice),
      pointerenter: () => previewStone(choice.point, choice.color),
      pointerleave: () => previewStone(),
    },
    html("span", { class: choice.letter && "badge" }, choice.letter),
    html("span", {}, dot(choice.color), nameOf(choice.point, size)),
    html("span", { class: "number" }, choice.count.toLocaleString("en")),
    winBar(choice),
    isLocal && html("span", { class: "quiet number", title: "Came only after play elsewhere" },
      `${Math.round((100 * (choice.elsewhere ?? 0)) / choice.count)}% later`),
  ));
  fill("moves", heading(isLocal ? "Next in this area" : "Next moves"), html("div", { class: "list" }, ...rows),
    choices.length > shown && html("button", { click: () => showChoices(choices, size, actions, Infinity) }, `Show all ${choices.length}`));
}

/** @param {Comment[]} comments @param {Actions} actions @param {Child} more @returns {void} */
export function showComments(comments, { link }, more) {
  const items = comments.map(({ text, tag, source, node, symmetry }) => html("div", { class: "comment" },
    html("p", { class: "text" }, text ?? `Data: ${tag}`),
    html("p", { class: "row quiet" },
      quiet(source, symmetry !== 0 && "written for a turned board"),
      node !== null && link({ node: String(node), moves: "", size: "", rect: "" }, {}, "Open"))));
  fill("comments", items.length > 0 && heading("Comments"), ...items, more);
}

/** @param {Search["decades"]} decades @returns {void} */
export function showDecades(decades) {
  if (decades.length < 2) return fill("decades");
  const most = Math.max(...decades.map(({ games }) => games));
  const columns = decades.map(({ year, games }) => {
    const column = html("div", { class: "column" });
    column.style.height = `${(56 * games) / most}px`;
    return html("div", {}, games.toLocaleString("en", { notation: "compact" }), column, `${year}s`);
  });
  const chart = html("div", { class: "chart" }, ...columns);
  fill("decades", heading("Games by decade"), chart);
  chart.scrollLeft = chart.scrollWidth;
}

/** @param {Match[]} matches @param {Actions} actions @param {Child} more @returns {void} */
export function showMatches(matches, { link }, more) {
  if (matches.length === 0) return fill("matches");
  const rows = matches.map((match) => link(
    { node: String(match.node), moves: "", size: "", rect: "", hit: match.top_left ? `${match.top_left}:${match.bottom_right}` : "" },
    { class: "match" },
    html("span", {}, dot("B"), match.black ?? "Unknown", " \u2002", dot("W"), match.white ?? "Unknown"),
    html("span", { class: "number" }, match.result),
    quiet(match.date, `move ${match.move}`),
  ));
  fill("matches", heading("Games"), html("div", { class: "list" }, ...rows), more);
}
