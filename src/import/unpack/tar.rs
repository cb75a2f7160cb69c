//! Tar archives, which are read from front to back.

use std::cell::Cell;
use std::io::{self, BufReader, Read};

use tar::{Archive, Header};

use super::compression::has_more_than_zeros;
use super::members::{Members, has_games};
use super::{Stop, Unpacked, read_head};
use crate::import::found::Found;
use crate::import::names::label;

/// The bytes of one header.
pub(super) const HEADER: usize = 512;
/// The most bytes that tar may read between two files: headers, long names and attributes.
const MAX_HEADERS: u64 = 1 << 20;
/// The most bytes that are read after the end of an archive.
const MAX_PADDING: u64 = 16 << 20;

/// Whether the bytes are a header. The oldest ones have no signature, but all have a checksum.
pub(super) fn is_start(head: &[u8]) -> bool {
    if head.len() != HEADER {
        return false;
    }
    let written = Header::from_byte_slice(head);
    let mut summed = written.clone();
    summed.set_cksum();
    written.cksum().is_ok_and(|checksum| summed.cksum().ok() == Some(checksum))
}

pub(super) fn read(input: &mut Unpacked<'_>, mut members: Members<'_, '_>) -> Result<(), Stop> {
    let mut reader = BufReader::new(&mut input.reader);
    let mut head = Vec::new();
    loop {
        read_one(head.as_slice().chain(&mut reader), input.is_compressed, &mut members)?;
        // Archives may have been joined. Any other bytes after the end are passed over, to reach the checksum of a
        // compressed stream.
        let mut after = reader.by_ref().take(MAX_PADDING);
        has_more_than_zeros(&mut after)?;
        head = read_head(&mut after)?;
        if !is_start(&head) {
            io::copy(&mut after, &mut io::sink())?;
            return Ok(());
        }
    }
}

/// `is_charged` says that the reader spends the allowance itself.
fn read_one(reader: impl Read, is_charged: bool, members: &mut Members<'_, '_>) -> Result<(), Stop> {
    let ration = Cell::new(MAX_HEADERS);
    let mut archive = Archive::new(Rationed { reader, ration: &ration, is_spent: false });
    let mut is_empty = true;
    for member in archive.entries()? {
        let mut member = member?;
        is_empty = false;
        let size = member.size();
        let kind = member.header().entry_type();
        let headers = MAX_HEADERS - ration.replace(size);
        if is_charged && !kind.is_gnu_sparse() {
            // Decompression spends what it reads, and has read a little ahead.
            members.allowance.check(size.saturating_sub(MAX_HEADERS))?;
        } else {
            members.allowance.spend(size.saturating_add(headers))?;
        }
        let name = members.name(&label(&member.path_bytes()));
        if (kind.is_file() || kind.is_contiguous()) && has_games(&name.label) {
            (members.take)(Found::Listed(1))?;
            members.read(name, &mut member, size)?;
        } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
            (members.take)(Found::PassedOver(name))?;
        }
        io::copy(&mut member, &mut io::sink())?;
        ration.set(MAX_HEADERS);
    }
    // A download that stopped must not make a sync remove the files that it lacks.
    if is_empty {
        Err(io::Error::other("the archive holds no file").into())
    } else if archive.into_inner().is_spent && members.is_followed() {
        Err(io::Error::other("the archive is cut off before its end").into())
    } else {
        Ok(())
    }
}

/// A reader that fails once it has given out its ration, which bounds what tar keeps in memory.
struct Rationed<'a, R> {
    reader: R,
    ration: &'a Cell<u64>,
    /// Whether it has been read past its end.
    is_spent: bool,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ration.get() == 0 && !buffer.is_empty() {
            return Err(io::Error::other("the headers of a file in the archive are over 1 MiB"));
        }
        let read = self.reader.by_ref().take(self.ration.get()).read(buffer)?;
        self.ration.set(self.ration.get() - read as u64);
        self.is_spent |= read == 0 && !buffer.is_empty();
        Ok(read)
    }
}
