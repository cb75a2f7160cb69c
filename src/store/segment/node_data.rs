//! The data of a segment's nodes.

use std::borrow::Cow;
use std::ops::Range;

use super::{Segment, StoredGame};
use crate::engine::Result;
use crate::go::Game;
use crate::store::records::{DataPage, GameData};

impl Segment {
    /// The data of a node, in O(1).
    #[inline]
    pub fn data(&self, node: u32) -> Result<&[u8]> {
        let span = self.data_span(node)?;
        self.file.read(self.data, span.start, span.len())
    }

    /// Whether some node has data.
    pub fn has_data(&self) -> bool {
        !self.data_pages.is_empty()
    }

    /// Where the data of a node lies. It is `0..0` for a node on a page that has none.
    #[inline(always)]
    pub fn data_span(&self, node: u32) -> Result<Range<usize>> {
        let number = (node / DataPage::NODES) as usize;
        if number * DataPage::LEN >= self.data_pages.len() {
            return Ok(0..0);
        }
        let page = DataPage::decode(self.file.row(self.data_pages, number)?);
        let Some(first) = page.first_bound else { return Ok(0..0) };
        let row = first as usize + (node % DataPage::NODES) as usize;
        let bounds = self.file.rows::<4>(self.data_bounds, row, 2)?;
        let start = page.offset.wrapping_add(u32::from_le_bytes(bounds[0]) as usize);
        let end = page.offset.wrapping_add(u32::from_le_bytes(bounds[1]) as usize);
        if end < start || end - start > Game::MAX_DATA {
            return Err(self.file.damaged(
                self.data_bounds,
                4 * row,
                "the bounds of a node's data make no sense",
            ));
        }
        Ok(start..end)
    }
}

impl<'a> StoredGame<'a> {
    /// Whether some node has data, or some node of its main line.
    #[cfg(feature = "sgf")]
    pub fn has_data(self, main_line: bool) -> Result<bool> {
        for node in if main_line { self.row.main_line() } else { self.nodes()? } {
            if !self.segment.data_span(node)?.is_empty() {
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
            let span = segment.data_span(node)?;
            lens.push(span.len() as u32);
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
