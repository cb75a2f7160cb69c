//! The players of a store, and their aliases.

mod alias_list;
mod aliases;
mod list;

pub use alias_list::read_aliases;
pub use aliases::PlayerNames;
pub use list::Player;

pub(crate) use self::aliases::*;
