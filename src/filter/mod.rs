//! Choosing games by their facts.

mod conditions;
mod judge;
mod names;
mod options;
mod ranges;

pub use conditions::Filter;

pub(crate) use self::{conditions::*, judge::*, names::*, options::*, ranges::*};
