//! The names of the files in a store's folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub(super) const MANIFEST: &str = "manifest";
pub(super) const NEXT_MANIFEST: &str = "manifest.tmp";
pub(super) const LOCK: &str = "lock";
/// Marks a folder that is being filled as a whole, and is no store until it has a manifest.
pub(super) const UNFINISHED: &str = ".okonomi-unfinished";
pub(super) const SEGMENT: &str = "seg";
pub(super) const TEMPORARY: &str = "tmp";

/// The number in a segment's file name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SegmentName(pub u64);

impl SegmentName {
    pub fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("{:010}.{SEGMENT}", self.0))
    }

    /// The number in a name of exactly the form that this engine gives its files.
    pub(super) fn parse(name: &OsStr, extension: &str) -> Option<Self> {
        let digits = name.to_str()?.strip_suffix(extension)?.strip_suffix('.')?;
        let number: i64 = digits.parse().ok()?;
        (format!("{:010}", number.unsigned_abs()) == digits).then_some(Self(number.unsigned_abs()))
    }
}

pub(super) fn is_temporary(name: &OsStr) -> bool {
    name == NEXT_MANIFEST || SegmentName::parse(name, TEMPORARY).is_some()
}
