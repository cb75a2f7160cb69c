//! The sections of a segment.

use crate::engine::Need::{Droppable, ToRead};
use crate::engine::Tag;

/// A packed board for every node whose number is a multiple of the stride.
pub const BOARDS: Tag = Tag(*b"BRDS", ToRead);
/// Where the boards of each run of games of one size lie, and hints.
pub const RUNS: [Tag; 2] = [Tag(*b"RUNS", ToRead), Tag(*b"RUNH", ToRead)];
/// The packed boards of other nodes that cannot be replayed from the node before.
pub const EXTRA_BOARDS: Tag = Tag(*b"XBRD", ToRead);
/// Where each of those lies, and hints.
pub const EXTRAS: [Tag; 2] = [Tag(*b"XTRA", ToRead), Tag(*b"XTRH", ToRead)];
/// A move record for every node.
pub const STEPS: Tag = Tag(*b"MOVE", ToRead);
/// A row for every game, and hints.
pub const GAMES: [Tag; 2] = [Tag(*b"GAME", ToRead), Tag(*b"GAMH", ToRead)];
/// Each game's branches, setup and properties.
pub const TREES: Tag = Tag(*b"TREE", ToRead);
/// The text of names.
pub const NAME_TEXT: Tag = Tag(*b"NAMT", ToRead);
/// Where each name lies.
pub const NAME_BOUNDS: Tag = Tag(*b"NAMB", ToRead);
/// Index: position key to node.
pub const POSITIONS: Tag = Tag(*b"POSI", ToRead);
/// The summary and the occurrences of each busy position.
pub const BUSY_DATA: Tag = Tag(*b"BUSD", ToRead);
/// Where those lie, by witness.
pub const BUSY_TABLE: Tag = Tag(*b"BUST", ToRead);
/// Index: position key to node with a comment.
pub const COMMENTED: Tag = Tag(*b"COMI", ToRead);
/// Index: fingerprint of a whole game to game.
pub const IDENTICAL: Tag = Tag(*b"IDNI", ToRead);
/// Index: fingerprint of a main line to game.
pub const SAME_MOVES: Tag = Tag(*b"LINI", ToRead);
/// Comments that were added later.
pub const NOTES: Tag = Tag(*b"NOTE", ToRead);
/// Index: position key to offset in the notes.
pub const NOTES_BY_KEY: Tag = Tag(*b"NOTI", ToRead);
/// Index: hashed game id to offset in the notes.
pub const NOTES_BY_GAME: Tag = Tag(*b"NOTG", ToRead);
/// Positions with their values, in order of key.
pub const VALUES: Tag = Tag(*b"VALS", ToRead);
/// Index: value key to offset in the values.
pub const VALUES_BY_KEY: Tag = Tag(*b"VALI", ToRead);
/// The ids of removed games.
pub const REMOVALS: Tag = Tag(*b"GONE", ToRead);
/// Blocks of the pattern index.
pub const PATTERN_BLOCKS: Tag = Tag(*b"PATB", Droppable);
/// Where each of those lies.
pub const PATTERN_TABLE: Tag = Tag(*b"PATT", Droppable);
/// First ids, counts and the stride.
pub const META: Tag = Tag(*b"META", ToRead);

#[rustfmt::skip]
pub const ALL: &[Tag] = &[
    BOARDS, RUNS[0], RUNS[1], EXTRA_BOARDS, EXTRAS[0], EXTRAS[1], STEPS, GAMES[0], GAMES[1], TREES,
    NAME_TEXT, NAME_BOUNDS, POSITIONS, BUSY_DATA, BUSY_TABLE, COMMENTED, IDENTICAL, SAME_MOVES, NOTES,
    NOTES_BY_KEY, NOTES_BY_GAME, VALUES, VALUES_BY_KEY, REMOVALS, PATTERN_BLOCKS, PATTERN_TABLE, META,
];
