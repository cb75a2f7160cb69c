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
 * @typedef {object} Facts
 * @property {?string} black
 * @property {?string} white
 * @property {?string} black_rank
 * @property {?string} white_rank
 * @property {?string} date
 * @property {?string} result
 * @property {?string} event
 */
/** @typedef {{swapped?: boolean, top_left?: string, bottom_right?: string}} Placement */
/** @typedef {Facts & Placement & {game: number, node: number, move: number}} Match */
/** @typedef {Match & {distance: number, differences: [string, ?Color][], next: ?Move}} Similar */
/**
 * @typedef {object} Stored
 * @property {number} id
 * @property {Size} size
 * @property {number} moves
 * @property {?number} handicap
 * @property {?string} file
 * @property {?string} source
 * @property {?number} copy_of
 */
/** @typedef {Facts & Stored} GameLine */

/** @typedef {{name: string, players: string[], more: boolean, teams: boolean}} PartialName */
/** @typedef {{unknown_names?: UnknownName[], partial_names?: PartialName[]}} Names */

/** @typedef {{black_winrate: ?number, black_lead: ?number}} Score */
/** @typedef {Score & {point: string}} Candidate */
/** @typedef {{engine: string, rules: string, komi: number, to_play: Color, visits: number}} Terms */
/** @typedef {Score & Terms & {moves: Candidate[]}} Evaluation */
/** @typedef {Score & {points_lost: ?number, best: ?Candidate}} Verdict */

/**
 * @typedef {object} Lists
 * @property {number} games
 * @property {Year[]} [years]
 * @property {Match[]} matches
 * @property {Comment[]} comments
 * @property {boolean} more_comments
 * @property {number} [next_offset]
 * @property {string} [svg]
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
/** @typedef {Wins & Lists & Names & {occurrences: number, moves: NextMove[], evaluations: Evaluation[]}} Lookup */
/** @typedef {{moves: Move[], hits: number}} Order */
/** @typedef {Wins & Lists & Names & {hits: number, continuations: Continuation[], orders?: Order[]}} Search */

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
 * @property {Partial<Record<string, string[]>>} [properties]
 */
/**
 * @typedef {object} RecordPage
 * @property {Size} size
 * @property {?number} root
 * @property {Partial<Record<string, string>>} information
 * @property {Color} to_play
 * @property {RecordNode[]} nodes
 * @property {GameLine[]} other_records
 * @property {{verdicts: Verdict[], mistakes: number[]}} [analysis]
 * @property {string} [svg]
 * @property {number} [next_offset]
 */

/** @typedef {Move & Wins & {hits: number}} KnownMove */
/** @typedef {{move: number, played: Move, games: number, known: (NextMove | KnownMove)[]}} Reviewed */
/** @typedef {{novelty: ?number, moves: Reviewed[]}} Novelty */
/** @typedef {Novelty & {name: string, rect: string}} Corner */
/** @typedef {Novelty & {games: number, corners: Corner[], copies: number[], sgf?: string, svg?: string}} Review */

/**
 * @typedef {object} Habit A departure of a player's.
 * @property {string} board
 * @property {?string} rect
 * @property {Move} played
 * @property {number} move
 * @property {number[]} games
 * @property {number} wins
 * @property {number} losses
 * @property {KnownMove[]} known
 */
/**
 * @typedef {object} Report
 * @property {number} games
 * @property {number} others
 * @property {number} total
 * @property {Habit[]} departures
 * @property {string} [svg]
 * @property {{name: string, moves: number, points_lost: number}[]} stages
 * @property {{game: number, move: number, board: string, played: Move, points_lost: number}[]} mistakes
 */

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
 * @property {{comments: Comment[], more: boolean, total?: number, next_offset?: number}} comments
 * @property {Names & {games: GameLine[], total: number, more: boolean, next_offset?: number}} games
 * @property {{games: Similar[]}} similar
 * @property {Report} report
 * @property {Shown} nodes
 * @property {{games: number}} info
 * @property {{sgf: string, nodes: number, complete: boolean}} tree
 */

export {};
