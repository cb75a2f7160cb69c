//! Putting the summary of a busy position right, after games in it were removed or given another winner.

use std::sync::{Arc, PoisonError};

use crate::engine::Result;
use crate::go::Target;
use crate::store::segment::{Amended, Busy, GameCursor, Occurrences, Recount, Segment};
use crate::store::tally::Tally;

/// The summary as it should be. It is worked out once for each snapshot.
pub(super) fn recount(segment: &Segment, amended: Amended<'_>, busy: &Busy) -> Result<Arc<Recount>> {
    let known = &amended.amendments.recounts;
    if let Some(recount) = known.read().unwrap_or_else(PoisonError::into_inner).get(&busy.witness) {
        return Ok(Arc::clone(recount));
    }
    let recount = Arc::new(count_again(segment, amended, busy.unturned())?);
    known.write().unwrap_or_else(PoisonError::into_inner).insert(busy.witness, Arc::clone(&recount));
    Ok(recount)
}

/// Counts each miscounted game out as it was, and in again as it is.
fn count_again(segment: &Segment, amended: Amended<'_>, busy: Busy) -> Result<Recount> {
    let witness = segment.board(busy.witness)?;
    let folds: Vec<_> = Target::new(&witness).symmetries_from(&witness).collect();
    let mut tally = Tally::new(witness.size(), &folds, false);
    // A tally takes each game once, so the new counts need their own.
    let mut again = Tally::new(witness.size(), &folds, false);
    tally.add(segment, &busy)?;
    let occurrences = Occurrences::Busy(busy);
    let mut games = GameCursor::new(segment);
    let mut miscounted = &amended.amendments.miscounted[..];
    let mut at = 0;
    // Each list in turn leaps to the other's next entry, so the shorter one sets the cost.
    while at < occurrences.len() {
        let occurrence = occurrences.get(segment, at)?;
        let game = games.game_of(occurrence.node)?;
        miscounted = &miscounted[miscounted.partition_point(|&number| number < game.number)..];
        let Some(&next) = miscounted.first() else { break };
        if next > game.number {
            at = occurrences.first_from(segment, at + 1, segment.game(next)?.root())?;
            continue;
        }
        tally.count(game, occurrence, -1)?;
        if let Some(current) = amended.current(game)? {
            again.count(current, occurrence, 1)?;
        }
        at += 1;
    }
    tally.add_recount(&again.to_recount(), busy.symmetry);
    Ok(tally.to_recount())
}
