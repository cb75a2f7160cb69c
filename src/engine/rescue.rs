//! Opening a segment whose header, directory or footer is damaged.
//!
//! Only the frame is repaired, and only in memory. Every byte of a section must still pass its checksum.

use std::path::PathBuf;

use byteorder::{ByteOrder, LittleEndian};

use super::blocks::Blocks;
use super::container::{Listed, parse_directory};
use super::container_writer::header_of;
use super::layout::{BLOCK, DIRECTORY_ROW, FOOTER, Frame, HEADER, frame_checksum, frame_passes};
use super::{Container, FORMAT_VERSION, Kind, Put, Result, SegmentRef, StorageErrorKind, Vfs, open_segment};

/// The longest directory that is looked for.
const MAX_ROWS: usize = 64;

/// As [`open_segment`], but with a damaged frame repaired where there is only one way to.
pub(crate) fn rescue_segment(vfs: &dyn Vfs, path: PathBuf, listed: Option<SegmentRef>) -> Result<Container> {
    let fault = match open_segment(vfs, path.clone(), listed) {
        Err(fault) if matches!(fault.kind(), StorageErrorKind::Damaged | StorageErrorKind::WrongKind) => {
            fault
        }
        opened => return opened,
    };
    let Ok(map) = vfs.map(&path) else { return Err(fault) };
    // The version that the file claims is tried first, but that byte may be the damaged one.
    let mut versions: Vec<u16> = (1..=FORMAT_VERSION).collect();
    versions.sort_by_key(|version| map.get(8..10) != Some(&version.to_le_bytes()));
    let repairs = versions.into_iter().filter_map(|version| repair(&map, listed, version));
    let Some(repair) = repairs.min_by_key(|repair| !repair.fits(&map)) else { return Err(fault) };
    let rows = parse_directory(&repair.tail[..repair.tail.len() - FOOTER], repair.body).ok_or(fault)?;
    let blocks = Blocks::new(repair.body, false);
    // The header on disk may be the damaged part of the first block.
    if repair.fits(&map) {
        blocks.pass(0);
    }
    Ok(Container::new(map, path, rows, repair.body, blocks))
}

struct Repair {
    header: Vec<u8>,
    /// The directory and the footer.
    tail: Vec<u8>,
    body: usize,
}

impl Repair {
    /// Whether the file's first block passes its checksum with this header.
    fn fits(&self, file: &[u8]) -> bool {
        let first = [&self.header, &file[HEADER..self.body.min(BLOCK)]].concat();
        crc32fast::hash(&first) == LittleEndian::read_u32(&file[self.body..])
    }
}

fn repair(file: &[u8], listed: Option<SegmentRef>, version: u16) -> Option<Repair> {
    let stored = file.get(..HEADER)?;
    // The manifest knows all that the header holds, and the length that the file had.
    let (id, len) = match listed {
        Some(listed) => (listed.id, usize::try_from(listed.len).ok()?),
        None => (LittleEndian::read_u64(&stored[16..]), file.len()),
    };
    let header = header_of(Kind { version, ..Kind::SEGMENT }, id);
    let footer = len.checked_sub(FOOTER)?;
    let stored_footer = file.get(footer..len);

    if let Some(frame) = file.get(..len).and_then(Frame::of) {
        let tail = &file[frame.directory..len];
        // With the header wiped out and no manifest, the id is gone, and the checksum says nothing.
        if frame_passes(&header, tail) || (listed.is_none() && stored[..8] != header[..8]) {
            return Some(Repair { header, tail: tail.to_vec(), body: frame.body });
        } else if frame_passes(stored, tail) || tail.len() > MAX_ROWS * DIRECTORY_ROW + FOOTER {
            // A whole file, but not the one that is wanted.
            return None;
        } else if let Some(repair) = with_one_byte_changed(&header, tail, frame.body, listed.is_none()) {
            return Some(repair);
        }
    }
    // The footer repeats what the directory and the length of the file say, but for its checksum.
    (1..=MAX_ROWS).find_map(|count| {
        let start = footer.checked_sub(count * DIRECTORY_ROW)?;
        let rows = file.get(start..footer)?;
        let body = start.checked_sub(4 * start.div_ceil(BLOCK + 4))?;
        let directory = parse_directory(rows, body).filter(|_| body + 4 * body.div_ceil(BLOCK) == start)?;
        // No checksum vouches for this guess, and the numbers of any section might add up as a directory's do.
        let is_plausible =
            |row: &Listed| !row.section.is_empty() && row.name.0.iter().all(u8::is_ascii_graphic);
        if !directory.iter().all(is_plausible) {
            return None;
        }
        let mut tail = rows.to_vec();
        tail.put_u64(body as u64);
        tail.put_u32(count as u32);
        // If the footer's other fields are right, it is the directory that the checksum objects to.
        let blames_footer = stored_footer.is_none_or(|stored| stored[..FOOTER - 4] != tail[rows.len()..]);
        tail.put_u32(frame_checksum(&header, &tail));
        (blames_footer && stored == header).then(|| Repair { header: header.clone(), tail, body })
    })
}

/// The frame with the one change to one byte that makes its checksum pass and its sections fill the file.
fn with_one_byte_changed(header: &[u8], tail: &[u8], body: usize, doubts_id: bool) -> Option<Repair> {
    let mut frame = [header, tail].concat();
    let mut repairs = Vec::new();
    for at in if doubts_id { 16 } else { HEADER }..frame.len() {
        for bits in 1..=u8::MAX {
            frame[at] ^= bits;
            let (header, tail) = frame.split_at(HEADER);
            if frame_passes(header, tail) && parse_directory(&tail[..tail.len() - FOOTER], body).is_some() {
                repairs.push(Repair { header: header.to_vec(), tail: tail.to_vec(), body });
            }
            frame[at] ^= bits;
        }
    }
    repairs.pop().filter(|_| repairs.is_empty())
}
