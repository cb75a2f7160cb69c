//! The row that says which records are one played game.

use std::ops::Range;

use crate::engine::{Fields, Put, Result, StorageError};
use crate::store::GameId;
use crate::store::records::sections;
use crate::store::segment::{Segment, end_to_end};

/// A record belongs to the newest row that names it, so a row of one record undoes its links.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LinkRow {
    /// A random number for each split that the game has been through, in order. Those of the two sides differ only in
    /// their lowest bit, so a game that has both has been joined again.
    pub splits: Vec<u64>,
    /// Whether a copy has a player's name that the game has not. If none has, a filter on players needs only the lead.
    pub has_other_players: bool,
    /// The lead first.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub id: GameId,
    /// A copy's own nodes, counted from its root, in order. The lead lists none.
    pub own: Vec<Range<u32>>,
}

impl LinkRow {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = GameId> + Clone {
        self.members.iter().map(|member| member.id)
    }

    /// The record, with its length in front.
    pub fn encode(&self) -> Vec<u8> {
        let mut fields = vec![u8::from(self.has_other_players)];
        fields.put_count(self.splits.len());
        self.splits.iter().for_each(|&split| fields.put_u64(split));
        for member in &self.members {
            fields.put_u64(member.id.0);
            fields.put_count(member.own.len());
            let mut end = 0;
            for nodes in &member.own {
                fields.put_count((nodes.start - end) as usize);
                fields.put_count(nodes.len());
                end = nodes.end;
            }
        }
        [&(fields.len() as u32).to_le_bytes()[..], &fields].concat()
    }

    /// From what follows the length.
    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let has_other_players = fields.u8()? != 0;
        let splits = fields.rows()?.iter().map(|&split| u64::from_le_bytes(split)).collect();
        let mut members = Vec::with_capacity(2);
        while !fields.is_empty() {
            let id = GameId(fields.u64()?);
            let mut own = Vec::new();
            let mut end = 0_u32;
            for _ in 0..fields.count()? {
                let start = end.checked_add(fields.count()?.try_into().ok()?)?;
                end = start.checked_add(fields.count()?.try_into().ok()?)?;
                own.push(start..end);
            }
            members.push(Member { id, own });
        }
        (!members.is_empty()).then_some(Self { splits, has_other_players, members })
    }
}

/// Whether a split keeps two games apart, given the splits of each.
pub(crate) fn are_apart(ours: &[u64], theirs: &[u64]) -> bool {
    let is_only_in =
        |splits: &[u64], others: &[u64], split: u64| splits.contains(&split) && !others.contains(&split);
    ours.iter().any(|&split| is_only_in(ours, theirs, split) && is_only_in(theirs, ours, split ^ 1))
}

impl Segment {
    /// Its rows of links, each with its offset. No two name the same record. Nothing follows an error.
    pub fn link_rows(&self) -> impl Iterator<Item = Result<(usize, LinkRow)>> {
        let section = self.file.section(sections::LINKS);
        end_to_end(section, move |offset| {
            let (record, end) = self.record_at(section, offset)?;
            let row = LinkRow::decode(record).filter(|row| row.ids().all(|id| id < self.meta.end_game()));
            Ok((row.ok_or_else(|| self.damaged_link(offset, "a link makes no sense"))?, end))
        })
    }

    #[cold]
    pub fn damaged_link(&self, offset: usize, cause: &str) -> StorageError {
        self.file.damaged(self.file.section(sections::LINKS), offset, cause)
    }
}
