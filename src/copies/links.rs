//! The links as a reader holds them: for each linked record, its part in its played game.

use std::ops::Range;
use std::sync::Arc;

use super::LinkRow;
use crate::engine;
use crate::games::StoredGame;
use crate::store::{Amendments, GameId, Result, Store};

/// The records that are still there of the newest row that names them.
#[derive(Debug)]
pub(crate) struct PlayedGame {
    pub row: LinkRow,
    /// The place in the store of the segment that has the row.
    pub home: usize,
    /// The least range that has all its ids.
    pub span: Range<GameId>,
}

impl PlayedGame {
    pub fn lead(&self) -> GameId {
        self.row.members[0].id
    }

    pub fn copies(&self) -> impl Iterator<Item = GameId> {
        self.row.ids().skip(1)
    }
}

/// What one record is to its played game.
#[derive(Debug)]
pub(crate) struct Part {
    pub game: Arc<PlayedGame>,
    /// The record's number in its segment.
    pub number: u32,
    /// Its place in the row.
    pub rank: u32,
    /// Whether the game's positions are spread over several records, and this is one of them.
    pub is_spread: bool,
}

impl Part {
    #[inline]
    pub fn is_copy(&self) -> bool {
        self.rank > 0
    }

    /// Whether it is a copy without a node of its own, which adds nothing to any count.
    #[inline]
    pub fn is_covered(&self) -> bool {
        self.is_copy() && !self.is_spread
    }

    /// Whether a node, counted from the root, is the lead's or a copy's own.
    pub fn owns(&self, node: u32) -> bool {
        let own = &self.game.row.members[self.rank as usize].own;
        let next = own.get(own.partition_point(|nodes| nodes.end <= node));
        !self.is_copy() || next.is_some_and(|nodes| nodes.start <= node)
    }

    /// Whether a node of the record, by its number in the segment, is its own or has a child that is.
    pub fn adds_at(&self, record: StoredGame<'_>, node: u32) -> engine::Result<bool> {
        let mut nodes =
            [node].into_iter().chain(record.first_child(node)?).chain(record.later_children(node)?);
        Ok(nodes.any(|node| self.owns(node.wrapping_sub(record.root()))))
    }
}

/// Which linked records somebody must treat otherwise than unlinked ones. Most leads need nothing, and to tell that
/// from one number keeps a walk over many games quick.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub(crate) enum Concern {
    /// Copies, and the leads of spread games.
    Counts = COUNTS_APART,
    /// Those, and the leads of copies that name other players.
    Players = COUNTS_APART | OTHER_PLAYERS,
    All = u32::MAX,
}

// The bits of an entry of a table of places.
const COUNTS_APART: u32 = 1 << 31;
const OTHER_PLAYERS: u32 = 1 << 30;
const COVERED: u32 = 1 << 29;
const PLACE: u32 = COVERED - 1;

/// The linked records of one segment.
#[derive(Debug, Default)]
pub(crate) struct Links {
    /// By record: its place in `parts`, from 1, and whom it concerns; or 0 if it has no part. Empty if none has.
    places: Vec<u32>,
    /// In order of record.
    parts: Vec<Part>,
    /// The number of each copy, in order, and whether it has nodes of its own.
    pub copies: Vec<(u32, bool)>,
}

impl Links {
    /// Those of a segment whose links are to be ignored.
    pub const NONE: &Self = &Self { places: Vec::new(), parts: Vec::new(), copies: Vec::new() };

    #[inline(always)]
    pub fn part(&self, record: u32, concern: Concern) -> Option<&Part> {
        let entry = self.places.get(record as usize).filter(|&&entry| entry & concern as u32 != 0)?;
        self.parts.get((entry & PLACE) as usize - 1)
    }

