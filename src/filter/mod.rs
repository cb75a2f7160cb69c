//! Choosing games by their facts.

mod conditions;
mod judge;
mod names;
mod options;
mod ranges;
mod window;

pub use conditions::Filter;

#[cfg(feature = "serde")]
pub(crate) use self::options::is_on;
use self::window::*;
pub(crate) use self::{conditions::*, judge::*, names::*, ranges::*};
