//! The versions that a comment, an edited property or an alias has been through, and what two stores have both changed.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{SystemTime, UNIX_EPOCH};

use super::{CommentId, GameId};
use crate::engine::{Fields, Put, random_id};

/// The most versions that are remembered. A merge takes an older one for the work of someone else.
const MAX_VERSIONS: usize = 256;

/// When something was done, in nanoseconds since 1970. It also serves as the name of that deed.
pub(crate) type Stamp = u64;
/// A stamp as it is stored.
pub(crate) type Version = [u8; 8];

/// A new stamp, which is later than `last` whatever the clock says.
pub(crate) fn stamp_after(last: Stamp) -> Stamp {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_nanos() as u64);
    LATEST.fetch_max(now, Relaxed);
    match LATEST.fetch_add(1, Relaxed) {
        now if now > last => now,
        // Two stores that go on from one stamp must not come to the same one.
        _ => last.saturating_add(1 + random_id() % (1 << 24)),
    }
}

/// A stamp for each version, with the one that holds last. A merge copies them, so two stores can tell which of them
/// has seen the other's version, without the old text. The clock decides only if neither has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct History(Vec<Version>);

impl History {
    pub fn of(versions: &[Version]) -> Self {
        Self(versions[versions.len().saturating_sub(MAX_VERSIONS)..].to_vec())
    }

    /// This history, and then a version.
    pub fn then(&self, stamp: Stamp) -> Self {
        self.joined(&Self(vec![stamp.to_le_bytes()]))
    }

    /// This history, and then a new version.
    pub fn continued(&self) -> Self {
        self.then(stamp_after(self.newest()))
    }

    /// The versions of this history that `later` lacks, and then those of `later`.
    pub fn joined(&self, later: &Self) -> Self {
        let own = self.0.iter().filter(|version| !later.0.contains(version));
        Self::of(&own.chain(&later.0).copied().collect::<Vec<_>>())
    }

    pub fn has_seen(&self, other: &Self) -> bool {
        other.0.last().is_none_or(|newest| self.0.contains(newest))
    }

    /// Whether each has a change that the other knew nothing of.
    pub fn rivals(&self, other: &Self) -> bool {
        !self.has_seen(other) && !other.has_seen(self)
    }

    /// Whether its version takes the place of the other's. Every store comes to the same answer.
    pub fn prevails_over(&self, other: &Self) -> bool {
        match [self.has_seen(other), other.has_seen(self)] {
            [ours, theirs] if ours != theirs => ours,
            _ => self.newest() > other.newest(),
        }
    }

    /// Appends the count of its versions, and then those.
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.put_count(self.0.len());
        bytes.extend(self.0.as_flattened());
    }

    pub fn decode(fields: &mut Fields<'_>) -> Option<Self> {
        fields.rows().filter(|versions| !versions.is_empty()).map(Self::of)
    }

    pub fn versions(&self) -> &[Version] {
        &self.0
    }

    pub fn newest(&self) -> Stamp {
        self.0.last().map_or(0, |&version| Stamp::from_le_bytes(version))
    }
}

/// Two changes that were made without knowledge of each other. The later one wins, in every store.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Conflict {
    /// What was changed.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub what: Disputed,
    /// The value that holds; `None` if that is a deletion.
    pub kept: Option<String>,
    /// The value that lost; `None` if that is a deletion.
    pub lost: Option<String>,
}

/// The subject of a [`Conflict`], by its ids in the store that was merged into.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "kind", rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Disputed {
    /// A property of a game.
    Property {
        /// The record.
        game: GameId,
        /// The property's name, such as `RE`.
        name: String,
    },
    /// An added comment. The value of a data comment is its tag and its bytes, escaped.
    Comment {
        /// Its id.
        comment: CommentId,
    },
    /// An alias, whose value is the name of its player.
    Alias {
        /// The alias.
        name: String,
    },
}

impl Conflict {
    /// Two changes that came to the same are no conflict.
    pub(crate) fn between(what: Disputed, kept: Option<String>, lost: Option<String>) -> Option<Self> {
        (kept != lost).then_some(Self { what, kept, lost })
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.what {
            Disputed::Property { game, name } => write!(f, "{name} of game {game}")?,
            Disputed::Comment { comment } => write!(f, "comment {comment}")?,
            Disputed::Alias { name } => write!(f, "the alias {name:?}")?,
        }
        let [kept, lost] = [&self.kept, &self.lost].map(|value| {
            value.as_ref().map_or_else(|| "its deletion".to_owned(), |value| format!("{value:?}"))
        });
        write!(f, ": {kept} wins over {lost}")
    }
}
