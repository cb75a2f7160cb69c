//! Making a store follow a folder.
//!
//! A [`Survey`] hashes the folder's files and sets them beside what the store has from it. It changes nothing, so
//! it is where a sync is refused. A [`Plan`](plan::Plan) then settles the files that need no parsing, and
//! [`Syncing`] takes the games of the others.

mod plan;
mod reading;
mod survey;

pub(super) use reading::Syncing;
pub(super) use survey::Survey;
