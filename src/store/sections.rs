//! The sections of a segment.

use crate::engine::Need::{Droppable, ToRead};
use crate::engine::SectionName;

/// A packed board for every node whose number is a multiple of the stride.
pub const BOARDS: SectionName = SectionName(*b"BRDS", ToRead);
/// Where the boards of each run of games of one size lie, and hints.
pub const RUNS: [SectionName; 2] = [SectionName(*b"RUNS", ToRead), SectionName(*b"RUNH", ToRead)];
/// The packed boards of other nodes that cannot be replayed from the node before.
pub const EXTRA_BOARDS: SectionName = SectionName(*b"XBRD", ToRead);
/// Where each of those lies, and hints.
pub const EXTRAS: [SectionName; 2] = [SectionName(*b"XTRA", ToRead), SectionName(*b"XTRH", ToRead)];
/// A move record for every node.
pub const MOVES: SectionName = SectionName(*b"MOVE", ToRead);
/// A row for every game, and hints.
pub const GAMES: [SectionName; 2] = [SectionName(*b"GAME", ToRead), SectionName(*b"GAMH", ToRead)];
/// Each game's branches, setup and properties.
pub const TREES: SectionName = SectionName(*b"TREE", ToRead);
/// What an application keeps on the nodes, end to end.
pub const DATA: SectionName = SectionName(*b"DATA", ToRead);
/// Where each node's data lies within its page.
pub const DATA_BOUNDS: SectionName = SectionName(*b"DATB", ToRead);
/// Where the data and the bounds of each page of nodes start.
pub const DATA_PAGES: SectionName = SectionName(*b"DATP", ToRead);
/// The text of names.
pub const NAME_TEXT: SectionName = SectionName(*b"NAMT", ToRead);
/// Where each name lies.
pub const NAME_BOUNDS: SectionName = SectionName(*b"NAMB", ToRead);
/// Index: thin key to stretch of nodes.
pub const THIN: SectionName = SectionName(*b"THIN", ToRead);
/// Index: position key to node, for each node that the thin index lacks.
pub const POSITIONS: SectionName = SectionName(*b"POSI", ToRead);
/// The summary and the occurrences of each busy position.
pub const BUSY_DATA: SectionName = SectionName(*b"BUSD", ToRead);
/// Where those lie, by witness.
pub const BUSY_TABLE: SectionName = SectionName(*b"BUST", ToRead);
/// Index: position key to node with a comment.
pub const COMMENTED: SectionName = SectionName(*b"COMI", ToRead);
/// Index: fingerprint of a whole game to game.
pub const IDENTICAL: SectionName = SectionName(*b"IDNI", ToRead);
/// An index of main lines in versions 1 and 2, which nothing reads.
const MAIN_LINES: SectionName = SectionName(*b"LINI", ToRead);
/// Which records are one played game.
pub const LINKS: SectionName = SectionName(*b"LINK", ToRead);
/// What has become of the records that have gone.
pub const FATES: SectionName = SectionName(*b"FATE", ToRead);
/// Comments that were added later, and revisions of those in earlier segments.
pub const ADDED: SectionName = SectionName(*b"NOTS", ToRead);
/// The same in version 1, without ids and revisions.
pub const ADDED_WITHOUT_IDS: SectionName = SectionName(*b"NOTE", ToRead);
/// Index: hashed comment id to offset in the added comments.
pub const ADDED_BY_ID: SectionName = SectionName(*b"NOTN", ToRead);
/// Index: position key to offset in the added comments.
pub const ADDED_BY_KEY: SectionName = SectionName(*b"NOTI", ToRead);
/// Index: hashed game id to offset in the added comments.
pub const ADDED_BY_GAME: SectionName = SectionName(*b"NOTG", ToRead);
/// Positions with their values, in order of key.
pub const VALUES: SectionName = SectionName(*b"VALS", ToRead);
/// Index: value key to offset in the values.
pub const VALUES_BY_KEY: SectionName = SectionName(*b"VALI", ToRead);
/// Index: key of a position alone to the number of each of its entries that has a context.
pub const CONTEXTS: SectionName = SectionName(*b"VALC", ToRead);
/// The commits of other stores whose values have been merged.
pub const MERGED: SectionName = SectionName(*b"MRGD", ToRead);
/// The counts of a segment that holds nothing but values.
pub const VALUE_COUNTS: SectionName = SectionName(*b"VALN", ToRead);
/// The ids of removed games.
pub const REMOVALS: SectionName = SectionName(*b"GONE", ToRead);
/// The runs of ids that have no games.
pub const GAPS: SectionName = SectionName(*b"GAPS", ToRead);
/// The games of earlier segments that are edited here, and their new rows.
pub const EDITS: [SectionName; 2] = [SectionName(*b"EDIT", ToRead), SectionName(*b"EDGM", ToRead)];
/// Index: fingerprint of a game after its edit to the number of that edit.
pub const EDITED: SectionName = SectionName(*b"EDTI", ToRead);
/// Index: fingerprint of one of the segment's own games before its edits to that game.
pub const ORIGINALS: SectionName = SectionName(*b"ORGI", ToRead);
/// Which properties of each edited game have been changed.
pub const LOGS: SectionName = SectionName(*b"LOGS", ToRead);
/// Index: hashed game id to offset in the logs.
pub const LOGS_BY_GAME: SectionName = SectionName(*b"LOGI", ToRead);
/// The names of the folders that games were imported from.
pub const FOLDERS: SectionName = SectionName(*b"FOLD", ToRead);
/// What each imported file was.
pub const FILES: SectionName = SectionName(*b"FILE", ToRead);
/// The other names of players.
pub const ALIASES: SectionName = SectionName(*b"ALIA", ToRead);
/// Blocks of the pattern index.
pub const PATTERN_BLOCKS: SectionName = SectionName(*b"PATB", Droppable);
/// Where each of those lies.
pub const PATTERN_TABLE: SectionName = SectionName(*b"PATT", Droppable);
/// First ids, counts and the layout.
pub const META: SectionName = SectionName(*b"META", ToRead);

#[rustfmt::skip]
pub const ALL: &[SectionName] = &[
    BOARDS, RUNS[0], RUNS[1], EXTRA_BOARDS, EXTRAS[0], EXTRAS[1], MOVES, GAMES[0], GAMES[1], TREES,
    NAME_TEXT, NAME_BOUNDS, POSITIONS, BUSY_DATA, BUSY_TABLE, COMMENTED, IDENTICAL, MAIN_LINES, ADDED,
    ADDED_BY_KEY, ADDED_BY_GAME, VALUES, VALUES_BY_KEY, REMOVALS, PATTERN_BLOCKS, PATTERN_TABLE, META,
    ADDED_WITHOUT_IDS, ADDED_BY_ID, GAPS, EDITS[0], EDITS[1], EDITED, ORIGINALS, LOGS, LOGS_BY_GAME, FOLDERS,
    FILES, THIN, ALIASES, DATA, DATA_BOUNDS, DATA_PAGES, VALUE_COUNTS, LINKS, FATES, CONTEXTS, MERGED,
];
