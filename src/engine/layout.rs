//! The frame that every file shares: header, sections, block checksums, directory, footer.

use std::fmt;

use byteorder::{ByteOrder, LittleEndian};

/// The newest version of the format, which this release writes stores in.
pub(crate) const FORMAT_VERSION: u16 = 3;
pub(super) const MAGIC: &[u8; 8] = b"okonomi\0";
pub(super) const HEADER: usize = 24;
pub(super) const DIRECTORY_ROW: usize = 16;
pub(super) const FOOTER: usize = 16;
/// The bytes under one checksum.
pub(super) const BLOCK: usize = 4096;

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub number: u16,
    /// The version that new files of this kind carry: the last one that changed it.
    pub version: u16,
    /// As in "this is not a ...".
    pub name: &'static str,
}

impl Kind {
    pub const MANIFEST: Self = Self { number: 1, version: FORMAT_VERSION, name: "store's manifest" };
    pub const SEGMENT: Self = Self { number: 2, version: FORMAT_VERSION, name: "store's segment" };
    /// How much of a file [`Kind::is_claimed_by`] needs.
    pub const CLAIM_LEN: usize = 12;

    /// Whether a file starts as one of this kind does, whatever its version and whatever follows.
    pub fn is_claimed_by(self, start: &[u8]) -> bool {
        start.starts_with(MAGIC) && start.get(10..Self::CLAIM_LEN) == Some(&self.number.to_le_bytes())
    }
}

/// What a release that does not know a section must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// Refuse the file.
    ToRead = 0,
    /// Read, but refuse to write.
    ToWrite = 1,
    /// Go on, and leave the section out when combining segments.
    Droppable = 2,
}

/// The name of a section, and how much it is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SectionName(pub [u8; 4], pub Need);

impl fmt::Display for SectionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// Where the parts of a file lie, as its footer says.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// The length of the header and the sections; the block checksums start here.
    pub body: usize,
    pub directory: usize,
    pub footer: usize,
}

impl Frame {
    /// `None` if the footer does not agree with the length of the file.
    pub fn of(file: &[u8]) -> Option<Self> {
        let footer = file.len().checked_sub(FOOTER)?;
        let body = usize::try_from(LittleEndian::read_u64(&file[footer..])).ok()?;
        let rows = (LittleEndian::read_u32(&file[footer + 8..]) as usize).checked_mul(DIRECTORY_ROW)?;
        let directory = footer.checked_sub(rows)?;
        let fits = body >= HEADER && directory.checked_sub(body)? == 4 * body.div_ceil(BLOCK);
        fits.then_some(Self { body, directory, footer })
    }
}

/// The checksum of the header and of `tail`: the directory and the rest of the footer.
pub(super) fn frame_checksum(header: &[u8], tail: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(tail);
    hasher.finalize()
}

/// Whether `tail`, which is the directory and the whole footer, ends in the checksum that it should have.
pub(super) fn frame_passes(header: &[u8], tail: &[u8]) -> bool {
    let (summed, checksum) = tail.split_at(tail.len() - 4);
    frame_checksum(header, summed) == LittleEndian::read_u32(checksum)
}

/// Rewrites every checksum of a file to fit its contents. False if the footer does not fit the length.
#[cfg(feature = "internals")]
pub fn mend_checksums(file: &mut [u8]) -> bool {
    let Some(frame) = Frame::of(file) else { return false };
    let (body, sums) = file.split_at_mut(frame.body);
    for (block, sum) in body.chunks(BLOCK).zip(sums.chunks_exact_mut(4)) {
        LittleEndian::write_u32(sum, crc32fast::hash(block));
    }
    let checksum = frame_checksum(&file[..HEADER], &file[frame.directory..file.len() - 4]);
    LittleEndian::write_u32(&mut file[frame.footer + 12..], checksum);
    true
}
