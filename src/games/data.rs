//! The policies and the bytes that an application keeps on a game's nodes: where they lie, and how they are read, written and checked.

use std::borrow::Cow;
use std::ops::Range;

use byteorder::{ByteOrder, LittleEndian};

use super::StoredGame;
use crate::engine::{ContainerWriter, Put, Result, Spool};
use crate::go::{Game, Policy, mix};
use crate::store::{Segment, Settings, sections};

/// In the length of a node's data, and in the bound at its end: the data starts with a policy.
const HAS_POLICY: u32 = 1 << 31;

/// The data of one game. Equal games give equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameData<'a> {
    /// The data of its nodes, end to end in stored order.
    pub bytes: Cow<'a, [u8]>,
    /// The length of each node's, and [`HAS_POLICY`]. Empty if there are no bytes.
    pub lens: Vec<u32>,
}

impl GameData<'_> {
    pub fn of(game: &Game) -> GameData<'static> {
        if !game.may_have_data() {
            return GameData::default();
        }
        let pieces: Vec<[&[u8]; 2]> = game.nodes().map(|node| node.attached()).collect();
        let bytes = pieces.as_flattened().concat();
        if bytes.is_empty() {
            return GameData::default();
        }
        let len = |[policy, data]: &[&[u8]; 2]| {
            (policy.len() + data.len()) as u32 | (u32::from(!policy.is_empty()) * HAS_POLICY)
        };
        GameData { bytes: Cow::Owned(bytes), lens: pieces.iter().map(len).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Each node's policy and data, or nothing at all if no node has any. `None` is for bytes that make no sense.
    pub fn pieces(&self) -> impl Iterator<Item = Option<[&[u8]; 2]>> {
        let mut rest = &*self.bytes;
        self.lens.iter().map(move |&len| parted(rest.split_off(..(len & !HAS_POLICY) as usize)?, len))
    }

    pub fn into_owned(self) -> GameData<'static> {
        GameData { bytes: Cow::Owned(self.bytes.into_owned()), lens: self.lens }
    }

    /// Its share in a game's fingerprint, which is 0 without data.
    pub fn fingerprint(&self) -> u64 {
        let lens: Vec<u8> = self.lens.iter().flat_map(|len| len.to_le_bytes()).collect();
        mix(u64::from(crc32fast::hash(&lens)) << 32 | u64::from(crc32fast::hash(&self.bytes)))
    }
}

/// The policy and the rest of a node's data, given a word that may have [`HAS_POLICY`].
#[inline]
fn parted(bytes: &[u8], flags: u32) -> Option<[&[u8]; 2]> {
    let len = if flags & HAS_POLICY == 0 { 0 } else { Policy::decode(bytes)?.1 };
    Some(bytes.split_at(len).into())
}

/// Where the data of [`DataPage::NODES`] neighbouring nodes lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DataPage {
    /// Where its bytes start.
    pub offset: usize,
    /// The first of its bounds, unless none of its nodes has data.
    pub first_bound: Option<u32>,
}

impl DataPage {
    pub const LEN: usize = 12;
    /// So few nodes have less than 2^31 bytes.
    pub const NODES: u32 = 1024;
    const NO_BOUNDS: u32 = u32::MAX;

    pub fn encode(&self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u64(&mut row, self.offset as u64);
        LittleEndian::write_u32(&mut row[8..], self.first_bound.unwrap_or(Self::NO_BOUNDS));
        row
    }

    #[inline]
    pub fn decode(row: &[u8; Self::LEN]) -> Self {
        Self {
            offset: LittleEndian::read_u64(row) as usize,
            first_bound: Some(LittleEndian::read_u32(&row[8..])).filter(|&first| first != Self::NO_BOUNDS),
        }
    }
}

impl Segment {
    /// The encoded policy of a node and its other data, in O(1).
    #[inline]
    pub fn data(&self, node: u32) -> Result<[&[u8]; 2]> {
        let (span, flags) = self.data_span(node)?;
        let bytes = self.file.read(self.data, span.start, span.len())?;
        parted(bytes, flags)
            .ok_or_else(|| self.file.damaged(self.data, span.start, "a policy makes no sense"))
    }

