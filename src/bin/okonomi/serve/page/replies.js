// The shapes of the server's replies, as far as the page reads them. This file has only types, and is not served.

/** @import {Color, Move, Size} from "./go/points.js" */

/** @typedef {{black_wins: number, white_wins: number, player_wins?: number, player_losses?: number}} Wins */
/** @typedef {{year: number, games: number, of: number}} Year */
/** @typedef {{type: string, point: string, to?: string, text?: string}} Mark */
/** @typedef {{name: string, near: string[]}} UnknownName */

/**
 * @typedef {object} Comment
 * @property {?string} text
 * @property {?string} source
 * @property {?number} game
 * @property {?number} node
 * @property {number} symmetry
 * @property {Mark[]} marks
 * @property {boolean} [swapped]
 * @property {?number} [move]
 * @property {string} [board]
 */

/**
 * @typedef {object} Match
 * @property {number} game
 * @property {number} node
 * @property {number} move
 * @property {?string} black
 * @property {?string} white
 * @property {?string} black_rank
 * @property {?string} white_rank
 * @property {?string} date
 * @property {?string} result
 * @property {?string} event
 * @property {boolean} [swapped]
 * @property {string} [top_left]
 * @property {string} [bottom_right]
 */

/**
 * @typedef {object} Lists
 * @property {number} games
 * @property {Year[]} [years]
 * @property {Match[]} matches
 * @property {Comment[]} comments
 * @property {boolean} more_comments
 * @property {number} [next_offset]
 * @property {UnknownName[]} [unknown_names]
 * @property {{name: string, players: string[], more: boolean, teams: boolean}[]} [partial_names]
 */

/** @typedef {Move & Wins & {games: number, years?: Year[]}} NextMove */
/** @typedef {Wins & {after_elsewhere: number}} Sequel */
/**
 * @typedef {object} Continuation
 * @property {number} x
 * @property {number} y
 * @property {number} black
 * @property {number} white
 * @property {Sequel} by_black
 * @property {Sequel} by_white
 * @property {Year[]} [years]
 */
/** @typedef {Wins & Lists & {occurrences: number, moves: NextMove[]}} Lookup */
/** @typedef {Wins & Lists & {hits: number, continuations: Continuation[]}} Search */

/** @typedef {{size: Size, black_stones: string[], white_stones: string[]}} Stones */
/** @typedef {Stones & {id: number, played: ?Move, black: ?string, white: ?string, node_comments: Comment[]}} Shown */

/**
 * @typedef {object} RecordNode
 * @property {?number} parent
 * @property {?Move} played
 * @property {[string, ?Color][]} [setup]
 * @property {Mark[]} [marks]
 * @property {string} [text]
 * @property {Comment[]} [added]
 */
/**
 * @typedef {object} RecordPage
 * @property {Size} size
 * @property {?number} root
 * @property {Partial<Record<string, string>>} information
 * @property {Color} to_play
 * @property {RecordNode[]} nodes
 * @property {number} [next_offset]
 */

/** @typedef {Move & Wins & {hits: number}} KnownMove */
/** @typedef {{move: number, played: Move, games: number, known: (NextMove | KnownMove)[]}} Reviewed */
/** @typedef {{novelty: ?number, moves: Reviewed[]}} Novelty */
/** @typedef {Novelty & {name: string, rect: string}} Corner */
/** @typedef {Novelty & {games: number, corners: Corner[], copies: number[], sgf?: string}} Review */

/** @typedef {{name: string, aliases: string[], games: number, wins: number, losses: number}} Player */
/** @typedef {{rows: string[], borders: string[], size: ?Size, to_play: Color}} Diagram */

/**
 * @typedef {object} Replies What each route answers.
 * @property {Lookup} lookup
 * @property {Search} search
 * @property {Stones} position
 * @property {RecordPage} record
 * @property {Review} review
 * @property {Diagram} diagram
 * @property {{players: Player[]}} players
 * @property {{comments: Comment[], more: boolean, next_offset?: number}} comments
 * @property {{games: {size: Size}[]}} games
 * @property {{games: number}} info
 * @property {{sgf: string, nodes: number, complete: boolean}} tree
 */

export {};
