// The explorer. Its whole state is the query of the URL, and the server knows the rules.

import { get, request } from "./api.js";
import { drawBoard } from "./board.js";
import { byId, fill, html } from "./dom.js";
import { listenToBoard } from "./input.js";
import * as panels from "./panels.js";

/** @import {Game, Lookup, Move, Params, Position, Search} from "./api.js" */
/** @import {Actions, Choice} from "./panels.js" */
/** @typedef {{state: Params, position: Position, game: ?Game, choices: Choice[]}} View */

const PLACE = ["size", "board", "node", "moves"];
const PATTERN = ["rect", "swap_colors", "next"];
const FILTERS = [...byId("filters").elements].map((field) => field.name).filter(Boolean);
const PAGE = 20;
const MOST_LETTERS = 12;

/** @type {?View} */
let view = null;
/** Steps run in order, so that quick key presses each start from the position before. */
let queue = Promise.resolve();
let results = new AbortController();
let alertTimer = 0;

/** @param {Params} params @param {string[]} keys @returns {Params} The ones that have a value. */
const pick = (params, keys) => Object.fromEntries(keys.filter((key) => params[key]).map((key) => [key, params[key]]));
/** @returns {Params} */
const inUrl = () => Object.fromEntries(new URLSearchParams(location.search));
/** @param {Params} state @returns {string} */
const urlOf = (state) => `?${new URLSearchParams(state)}`.replaceAll("%3A", ":").replaceAll("%2C", ",");
/** @param {Params} state @returns {string[]} */
const movesOf = (state) => (state.moves ?? "").match(/(?:\b[BW][: ])?[^\s,;]+/gi) ?? [];

/** @param {Params} changes An empty value removes its key. @returns {Params} */
function changed(changes) {
  const state = { ...view?.state, hit: "", ...changes, ...((changes.node || changes.size) && { board: "" }) };
  return pick(state, [...PLACE, ...PATTERN, "hit", ...FILTERS]);
}

/** @param {Error} error @returns {void} */
function report(error) {
  fill("alert", error.message);
  clearTimeout(alertTimer);
  alertTimer = setTimeout(() => fill("alert"), 4000);
}

/** @param {(view: View) => Params | Promise<Params | null> | null} step Gives the changes, or null for none.
 * @returns {void} */
function act(step) {
  queue = queue.then(async () => {
    const changes = view && (await step(view));
    if (!changes) return;
    const state = changed(changes);
    await open(state);
    if (urlOf(state) !== urlOf(inUrl())) history.pushState(null, "", urlOf(state));
  }).catch(report);
}

/** @type {(view: View, move: string) => Params} */
const withMove = ({ state }, move) => ({ moves: [...movesOf(state), move].join(",") });

/** A move of the open game stays in the game.
 * @param {View} view @param {Move} move @returns {Params} */
function playing(view, { color, point }) {
  const child = view.position.children.find(({ played }) => played?.color === color && played.point === point);
  if (child) return { node: String(child.node) };
  return withMove(view, color === view.position.to_play ? point : `${color}:${point}`);
}