    /// Starts to bring into the cache what says where a node's data lies.
    #[inline]
    pub fn prefetch_data_span(&self, node: u32) -> Result<()> {
        if let Some((_, row)) = self.data_page(node)? {
            self.file.prefetch(self.data_bounds, 4 * row + 4);
        }
        Ok(())
    }

    /// The same for as much of the data itself as a policy can take.
    #[inline]
    pub fn prefetch_data(&self, node: u32) -> Result<()> {
        let (span, _) = self.data_span(node)?;
        let lines = (span.start..span.end + 63).step_by(64).take(Policy::MAX_BYTES / 64);
        lines.for_each(|offset| self.file.prefetch(self.data, offset));
        Ok(())
    }

    /// Whether some node has data.
    pub fn has_data(&self) -> bool {
        !self.data_pages.is_empty()
    }

    /// Where the data of a node's page starts, and the number of the node's first bound, unless the page has none.
    #[inline(always)]
    fn data_page(&self, node: u32) -> Result<Option<(usize, usize)>> {
        let number = (node / DataPage::NODES) as usize;
        if number * DataPage::LEN >= self.data_pages.len() {
            return Ok(None);
        }
        let page = DataPage::decode(self.file.row(self.data_pages, number)?);
        Ok(page.first_bound.map(|first| (page.offset, first as usize + (node % DataPage::NODES) as usize)))
    }

    /// Where the data of a node lies, and its [`HAS_POLICY`]. It is `0..0` for a node on a page that has none.
    #[inline(always)]
    fn data_span(&self, node: u32) -> Result<(Range<usize>, u32)> {
        let Some((offset, row)) = self.data_page(node)? else { return Ok((0..0, 0)) };
        let bounds = self.file.rows::<4>(self.data_bounds, row, 2)?;
        let bounds = [bounds[0], bounds[1]].map(u32::from_le_bytes);
        let [start, end] = bounds.map(|bound| offset.wrapping_add((bound & !HAS_POLICY) as usize));
        if end < start || end - start > Game::MAX_DATA + Policy::MAX_BYTES || end > self.data.len() {
            return Err(self.file.damaged(
                self.data_bounds,
                4 * row,
                "the bounds of a node's data make no sense",
            ));
        }
        Ok((start..end, bounds[1] & HAS_POLICY))
    }
}

impl<'a> StoredGame<'a> {
    /// Whether some node has data, or some node of its main line.
    #[cfg(feature = "sgf")]
    pub fn has_data(self, main_line: bool) -> Result<bool> {
        for node in if main_line { self.row.main_line() } else { self.nodes()? } {
            if !self.segment.data_span(node)?.0.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The data of all its nodes.
    pub fn data(self) -> Result<GameData<'a>> {
        let segment = self.segment;
        if !segment.has_data() {
            return Ok(GameData::default());
        }
        let mut whole: Option<Range<usize>> = None;
        let mut lens = Vec::new();
        for node in self.nodes()? {
            let (span, flags) = segment.data_span(node)?;
            lens.push(span.len() as u32 | flags);
            match &mut whole {
                _ if span.is_empty() => {}
                None => whole = Some(span),
                Some(whole) if whole.end == span.start => whole.end = span.end,
                Some(_) => return Err(self.damaged("the data of a game's nodes does not lie end to end")),
            }
        }
        let Some(whole) = whole else { return Ok(GameData::default()) };
        Ok(GameData {
            bytes: Cow::Borrowed(segment.file.read(segment.data, whole.start, whole.len())?),
            lens,
        })
    }
}

/// The bytes can be most of a segment, so they do not wait in a spool. They go straight into the file, as its first
/// section.
#[derive(Debug)]
pub(crate) struct DataWriter {
    bounds: Spool,
    /// As far as the last node that has data.
    pages: Vec<DataPage>,
    /// The node whose bounds come next in the last page.
    next_node: u32,
}

impl DataWriter {
    pub fn new(settings: &Settings) -> Self {
        Self { bounds: settings.spool(), pages: Vec::new(), next_node: 0 }
    }

