//! Finding records by their fingerprints.

use super::Store;
use crate::store::{GameId, Result};

impl Store {
    /// Whether two or more games had this fingerprint before any edit.
    pub(crate) fn has_several_from(&self, original: u64) -> Result<bool> {
        let mut first = None;
        for id in self.all_with_print(original) {
            let id = id?;
            if *first.get_or_insert(id) != id {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The games that may have a fingerprint, or had it before they were edited. They come in several lists,
    /// each in order of id, and may be gone.
    pub(crate) fn nominated_games(
        &self,
        hash: u64,
    ) -> impl Iterator<Item = impl Iterator<Item = Result<GameId>>> {
        self.segments().iter().flat_map(move |segment| {
            let indexes = [&segment.identical, &segment.originals, &segment.edited];
            indexes.into_iter().filter(|index| !index.is_empty()).map(move |index| {
                let names_edits = std::ptr::eq(index, &segment.edited);
                index.nominees(&segment.file, hash).map(move |payload| {
                    let number = payload?.try_into().unwrap_or(u32::MAX);
                    if !names_edits {
                        return Ok(segment.game(number)?.id());
                    }
                    let id = segment.edit(number as usize)?.game;
                    self.amended_by(segment, id).map(|_| id)
                })
            })
        })
    }
}
