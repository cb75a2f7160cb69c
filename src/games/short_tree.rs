//! The short form of a tree record, for a game that has details only at its root.
//!
//! Neighbouring games mostly share their event, ranks, komi and rules. So a property that was written out a little
//! earlier takes two bytes that say where. The reach is short, so that damage to one block cannot spread far.

use std::collections::HashMap;

use super::Tree;

/// A short record starts as one with no details does, and goes on.
const MARK: [u8; 2] = [0, 0];
/// How far before its own start a short record may point.
pub(crate) const REACH: usize = 4096;
/// Set in the first byte of a pointer. The length of a name, which starts a property that is written out, is less.
pub(super) const POINTER: u8 = 0x80;

/// The root's details, if a record is short.
#[inline]
pub(crate) fn short_details(record: &[u8]) -> Option<&[u8]> {
    record.strip_prefix(&MARK).filter(|details| !details.is_empty())
}

/// Takes the records of a segment in order.
#[derive(Debug, Default)]
pub(crate) struct Shortener {
    /// Where each recent property was last written out.
    written: HashMap<Vec<u8>, usize>,
}

impl Shortener {
    /// The short form of a record that will lie at `offset`, if it has one.
    pub fn shorten(&mut self, record: &[u8], offset: usize) -> Option<Vec<u8>> {
        let (setup, properties) = Tree::decode(record).filter(|_| record.len() <= REACH)?.root_alone()?;
        if self.written.len() > REACH {
            self.written.retain(|_, &mut at| offset - at <= REACH);
        }
        let mut short = [&MARK, setup].concat();
        for property in properties {
            match self.written.get(property).and_then(|&at| offset.checked_sub(at)) {
                Some(distance @ 1..=REACH) => short.extend([POINTER | (distance >> 8) as u8, distance as u8]),
                _ => {
                    self.written.insert(property.to_vec(), offset + short.len());
                    short.extend(property);
                }
            }
        }
        Some(short)
    }
}
