//! Reading a file of sections. No byte of a section is handed out before its block's checksum has passed.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use byteorder::{ByteOrder, LittleEndian};

use super::blocks::Blocks;
use super::layout::{BLOCK, DIRECTORY_ROW, FOOTER, Frame, HEADER, MAGIC, frame_passes};
use super::{
    FORMAT_VERSION, FileBytes, Kind, Map, Need, Result, SectionName, StorageError, StorageErrorKind,
    prefetch, require_wanted,
};

/// A whole number of huge pages.
const WARMED_AT_ONCE: usize = 64 << 20;

/// A range of a container's bytes. A section that the file lacks is an empty one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Section {
    pub(super) start: usize,
    pub(super) len: usize,
}

impl Section {
    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Where the section lies in its file, for a reader that has checked every block itself.
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

/// Says that a section is sound, and where it starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoundSection(pub NonZeroUsize);

/// A row of the directory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listed {
    pub name: SectionName,
    /// Three bytes that say how to read the section; their meaning is the section's own.
    pub shape: [u8; 3],
    pub section: Section,
}

/// An open file of sections.
#[derive(Debug)]
pub(crate) struct Container<B = Map> {
    bytes: B,
    blocks: Blocks,
    body: usize,
    directory: Vec<Listed>,
    path: PathBuf,
}

impl Container {
    /// Brings the whole file into memory, and checks every block that has not passed yet.
    pub fn warm(&self) -> Result<()> {
        self.expect_bulk_reads();
        for start in (0..self.body).step_by(WARMED_AT_ONCE) {
            require_wanted()?;
            let part = Section { start, len: WARMED_AT_ONCE.min(self.body - start) };
            self.bytes.use_huge_pages(part.range());
            self.check_blocks(part)?;
        }
        Ok(())
    }
}

impl<B: FileBytes> Container<B> {
    /// Checks the header, the directory and the footer, and reads nothing else. `path` is for messages.
    pub fn open(bytes: B, path: PathBuf, kind: Kind) -> Result<Self> {
        bytes.read_ahead(false);
        let frame = checked_frame(&bytes, &path, kind)?;
        let directory =
            parse_directory(&bytes[frame.directory..frame.footer], frame.body).ok_or_else(|| {
                StorageError::damaged(&path, frame.directory, "the sections do not fill the file")
            })?;
        Ok(Self::new(bytes, path, directory, frame.body, Blocks::new(frame.body, false)))
    }

