//! Feeding stored games to a builder again. They are replayed, so a copy can change the stride.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Builder, Prepared, ValueSupply};
use crate::engine::{NewSegment, pipeline};
use crate::store::segment::{MergedValues, Segment, StoredGame};
use crate::store::{GameId, Result, Store};

/// About how many nodes go to a thread at once.
const BATCH: usize = 16_384;

/// Replays games on several threads, and hands them to `sink` in order. A game that is not `wanted` is handed
/// over as `None`.
pub(crate) fn for_each_prepared<'a>(
    games: impl Iterator<Item = Result<StoredGame<'a>>>,
    wanted: impl Fn(StoredGame<'a>) -> bool + Sync,
    main_line: bool,
    threads: usize,
    mut sink: impl FnMut(StoredGame<'a>, Result<Option<Prepared>>) -> Result<()>,
) -> Result<()> {
    let prepare = |game: StoredGame<'a>| {
        let prepared = wanted(game).then(|| Ok(Prepared::new(&game.decode(main_line)?)));
        (game, prepared.transpose())
    };
    let work = |batch: Vec<StoredGame<'a>>| batch.into_iter().map(prepare).collect::<Vec<_>>();
    let mut sink = |batch: Vec<_>| batch.into_iter().try_for_each(|(game, prepared)| sink(game, prepared));
    pipeline(threads, work, &mut sink, |pipeline| {
        let (mut batch, mut nodes) = (Vec::new(), 0);
        for game in games {
            let game = game?;
            batch.push(game);
            // Text weighs too, though less than a node with its board.
            nodes += game.row.nodes().len() + game.row.tree().1 / 64;
            if nodes >= BATCH {
                pipeline.submit(std::mem::take(&mut batch), std::mem::take(&mut nodes) / BATCH)?;
            }
        }
        pipeline.submit(batch, 1)
    })
}

/// Copies neighbouring segments of `store` into one, leaving out the `dropped` games and their removals.
pub(crate) fn copy_segments(
    mut builder: Builder,
    store: &Store,
    segments: &[Arc<Segment>],
    dropped: &BTreeSet<GameId>,
    threads: usize,
) -> Result<NewSegment> {
    let nodes: usize = segments.iter().map(|segment| segment.meta.nodes as usize).sum();
    let games = segments.iter().flat_map(|segment| segment.games()).map(|game| Ok(game?));
    let wanted = |game: StoredGame<'_>| !game.is_dropped() && !dropped.contains(&game.id());
    for_each_prepared(games, wanted, false, if nodes > BATCH { threads } else { 1 }, |game, prepared| {
        let nodes = game.nodes()?;
        if builder.meta.end_node() != game.segment.node_id(nodes.start) {
            return Err(game.damaged("a game does not start where the one before it ends").into());
        }
        match prepared? {
            Some(prepared) => drop(builder.add_game(&prepared, game.origin()?)?),
            None => builder.add_dropped(nodes.len() as u32)?,
        }
        Ok(())
    })?;
    for segment in segments {
        for note in segment.notes() {
            let (_, note) = note?;
            if note.place.is_none_or(|(game, _)| !dropped.contains(&game)) {
                builder.add_note(&note)?;
            }
        }
        for game in segment.removals()?.filter(|game| !dropped.contains(game)) {
            builder.add_removal(game, store.any_game(game)?.row.nodes().len());
        }
    }
    if let [first, .., last] | [first @ last] = segments {
        builder.meta.covers = [first.meta.covers[0], last.meta.covers[1]];
    }
    Ok(builder.finish(ValueSupply {
        entries: MergedValues::new(segments.iter().map(Arc::as_ref))?,
        count: segments.iter().map(|segment| segment.values_by_key.len()).sum(),
        bytes: segments.iter().map(|segment| segment.values_len()).sum(),
    })?)
}
