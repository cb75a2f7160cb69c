//! Options and ways of printing that several commands have.

pub mod drawing;
pub mod filters;
pub mod input;
pub mod listing;
pub mod position;
pub mod seed;
pub mod text;
pub mod wording;
pub mod writing;