/** @type {Actions} */
const actions = {
  play: (move) => act((view) => playing(view, move)),
  change: (changes) => act(() => changes),
  link: (changes, attributes, ...children) => html("a", {
    ...attributes,
    href: urlOf(changed(changes)),
    click(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      actions.change(changes);
      scrollTo(0, 0);
    },
  }, ...children),
  download: (game) => request(`games/${game}/sgf`).then((reply) => reply.blob()).then((sgf) => {
    const href = URL.createObjectURL(sgf);
    html("a", { href, download: `game-${game}.sgf` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }).catch(report),
};

/** @param {View} view @returns {void} */
function draw({ state, position, game, choices }) {
  const moves = movesOf(state);
  const inGame = moves.length === 0 ? game : null;
  const lettered = choices.filter(({ letter }, at) => letter && choices.findIndex((other) => other.letter === letter) === at);
  drawBoard(position, {
    last: inGame ? inGame.played?.point : moves.at(-1)?.slice(-2),
    marks: inGame?.node_comments.flatMap((comment) => comment.marks),
    letters: lettered.slice(0, MOST_LETTERS).map((choice) => ({ ...choice, rare: choice.count * 10 < choices[0].count })),
    area: state.rect ?? state.hit,
  });
  byId("first").disabled = byId("back").disabled = moves.length === 0 && (game?.parent ?? null) === null;
  byId("forward").disabled = (inGame ? position.children : choices).length === 0;
  byId("last").disabled = !game;
}

/** Shows a position. If the server refuses it, nothing changes.
 * @param {Params} state @returns {Promise<void>} */
async function open(state) {
  const [position, game] = await Promise.all([
    get("position", pick(state, PLACE)),
    state.node ? get(`nodes/${encodeURIComponent(state.node)}`) : null,
  ]);
  view = { state, position, game, choices: [] };
  fill("alert");
  draw(view);
  panels.showGame(game, position, Boolean(state.moves), actions);
  for (const name of FILTERS) byId("filters").elements[name].value = state[name] ?? "";
  const active = Object.keys(pick(state, FILTERS)).length;
  fill("active", active > 0 && String(active));
  const size = position.size.join("x");
  const sizes = new Set(["19x19", "13x13", "9x9", size, ...Array.from({ length: 24 }, (_, at) => `${at + 2}x${at + 2}`)]);
  fill("size", ...[...sizes].map((value) => html("option", { value }, value.replace("x", " × "))));
  byId("size").value = size;
  void showResults(view);
}

/** @param {Error} error @returns {void} */
function showFailure(error) {
  ["moves", "comments", "decades", "matches"].forEach((id) => fill(id));
  fill("summary", html("p", { class: "error" }, error.message), html("a", { href: "./" }, "Start again"));
  byId("side").setAttribute("aria-busy", "false");
}

/** @param {View} view @param {?(Lookup | Search)} [earlier] The pages so far. @param {number} [offset]
 * @returns {Promise<void>} */
async function showResults(view, earlier = null, offset = 0) {
  results.abort();
  const { signal } = (results = new AbortController());
  const { state, position, game } = view;
  const params = { ...pick(state, [...PLACE, ...FILTERS, ...(state.rect ? PATTERN : [])]), offset: String(offset) };
  byId("side").setAttribute("aria-busy", "true");
  try {
    const found = await get(state.rect ? "search" : "lookup", params, signal);
    if (signal.aborted) return;
    found.matches.unshift(...(earlier?.matches ?? []));
    if (earlier && "comments" in earlier) found.comments.unshift(...earlier.comments);
    const more = () => html("button", { click: () => showResults(view, found, offset + PAGE) }, "Show more");
    // The open game's own comments come first, whatever the filters and the page.
    const own = game && !state.moves ? game.node_comments : [];
    const others = (found.comments ?? []).filter((/** @type {{node: ?number}} */ { node }) => own.length === 0 || String(node) !== state.node);
    view.choices = panels.choicesOf(found, state.rect ?? "", position.size);
    draw(view);
    panels.showSummary(found, position, state, actions);
    panels.showChoices(view.choices, position.size, actions);
    panels.showComments([...own.map((comment) => ({ ...comment, node: null })), ...others], actions, found.more_comments && more());
    panels.showDecades(found.decades ?? []);
    panels.showMatches(found.matches, actions, found.matches.length < (found.hits ?? found.occurrences) && more());
    byId("side").setAttribute("aria-busy", "false");
  } catch (error) {
    if (!signal.aborted) showFailure(/** @type {Error} */ (error));
  }
}

/** @param {?number | undefined} node @returns {?Params} */
const toNode = (node) => (typeof node === "number" ? { node: String(node), moves: "" } : null);

/** @param {View} view @param {number} by @returns {Promise<?Params>} */
async function sibling({ state, game }, by) {
  if (!game || game.parent === null || state.moves) return null;
  /** @type {Position} */
  const { children } = await get("position", { node: String(game.parent) });
  return toNode(children[children.findIndex(({ node }) => String(node) === state.node) + by]?.node);
}

/** @type {Record<string, (view: View) => ?Params | Promise<?Params>>} */
const STEPS = {
  Home: ({ game }) => toNode(game?.root) ?? { moves: "" },
  End: async ({ game }) => game && toNode((await get(`games/${game.id}`)).node),
  ArrowLeft: ({ state, game }) => (state.moves ? { moves: movesOf(state).slice(0, -1).join(",") } : toNode(game?.parent)),
  ArrowRight(view) {
    if (view.game && !view.state.moves) return toNode(view.position.children[0]?.node);
    return view.choices.length > 0 ? playing(view, view.choices[0]) : null;
  },
  ArrowUp: (view) => sibling(view, -1),
  ArrowDown: (view) => sibling(view, 1),
  Escape: () => ({ rect: "" }),
};

/** @param {KeyboardEvent} event @returns {void} */
function onKey(event) {
  const isTyping = /** @type {Element} */ (event.target).closest("input, select, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  // Outside a game these keys scroll the page.
  if (!view?.game && ["ArrowUp", "ArrowDown", "End"].includes(event.key)) return;
  const choice = view?.choices.find(({ letter }) => letter && letter === event.key);
  if (choice) actions.play(choice);
  else if (Object.hasOwn(STEPS, event.key)) act(STEPS[event.key]);
  else return;
  event.preventDefault();
}

/** @param {string} point @returns {void} */
const playAt = (point) => act((view) => playing(view, { color: view.position.to_play, point }));

/** @returns {void} */
function listen() {
  listenToBoard(() => view?.position ?? null, playAt, (rect) => actions.change({ rect }));
  addEventListener("keydown", onKey);
  addEventListener("popstate", () => (queue = queue.then(() => open(inUrl())).catch(showFailure)));
  for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End" })) {
    byId(id).addEventListener("click", () => act(STEPS[key]));
  }
  byId("pass").addEventListener("click", () => playAt("pass"));
  byId("size").addEventListener("change", () => actions.change({ size: byId("size").value, node: "", moves: "", rect: "" }));
  byId("typed").addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    const text = byId("typed").elements.text.value.trim();
    byId("typed").reset();
    if (/^\w{2,3}:\w{2,3}$/.test(text)) actions.change({ rect: text });
    else if (text) act((view) => withMove(view, text));
  });
  for (const type of ["submit", "reset"]) {
    byId("filters").addEventListener(type, (/** @type {Event} */ event) => {
      event.preventDefault();
      const fields = byId("filters").elements;
      actions.change(Object.fromEntries(FILTERS.map((name) => [name, type === "reset" ? "" : fields[name].value.trim()])));
    });
  }
}

/** @returns {Promise<void>} */
async function start() {
  const [info, state] = [await get("info"), inUrl()];
  fill("store", info.games > 0 ? panels.count(info.games, "game") : "No games yet: add some with okonomi import");
  if (!state.size && !state.node && !state.board && !state.moves) {
    // A store without 19x19 games opens on the board of its first game.
    const first = async (/** @type {Params} */ filter) => (await get("games", { limit: "1", ...filter })).games[0];
    const game = (await first({ size: "19" })) ? null : await first({});
    if (game) history.replaceState(null, "", urlOf(Object.assign(state, { size: game.size.join("x") })));
  }
  await open(state);
}

listen();
queue = start().catch(showFailure);
