//! Working on stored games on several threads.

use crate::engine::pipeline;
use crate::store::segment::StoredGame;

/// About how many nodes go to a thread at once.
const BATCH: usize = 8192;

/// Runs `work` for each game, and hands the results to `sink` in order.
pub(crate) fn for_each_game<'a, T: Send, E>(
    mut games: impl Iterator<Item = Result<StoredGame<'a>, E>>,
    threads: usize,
    work: impl Fn(StoredGame<'a>) -> T + Sync,
    mut sink: impl FnMut(StoredGame<'a>, T) -> Result<(), E>,
) -> Result<(), E> {
    let work = |batch: Vec<StoredGame<'a>>| Vec::from_iter(batch.into_iter().map(|game| (game, work(game))));
    let mut sink = |done: Vec<_>| done.into_iter().try_for_each(|(game, result)| sink(game, result));
    let (mut batch, mut weight) = next_batch(&mut games)?;
    // Less than one batch is not worth starting threads for.
    let threads = if weight < BATCH { 1 } else { threads };
    pipeline(threads, work, &mut sink, |pipeline| {
        while !batch.is_empty() {
            pipeline.submit(batch, weight / BATCH)?;
            (batch, weight) = next_batch(&mut games)?;
        }
        Ok(())
    })
}

/// The next games, and what they weigh in nodes.
fn next_batch<'a, E>(
    games: &mut impl Iterator<Item = Result<StoredGame<'a>, E>>,
) -> Result<(Vec<StoredGame<'a>>, usize), E> {
    let mut batch = Vec::new();
    let mut weight = 0;
    while weight < BATCH
        && let Some(game) = games.next().transpose()?
    {
        // Text weighs too, and so does a game of next to no nodes.
        weight += game.row.nodes().len() + game.row.tree().1 / 64 + 8;
        batch.push(game);
    }
    Ok((batch, weight))
}
