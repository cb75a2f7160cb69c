//! Writing the data of a segment's nodes.

use std::borrow::Cow;
use std::ops::Range;

use super::Settings;
use crate::engine::{ContainerWriter, Put, Result, Spool};
use crate::store::records::{DataPage, GameData, sections};

/// The bytes can be most of a segment, so they do not wait in a spool. They go straight into the file, as its first
/// section.
#[derive(Debug)]
pub(super) struct DataWriter {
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
            end += len as usize;
            self.pad(node + 1, end, &mut bounds);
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
            *len = end - start;
            bytes.extend(out.read_back(page.offset + start as usize, *len as usize)?);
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
