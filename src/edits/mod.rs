//! Corrections to the properties of stored games.

mod check;
mod edit;
mod log;

pub use edit::Edit;

pub(crate) use self::{check::*, log::*};
