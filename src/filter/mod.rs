//! Choosing games by their facts.

mod conditions;
mod judge;
mod names;
mod ranges;

pub use conditions::Filter;

use self::ranges::*;
pub(crate) use self::{conditions::*, judge::*, names::*};
