//! Taking a file apart and putting it together again, as FORMAT.md describes it.

use std::ops::Range;

use okonomi::internals::mend_checksums;

pub const HEADER: usize = 24;
pub const BLOCK: usize = 4096;
pub const FOOTER: usize = 16;

#[derive(Clone, Debug)]
pub struct Section {
    pub tag: String,
    pub need: u8,
    pub shape: [u8; 3],
    pub bytes: Vec<u8>,
}

fn number(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// Where the directory lies.
pub fn directory(file: &[u8]) -> Range<usize> {
    let footer = file.len() - FOOTER;
    footer - 16 * number(&file[footer + 8..footer + 12])..footer
}

/// Each section, and where it lies.
pub fn sections(file: &[u8]) -> Vec<(Section, Range<usize>)> {
    let mut end = HEADER;
    let section = |row: &[u8]| {
        let range = end..end + number(&row[8..]);
        end = range.end;
        let (tag, shape) = (String::from_utf8(row[..4].to_vec()).unwrap(), [row[5], row[6], row[7]]);
        (Section { tag, need: row[4], shape, bytes: file[range.clone()].to_vec() }, range)
    };
    file[directory(file)].chunks(16).map(section).collect()
}

pub fn find(file: &[u8], tag: &str) -> Option<Range<usize>> {
    sections(file).into_iter().find(|(section, _)| section.tag == tag).map(|(_, range)| range)
}

/// The file with other sections, and checksums to match.
pub fn rebuilt(file: &[u8], change: impl FnOnce(&mut Vec<Section>)) -> Vec<u8> {
    let mut sections: Vec<_> = sections(file).into_iter().map(|(section, _)| section).collect();
    change(&mut sections);
    let mut new = file[..HEADER].to_vec();
    sections.iter().for_each(|section| new.extend(&section.bytes));
    let body = new.len();
    new.resize(body + 4 * body.div_ceil(BLOCK), 0);
    for section in &sections {
        new.extend(section.tag.bytes().chain([section.need]).chain(section.shape));
        new.extend((section.bytes.len() as u64).to_le_bytes());
    }
    new.extend((body as u64).to_le_bytes());
    new.extend((sections.len() as u64).to_le_bytes());
    assert!(mend_checksums(&mut new));
    new
}

pub fn flipped(file: &[u8], offset: usize, bits: u8) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset] ^= bits;
    file
}

/// The file with some bits flipped, and checksums to match.
pub fn forged(file: &[u8], offset: usize, bits: u8) -> Vec<u8> {
    let mut file = flipped(file, offset, bits);
    assert!(mend_checksums(&mut file));
    file
}

/// A manifest that gives one of its segments another length.
pub fn with_segment_len(manifest: &[u8], segment: usize, len: usize) -> Vec<u8> {
    rebuilt(manifest, |sections| {
        let rows = sections.iter_mut().find(|section| section.tag == "SEGS").unwrap();
        rows.bytes[24 * segment + 16..][..8].copy_from_slice(&(len as u64).to_le_bytes());
    })
}
