//! Changing a valid file as the fuzzer's bytes say, with its checksums mended so that a reader believes it.

use okonomi::internals::mend_checksums;

use crate::common::Rng;
use crate::frame::{self, Section};

/// Numbers at which sums and casts overflow.
const EDGES: [u64; 10] = [0, 1, 25, 1 << 20, 1 << 28, (1 << 31) - 1, (1 << 32) - 2, 1 << 62, !0 - 8, !0];

/// The file with an edit for each few bytes that are left. Small sections get as many as large ones.
pub fn spoilt(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    let frame_edit = rng.maybe(32, |rng| (rng.below(1 << 16), rng.below(256) as u8));
    let mut file = frame::rebuilt(file, |sections| {
        while rng.is_steered() && !sections.is_empty() {
            edit(sections, rng);
        }
    });
    if let Some((place, byte)) = frame_edit {
        let frame: Vec<usize> = (0..frame::HEADER).chain(frame::directory(&file).start..file.len()).collect();
        file[frame[place % frame.len()]] = byte;
        mend_checksums(&mut file);
    }
    file
}

fn edit(sections: &mut Vec<Section>, rng: &mut Rng) {
    let (number, kind) = (rng.below(sections.len()), rng.below(16));
    let Section { bytes, shape, need, .. } = &mut sections[number];
    let (at, byte) = (rng.below(1 << 16) % (bytes.len() + 1), rng.below(256) as u8);
    let (rest, len) = (bytes.len() - at, usize::from(byte));
    let edge = EDGES[len % EDGES.len()].to_le_bytes();
    match kind {
        0..=2 => overwrite(bytes, at, &[byte]),
        3 | 4 => bytes.iter_mut().skip(at).take(1).for_each(|old| *old = old.wrapping_add(byte)),
        5 => bytes.iter_mut().skip(at).take(1).for_each(|old| *old ^= 1 << (byte % 8)),
        6 | 7 => overwrite(bytes, at & !3, &edge[..4]),
        8 => overwrite(bytes, at & !3, &edge),
        9 => overwrite(bytes, at, &edge[..1 + len / 32]),
        10 => {
            let from = rng.below(1 << 16) % (bytes.len() + 1);
            let copy: Vec<u8> = bytes[from..].iter().take(len).copied().collect();
            overwrite(bytes, at, &copy);
        }
        11 => drop(bytes.drain(at..at + rest.min(len))),
        12 => drop(bytes.splice(at..at, rng.bytes(len % 32))),
        13 => bytes.truncate(at),
        14 => *shape.get_mut(at % 4).unwrap_or(need) = byte,
        _ => drop(sections.remove(number)),
    }
}

fn overwrite(bytes: &mut [u8], at: usize, new: &[u8]) {
    bytes[at..].iter_mut().zip(new).for_each(|(old, new)| *old = *new);
}
