//! Stores with nonsense under good checksums, on which no call may panic or hang.
//!
//! The store's tests and the fuzzers include this beside `common`, `frame` and `simulated`.

mod answers;
mod edits;
mod exercise;
mod specimen;

pub use edits::spoilt;
pub use specimen::Specimen;

use self::exercise::Trial;
use self::specimen::MANIFEST;
use crate::common::Rng;
use crate::frame::with_segment_len;
use crate::simulated::Disk;

/// The file of a store that is spoilt.
#[derive(Clone, Copy, Debug)]
pub enum Victim {
    /// With a manifest to match.
    Segment,
    Manifest,
}

impl Victim {
    /// Lets some bytes choose a store and the edits to its file, and tries everything on it.
    pub fn try_all(self, input: &[u8]) {
        let rng = &mut Rng::from_bytes(input);
        let specimen = Specimen::pick(rng);
        let disk = self.spoil(specimen, rng);
        Trial::all(specimen).iter().for_each(|trial| trial.run(&disk, specimen));
    }

    /// The same, but the bytes also choose the one thing that is tried.
    #[allow(dead_code, reason = "only the fuzzers call it")]
    pub fn try_one(self, input: &[u8]) {
        let rng = &mut Rng::from_bytes(input);
        let specimen = Specimen::pick(rng);
        let trial = Trial::pick(specimen, rng);
        trial.run(&self.spoil(specimen, rng), specimen);
    }

    fn spoil(self, specimen: &Specimen, rng: &mut Rng) -> Disk {
        let disk = &specimen.disk;
        let manifest = disk.bytes(MANIFEST).unwrap();
        match self {
            Self::Manifest => disk.with_file(MANIFEST, Some(spoilt(manifest, rng))),
            Self::Segment => {
                let number = rng.below(specimen.segments.len());
                let path = &specimen.segments[number];
                let segment = spoilt(disk.bytes(path).unwrap(), rng);
                let manifest = with_segment_len(manifest, number, segment.len());
                disk.with_file(path, Some(segment)).with_file(MANIFEST, Some(manifest))
            }
        }
    }
}
