//! What the stored evaluations say of a move that was played.

use super::{Candidate, Situation};
use crate::go::{Color, Move};
use crate::store::{Result, Store};

/// What the stored evaluations say of a move. Only those on the terms of its game count.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Verdict {
    /// How far its player's lead fell, if one engine has given the lead before it and after it. It is negative for a move
    /// that was better than the engine had seen.
    pub points_lost: Option<f64>,
    /// Black's chance to win after it.
    pub black_winrate: Option<f64>,
    /// Black's lead after it.
    pub black_lead: Option<f64>,
    /// The engine's first choice before it. If the board's symmetry makes the two equal, that is the move itself.
    pub best: Option<Candidate>,
}

impl Store {
    /// The verdict on a move between two situations. Of several engines, it is by the one with the most visits on both sides.
    pub(crate) fn verdict(&self, before: &Situation, played: Move, after: &Situation) -> Result<Verdict> {
        let earlier = self.evaluations_for(before)?;
        let later = self.evaluations_for(after)?;
        let pairs = earlier.iter().filter_map(|first| {
            let second = later.iter().find(|second| second.engine == first.engine)?;
            Some((first, second, first.black_lead? - second.black_lead?))
        });
        let pair = pairs.rev().max_by_key(|(first, second, _)| first.visits.min(second.visits));
        let first = pair.map(|(first, ..)| first).or(earlier.first());
        let second = pair.map(|(_, second, _)| second).or(later.first());
        let hundredths = if before.position.to_play == Color::Black { 100.0 } else { -100.0 };
        let best = first.and_then(|it| it.moves.first());
        let best = best
            .and_then(|best| best.equals(&before.position.board).min_by_key(|it| it.point != played.point));
        Ok(Verdict {
            // Adding 0 makes a negative zero a plain one.
            points_lost: pair.map(|(.., fall)| (fall * hundredths).round() / 100.0 + 0.0),
            black_winrate: second.map(|it| it.black_winrate),
            black_lead: second.and_then(|it| it.black_lead),
            best,
        })
    }
}
