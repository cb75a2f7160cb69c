//! Finding the record that a print now leads to, and giving it the links, edits and comments that wait.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::{Estate, Fate, FateKind};
use crate::comments::{AddedComment, Owner};
use crate::copies::are_apart;
use crate::files::FileRecord;
use crate::games::Nodes;
use crate::store::{Conflict, GameId, Result, Stamp, State, Store};

/// The record that takes on what was done to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    pub id: GameId,
    /// When it came from the other's file. It is 0 if it is only a copy, whose facts correct nothing.
    pub corrected: Stamp,
    /// Whether it is the other record, or a version of that.
    pub is_version: bool,
}

impl Store {
    /// The records that have a print, in no order.
    pub(crate) fn all_with_print(&self, print: u64) -> impl Iterator<Item = Result<GameId>> {
        let has_it = move |id: GameId| match self.current_game(id)? {
            Some(record) if record.print()? == print => Ok(Some(id)),
            _ => Ok(None),
        };
        self.nominated_games(print).flatten().filter_map(move |id| id.and_then(has_it).transpose())
    }

    pub(crate) fn with_print(&self, print: u64) -> Result<Option<GameId>> {
        self.all_with_print(print).next().transpose()
    }

    /// Follows a print through the versions that have taken its place. Gives the last one's print, and its record
    /// if that is still there.
    pub(crate) fn last_version(&self, mut print: u64) -> Result<(u64, Option<GameId>)> {
        let fates = self.fates()?;
        // The bound is for a circle, which no writer makes.
        for _ in 0..=fates.0.len() {
            if let Some(id) = self.with_print(print)? {
                return Ok((print, Some(id)));
            }
            let Some(heir) = fates.get(print).and_then(|fate| fate.heir) else { break };
            print = heir;
        }
        Ok((print, None))
    }

    /// The record with a print, or else its last version, or else another record of its game.
    pub(crate) fn home_of(&self, print: u64) -> Result<Option<Home>> {
        let fates = self.fates()?;
        let mut next = Some(print);
        let mut passed = HashSet::new();
        while let Some(print) = next.filter(|&print| passed.insert(print)) {
            let is_version = passed.len() == 1;
            let (last, record) = self.last_version(print)?;
            if let Some(id) = record {
                return Ok(Some(Home {
                    id,
                    corrected: if is_version { fates.arrival(last) } else { 0 },
                    is_version,
                }));
            }
            let Some(fate) = fates.get(last) else { break };
            if let Some(home) = self.home_by_outline(fate)? {
                return Ok(Some(home));
            }
            next = fate.estate.as_ref().and_then(|estate| estate.mate);
        }
        Ok(None)
    }

    /// Whether the game of a print has been removed on purpose, and has no record left.
    pub(crate) fn has_removed(&self, print: u64) -> Result<bool> {
        let last = self.fates()?.get(self.last_version(print)?.0);
        Ok(last.is_some_and(|fate| fate.kind == FateKind::Removed) && self.home_of(print)?.is_none())
    }

    /// A record of the game of one that has left. If its file has the same name, it is the new version of that one.
    pub(super) fn home_by_outline(&self, fate: &Fate) -> Result<Option<Home>> {
        let Some(estate) = &fate.estate else { return Ok(None) };
        let Some((Some(game), file)) = estate.outline.as_ref().map(|(outline, file)| (outline.game(), *file))
        else {
            return Ok(None);
        };
        for lead in self.games_with(&game)? {
            if are_apart(&estate.splits, self.splits_of(lead)?) {
                continue;
            }
            for id in self.records_of(lead)? {
                if self.live_game(id)?.origin()?.file.map(FileRecord::key_of) == Some(file) {
                    return Ok(Some(Home { id, corrected: fate.stamp, is_version: true }));
                }
            }
            return Ok(Some(Home { id: lead, corrected: 0, is_version: false }));
        }
        Ok(None)
    }
}

/// The records that an import or a merge has added.
#[derive(Debug, Default)]
pub(crate) struct Arrivals {
    /// The first of them, if they are to be put to the rule.
    pub first: Option<GameId>,
    /// Records that are one game whatever the rule says, each with the splits of that game.
    pub games: Vec<(Vec<GameId>, Vec<u64>)>,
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
