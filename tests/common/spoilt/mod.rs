//! Stores with nonsense under good checksums, on which no call may panic or hang.
//!
//! The store's tests and the fuzzers include this beside `common`, `frame` and `simulated`.

mod edits;
mod exercise;
mod specimen;

pub use edits::spoilt;
pub use specimen::Specimen;

use self::exercise::exercise;
use self::specimen::MANIFEST;
use crate::common::Rng;
use crate::frame::with_segment_len;

impl Specimen {
    /// Tries everything on the store with one of its segments changed, and a manifest to match.
    pub fn try_with_segment(&self, number: usize, change: impl FnOnce(&[u8]) -> Vec<u8>) {
        let (disk, path) = (&self.disk, &self.segments[number]);
        let segment = change(disk.bytes(path).unwrap());
        let manifest = with_segment_len(disk.bytes(MANIFEST).unwrap(), number, segment.len());
        exercise(disk.with_file(path, Some(segment)).with_file(MANIFEST, Some(manifest)), self);
    }
}

/// Lets some bytes choose a store, a segment and the edits to it.
pub fn try_segment(input: &[u8]) {
    let rng = &mut Rng::from_bytes(input);
    Specimen::pick(rng).try_with_segment(rng.below(4), |segment| spoilt(segment, rng));
}

/// Lets some bytes choose a store and the edits to its manifest.
pub fn try_manifest(input: &[u8]) {
    let rng = &mut Rng::from_bytes(input);
    let specimen = Specimen::pick(rng);
    let manifest = spoilt(specimen.disk.bytes(MANIFEST).unwrap(), rng);
    exercise(specimen.disk.with_file(MANIFEST, Some(manifest)), specimen);
}
