//! Writing all that follows from a segment's games: their boards, and the indexes of positions and patterns.

use std::ops::Range;

use super::{
    BoardsWriter, PatternsWriter, Stretch, Stretches, ThinWriter, Timeline, TimelineWriter, write_exact_keys,
};
use crate::engine::{ContainerWriter, Result};
use crate::games::{GameBytes, Replay, StoredGame};
use crate::go::{Board, KeySums, Size, Weights, with_vectors};
use crate::store::{Meta, Numbering, PositionIndex, Segment, Settings, for_each_game, sections};

/// `out` has the move records, rows and trees of the games that `meta` counts.
pub(crate) fn write_positions(out: &mut ContainerWriter, meta: Meta, settings: &Settings) -> Result<()> {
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

/// What the layout of a game's segment asks for, and no more. Nodes have their numbers in the segment.
#[derive(Debug, Default)]
pub(super) struct Derived {
    pub size: Size,
    pub nodes: Range<u32>,
    /// The packed boards of the nodes whose numbers are multiples of the stride.
    pub boards: Vec<u8>,
    /// The other nodes that need a board, and those boards.
    pub extra_nodes: Vec<u32>,
    pub extra_boards: Vec<u8>,
    /// For the full index, the key of each node.
    pub keys: Vec<u64>,
    /// For the thin index.
    pub stretches: Vec<Stretch>,
    /// The key and the number of each node that has a comment.
    pub commented: Vec<(u64, u32)>,
    /// For the pattern index, unless the game is too large for it.
    pub timeline: Option<Timeline>,
}

impl Derived {
    pub fn of(game: StoredGame<'_>) -> Result<Self> {
        let bytes = game.bytes_without_data()?;
        Ok(with_vectors(
            #[inline(always)]
            || match bytes.size {
                // With the size known to the compiler, a point's place is cheaper to work out.
                Size::STANDARD => Self::replay(game, &GameBytes { size: Size::STANDARD, ..bytes }),
                _ => Self::replay(game, &bytes),
            },
        ))
    }

    #[inline(always)]
    fn replay(game: StoredGame<'_>, bytes: &GameBytes<'_>) -> Self {
        let layout = game.segment.meta.layout;
        let size = bytes.size;
        let nodes = game.row.nodes();
        let stride = u32::from(layout.stride.get());
        let is_thin = layout.index == PositionIndex::Thin;
        let mut derived = Self {
            size,
            nodes: nodes.clone(),
            boards: Vec::with_capacity(
                nodes.len().div_ceil(stride as usize) * size.packed_len() + Board::SLACK,
            ),
            stretches: Vec::with_capacity(if is_thin { nodes.len() / 2 } else { 0 }),
            ..Self::default()
        };
        let weights = Weights::of(size);
        let mut sums = KeySums::default();
        let mut all_sums = Vec::with_capacity(if is_thin { 0 } else { nodes.len() });
        let mut stretches = is_thin.then(|| Stretches::new(size, nodes.start));
        let mut timeline = layout.pattern_index.then(|| TimelineWriter::new(bytes));
        let mut commented = bytes.tree().commented_nodes();
        let mut next_commented = commented.next();
        let mut next_stored = nodes.start.next_multiple_of(stride);

        let mut replay = Replay::new(bytes);
        while let Some(step) = replay.advance() {
            let node = nodes.start + step.node;
            let board = replay.board();
            if node == next_stored {
                board.append_packed(&mut derived.boards);
                next_stored += stride;
            } else if step.move_record.needs_board() {
                derived.extra_nodes.push(node);
                board.append_packed(&mut derived.extra_boards);
            }
            if let Some(stretches) = &mut stretches {
                derived.stretches.extend(stretches.follow(step, board));
            } else {
                step.change.update(&mut sums, weights, board);
                all_sums.push(sums);
            }
            if next_commented == Some(step.node) {
                derived.commented.push((board.key(), node));
                next_commented = commented.next();
            }
            if let Some(timeline) = &mut timeline {
                timeline.follow(step, &replay);
            }
        }
        derived.keys = KeySums::keys(&all_sums, size);
        derived.timeline = timeline.and_then(TimelineWriter::finish);
        derived
    }
}
