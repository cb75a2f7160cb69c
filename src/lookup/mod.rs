//! The nodes that have a position, and their counts. A search has the same hits and the same counts.

mod comments;
mod counts;
mod matches;
mod query;
mod summary;
mod walk;

pub use counts::{Hit, Rectangle, Results, Summary, Year};
pub use matches::Matches;
pub use query::Query;
pub use summary::NextMove;

pub(crate) use self::{counts::*, summary::*, walk::*};