    /// A file whose frame is known. The checksum of each block that has not passed must follow the `body`.
    pub(super) fn new(bytes: B, path: PathBuf, directory: Vec<Listed>, body: usize, blocks: Blocks) -> Self {
        Self { bytes, blocks, body, directory, path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The length of the file.
    pub fn file_len(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn id(&self) -> u64 {
        LittleEndian::read_u64(&self.bytes[16..])
    }

    /// Refuses a file with a section that has this need and is not among the known ones.
    pub fn require_known(&self, known: &[SectionName], need: Need) -> Result<()> {
        let is_known = |name: SectionName| known.iter().any(|known| known.0 == name.0);
        let Some(listed) = self.directory.iter().find(|row| row.name.1 == need && !is_known(row.name)) else {
            return Ok(());
        };
        let action = if need == Need::ToRead { "read" } else { "change" };
        let cause = format!("a newer release wrote the section {}; upgrade to {action} this", listed.name);
        Err(StorageError::new(StorageErrorKind::NewerFormat, &self.path, cause))
    }

    pub fn section(&self, name: SectionName) -> Section {
        self.shaped_section(name).0
    }

    pub(super) fn shaped_section(&self, name: SectionName) -> (Section, [u8; 3]) {
        let listed = self.directory.iter().find(|row| row.name.0 == name.0);
        listed.map_or_else(Default::default, |row| (row.section, row.shape))
    }

    /// Part of a section, as a section of its own.
    #[inline(always)]
    pub fn part(&self, section: Section, offset: usize, len: usize) -> Result<Section> {
        if offset <= section.len && len <= section.len - offset {
            Ok(Section { start: section.start + offset, len })
        } else {
            Err(self.damaged(section, offset, "a record runs past the end of its section"))
        }
    }

    /// What follows the first `offset` bytes of a section.
    #[inline]
    pub fn rest(&self, section: Section, offset: usize) -> Result<Section> {
        self.part(section, offset, section.len.saturating_sub(offset))
    }

    /// All the bytes of a section.
    #[inline(always)]
    pub fn whole(&self, section: Section) -> Result<&[u8]> {
        #[cfg(all(feature = "internals", debug_assertions))]
        READS.set(READS.get() + 1);
        if section.len > BLOCK || !self.blocks.has_passed_with_next(section.start / BLOCK) {
            self.check_blocks(section)?;
        }
        Ok(&self.bytes[section.start..][..section.len])
    }

    #[inline(always)]
    pub fn read(&self, section: Section, offset: usize, len: usize) -> Result<&[u8]> {
        self.whole(self.part(section, offset, len)?)
    }

    /// The section as a sound one, if all its blocks have passed already. This checks none.
    pub fn sound_section(&self, section: Section) -> Option<SoundSection> {
        let blocks = section.start / BLOCK..(section.start + section.len).div_ceil(BLOCK);
        NonZeroUsize::new(section.start).filter(|_| self.blocks.have_passed(blocks)).map(SoundSection)
    }

    /// Bytes at an offset within a sound section, with no look at the checksums.
    #[inline(always)]
    pub fn read_sound<const N: usize>(&self, sound: SoundSection, offset: usize) -> Option<&[u8; N]> {
        self.bytes.get(sound.0.get() + offset..)?.first_chunk()
    }

    /// A row of a table whose rows have `N` bytes.
    #[inline(always)]
    pub fn row<const N: usize>(&self, table: Section, number: usize) -> Result<&[u8; N]> {
        Ok(&self.read(table, number.saturating_mul(N), N)?.as_chunks().0[0])
    }

    /// Neighbouring rows of a table whose rows have `N` bytes.
    #[inline(always)]
    pub fn rows<const N: usize>(&self, table: Section, first: usize, count: usize) -> Result<&[[u8; N]]> {
        Ok(self.read(table, first.saturating_mul(N), count.saturating_mul(N))?.as_chunks().0)
    }

    /// The first of these rows whose leading `u32` is `value` or more, in a table sorted by it.
    #[inline]
    pub fn lower_bound<const N: usize>(
        &self,
        table: Section,
        rows: Range<usize>,
        value: u32,
    ) -> Result<usize> {
        partition_point(rows, |row| Ok(LittleEndian::read_u32(self.row::<N>(table, row)?) < value))
    }

    /// The row whose leading `u32` is `value`, in a table sorted by it.
    pub fn find_row<const N: usize>(&self, table: Section, value: u32) -> Result<Option<&[u8; N]>> {
        let number = self.lower_bound::<N>(table, 0..table.len / N, value)?;
        let row = (number < table.len / N).then(|| self.row::<N>(table, number)).transpose()?;
        Ok(row.filter(|row| LittleEndian::read_u32(*row) == value))
    }

    /// Starts to bring a byte into the cache. The offset may be anything.
    #[inline(always)]
    pub fn prefetch(&self, section: Section, offset: usize) {
        prefetch(&self.bytes, section.start.wrapping_add(offset));
    }

    /// The whole file, for a copy that will be checked as it is read.
    pub fn unchecked_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Says that much of the file will be read, without waiting for the reads to show it.
    pub fn expect_bulk_reads(&self) {
        self.blocks.start_reading_ahead(&self.bytes);
    }

    /// An error for contents that make no sense.
    #[cold]
    pub fn damaged(&self, section: Section, offset: usize, cause: &str) -> StorageError {
        StorageError::damaged(&self.path, section.start + offset.min(section.len), cause)
    }

    /// The fault of each block whose checksum is wrong, whether or not it passed before.
    pub fn damaged_blocks(&self) -> impl Iterator<Item = StorageError> {
        self.expect_bulk_reads();
        (0..self.body.div_ceil(BLOCK))
            .filter_map(|block| require_wanted().and_then(|()| self.check_block(block)).err())
    }

    /// The whole segment in pieces of `len` bytes, a multiple of a block. Each is checked anew as it is given out.
    pub(super) fn checked_chunks(&self, len: usize) -> impl Iterator<Item = Result<&[u8]>> {
        self.expect_bulk_reads();
        self.bytes.chunks(len).zip((0..).step_by(len)).map(|(chunk, start): (&[u8], usize)| {
            let end = start + chunk.len();
            for block in start / BLOCK..end.min(self.body).div_ceil(BLOCK) {
                self.check_block(block)?;
            }
            if end == self.bytes.len() {
                checked_frame(&self.bytes, &self.path, Kind::SEGMENT)?;
            }
            Ok(chunk)
        })
    }

    #[cold]
    fn check_blocks(&self, section: Section) -> Result<()> {
        let blocks = section.start / BLOCK..(section.start + section.len).div_ceil(BLOCK);
        if self.blocks.is_last_long_range(&blocks) {
            return Ok(());
        }
        if !self.blocks.have_passed(blocks.clone()) {
            for block in blocks.clone().filter(|&block| !self.blocks.has_passed(block)) {
                self.blocks.note_first_read(&self.bytes, block);
                self.check_block(block)?;
                self.blocks.pass(block);
            }
        }
        self.blocks.remember_if_long(blocks);
        Ok(())
    }

    fn check_block(&self, block: usize) -> Result<()> {
        let start = block * BLOCK;
        let sum = self.body + 4 * block;
        let bytes = &self.bytes[start..self.body.min(start + BLOCK)];
        let expected = LittleEndian::read_u32(&self.bytes[sum..]);
        let found = crc32fast::hash(bytes);
        if expected == found {
            return Ok(());
        }
        let len = bytes.len();
        let cause = format!("the {len} bytes from here have checksum {found:08x}, not {expected:08x}");
        Err(StorageError::damaged(&self.path, start, cause))
    }
}

/// The first number in the range that is not `before`, given that those which are come first.
#[inline]
pub(crate) fn partition_point(
    mut range: Range<usize>,
    mut before: impl FnMut(usize) -> Result<bool>,
) -> Result<usize> {
    while range.start < range.end {
        let middle = range.start + range.len() / 2;
        if before(middle)? { range.start = middle + 1 } else { range.end = middle }
    }
    Ok(range.start)
}

/// The rows of a directory, if their sections end at `body`.
pub(super) fn parse_directory(rows: &[u8], body: usize) -> Option<Vec<Listed>> {
    let mut directory = Vec::new();
    let mut start = HEADER;
    for row in rows.as_chunks::<DIRECTORY_ROW>().0 {
        let [a, b, c, d, need, x, y, z, ..] = *row;
        let need = [Need::ToRead, Need::ToWrite, Need::Droppable].get(usize::from(need)).copied();
        let len = usize::try_from(LittleEndian::read_u64(&row[8..])).unwrap_or(usize::MAX);
        let name = SectionName([a, b, c, d], need.unwrap_or(Need::ToRead));
        directory.push(Listed { name, shape: [x, y, z], section: Section { start, len } });
        start = start.saturating_add(len);
    }
    (start == body).then_some(directory)
}

fn checked_frame(file: &[u8], path: &Path, kind: Kind) -> Result<Frame> {
    let wrong_kind = |what: &str| {
        StorageError::new(StorageErrorKind::WrongKind, path, format!("not a {}: {what}", kind.name))
    };
    let frame = Frame::of(file);
    if frame.is_none() && !file.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
        return Err(wrong_kind("okonomi did not write it, or it is damaged from offset 0"));
    }
    let version = file.get(8..10).map_or(0, LittleEndian::read_u16);
    let newer = format!("format version {version}, newer than this release's {FORMAT_VERSION}");
    let damaged = |cause: &str| {
        let claim = if version > FORMAT_VERSION { format!(", and it claims {newer}") } else { String::new() };
        StorageError::damaged(path, file.len().saturating_sub(FOOTER), format!("{cause}{claim}"))
    };
    let frame = frame.ok_or_else(|| damaged("the file is cut short or its footer is wrong"))?;
    if !frame_passes(&file[..HEADER], &file[frame.directory..]) {
        Err(damaged("the checksum of the header and directory is wrong"))
    } else if !file.starts_with(MAGIC) || version == 0 {
        Err(wrong_kind("okonomi did not write it"))
    } else if version > FORMAT_VERSION {
        let cause = format!("it has {newer}; upgrade okonomi");
        Err(StorageError::new(StorageErrorKind::NewerFormat, path, cause))
    } else if LittleEndian::read_u16(&file[10..]) != kind.number {
        Err(wrong_kind("it is another kind of okonomi file"))
    } else {
        Ok(frame)
    }
}

#[cfg(all(feature = "internals", debug_assertions))]
thread_local!(static READS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });

/// How often this thread has read from a container so far, for tests of how that grows.
#[cfg(all(feature = "internals", debug_assertions))]
pub fn reads_on_this_thread() -> u64 {
    READS.get()
}
