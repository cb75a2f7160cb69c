//! Writing a file of sections, front to back.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use super::blocks::Blocks;
use super::container::Listed;
use super::layout::{BLOCK, HEADER, MAGIC, frame_checksum};
use super::staged::numbered_beside;
use super::unfinished_file::UnfinishedFile;
use super::{Container, Kind, Put, Result, Section, SectionName, Vfs};

/// How much is gathered for one write. Aligned writes of 2 MiB let Linux cache the file in huge pages, which
/// spares random reads most of their address translation.
pub(super) const BUFFER: usize = 512 * BLOCK;
/// How often the disk is set to work, so that little is left for the commit to wait for.
const WRITE_BEHIND: usize = 4 * BUFFER;

/// Appends bytes to the open section; [`ContainerWriter::end_section`] names it and opens the next.
#[derive(Debug)]
pub(crate) struct ContainerWriter {
    file: UnfinishedFile,
    header: Vec<u8>,
    /// The bytes after the last block that has its checksum.
    buffer: Vec<u8>,
    /// How much of the buffer is in the file already.
    written: usize,
    checksums: Vec<u8>,
    directory: Vec<Listed>,
    section_start: usize,
}

impl ContainerWriter {
    pub(super) fn new(file: UnfinishedFile, kind: Kind, id: u64) -> Self {
        let header = header_of(kind, id);
        let buffer = header.clone();
        let checksums = Vec::new();
        let directory = Vec::new();
        Self { file, header, buffer, written: 0, checksums, directory, section_start: HEADER }
    }

    /// The length of the open section so far.
    #[inline]
    pub fn offset(&self) -> usize {
        self.position() - self.section_start
    }

    #[inline]
    pub fn write(&mut self, mut bytes: &[u8]) -> Result<()> {
        while let Some((head, rest)) = bytes.split_at_checked(BUFFER - self.buffer.len()) {
            self.buffer.extend_from_slice(head);
            self.drain()?;
            bytes = rest;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    /// Reads back bytes that were written to the open section.
    pub fn read_back(&mut self, offset: usize, len: usize) -> Result<Vec<u8>> {
        self.flush()?;
        let mut bytes = vec![0; len];
        self.file.read_at((self.section_start + offset) as u64, &mut bytes)?;
        Ok(bytes)
    }

    /// Closes the open section. An empty one is left out.
    pub fn end_section(&mut self, name: SectionName) {
        self.end_shaped_section(name, [0; 3]);
    }

    pub(super) fn end_shaped_section(&mut self, name: SectionName, shape: [u8; 3]) {
        let section = Section { start: self.section_start, len: self.offset() };
        if !section.is_empty() {
            self.directory.push(Listed { name, shape, section });
        }
        self.section_start = self.position();
    }

    /// Writes a whole section.
    pub fn section(&mut self, name: SectionName, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.end_section(name);
        Ok(())
    }

    /// Maps the sections closed so far, for later ones that are worked out from them.
    pub fn preview(&mut self) -> Result<Container> {
        self.flush()?;
        let len = self.position();
        // The file has no checksums yet, so every block counts as passed.
        let blocks = Blocks::new(len, true);
        Ok(Container::new(self.file.map()?, self.file.path().to_owned(), self.directory.clone(), len, blocks))
    }

    /// Writes the checksums, the directory and the footer. Nothing is synced.
    pub(super) fn finish(mut self) -> Result<UnfinishedFile> {
        let body = self.position();
        self.sum_buffer();
        let mut tail = Vec::new();
        for row in &self.directory {
            tail.extend(row.name.0);
            tail.push(row.name.1 as u8);
            tail.extend(row.shape);
            tail.put_u64(row.section.len as u64);
        }
        tail.put_u64(body as u64);
        tail.put_u32(self.directory.len() as u32);
        tail.put_u32(frame_checksum(&self.header, &tail));
        self.buffer.append(&mut self.checksums);
        self.buffer.append(&mut tail);
        self.flush()?;
        Ok(self.file)
    }

    #[inline]
    fn position(&self) -> usize {
        self.checksums.len() / 4 * BLOCK + self.buffer.len()
    }

    fn sum_buffer(&mut self) {
        self.buffer.chunks(BLOCK).for_each(|block| self.checksums.put_u32(crc32fast::hash(block)));
    }

    fn flush(&mut self) -> Result<()> {
        self.file.append(&self.buffer[self.written..])?;
        self.written = self.buffer.len();
        Ok(())
    }

    fn drain(&mut self) -> Result<()> {
        self.sum_buffer();
        self.flush()?;
        self.buffer.clear();
        if self.position().is_multiple_of(WRITE_BEHIND) {
            self.file.start_sync()?;
        }
        self.written = 0;
        Ok(())
    }
}

pub(super) fn header_of(kind: Kind, id: u64) -> Vec<u8> {
    let mut header = MAGIC.to_vec();
    header.put_u16(kind.version);
    header.put_u16(kind.number);
    header.put_u32(0);
    header.put_u64(id);
    header
}

/// Writes a container that stands alone. After a crash, `path` holds the old file or the whole new one.
pub(crate) fn write_atomically(
    vfs: &Arc<dyn Vfs>,
    path: &Path,
    kind: Kind,
    fill: impl FnOnce(&mut ContainerWriter) -> Result<()>,
) -> Result<()> {
    let file = UnfinishedFile::create(vfs, numbered_beside(path, random_id()))?;
    // No manifest refers to the file, so it needs no id, and equal contents give equal bytes.
    let mut writer = ContainerWriter::new(file, kind, 0);
    fill(&mut writer)?;
    let mut file = writer.finish()?;
    file.sync()?;
    file.publish(path)
}

pub(crate) fn random_id() -> u64 {
    RandomState::new().hash_one(0_u8)
}
