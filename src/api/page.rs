//! Cutting lists into pages, by the number of their items and by their bytes.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};

use super::{Names, require_at_most};
use crate::store::Result;

/// The part that a reply gives of each of its lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct Page {
    /// The most items: 20 by default, but all the comments or nodes of a game.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub limit: Option<usize>,
    /// How many to pass over first.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub offset: Option<usize>,
    /// The most bytes of JSON. The first item always comes, however large.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub max_bytes: Option<usize>,
}

impl Page {
    /// The longest page that a server gives.
    pub const MAX_LIMIT: usize = 1000;
    /// The furthest that a server's page starts.
    pub const MAX_OFFSET: usize = 1_000_000;

    /// The limit, or 20.
    pub fn limit(self) -> usize {
        self.limit.unwrap_or(20)
    }

    /// The offset, or 0.
    pub fn offset(self) -> usize {
        self.offset.unwrap_or(0)
    }

    /// The same page, but with no limit unless it names one.
    pub(super) fn whole_by_default(self) -> Self {
        Self { limit: self.limit.or(Some(usize::MAX)), ..self }
    }

    /// The same page as a server gives it, with 4 MiB to a list. It fails past a server's limits.
    pub fn bounded(self) -> Result<Self> {
        require_at_most("offset", self.offset(), Self::MAX_OFFSET)?;
        require_at_most("limit", self.limit(), Self::MAX_LIMIT)?;
        Ok(Self { max_bytes: Some(4 << 20), ..self })
    }

    /// The reply that has this page of one list under a key. `total` is the length of that list, if it is known.
    pub(super) fn of<L: Serialize>(
        self,
        key: &'static str,
        items: impl Iterator<Item = Result<L>>,
        total: Option<u64>,
        names: Names,
    ) -> Result<List<L>> {
        let mut pager = Pager::new(self);
        let (items, more) = pager.take_and_peek(items, Ok)?;
        Ok(List { items: BTreeMap::from([(key, items)]), more, total, next_offset: pager.next_offset, names })
    }
}

#[derive(Serialize)]
pub(super) struct List<L> {
    #[serde(flatten)]
    items: BTreeMap<&'static str, Vec<L>>,
    more: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    #[serde(flatten)]
    names: Names,
}

/// Takes the same page of each list of one reply.
pub(super) struct Pager {
    page: Page,
    /// Where to go on from, if a list has been cut short for its bytes.
    pub next_offset: Option<usize>,
}

impl Pager {
    pub fn new(page: Page) -> Self {
        Self { page, next_offset: None }
    }

    /// The page of a list, with `line` made of each item. No item past the page's limit is asked for.
    ///
    /// An error on an earlier page is not passed over, since it may hide items.
    pub fn take<T, L: Serialize>(
        &mut self,
        items: impl Iterator<Item = Result<T>>,
        line: impl FnMut(T) -> Result<L>,
    ) -> Result<Vec<L>> {
        self.take_weighed(items, line, json_len)
    }

    /// As [`Pager::take`], with `weigh` to say how many bytes a line may take.
    pub fn take_weighed<T, L>(
        &mut self,
        items: impl Iterator<Item = Result<T>>,
        mut line: impl FnMut(T) -> Result<L>,
        weigh: impl Fn(&L) -> usize,
    ) -> Result<Vec<L>> {
        let mut lines = Vec::new();
        let mut bytes = 0;
        for (at, item) in items.take(self.page.offset().saturating_add(self.page.limit())).enumerate() {
            let item = item?;
            if at < self.page.offset() {
                continue;
            }
            let line = line(item)?;
            if let Some(most) = self.page.max_bytes {
                bytes += weigh(&line);
                if bytes > most && !lines.is_empty() {
                    self.next_offset = Some(self.next_offset.map_or(at, |next| next.min(at)));
                    break;
                }
            }
            lines.push(line);
        }
        Ok(lines)
    }

    /// As [`Pager::take`], and whether the list goes on after the page.
    pub fn take_and_peek<T, L: Serialize>(
        &mut self,
        items: impl Iterator<Item = Result<T>>,
        line: impl FnMut(T) -> Result<L>,
    ) -> Result<(Vec<L>, bool)> {
        let mut items = items.fuse();
        let mut taken = 0_usize;
        let lines = self.take(items.by_ref().inspect(|_| taken += 1), line)?;
        let has_more =
            taken > self.page.offset().saturating_add(lines.len()) || items.next().transpose()?.is_some();
        Ok((lines, has_more))
    }
}

pub(super) fn json_len(line: &impl Serialize) -> usize {
    let mut bytes = ByteCount(0);
    // Counting cannot fail, and neither can writing a line.
    let _ = serde_json::to_writer(&mut bytes, line);
    bytes.0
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
