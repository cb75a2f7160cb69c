//! Files that say anything under good checksums, as the fuzzers make them.

use std::panic::catch_unwind;

use okonomi::{Options, Store};

use crate::common::Rng;
use crate::frame::{find, forged, with_segment_len};
use crate::simulated::Simulated;
use crate::spoilt::{Specimen, Victim};

/// Lists every input that fails.
fn assert_harmless(victim: Victim, cases: usize) {
    let mut rng = Rng::new(1);
    // Three bytes choose the file, and five make an edit.
    let inputs = (0..cases).map(|case| rng.bytes(3 + 5 * (1 + case % 3)));
    let failed: Vec<_> = inputs.filter(|input| catch_unwind(|| victim.try_all(input)).is_err()).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
#[ignore = "long"]
fn random_edits_to_a_segment_do_no_harm() {
    assert_harmless(Victim::Segment, 1000);
}

#[test]
#[ignore = "long"]
fn random_edits_to_a_manifest_do_no_harm() {
    assert_harmless(Victim::Manifest, 200);
}

#[test]
fn salvage_gives_up_on_a_segment_that_is_listed_as_too_short_for_a_frame() {
    let disk = &Specimen::pick(&mut Rng::new(1)).disk;
    for len in (0..100).chain(1000..1100) {
        let manifest = with_segment_len(disk.bytes("store/manifest").unwrap(), 0, len);
        let machine = Simulated::on(disk.with_file("store/manifest", Some(manifest)));
        let report =
            okonomi::salvage("store", "saved", Options::new().vfs(machine.vfs()).threads(1)).unwrap();
        assert!(!report.losses.is_empty(), "{len}");
        assert!(Store::open_on(machine.vfs(), "saved").unwrap().verify().unwrap().is_sound(), "{len}");
    }
    Victim::Manifest.try_all(b"\x01\x01\x00\xd2\x00\x00\x8c\x9a\x89\x74\xa2\x00\x6c\xa2\x00\x6c");
}

#[test]
fn verify_finds_a_date_that_is_no_date() {
    let disk = &Specimen::pick(&mut Rng::new(1)).disk;
    let path = &Specimen::pick(&mut Rng::new(1)).segments[1];
    let file = disk.bytes(path).unwrap();
    for tag in ["GAME", "EDGM"] {
        let forged = forged(file, find(file, tag).unwrap().start + 23, 0x40);
        let store = Store::open_on(Simulated::on(disk.with_file(path, Some(forged))).vfs(), "store").unwrap();
        assert!(store.verify().unwrap().faults[0].to_string().contains("its date is no date"), "{tag}");
    }
}
