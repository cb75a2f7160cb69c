//! The nodes that have a position, and their counts. A search has the same hits and the same counts.

mod comments;
mod counts;
mod matches;
mod query;
mod summary;
mod walk;

pub use counts::Year;
pub use matches::{Hit, Matches};
pub use query::Query;
pub use summary::{NextMove, Summary};

pub(crate) use self::{counts::*, summary::*, walk::*};
