//! Combining neighbouring segments into one.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::engine::NewSegment;
use crate::store::build::{BATCH, Builder, ValueSupply, for_each_prepared};
use crate::store::segment::{NewestValues, Segment, StoredGame};
use crate::store::{GameId, Result, Store};

/// Copies neighbouring segments of `store` into one, leaving out the `dropped` games and their removals.
pub(super) fn combine_segments(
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
        for added in segment.added_comments() {
            let (_, added) = added?;
            if added.place.is_none_or(|(game, _)| !dropped.contains(&game)) {
                builder.add_comment(&added)?;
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
        entries: NewestValues::new(segments.iter().map(Arc::as_ref))?,
        count: segments.iter().map(|segment| segment.values_by_key.len()).sum(),
        bytes: segments.iter().map(|segment| segment.values_len()).sum(),
    })?)
}
