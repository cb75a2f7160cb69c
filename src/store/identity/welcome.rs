//! Giving the links, edits and comments that wait to the records that their prints now lead to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::nodes::Nodes;
use super::{Estate, Fate};
use crate::store::records::{AddedComment, Owner};
use crate::store::{Cancel, Conflict, GameId, Result, State, Store};

/// The records that an import or a merge has added.
#[derive(Debug, Default)]
pub(crate) struct Arrivals {
    /// The first of them, if they are to be put to the rule.
    pub first: Option<GameId>,
    /// Records that are one game whatever the rule says, each with the splits of that game.
    pub games: Vec<(Vec<GameId>, Vec<u64>)>,
    pub cancel: Cancel,
}

impl State {
    /// Links the new records, and finds a home for all that waits. Gives how many of those records add no game.
    pub fn welcome(&mut self, mut arrivals: Arrivals, conflicts: &mut Vec<Conflict>) -> Result<u64> {
        self.finish_builder()?;
        let store = self.view.clone();
        let mut edits = Vec::new();
        for (&print, fate) in &store.fates()?.0 {
            let Some(estate) = fate.estate.as_deref() else { continue };
            let Some(home) = store.home_of(print)? else { continue };
            edits.extend(estate.log.as_ref().map(|log| (home, log)));
            // A copy takes the edits, but the record may still come back for its links.
            let mut rest = Some(Estate { log: None, ..estate.clone() });
            if home.is_version {
                let mate =
                    estate.mate.map(|mate| store.last_version(mate)).transpose()?.and_then(|(_, id)| id);
                arrivals.games.push(([home.id].into_iter().chain(mate).collect(), estate.splits.clone()));
                // If only its outline has led there, its comments need that too.
                let is_back = store.last_version(print)?.1.is_some();
                rest = rest.filter(|_| !is_back);
            }
            if rest.as_ref() != Some(estate) {
                self.add_fate(print, &Fate { estate: rest.map(Box::new), ..fate.clone() })?;
            }
        }
        let copies = self.link_new(&arrivals)?;
        // The newest come first, so that an older edit is not held against the file.
        edits.sort_by_key(|(_, log)| Reverse(log.newest()));
        for (home, log) in edits {
            self.take_edits(home.id, log, home.corrected, conflicts)?;
        }
        self.seat_comments()?;
        Ok(copies)
    }

    /// Puts each comment that waits on a node that has its stones, in its home or another record of that game.
    fn seat_comments(&mut self) -> Result<()> {
        self.finish_builder()?;
        let store = self.view.clone();
        let mut by_print: BTreeMap<u64, Vec<AddedComment<'_>>> = BTreeMap::new();
        for added in store.waiting_comments()? {
            by_print.entry(added.owner.map_or(0, |owner| owner.print)).or_default().push(added);
        }
        for (print, mut waiting) in by_print {
            let Some(home) = store.home_of(print)? else { continue };
            let others = store.records_of(home.id)?.into_iter().filter(|&id| id != home.id);
            for id in [home.id].into_iter().chain(others) {
                waiting = self.seat_in(&store, id, waiting)?;
            }
        }
        Ok(())
    }

    /// Gives the comments for which the record has no node.
    fn seat_in<'a>(
        &mut self,
        store: &Store,
        id: GameId,
        waiting: Vec<AddedComment<'a>>,
    ) -> Result<Vec<AddedComment<'a>>> {
        if waiting.is_empty() {
            return Ok(waiting);
        }
        let record = store.live_game(id)?;
        let print = record.print()?;
        let nodes = Nodes::of(record)?;
        let mut left = Vec::new();
        for added in waiting {
            let Some((offset, board)) =
                nodes.with_stones(&added.board, added.owner.map_or(0, |owner| owner.offset))?
            else {
                left.push(added);
                continue;
            };
            let place = Some(store.place_in(id, offset)?);
            self.revise_comment(&AddedComment {
                place,
                owner: Some(Owner { print, offset }),
                board,
                ..added
            })?;
        }
        Ok(left)
    }
}
