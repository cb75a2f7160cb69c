//! Preparing stored games for a builder again. They are replayed, so a copy can change the stride.

use super::Prepared;
use crate::engine::pipeline;
use crate::store::Result;
use crate::store::segment::StoredGame;

/// About how many nodes go to a thread at once.
pub(crate) const BATCH: usize = 16_384;

/// Replays games on several threads, and hands them to `sink` in order.
pub(crate) fn for_each_prepared<'a>(
    games: impl Iterator<Item = Result<StoredGame<'a>>>,
    main_line: bool,
    threads: usize,
    mut sink: impl FnMut(StoredGame<'a>, Result<Prepared>) -> Result<()>,
) -> Result<()> {
    let prepare = |game: StoredGame<'a>| {
        (game, game.decode(main_line).map(|game| Prepared::new(&game)).map_err(Into::into))
    };
    let work = |batch: Vec<StoredGame<'a>>| batch.into_iter().map(prepare).collect::<Vec<_>>();
    let mut sink = |batch: Vec<_>| batch.into_iter().try_for_each(|(game, prepared)| sink(game, prepared));
    pipeline(threads, work, &mut sink, |pipeline| {
        let mut batch = Vec::new();
        let mut nodes = 0;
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
