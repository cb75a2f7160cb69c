//! The players of a store, and their aliases.

mod aliases;
mod list;

pub use aliases::{PlayerNames, read_aliases};
pub use list::Player;

pub(crate) use self::aliases::*;
