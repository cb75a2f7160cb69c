//! Putting the summary of a busy position right, after games in it were removed, linked or given another winner.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use super::Matches;
use crate::go::Symmetry;
use crate::store::Result;
use crate::store::segment::{Busy, GameCursor, Occurrences};
use crate::store::tally::{Recount, Tally};

/// The summaries of a snapshot that have been put right so far, each for the whole store. They go by the first
/// segment in which the position is busy and its witness there, and their moves lie as on that.
pub(super) type Recounts = RwLock<BTreeMap<(usize, u32), Recount>>;

impl Matches<'_> {
    /// Counts a plain query from the stored summaries, where the position has those.
    pub(super) fn count_plain(&self, tally: &mut Tally<'_>) -> Result<()> {
        let mut first_busy = None;
        let mut is_miscounted = false;
        for (number, found) in &self.sought.by_segment {
            if let Occurrences::Busy(busy) = found {
                first_busy.get_or_insert((*number, busy));
                is_miscounted |= !self.store.amended(*number)?.amendments.miscounted.is_empty();
            }
        }
        let Some((number, busy)) = first_busy.filter(|_| is_miscounted) else {
            return self.count_anew(tally);
        };
        let recounts = &self.store.0.recounts;
        let key = (number, busy.witness);
        if let Some(recount) = recounts.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            tally.add_recount(recount, busy.symmetry);
            return Ok(());
        }
        self.count_anew(tally)?;
        let recount = tally.to_recount(busy.symmetry.inverse());
        recounts.write().unwrap_or_else(PoisonError::into_inner).insert(key, recount);
        Ok(())
    }

    fn count_anew(&self, tally: &mut Tally<'_>) -> Result<()> {
        for (number, found) in &self.sought.by_segment {
            match found {
                Occurrences::Busy(busy) => self.count_busy(*number, busy, tally)?,
                Occurrences::Few(_) => self.count_by_walking(*number, tally)?,
            }
        }
        Ok(())
    }

    /// Takes a stored summary, and counts each miscounted game out as it was, and in again as it is.
    fn count_busy(&self, number: usize, busy: &Busy, tally: &mut Tally<'_>) -> Result<()> {
        let segment = &self.store.segments()[number];
        tally.add(segment, busy)?;
        let mut miscounted = &self.store.amended(number)?.amendments.miscounted[..];
        if miscounted.is_empty() {
            return Ok(());
        }
        let folds = self.folds();
        // A tally takes each game once, so the old counts need their own.
        let mut old = Tally::new(self.sought.board.size(), &folds, false);
        let mut walk = self.walk(number)?;
        let occurrences = Occurrences::Busy(*busy);
        let mut games = GameCursor::new(segment);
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
            old.count(game, occurrence, -1)?;
            let node = occurrence.node..occurrence.node + 1;
            walk.within(node, |seen, _| Ok(tally.count_and_tell(seen, |_, _| {})?))?;
            at += 1;
        }
        tally.add_recount(&old.to_recount(Symmetry::IDENTITY), Symmetry::IDENTITY);
        Ok(())
    }
}
