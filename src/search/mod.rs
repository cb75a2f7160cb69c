//! Searching for local patterns.

mod comments;
mod exact;
mod jobs;
mod matches;
mod narrow;
mod order;
mod placements;
mod query;
mod scan;
mod summary;
mod vector;

pub use matches::PatternMatches;
pub use order::Order;
pub use query::{Anchor, PatternQuery};
pub use summary::{Continuation, Sequel};

pub(crate) use narrow::Narrowing;

use self::{exact::*, jobs::*, matches::*, order::*, placements::*, scan::*, vector::*};
