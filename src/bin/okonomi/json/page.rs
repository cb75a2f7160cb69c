//! Cutting lists into pages, by the number of their items and by their bytes.

use std::io;

use okonomi::Result;
use serde::Serialize;

/// How many bytes of JSON each list of an answer may have. Its first item always comes, however large.
#[derive(Clone, Copy, Debug)]
pub enum PageSize {
    Unbounded,
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    Bytes(usize),
}

/// Takes the same page of each list of one answer.
#[derive(Debug)]
pub struct Pager {
    offset: usize,
    limit: usize,
    size: PageSize,
    /// Where to go on from, if a list has been cut short for its bytes.
    pub next_offset: Option<usize>,
}

impl Pager {
    pub fn new(offset: usize, limit: usize, size: PageSize) -> Self {
        Self { offset, limit, size, next_offset: None }
    }

    /// The page of a list, with `line` made of each item. No item past the page's limit is asked for.
    ///
    /// An error on an earlier page is not passed over, since it may hide items.
    pub fn page<T, L: Serialize>(
        &mut self,
        items: impl Iterator<Item = Result<T>>,
        mut line: impl FnMut(T) -> Result<L>,
    ) -> Result<Vec<L>> {
        let mut lines = Vec::new();
        let mut bytes = ByteCount(0);
        for (at, item) in items.take(self.offset.saturating_add(self.limit)).enumerate() {
            let item = item?;
            if at < self.offset {
                continue;
            }
            let line = line(item)?;
            if let PageSize::Bytes(most) = self.size {
                // Counting cannot fail, and neither can writing a line.
                let _ = serde_json::to_writer(&mut bytes, &line);
                if bytes.0 > most && !lines.is_empty() {
                    self.next_offset = Some(self.next_offset.map_or(at, |next| next.min(at)));
                    break;
                }
            }
            lines.push(line);
        }
        Ok(lines)
    }

    /// As [`Pager::page`], and whether the list goes on after the page.
    pub fn page_and_more<T, L: Serialize>(
        &mut self,
        items: impl Iterator<Item = Result<T>>,
        line: impl FnMut(T) -> Result<L>,
    ) -> Result<(Vec<L>, bool)> {
        let mut items = items.fuse();
        let mut taken = 0_usize;
        let lines = self.page(items.by_ref().inspect(|_| taken += 1), line)?;
        let has_more = taken > self.offset.saturating_add(lines.len()) || items.next().transpose()?.is_some();
        Ok((lines, has_more))
    }
}

struct ByteCount(usize);

impl io::Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
