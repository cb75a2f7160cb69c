//! Checking where the data of nodes lies.

use crate::engine::Result;
use crate::store::records::{DataPage, sections};
use crate::store::segment::Segment;

/// Checks that the pages and their bounds lie end to end, and give each byte of data to one node.
pub(super) fn check_data(segment: &Segment) -> Result<()> {
    let file = &segment.file;
    let [data, bounds, pages] =
        [sections::DATA, sections::DATA_BOUNDS, sections::DATA_PAGES].map(|name| file.section(name));
    let damaged = |page: usize| {
        file.damaged(pages, page * DataPage::LEN, "the data of nodes does not lie where its pages say")
    };
    let count = pages.len() / DataPage::LEN;
    if !pages.len().is_multiple_of(DataPage::LEN)
        || count > segment.meta.nodes.div_ceil(DataPage::NODES) as usize
    {
        return Err(damaged(0));
    }
    let mut end = 0;
    let mut next_bound = 0;
    for number in 0..count {
        let page = DataPage::decode(file.row(pages, number)?);
        if page.offset != end || page.first_bound.is_some_and(|first| first != next_bound) {
            return Err(damaged(number));
        }
        if page.first_bound.is_none() {
            continue;
        }
        let first = number as u32 * DataPage::NODES;
        let nodes = first..segment.meta.nodes.min(first + DataPage::NODES);
        next_bound += nodes.len() as u32 + 1;
        for node in nodes {
            let span = segment.data_span(node)?;
            if std::mem::replace(&mut end, span.end) != span.start {
                return Err(damaged(number));
            }
        }
    }
    if end == data.len() && 4 * next_bound as usize == bounds.len() { Ok(()) } else { Err(damaged(0)) }
}
