//! The versions that a comment or an edited property has been through.

use crate::engine::Put;

/// The most versions that are remembered. A merge takes an older one for the work of someone else.
const MAX_VERSIONS: usize = 256;

/// A random number for each version, oldest first. A merge copies them, so two stores can tell which of them has
/// seen the other's version, without a clock and without the old text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct History(Vec<Version>);

pub(crate) type Version = [u8; 8];

impl History {
    pub fn of(versions: &[Version]) -> Self {
        Self(versions[versions.len().saturating_sub(MAX_VERSIONS)..].to_vec())
    }

    /// This history, and then a new version.
    pub fn continued(&self) -> Self {
        Self::of(&[&self.0[..], &[crate::engine::random_id().to_le_bytes()]].concat())
    }

    /// The versions of this history that `later` lacks, and then those of `later`.
    pub fn joined(&self, later: &Self) -> Self {
        let own = self.0.iter().filter(|version| !later.0.contains(version));
        Self::of(&own.chain(&later.0).copied().collect::<Vec<_>>())
    }

    /// Appends the count of its versions, and then those.
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.put_count(self.0.len());
        bytes.extend(self.0.as_flattened());
    }

    pub fn versions(&self) -> &[Version] {
        &self.0
    }

    pub fn newest(&self) -> Version {
        self.0.last().copied().unwrap_or_default()
    }
}