    /// As [`Part::is_covered`], without the wait for the part.
    #[inline(always)]
    pub fn is_covered(&self, record: u32) -> bool {
        self.places.get(record as usize).is_some_and(|entry| entry & COVERED != 0)
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The parts of the records with these numbers.
    pub fn within(&self, records: Range<u32>) -> &[Part] {
        let rest = &self.parts[self.parts.partition_point(|part| part.number < records.start)..];
        &rest[..rest.partition_point(|part| part.number < records.end)]
    }

    /// Reads the links of every segment, given what each has lost.
    pub fn gather(store: &Store, amendments: &[Amendments]) -> Result<Vec<Self>> {
        let segments = store.segments();
        let mut all: Vec<Self> = segments.iter().map(|_| Self::default()).collect();
        let mut places = Vec::new();
        for (home, segment) in segments.iter().enumerate().rev() {
            for row in segment.link_rows() {
                let (_, mut row) = row?;
                places.clear();
                row.members.retain(|member| {
                    let Ok(at) = store.segment_of(member.id) else { return false };
                    let Some(number) = segments[at].game_number(member.id) else { return false };
                    let is_its =
                        !amendments[at].is_removed(number) && all[at].claim(number, segments[at].meta.games);
                    places.extend(is_its.then_some((at, number)));
                    is_its
                });
                let Some((first, last)) = row.ids().min().zip(row.ids().max()) else { continue };
                let game = Arc::new(PlayedGame { row, home, span: first..GameId(last.0 + 1) });
                let has_own = |rank: usize| !game.row.members[rank].own.is_empty();
                for (rank, &(at, number)) in places.iter().enumerate() {
                    let is_spread = if rank == 0 { (1..places.len()).any(has_own) } else { has_own(rank) };
                    all[at].parts.push(Part {
                        game: Arc::clone(&game),
                        number,
                        rank: rank as u32,
                        is_spread,
                    });
                }
            }
        }
        all.iter_mut().for_each(Self::finish);
        Ok(all)
    }

    /// Gives a record to a row, unless a newer one has it. The segment has this many records.
    fn claim(&mut self, record: u32, records: u32) -> bool {
        if self.places.is_empty() {
            self.places = vec![0; records as usize];
        }
        std::mem::replace(&mut self.places[record as usize], 1) == 0
    }

    fn finish(&mut self) {
        self.parts.sort_unstable_by_key(|part| part.number);
        for (part, place) in self.parts.iter().zip(1..) {
            let counts_apart = u32::from(part.is_copy() || part.is_spread) * COUNTS_APART;
            let other_players = u32::from(part.game.row.has_other_players) * OTHER_PLAYERS;
            self.places[part.number as usize] =
                place | counts_apart | other_players | (u32::from(part.is_covered()) * COVERED);
            self.copies.extend(part.is_copy().then_some((part.number, part.is_spread)));
        }
    }
}

impl Store {
    /// The part of a record that is still there, if a row names it.
    pub(crate) fn part_of(&self, id: GameId) -> Result<Option<&Part>> {
        let at = self.segment_of(id)?;
        let links = &self.amended(at)?.amendments.links;
        Ok(self.segments()[at].game_number(id).and_then(|number| links.part(number, Concern::All)))
    }

    /// The id under which a record's game is counted.
    pub(crate) fn lead_of(&self, id: GameId) -> Result<GameId> {
        Ok(self.part_of(id)?.map_or(id, |part| part.game.lead()))
    }

    /// All the records of a record's game, the lead first.
    pub(crate) fn records_of(&self, id: GameId) -> Result<Vec<GameId>> {
        Ok(self.part_of(id)?.map_or_else(|| vec![id], |part| part.game.row.ids().collect()))
    }

    /// The [splits](LinkRow::splits) of a record's game.
    pub(crate) fn splits_of(&self, id: GameId) -> Result<&[u64]> {
        Ok(self.part_of(id)?.map_or(&[], |part| &part.game.row.splits))
    }

    /// The record that has the facts of this one's game.
    #[inline]
    pub(crate) fn with_facts<'a>(
        &'a self,
        record: StoredGame<'a>,
        part: Option<&Part>,
    ) -> Result<StoredGame<'a>> {
        match part {
            Some(part) if part.is_copy() => self.live_game(part.game.lead()),
            _ => Ok(record),
        }
    }

    /// Every game that has a row, in order of lead.
    pub(crate) fn linked_games(&self) -> Result<Vec<&PlayedGame>> {
        let mut games = Vec::new();
        for number in 0..self.segments().len() {
            let parts = self.amended(number)?.amendments.links.parts();
            games.extend(parts.iter().filter(|part| !part.is_copy()).map(|part| &*part.game));
        }
        Ok(games)
    }
}
