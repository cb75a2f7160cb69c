//! The row that says which records are one played game, and which nodes each copy has of its own.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::engine::{Fields, Put, Result, StorageError};
use crate::games::{MoveRecord, Replay, StoredGame};
use crate::go::Board;
use crate::store::{GameId, Segment, sections};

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
        self.end_to_end(section, [], move |offset| {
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

/// The members of a row, given its records in order.
pub(super) fn members(records: &[StoredGame<'_>]) -> Result<Vec<Member>> {
    let mut members: Vec<_> =
        records.iter().map(|record| Member { id: record.id(), own: Vec::new() }).collect();
    let mut seen = Seen { records, nodes: BTreeSet::new() };
    for (rank, &copy) in records.iter().enumerate().skip(1) {
        if is_start_of(copy, records[0])? {
            continue;
        }
        if seen.nodes.is_empty() {
            seen.add(0)?;
        }
        members[rank].own = seen.add(rank)?;
    }
    Ok(members)
}

/// Whether a copy is one line, with which the lead starts. Most are, and that takes no replay to tell.
fn is_start_of(copy: StoredGame<'_>, lead: StoredGame<'_>) -> Result<bool> {
    let ours = copy.segment.move_records(copy.nodes()?)?;
    let theirs = lead.segment.move_records(lead.nodes()?)?;
    if copy.row.main_line().len() != ours.len() || !theirs.starts_with(ours) {
        return Ok(false);
    }
    for (node, &record) in (0..).zip(ours) {
        if MoveRecord::from_bytes(record).has_setup()
            && copy.segment.board(copy.root() + node)? != lead.segment.board(lead.root() + node)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The positions of a row's records so far.
struct Seen<'a> {
    records: &'a [StoredGame<'a>],
    /// Each position's key, with the rank of a record and a node of it that has the position.
    nodes: BTreeSet<(u64, usize, u32)>,
}

impl Seen<'_> {
    /// Takes in a record, and gives its nodes whose positions are new.
    fn add(&mut self, rank: usize) -> Result<Vec<Range<u32>>> {
        let bytes = self.records[rank].bytes_without_data()?;
        let mut replay = Replay::new(&bytes);
        let mut new = Vec::new();
        let mut own: Vec<Range<u32>> = Vec::new();
        while let Some(step) = replay.advance() {
            let key = replay.board().key();
            if self.has(key, replay.board())? {
                continue;
            }
            new.push((key, rank, step.node));
            match own.last_mut() {
                Some(last) if last.end == step.node => last.end += 1,
                _ => own.push(step.node..step.node + 1),
            }
        }
        self.nodes.extend(new);
        Ok(own)
    }

    fn has(&self, key: u64, board: &Board) -> Result<bool> {
        for &(_, rank, node) in self.nodes.range((key, 0, 0)..=(key, usize::MAX, u32::MAX)) {
            let record = self.records[rank];
            if record.segment.board(record.root() + node)?.symmetry_to(board).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
