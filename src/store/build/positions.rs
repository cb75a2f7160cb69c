//! Writing all that follows from a segment's games: their boards, and the indexes of positions and patterns.

use super::boards::BoardsWriter;
use super::busy::write_exact_keys;
use super::derived::Derived;
use super::patterns::PatternsWriter;
use super::thin::ThinWriter;
use super::{Settings, for_each_game};
use crate::engine::{ContainerWriter, Result};
use crate::store::PositionIndex;
use crate::store::records::{Meta, sections};
use crate::store::segment::{Numbering, Segment};

/// `out` has the move records, rows and trees of the games that `meta` counts.
pub(super) fn write_positions(out: &mut ContainerWriter, meta: Meta, settings: &Settings) -> Result<()> {
    // All of this goes by local numbers, so the gaps do not matter to it.
    let written = |out: &mut ContainerWriter| Segment::with_meta(out.preview()?, meta, Numbering::default());
    let mut boards = BoardsWriter::new(settings);
    let mut patterns = PatternsWriter::new(settings);
    let mut thin = ThinWriter::new(settings);
    let mut exact = settings.sorter(4);
    let mut commented = settings.sorter(128);
    if meta.layout.index == PositionIndex::Full {
        exact.reserve(meta.nodes as usize);
    }

    let games = written(out)?;
    for_each_game(games.games(), settings.threads, Derived::of, |game, derived| {
        let derived = derived?;
        boards.add(out, &derived)?;
        exact.extend(&derived.keys, derived.nodes.start)?;
        thin.add(&derived.stretches)?;
        derived.commented.iter().try_for_each(|&(key, node)| commented.push(key, node))?;
        if meta.layout.pattern_index { patterns.add(game.number, derived) } else { Ok(()) }
    })?;
    boards.finish(out, meta.nodes)?;
    patterns.finish(out)?;
    if meta.layout.index == PositionIndex::Thin {
        thin.finish(out, &games, &mut exact)?;
    }
    let with_boards = written(out)?;
    write_exact_keys(out, exact, &with_boards, settings)?;
    commented.finish(out, sections::COMMENTED, meta.nodes.into(), settings.threads)
}
