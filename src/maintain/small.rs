//! Estimating the size of a store in the small layout.

use crate::games::{MoveRecord, Shortener};
use crate::positions::Pointer;
use crate::store::{PositionIndex, Result, Segment, Store, Stride, sections};

/// The bytes of a thin index and its exact keys for ten nodes of real games.
const THIN_PER_TEN_NODES: u64 = 16;

impl Store {
    /// About how many bytes the store would take after a compaction with [`Options::small`](crate::Options::small).
    /// It reads every move, and counts removed games as if they stayed.
    pub fn bytes_if_small(&self) -> Result<u64> {
        self.all_segments().map(|segment| bytes_if_small(segment)).sum()
    }
}

fn bytes_if_small(segment: &Segment) -> Result<u64> {
    let len = |name| segment.file.section(name).len() as u64;
    let mut bytes = segment.file.file_len();
    bytes -=
        len(sections::TREES) + len(sections::BOARDS) + len(sections::EXTRA_BOARDS) + len(sections::EXTRAS[0]);
    if segment.meta.layout.index == PositionIndex::Full {
        bytes -= len(sections::POSITIONS);
        bytes += u64::from(segment.meta.nodes) * THIN_PER_TEN_NODES / 10;
    }
    let mut shortener = Shortener::default();
    let mut trees = 0;
    for game in segment.games() {
        let game = game?;
        let Some(size) = game.row.size() else { continue };
        let tree = game.bytes_without_data()?.tree;
        trees += shortener.shorten(&tree, trees).map_or(tree.len(), |short| short.len());
        let move_records = segment.move_records(game.nodes()?)?;
        let extras =
            move_records.iter().filter(|&&record| MoveRecord::from_bytes(record).needs_board()).count();
        let regular = move_records.len() * size.packed_len() / usize::from(Stride::MAX.get());
        bytes += (regular + extras * (size.packed_len() + Pointer::LEN)) as u64;
    }
    Ok(bytes + trees as u64)
}
