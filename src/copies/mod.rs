//! One played game, several records.
//!
//! A *record* is what one file says about a game. It is stored whole, and a link never changes it. The records of
//! one *played game* stand in a row, whose first is the *lead* and whose others are its *copies*. The game counts
//! as its lead does, with the facts of all its records, and with the copies' *own* nodes as further variations.
//! A node is a copy's own if no record before it in the row has that position.

mod check;
mod facts;
#[cfg(any(feature = "sgf", feature = "serde"))]
mod lines;
mod links;
mod list;
mod nominees;
mod plan;
mod row;
mod rule;
mod write;

pub use list::{Copies, DedupeReport};

#[cfg(any(feature = "sgf", feature = "serde"))]
pub(crate) use self::lines::*;
pub(crate) use self::{check::*, links::*, list::*, row::*, rule::*};
use self::{facts::*, plan::*};
