//! The comments that were added in a segment.

use super::Segment;
use crate::engine::{Index, Result};
use crate::store::records::Note;

impl Segment {
    /// The bytes that its notes take.
    pub fn notes_len(&self) -> usize {
        self.notes.len()
    }

    /// Every note, oldest first, with its offset. Nothing follows an error.
    pub fn notes(&self) -> impl Iterator<Item = Result<(usize, Note<'_>)>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let offset =
                Some(std::mem::replace(&mut next, usize::MAX)).filter(|&at| at < self.notes.len())?;
            Some(self.note(offset).map(|(note, end)| {
                next = end;
                (offset, note)
            }))
        })
    }

    /// The notes that one of the two indexes nominates for a key, oldest first.
    pub fn nominated_notes<'a>(
        &'a self,
        index: &'a Index,
        key: u64,
    ) -> impl Iterator<Item = Result<Note<'a>>> {
        index.nominees(&self.file, key).map(|offset| Ok(self.note(offset? as usize)?.0))
    }

    /// The note at an offset, and where it ends.
    pub fn note(&self, offset: usize) -> Result<(Note<'_>, usize)> {
        let rest = self.file.rest(self.notes, offset)?;
        let len = u32::from_le_bytes(*self.file.row(rest, 0)?) as usize;
        let note = Note::decode(self.file.read(rest, 4, len)?);
        Ok((note.ok_or_else(|| self.file.damaged(rest, 0, "a comment makes no sense"))?, offset + 4 + len))
    }
}
