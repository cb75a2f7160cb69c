//! The rows of added comments in a segment.

use super::{Segment, end_to_end};
use crate::engine::Result;
use crate::store::records::AddedComment;

impl Segment {
    /// The bytes that its added comments take.
    pub fn added_len(&self) -> usize {
        self.added_comments.len()
    }

    /// Every row with its offset, revisions included. Nothing follows an error.
    pub fn added_comments(&self) -> impl Iterator<Item = Result<(usize, AddedComment<'_>)>> {
        end_to_end(self.added_comments, |offset| self.added_comment(offset))
    }

    /// The row at an offset, and where it ends.
    pub fn added_comment(&self, offset: usize) -> Result<(AddedComment<'_>, usize)> {
        let (record, end) = self.record_at(self.added_comments, offset)?;
        match AddedComment::decode(record, self.has_comment_ids) {
            Some(added) => Ok((added, end)),
            None => Err(self.file.damaged(self.added_comments, offset, "a comment makes no sense")),
        }
    }

    /// Whether it revises comments of earlier segments.
    #[inline]
    pub fn has_revisions(&self) -> bool {
        self.meta.comments.is_some_and(|comments| comments.revisions > 0)
    }

    /// The offsets of the rows in order, which give version 1 comments their ids. They come from the index, so
    /// that one damaged comment does not hide those after it.
    pub fn comment_offsets(&self) -> Result<&[u32]> {
        if let Some(offsets) = self.comment_offsets.get() {
            return Ok(offsets);
        }
        let mut offsets = Vec::new();
        self.added_by_key.for_each(&self.file, |_, offset| {
            offsets.push(offset as u32);
            Ok(())
        })?;
        offsets.sort_unstable();
        Ok(self.comment_offsets.get_or_init(|| offsets))
    }
}
