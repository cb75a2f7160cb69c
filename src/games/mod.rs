//! Stored games: their rows, trees, moves and data, and listing and reading them.

mod check;
mod data;
mod list;
mod moves;
mod nodes;
mod prepare;
mod replay;
mod row;
mod skip;
mod sort;
mod stored;
mod tree;

pub use list::{GameEntry, Origin};
pub use nodes::Node;
pub use skip::Skip;
pub use sort::Sort;

pub(crate) use self::{
    check::*, data::*, moves::*, prepare::*, replay::*, row::*, skip::*, sort::*, stored::*, tree::*,
};
