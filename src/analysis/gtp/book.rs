//! What a store has to say of a position in a game under way: the moves to play, and the report for a GUI.

use crate::analysis::{Candidate, Situation};
use crate::filter::Filter;
use crate::go::{Color, Move, Points, RuleSet, mix};
use crate::lookup::{NextMove, Query};
use crate::store::{Result, Store};

#[derive(Debug)]
pub(super) struct Book {
    pub store: Store,
    pub filter: Filter,
    pub seed: Option<u64>,
    /// Only what the controller has said.
    pub komi: Option<Points>,
    pub rules: Option<RuleSet>,
}

impl Book {
    /// The legal moves that were played, the commonest first, as the store's latest commit has them.
    fn played(&mut self, now: &Situation) -> Result<Vec<NextMove>> {
        self.store = self.store.refresh()?;
        let query = Query::new().filter(self.filter.clone()).turn(now.position.to_play);
        Ok(self.store.lookup_as_it_is(&now.position.board, &query)?.summary()?.moves)
    }

    /// The moves to try, in order. None of them brings back the stones of an earlier situation, which some rules forbid.
    pub fn moves(&mut self, now: &Situation, earlier: &[Situation]) -> Result<Vec<Move>> {
        let mut moves = self.played(now)?;
        moves.retain(|next| {
            let board = now.after(next.played).position.board;
            next.played.point.is_none()
                || !earlier.iter().any(|it| it.position.board.stones().eq(board.stones()))
        });
        if let Some(seed) = self.seed {
            let games: u64 = moves.iter().map(|next| next.games).sum();
            let draw = mix(mix(seed) ^ now.position.board.key()) % games.max(1);
            let mut passed = 0;
            for (place, next) in moves.iter().enumerate() {
                passed += next.games;
                if draw < passed {
                    moves.rotate_left(place);
                    break;
                }
            }
        }
        Ok(moves.into_iter().map(|next| next.played).collect())
    }

    /// A line of `kata-analyze`, or else of `lz-analyze`, which is about the player to move. It has the evaluation with the
    /// most visits on these terms, and failing that the played moves, with their games as visits.
    pub fn report(&mut self, now: &Situation, is_kata: bool) -> Result<Option<String>> {
        let played = self.played(now)?.into_iter().map(|next| {
            let decided = next.black_wins + next.white_wins;
            Candidate {
                point: next.played.point,
                visits: next.games.try_into().unwrap_or(u32::MAX),
                black_winrate: if decided == 0 { 0.5 } else { next.black_wins as f64 / decided as f64 },
                black_lead: None,
                line: Vec::new(),
            }
        });

        let evaluation = self.store.evaluations(&now.position)?.into_iter().find(|it| {
            !it.moves.is_empty()
                && self.rules.is_none_or(|rules| rules == it.rules)
                && self.komi.is_none_or(|komi| komi.to_f64() == it.komi)
                && it.white_bonus == Situation { rules: it.rules, ..*now }.white_bonus()
        });
        let candidates = evaluation.map_or_else(|| played.collect(), |evaluation| evaluation.moves);

        let color = now.position.to_play;
        let name = |&point: &_| Move { color, point }.name(now.position.board.size());
        let share = |share: f64| if is_kata { format!("{share:.4}") } else { format!("{:.0}", share * 1e4) };
        let all_visits: f64 = candidates.iter().map(|it| f64::from(it.visits)).sum();
        let info = |(order, it): (usize, &Candidate)| {
            let winrate =
                share(if color == Color::Black { it.black_winrate } else { 1.0 - it.black_winrate });
            let prior = share(f64::from(it.visits) / all_visits.max(1.0));
            let lead = it
                .black_lead
                .filter(|_| is_kata)
                .map(|lead| if color == Color::Black { lead } else { -lead });
            let lead =
                lead.map(|lead| format!(" scoreMean {lead:.2} scoreLead {lead:.2}")).unwrap_or_default();
            let first = name(&it.point);
            let line: String = it.line.iter().skip(1).map(|point| format!(" {}", name(point))).collect();
            let visits = it.visits;
            format!(
                "info move {first} visits {visits} winrate {winrate}{lead} prior {prior} order {order} pv {first}{line}"
            )
        };
        let infos: Vec<String> = candidates.iter().enumerate().map(info).collect();
        Ok((!infos.is_empty()).then(|| infos.join(" ")))
    }
}
