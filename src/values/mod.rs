//! Explored positions: the bytes that a program keeps for each.

mod check;
mod keeper;
mod layers;
mod memtable;
mod merge;
mod record;
mod stack;
mod value;
mod write;

pub use value::{Context, Explored, Value};

use self::memtable::*;
pub(crate) use self::{check::*, keeper::*, layers::*, merge::*, record::*, stack::*};
