//! Searching for local patterns.

mod comments;
mod exact;
mod jobs;
mod matches;
mod placements;
mod query;
mod scan;
mod summary;
mod vector;

pub use matches::PatternMatches;
pub use query::{Anchor, PatternQuery};
pub use summary::{Continuation, Sequel};

use self::{jobs::*, matches::*, placements::*, scan::*, vector::*};
