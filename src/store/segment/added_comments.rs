//! The comments that were added in a segment.

use super::Segment;
use crate::engine::{Index, Result};
use crate::store::records::AddedComment;

impl Segment {
    /// The bytes that its added comments take.
    pub fn added_len(&self) -> usize {
        self.added_comments.len()
    }

    /// Every comment, oldest first, with its offset. Nothing follows an error.
    pub fn added_comments(&self) -> impl Iterator<Item = Result<(usize, AddedComment<'_>)>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let offset = Some(std::mem::replace(&mut next, usize::MAX))
                .filter(|&at| at < self.added_comments.len())?;
            Some(self.added_comment(offset).map(|(added, end)| {
                next = end;
                (offset, added)
            }))
        })
    }

    /// The added comments that one of the two indexes nominates for a key, oldest first.
    pub fn nominated_comments<'a>(
        &'a self,
        index: &'a Index,
        key: u64,
    ) -> impl Iterator<Item = Result<AddedComment<'a>>> {
        index.nominees(&self.file, key).map(|offset| Ok(self.added_comment(offset? as usize)?.0))
    }

    /// The comment at an offset, and where it ends.
    pub fn added_comment(&self, offset: usize) -> Result<(AddedComment<'_>, usize)> {
        let rest = self.file.rest(self.added_comments, offset)?;
        let len = u32::from_le_bytes(*self.file.row(rest, 0)?) as usize;
        let added = AddedComment::decode(self.file.read(rest, 4, len)?);
        Ok((added.ok_or_else(|| self.file.damaged(rest, 0, "a comment makes no sense"))?, offset + 4 + len))
    }
}
