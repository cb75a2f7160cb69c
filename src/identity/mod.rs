//! What keeps a game the same game through files, merges and compactions.
//!
//! An id names a record in one store, for as long as it stays there. Its *print* names it anywhere and for good: that
//! is its fingerprint before any edit, which every store can work out. A record that *departs* leaves a [`Fate`] under
//! its print, which says why it went, which version followed it, and what the user had done to it. Its comments
//! keep the print too. Whenever records have come or gone, one step gives what is waiting to the record that the
//! print now leads to. So an import, a sync, a merge and a removal only say who goes, and hand nothing on.

mod depart;
mod exchange;
mod fate;
mod welcome;

pub(crate) use self::{depart::*, fate::*, welcome::*};
