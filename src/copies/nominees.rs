//! Finding the games that a record may be a copy of, through the indexes that a store has anyway.
//!
//! A record is sought by its last position, and by the first two *rungs* that few games share. The rungs are at the
//! same moves for every record, whatever its length. So the cost does not grow with the games that share an opening.

use super::{Line, MIN_MOVES, are_apart};
use crate::games::{Prepared, StoredGame};
use crate::go::{Board, Game, Target};
use crate::positions::Occurrences;
use crate::store::{GameId, Result, Segment, Store};

/// A position with more nodes than this is an opening.
const CROWD: usize = 32;
/// A slip in one record may spoil one rung.
const RUNGS: usize = 2;
/// The most records that are tried for having a record's last position.
const MAX_TRIED: usize = 256;

/// The search for the games of one record.
struct Search<'a> {
    store: &'a Store,
    line: &'a Line<'a>,
    /// The record's own id, if it is stored.
    own: Option<GameId>,
    /// The leads that have been put to the rule.
    tried: Vec<GameId>,
    found: Vec<GameId>,
    limit: usize,
}

impl Store {
    /// The leads of up to `limit` other games that the rule takes for that of a lead, or of a record without links.
    pub(super) fn games_like(&self, record: StoredGame<'_>, limit: usize) -> Result<Vec<GameId>> {
        self.search_for(&Line::stored(record)?, Some(record.id()), limit)
    }

    /// The leads of the stored games that a game is a record of, whether or not that record is in the store.
    pub(crate) fn games_with(&self, game: &Game) -> Result<Vec<GameId>> {
        let game = Prepared::new(game);
        let mut leads = self.search_for(&Line::given(&game), None, usize::MAX)?;
        // If this very record is stored, what has been split from it is another game.
        for id in self.nominated_games(game.identity_hash).flatten() {
            let Some(record) = self.current_game(id?)? else { continue };
            let splits = self.splits_of(record.id())?;
            if !splits.is_empty() && record.is_or_was(&game.bytes)? {
                leads.retain(|&lead| !self.splits_of(lead).is_ok_and(|theirs| are_apart(splits, theirs)));
                break;
            }
        }
        leads.sort_unstable();
        leads.dedup();
        Ok(leads)
    }

    fn search_for(&self, line: &Line<'_>, own: Option<GameId>, limit: usize) -> Result<Vec<GameId>> {
        let mut search = Search { store: self, line, own, tried: Vec::new(), found: Vec::new(), limit };
        search.try_identical()?;
        if line.moves >= MIN_MOVES && line.bytes.data.is_empty() {
            search.try_rungs()?;
            search.try_position(&search.nodes_with(&line.board(line.moves)?)?, MAX_TRIED)?;
        }
        Ok(search.found)
    }
}

impl<'a> Search<'a> {
    /// The record that is identical may be a copy, so it is tried itself and not by its lead.
    fn try_identical(&mut self) -> Result<()> {
        for id in self.store.nominated_games(self.line.bytes.fingerprint()).flatten() {
            let id = id?;
            if self.found.len() >= self.limit {
                break;
            }
            if Some(id) != self.own
                && let Some(record) = self.store.current_game(id)?
                && self.line.is_identical(&Line::stored(record)?)?
            {
                self.found.push(self.store.lead_of(id)?);
            }
        }
        Ok(())
    }

    fn try_rungs(&mut self) -> Result<()> {
        let rungs = std::iter::successors(Some(MIN_MOVES), |rung| Some(rung + (rung / 4).max(10)));
        let mut left = RUNGS;
        let mut last_crowd = Vec::new();
        for rung in rungs.take_while(|&rung| rung < self.line.moves) {
            let nodes = self.nodes_with(&self.line.board(rung)?)?;
            if nodes.iter().map(|(_, found)| found.len()).sum::<usize>() > CROWD {
                last_crowd = nodes;
                continue;
            }
            self.try_position(&nodes, CROWD)?;
            left -= 1;
            if left == 0 {
                break;
            }
        }
        // The crowd may be the records of one famous game.
        self.try_position(&last_crowd, 1)
    }

    fn nodes_with(&self, board: &Board) -> Result<Vec<(&'a Segment, Occurrences)>> {
        let target = Target::new(board);
        let segments = self.store.segments().iter().filter(|segment| segment.meta.games > 0);
        segments.map(|segment| Ok((&**segment, segment.occurrences(&target)?))).collect()
    }

    /// Puts the games of the first few other records that have a position to the rule.
    fn try_position(&mut self, nodes: &[(&Segment, Occurrences)], mut records: usize) -> Result<()> {
        for (segment, occurrences) in nodes {
            let mut at = 0;
            while at < occurrences.len() && records > 0 && self.found.len() < self.limit {
                let record = segment.game_of(occurrences.get(segment, at)?.node)?;
                at = occurrences.first_from(segment, at + 1, record.row.nodes().end)?;
                let id = record.id();
                if Some(id) != self.own && self.store.current_game(id)?.is_some() {
                    records -= 1;
                    self.try_game(self.store.lead_of(id)?)?;
                }
            }
        }
        Ok(())
    }

    fn try_game(&mut self, lead: GameId) -> Result<()> {
        if Some(lead) == self.own || self.tried.contains(&lead) {
            return Ok(());
        }
        self.tried.push(lead);
        if self.line.is_same_play(&Line::stored(self.store.live_game(lead)?)?)? {
            self.found.push(lead);
        }
        Ok(())
    }
}
