//! Importing game records: finding them, and parsing and replaying them on all cores.

mod feed;
mod parse;
mod request;
#[cfg(feature = "archives")]
mod unpack;
mod walk;

pub use request::Import;

pub use crate::files::{ImportEvent, ImportReport, Problem};

use self::{feed::*, parse::*, request::*, walk::*};
