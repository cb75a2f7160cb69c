//! Bytes that wait their turn: in memory while they are few, then in a temporary file.

use std::sync::Arc;

use super::draft::Draft;
use super::{ContainerWriter, Drafts, Result, Tag};

#[derive(Debug)]
pub(crate) struct Spool {
    drafts: Arc<Drafts>,
    limit: usize,
    file: Option<Draft>,
    /// How many bytes are in the file. The buffer holds the rest.
    spilled: usize,
    buffer: Vec<u8>,
}

impl Spool {
    /// A spool that keeps at most `limit` bytes in memory.
    pub fn new(drafts: &Arc<Drafts>, limit: usize) -> Self {
        Self { drafts: Arc::clone(drafts), limit, file: None, spilled: 0, buffer: Vec::new() }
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
            none => none.insert(self.drafts.temporary()?),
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

    /// Writes all the bytes as a section.
    pub fn finish(self, out: &mut ContainerWriter, tag: Tag) -> Result<()> {
        self.copy_to(out).map(|()| out.end_section(tag))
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
