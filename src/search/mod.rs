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

pub use comments::PatternComment;
pub use matches::{PatternHit, PatternMatches};
pub use query::PatternQuery;
pub use summary::{Continuation, Decade, PatternSummary};

use self::{jobs::*, matches::*, placements::*, scan::*, vector::*};
