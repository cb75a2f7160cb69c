//! Finding, among some main lines, one that is like another.

use std::collections::HashMap;

use super::{Line, MIN_MOVES};
use crate::store::Result;

/// The most lines that are tried under one key.
const MAX_TRIED: usize = 32;

#[derive(Default)]
pub(crate) struct Lines<'a> {
    lines: Vec<Line<'a>>,
    by_key: HashMap<u64, Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn push(&mut self, line: Line<'a>) -> Result<()> {
        for key in keys(&line)? {
            self.by_key.entry(key).or_default().push(self.lines.len());
        }
        self.lines.push(line);
        Ok(())
    }

    /// The number of a line that is like this one, `is_free`, and `accepts`.
    pub fn find(
        &self,
        line: &Line<'_>,
        is_free: impl Fn(usize) -> bool,
        accepts: impl Fn(&Line<'a>) -> Result<bool>,
    ) -> Result<Option<usize>> {
        for key in keys(line)? {
            let numbers = self.by_key.get(&key).into_iter().flatten().copied();
            for number in numbers.filter(|&number| is_free(number)).take(MAX_TRIED) {
                if accepts(&self.lines[number])? {
                    return Ok(Some(number));
                }
            }
        }
        Ok(None)
    }
}

/// The keys that the fewest other games have come first. Every line has the last.
fn keys(line: &Line<'_>) -> Result<Vec<u64>> {
    let mut keys = vec![line.hash()];
    for rung in [5 * MIN_MOVES, 2 * MIN_MOVES, MIN_MOVES].into_iter().filter(|&rung| rung <= line.moves) {
        keys.push(line.board(rung)?.key());
    }
    keys.push(0);
    Ok(keys)
}