    /// Adds the data of the game that starts at this node, after that of all earlier games.
    pub fn add(&mut self, out: &mut ContainerWriter, root: u32, data: &GameData<'_>) -> Result<()> {
        let mut bounds = Vec::with_capacity(4 * data.lens.len());
        let mut end = out.offset();
        for (node, &len) in (root..).zip(&data.lens).filter(|&(_, &len)| len > 0) {
            let page = (node / DataPage::NODES) as usize;
            if page >= self.pages.len() {
                self.pad(self.pages.len() as u32 * DataPage::NODES, end, &mut bounds);
                self.pages.resize(page, DataPage { offset: end, first_bound: None });
                let first_bound = Some(((self.bounds.len() + bounds.len()) / 4) as u32);
                self.pages.push(DataPage { offset: end, first_bound });
                self.next_node = page as u32 * DataPage::NODES;
                bounds.put_u32(0);
            }
            self.pad(node, end, &mut bounds);
            end += (len & !HAS_POLICY) as usize;
            bounds.put_u32((end - self.pages[page].offset) as u32 | len & HAS_POLICY);
            self.next_node = node + 1;
        }
        self.bounds.write(&bounds)?;
        out.write(&data.bytes)
    }

    /// Says that the nodes of the last page that come before `until`, and have no bound yet, end at `end`.
    fn pad(&mut self, until: u32, end: usize, bounds: &mut Vec<u8>) {
        let Some(page) = self.pages.last() else { return };
        (self.next_node..until).for_each(|_| bounds.put_u32((end - page.offset) as u32));
        self.next_node = until;
    }

    /// Reads back the data of a game.
    pub fn read(&mut self, out: &mut ContainerWriter, nodes: Range<u32>) -> Result<GameData<'static>> {
        let mut bytes = Vec::new();
        let mut lens = vec![0; nodes.len()];
        for (node, len) in (nodes.start..self.next_node).zip(&mut lens) {
            let page = self.pages[(node / DataPage::NODES) as usize];
            let Some(first) = page.first_bound else { continue };
            let bounds = self.bounds.read(4 * (first + node % DataPage::NODES) as usize, 8)?;
            let [start, end] = [0, 1].map(|bound| u32::from_le_bytes(bounds.as_chunks().0[bound]));
            let start = start & !HAS_POLICY;
            *len = end - start;
            bytes.extend(out.read_back(page.offset + start as usize, (*len & !HAS_POLICY) as usize)?);
        }
        Ok(if bytes.is_empty() { GameData::default() } else { GameData { bytes: Cow::Owned(bytes), lens } })
    }

    /// Writes the sections of a segment that has this many nodes.
    pub fn finish(mut self, out: &mut ContainerWriter, nodes: u32) -> Result<()> {
        let mut bounds = Vec::new();
        self.pad(nodes.min(self.pages.len() as u32 * DataPage::NODES), out.offset(), &mut bounds);
        self.bounds.write(&bounds)?;
        out.end_section(sections::DATA);
        self.bounds.finish(out, sections::DATA_BOUNDS)?;
        self.pages.iter().try_for_each(|page| out.write(&page.encode()))?;
        out.end_section(sections::DATA_PAGES);
        Ok(())
    }
}

/// Checks that the pages and their bounds lie end to end, and give each byte of data to one node.
pub(crate) fn check_data(segment: &Segment) -> Result<()> {
    let file = &segment.file;
    let [data, bounds, pages] =
        [sections::DATA, sections::DATA_BOUNDS, sections::DATA_PAGES].map(|name| file.section(name));
    let damaged = |page: usize| {
        file.damaged(pages, page * DataPage::LEN, "the data of nodes does not lie where its pages say")
    };
    let count = pages.len() / DataPage::LEN;
    if !pages.len().is_multiple_of(DataPage::LEN)
        || count > segment.meta.nodes.div_ceil(DataPage::NODES) as usize
    {
        return Err(damaged(0));
    }
    let mut end = 0;
    let mut next_bound = 0;
    for number in 0..count {
        let page = DataPage::decode(file.row(pages, number)?);
        if page.offset != end || page.first_bound.is_some_and(|first| first != next_bound) {
            return Err(damaged(number));
        }
        if page.first_bound.is_none() {
            continue;
        }
        let first = number as u32 * DataPage::NODES;
        let nodes = first..segment.meta.nodes.min(first + DataPage::NODES);
        next_bound += nodes.len() as u32 + 1;
        for node in nodes {
            let (span, _) = segment.data_span(node)?;
            if std::mem::replace(&mut end, span.end) != span.start {
                return Err(damaged(number));
            }
        }
    }
    if end == data.len() && 4 * next_bound as usize == bounds.len() { Ok(()) } else { Err(damaged(0)) }
}
