//! Options and ways of printing that several Go commands have.

pub mod drawing;
pub mod filters;
pub mod input;
pub mod listing;
pub mod position;
pub mod text;
pub mod wording;
pub mod writing;
