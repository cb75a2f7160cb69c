//! Asking a segment's indexes which nodes may have a position.
//!
//! A position's nodes are all in the thin index, if that has any entry for its thin key, and otherwise all in the
//! index of exact keys. A segment with the full index is one whose thin index is empty.

use super::Segment;
use crate::engine::{Candidates, Result, Seek};
use crate::go::{Target, ThinKey};
use crate::store::records::Stretch;

/// A board's keys. The thin one is worked out when a segment first needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe<'a> {
    pub target: Target<'a>,
    exact: u64,
    /// The thin key, and the number of stones.
    thin: Option<(u64, u32)>,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    pub fn new(target: Target<'a>) -> Self {
        Self { target, exact: target.key(), thin: None }
    }

    #[inline(always)]
    fn thin(&mut self) -> (u64, u32) {
        if let Some(known) = self.thin {
            return known;
        }
        let thin = ThinKey::of(self.target.board);
        *self.thin.insert((thin.key(), thin.stones()))
    }
}

/// The nodes that may have a position, lowest first.
#[derive(Clone, Debug)]
pub(crate) struct Nominees<'a> {
    segment: &'a Segment,
    candidates: Candidates<'a>,
    /// The position's stones, if the candidates are those of the thin index.
    stones: Option<u32>,
}

impl Segment {
    #[inline(always)]
    pub fn nominees(&self, probe: &mut Probe<'_>) -> Result<Nominees<'_>> {
        let seek = self.seek_position(probe)?;
        self.resolve_position(probe, seek)
    }

    /// Starts to bring into the cache what [`Segment::seek_position`] reads.
    #[inline(always)]
    pub fn prefetch_position(&self, probe: &mut Probe<'_>) {
        self.positions.prefetch(&self.file, probe.exact);
        if !self.thin.is_empty() {
            self.thin.prefetch(&self.file, probe.thin().0);
        }
    }

    /// The first half of [`Segment::nominees`]. Other work can be done before the second.
    #[inline(always)]
    pub fn seek_position(&self, probe: &mut Probe<'_>) -> Result<Seek> {
        if self.thin.is_empty() {
            self.positions.seek(&self.file, probe.exact)
        } else {
            self.positions.prefetch(&self.file, probe.exact);
            self.thin.seek(&self.file, probe.thin().0)
        }
    }

    #[inline(always)]
    pub fn resolve_position(&self, probe: &mut Probe<'_>, mut seek: Seek) -> Result<Nominees<'_>> {
        if !self.thin.is_empty() {
            let candidates = self.thin.resolve(&self.file, seek)?;
            if candidates.clone().next().is_some() {
                return Ok(Nominees { segment: self, candidates, stones: Some(probe.thin().1) });
            }
            seek = self.positions.seek(&self.file, probe.exact)?;
        }
        Ok(Nominees { segment: self, candidates: self.positions.resolve(&self.file, seek)?, stones: None })
    }
}

impl Nominees<'_> {
    /// Whether nominees that are not the position are common.
    #[inline(always)]
    pub fn are_thin(&self) -> bool {
        self.stones.is_some()
    }
}

impl Iterator for Nominees<'_> {
    type Item = Result<u32>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<u32>> {
        let segment = self.segment;
        loop {
            match (self.candidates.next()?, self.stones) {
                (Err(fault), _) => return Some(Err(fault)),
                (Ok(payload), None) => return Some(segment.indexed_node(&segment.positions, payload)),
                (Ok(payload), Some(stones)) => {
                    let node = Stretch::node(payload, stones);
                    if node < segment.meta.nodes.into() {
                        return Some(Ok(node as u32));
                    }
                }
            }
        }
    }
}
