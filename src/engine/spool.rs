//! Bytes that wait their turn: in memory while they are few, then in a temporary file.

use std::ops::Deref;
use std::sync::Arc;

use super::unfinished_file::UnfinishedFile;
use super::{ContainerWriter, FileMaker, Map, Result, SectionName};

#[derive(Debug)]
pub(crate) struct Spool {
    file_maker: Arc<FileMaker>,
    limit: usize,
    file: Option<UnfinishedFile>,
    /// How many bytes are in the file. The buffer holds the rest.
    spilled: usize,
    buffer: Vec<u8>,
}

impl Spool {
    /// A spool that keeps at most `limit` bytes in memory.
    pub fn new(file_maker: &Arc<FileMaker>, limit: usize) -> Self {
        Self { file_maker: Arc::clone(file_maker), limit, file: None, spilled: 0, buffer: Vec::new() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.spilled + self.buffer.len()
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.buffer.len() + bytes.len() > self.limit {
            return self.spill(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    #[cold]
    fn spill(&mut self, bytes: &[u8]) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(self.file_maker.temporary()?),
        };
        file.append(&self.buffer)?;
        file.append(bytes)?;
        self.spilled += self.buffer.len() + bytes.len();
        self.buffer.clear();
        Ok(())
    }

    /// Reads back bytes that were written.
    pub fn read(&mut self, offset: usize, len: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.spilled.saturating_sub(offset).min(len)];
        if let Some(file) = self.file.as_mut().filter(|_| !bytes.is_empty()) {
            file.read_at(offset as u64, &mut bytes)?;
        }
        bytes.extend_from_slice(&self.buffer[offset.saturating_sub(self.spilled)..][..len - bytes.len()]);
        Ok(bytes)
    }

    /// Ends the writing, and gives all the bytes without bringing those in the file into memory.
    pub fn close(self) -> Result<Spooled> {
        let Some(mut file) = self.file else { return Ok(Spooled::Held(self.buffer)) };
        file.append(&self.buffer)?;
        Ok(Spooled::Mapped { map: file.map()?, _file: file })
    }

    /// Writes all the bytes as a section.
    pub fn finish(self, out: &mut ContainerWriter, name: SectionName) -> Result<()> {
        self.copy_to(out).map(|()| out.end_section(name))
    }

    /// Writes all the bytes into the open section.
    pub fn copy_to(mut self, out: &mut ContainerWriter) -> Result<()> {
        const STEP: usize = 1 << 18;
        for offset in (0..self.spilled).step_by(STEP) {
            out.write(&self.read(offset, STEP.min(self.spilled - offset))?)?;
        }
        out.write(&self.buffer)
    }
}

/// The bytes of a closed spool.
#[derive(Debug)]
pub(crate) enum Spooled {
    Held(Vec<u8>),
    /// The map is first, so that it is gone when the file is deleted.
    Mapped {
        map: Map,
        _file: UnfinishedFile,
    },
}

impl Deref for Spooled {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Held(bytes) => bytes,
            Self::Mapped { map, .. } => map,
        }
    }
}
