//! Tar archives, which are read from front to back.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufReader, Read};

use tar::{Archive, Entry, Header};

use super::members::{Members, has_games};
use super::{CHECKED_AHEAD, Stop, Unpacked, read_head};
use crate::files::label;
use crate::formats::Format;
use crate::import::LARGE;

/// The bytes of one header.
pub(super) const HEADER: usize = 512;
/// The most bytes that tar may read between two files: headers, long names and attributes.
const MAX_HEADERS: u64 = 1 << 20;
/// The most zeros that tar writes after the block that ends an archive, unless it is told to write more.
const USUAL_PADDING: usize = 20 * HEADER;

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
    let mut may_lack_files = false;
    let mut is_damaged = false;
    loop {
        read_one(head.as_slice().chain(&mut reader), input.is_compressed, &mut members)?;
        // Zeros end an archive, but so does a header that a download has not filled in. What follows them tells.
        let mut zeros = 0;
        let mut others = 0;
        loop {
            head = read_head(&mut reader)?;
            if head.is_empty() || is_start(&head) {
                break;
            }
            members.allowance.spend(if input.is_compressed { 0 } else { head.len() as u64 })?;
            *if head.iter().all(|&byte| byte == 0) { &mut zeros } else { &mut others } += head.len();
        }
        // A signature may have been added to the end.
        is_damaged |= others >= HEADER || (zeros == 0 && !head.is_empty());
        may_lack_files |= zeros > USUAL_PADDING || !head.is_empty();
        if head.is_empty() {
            break;
        }
    }
    if is_damaged {
        return Err(io::Error::other("the archive is damaged: a header in it is all zeros").into());
    }
    if may_lack_files {
        members.doubt("it has a stretch of zeros, as a damaged archive does or several that were joined")?;
    }
    Ok(())
}

/// The game records among the files that are passed over, by path, since a hard link may name one as such.
#[derive(Default)]
struct LinkTargets {
    files: HashMap<Vec<u8>, Vec<u8>>,
    bytes: u64,
}

impl LinkTargets {
    fn offer(&mut self, member: &mut Entry<'_, impl Read>) -> io::Result<()> {
        if member.size() <= LARGE && self.bytes < CHECKED_AHEAD {
            let mut bytes = Vec::new();
            member.read_to_end(&mut bytes)?;
            if Format::of_bytes(&bytes).is_some() {
                self.bytes += (bytes.len() + member.path_bytes().len() + HEADER) as u64;
                self.files.insert(member.path_bytes().into_owned(), bytes);
            }
        }
        Ok(())
    }
}

/// `is_charged` says that the reader spends the allowance itself.
fn read_one(reader: impl Read, is_charged: bool, members: &mut Members<'_, '_>) -> Result<(), Stop> {
    let ration = Cell::new(MAX_HEADERS);
    let mut archive = Archive::new(Rationed { reader, ration: &ration, is_spent: false });
    let mut is_empty = true;
    let mut targets = LinkTargets::default();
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
        // A link to a file that has been read adds no game.
        let target =
            member.link_name_bytes().filter(|target| kind.is_hard_link() && !has_games(&label(target)));
        let target = target.map(|target| targets.files.get(&*target));
        if (kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse()) && has_games(&name.label) {
            members.feed.listed(1)?;
            members.read(name, &mut member, size)?;
        } else if let Some(target) = target.filter(|_| has_games(&name.label)) {
            members.feed.listed(1)?;
            if let Some(bytes) = target {
                members.allowance.spend(bytes.len() as u64)?;
                members.read(name, bytes.as_slice(), bytes.len() as u64)?;
            } else {
                let error =
                    io::Error::other("it is a hard link to a file that was passed over; unpack the archive");
                members.feed.failed_file(name, error)?;
            }
        } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
            targets.offer(&mut member)?;
            members.feed.passed_over(&name)?;
        }
        io::copy(&mut member, &mut io::sink())?;
        ration.set(MAX_HEADERS);
    }
    // A download that stopped must not make a sync remove the files that it lacks.
    if is_empty {
        Err(io::Error::other("the archive holds no file").into())
    } else if archive.into_inner().is_spent {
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
