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
mod own;
mod plan;
mod row;
mod rule;
mod write;

pub(super) use check::{check_links, salvage_links};
pub(crate) use links::{Concern, Links, Part, PlayedGame};
pub(super) use list::Repeats;
pub use list::{Copies, DedupeReport};
pub(super) use row::{LinkRow, are_apart};
#[cfg(any(feature = "sgf", feature = "serde"))]
pub(crate) use {lines::Lines, rule::Line};
