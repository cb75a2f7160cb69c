//! The aliases that a segment sets and undoes.

use super::Segment;
use crate::engine::Result;
use crate::store::records::{AliasRow, sections};

impl Segment {
    /// Its rows of aliases, oldest first.
    pub fn alias_rows(&self) -> Result<Vec<AliasRow>> {
        self.all_rows(sections::ALIASES, "an alias makes no sense", AliasRow::decode)
    }
}
