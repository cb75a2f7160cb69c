//! Holding all that is stored of a game to a replay of its moves.

use std::collections::HashSet;
use std::ops::Range;

use super::{GameBytes, NameId, Prepared, Replay, StoredGame};
use crate::engine::Result;
use crate::go::{KeySums, Weights};
use crate::positions::{Stretches, Timeline, TimelineWriter};
use crate::store::{GameId, IndexKind, IndexSums, Segment, Store, sections};

/// About how many nodes go to a thread at once.
const BATCH: usize = 16_384;

/// Checks that the games fill the segment as its counts say, and divides them into batches of work.
pub(crate) fn batches(segment: &Segment) -> Result<Vec<Range<u32>>> {
    let mut batches = Vec::new();
    let mut first = 0;
    let mut weight = 0;
    let mut end = 0;
    let mut dropped = (0, 0);
    for game in segment.games() {
        let game = game?;
        let nodes = game.nodes()?;
        if std::mem::replace(&mut end, nodes.end) != nodes.start {
            return Err(game.damaged("a game does not start where the one before it ends"));
        }
        if game.is_dropped() {
            dropped = (dropped.0 + 1, dropped.1 + nodes.len() as u32);
        }
        weight += nodes.len();
        if weight >= BATCH || game.number + 1 == segment.meta.games {
            batches.push(first..game.number + 1);
            first = game.number + 1;
            weight = 0;
        }
    }
    let meta = &segment.meta;
    if (end, dropped) != (meta.nodes, (meta.dropped_games, meta.dropped_nodes)) {
        return Err(segment.damaged("the segment's counts do not agree with its games"));
    }
    for gap in segment.numbering.gaps() {
        let [game, node] = gap.stored;
        if node != if game < meta.games { segment.game(game)?.root() } else { meta.nodes } {
            return Err(segment.damaged("a run of dropped games does not lie between two games"));
        }
    }
    Ok(batches)
}

pub(crate) fn check_names(segment: &Segment) -> Result<()> {
    (1..=segment.name_count()).try_for_each(|number| segment.name(NameId(number as u32)).map(drop))
}

/// Checks that a game's row has a real date or none, and that the row's segment has its names and its folder.
pub(crate) fn check_facts_of(game: StoredGame<'_>) -> Result<()> {
    if !game.row.has_real_date() {
        return Err(game.home.damaged(&format!("game {}: its date is no date", game.id())));
    }
    let names = game.row.names();
    for name in [names.black, names.white, names.event, names.annotator, names.file, names.source] {
        game.home.name(name)?;
    }
    game.home.folder(game.row.folder()).map(drop)
}

/// Checks a game, and gives its part of the pattern index if it can have one.
///
/// The facts in a game's row are not read again: they are what the release that wrote them made of its text.
pub(crate) fn check_game(game: StoredGame<'_>, sums: &mut IndexSums<'_>) -> Result<Option<Timeline>> {
    let segment = game.segment;
    let row = game.row;
    let nodes = game.nodes()?;
    let require = |holds: bool, cause: &str| {
        if holds { Ok(()) } else { Err(game.damaged(&format!("game {}: {cause}", game.id()))) }
    };
    for node in nodes.clone() {
        require(segment.game_of(node)?.number == game.number, "a node leads to another game")?;
    }
    if game.is_dropped() {
        require(game.is_blank()?, "it has no size, but is not blank")?;
        return Ok(None);
    }

    let decoded = game.decode(false)?;
    require(
        decoded.nodes().all(|node| node.attached()[0].is_empty() || node.policy().is_some()),
        "a policy does not fit its board",
    )?;
    let replayed = Prepared::new(&decoded);
    require(replayed.bytes == game.bytes()?, "its move flags or its tree do not agree with its moves")?;
    let stored = (row.main_line().len() as u32, row.moves(), row.line_hash());
    let expected = (replayed.main_nodes, replayed.moves, replayed.line_hash);
    require(stored == expected, "its row does not agree with its main line")?;
    check_facts_of(game)?;

    sums.expect(IndexKind::Identical, replayed.identity_hash, game.number.into());
    check_nodes(game, &replayed.bytes, sums)
}

/// Checks the boards of a game whose move records are right, and enters its nodes in the indexes' sums.
fn check_nodes(
    game: StoredGame<'_>,
    bytes: &GameBytes<'_>,
    sums: &mut IndexSums<'_>,
) -> Result<Option<Timeline>> {
    let segment = game.segment;
    let mut commented = bytes.tree().commented_nodes().peekable();
    let mut stretches = (!segment.thin.is_empty()).then(|| Stretches::new(bytes.size, game.root()));
    let mut is_in_thin = false;
    let weights = Weights::of(bytes.size);
    let mut key_sums = KeySums::default();
    let mut timeline = TimelineWriter::new(bytes);
    let mut replay = Replay::new(bytes);
    while let Some(step) = replay.advance() {
        let node = game.root() + step.node;
        let board = replay.board();
        if segment.board(node)? != *board
            || segment.packed(node)?.is_some_and(|record| record != board.packed())
        {
            let id = segment.node_id(node);
            let cause = format!("game {}: the board of node {id} does not follow from its moves", game.id());
            return Err(game.damaged(&cause));
        }
        if let Some(stretch) = stretches.as_mut().and_then(|stretches| stretches.follow(step, board)) {
            is_in_thin = segment.thin.candidates(&segment.file, stretch.key)?.next().is_some();
            if is_in_thin {
                sums.expect(IndexKind::Thin, stretch.key, stretch.payload().into());
            }
        }
        step.change.update(&mut key_sums, weights, board);
        if !is_in_thin {
            sums.expect(IndexKind::Positions, key_sums.key(bytes.size), node.into());
        }
        if commented.next_if_eq(&step.node).is_some() {
            sums.expect(IndexKind::Commented, board.key(), node.into());
        }
        timeline.follow(step, &replay);
    }
    Ok(timeline.finish())
}

/// A game as its own segment has it, if the store has a row for it.
pub(crate) fn game_in(store: &Store, id: GameId) -> Result<Option<StoredGame<'_>>> {
    let Ok(number) = store.segment_of(id) else { return Ok(None) };
    let segment = &store.segments()[number];
    segment.game_number(id).map(|game| segment.game(game)).transpose()
}

/// The removals of all segments, which are few enough to hold: a reader holds them too.
pub(crate) fn check_removals(store: &Store) -> Result<()> {
    let mut removed = HashSet::new();
    for segment in store.segments() {
        let mut last = None;
        let mut nodes = 0;
        for (number, id) in segment.removals()?.enumerate() {
            let is_new = last.replace(id) < Some(id) && id < segment.meta.first_game && removed.insert(id);
            let Some(game) = game_in(store, id)?.filter(|game| is_new && !game.is_dropped()) else {
                let cause = format!("game {id} is removed out of order, twice, or before it is added");
                return Err(segment.file.damaged(
                    segment.file.section(sections::REMOVALS),
                    8 * number,
                    &cause,
                ));
            };
            nodes += game.row.nodes().len() as u64;
        }
        if nodes != segment.meta.removed_nodes {
            return Err(segment.damaged("the count of removed nodes does not agree with the removals"));
        }
    }
    Ok(())
}
