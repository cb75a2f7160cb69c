//! Which segments to combine.

use std::ops::Range;

/// The newest segments, if they should become one so that each is over twice the size of the next.
///
/// `fits` says whether a range would make a segment within the caps. Segments that cannot grow are left
/// alone, so they end a range.
pub(crate) fn next_to_combine(sizes: &[u64], fits: impl Fn(Range<usize>) -> bool) -> Option<Range<usize>> {
    let mut range = sizes.len().checked_sub(1)?..sizes.len();
    let mut combined = sizes[range.start];
    while let Some(older) = range.start.checked_sub(1)
        && sizes[older] <= 2 * combined
        && fits(older..range.end)
    {
        range.start = older;
        combined += sizes[older];
    }
    (range.len() > 1).then_some(range)
}
