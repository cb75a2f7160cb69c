//! Reading SGF files out of zip, tar and gzip archives, which are told by their first bytes. Nothing is
//! unpacked to disk.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::sync::Arc;

use flate2::bufread::DeflateDecoder;
use flate2::read::MultiGzDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::feed::{Feed, LARGE};
use super::parse::read_limited;
use super::walk::{FileName, is_sgf_name, label};
use crate::store::{Error, Result};

/// The most bytes that tar may read between two files: headers, long names and attributes.
const MAX_HEADERS: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Zip,
    Gzip,
    Tar,
    Plain,
}

/// Reads the first bytes, and tells the kind from them.
fn sniff(reader: &mut dyn Read) -> io::Result<(Kind, Vec<u8>)> {
    let mut head = Vec::new();
    reader.take(512).read_to_end(&mut head)?;
    let kind = match head[..] {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Kind::Zip,
        [0x1F, 0x8B, ..] => Kind::Gzip,
        _ if matches!(head.get(257..263), Some(b"ustar\0" | b"ustar ")) && head[..100].contains(&0) => {
            Kind::Tar
        }
        _ => Kind::Plain,
    };
    Ok((kind, head))
}

/// Why unpacking stopped: the archive's fault, which rejects it, or the store's, which ends the import.
enum Stop {
    Archive(io::Error),
    Store(Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Archive(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Store(error)
    }
}

impl Feed<'_, '_> {
    /// Imports a file that is an archive, and gives back one that is not.
    pub fn unless_archive(&mut self, name: FileName, mut file: File) -> Result<Option<(FileName, File)>> {
        match sniff(&mut file).and_then(|(kind, _)| file.rewind().map(|()| kind)) {
            Ok(Kind::Plain) => return Ok(Some((name, file))),
            Ok(Kind::Zip) => {
                let unpacked = self.zip(&name, BufReader::new(file));
                self.settle(name, unpacked)?;
            }
            Ok(_) => self.unpack(FileName { folder: None, ..name }, &mut BufReader::new(file), false)?,
            Err(error) => self.unreadable(name, &error)?,
        }
        Ok(None)
    }

    /// Imports a stream of any kind. One layer of gzip is taken off.
    pub fn unpack(&mut self, name: FileName, reader: &mut dyn Read, was_gzip: bool) -> Result<()> {
        let (kind, head) = match sniff(reader) {
            Ok(sniffed) => sniffed,
            Err(error) => return self.unreadable(name, &error),
        };
        let mut whole = Cursor::new(head).chain(reader);
        let unpacked = match kind {
            Kind::Gzip if !was_gzip => return self.unpack(name, &mut MultiGzDecoder::new(whole), true),
            Kind::Tar => self.tar(&name, &mut whole),
            // A zip's directory is at its end, so a stream of one is held in memory.
            Kind::Zip => read_limited(whole, 0)
                .map_err(Stop::from)
                .and_then(|bytes| self.zip(&name, Cursor::new(bytes))),
            Kind::Gzip | Kind::Plain => {
                self.listed(1, 0)?;
                return self.contents(name, read_limited(whole, 0));
            }
        };
        self.settle(name, unpacked)
    }

    fn settle(&mut self, name: FileName, unpacked: Result<(), Stop>) -> Result<()> {
        match unpacked {
            Ok(()) => Ok(()),
            Err(Stop::Archive(error)) => self.unreadable(name, &error),
            Err(Stop::Store(error)) => Err(error),
        }
    }

    fn zip(&mut self, name: &FileName, reader: impl Read + Seek) -> Result<(), Stop> {
        let mut archive = ZipArchive::new(reader).map_err(io::Error::other)?;
        let mut members = Vec::new();
        let mut passed_over = 0;
        let mut unpacked = 0_u64;
        for number in 0..archive.len() {
            let member = archive.by_index_raw(number).map_err(io::Error::other)?;
            let label = member_label(member.name_raw());
            if member.is_file() && is_sgf_name(&label) {
                unpacked = self.within_limit(unpacked, member.size())?;
                members.push((label, number, member.size()));
            } else {
                passed_over += u64::from(!member.is_dir());
            }
        }
        // In the order of a folder, so that the archive and its unpacked copy give the same ids.
        members.sort_by(|a, b| a.0.split('/').cmp(b.0.split('/')));
        self.listed(members.len() as u64, passed_over)?;
        let within = within(name);
        for (label, number, size) in members {
            let name = FileName { label, within: Arc::clone(&within), folder: None };
            let mut member = archive.by_index_raw(number).map_err(io::Error::other)?;
            let is_small = size.max(member.compressed_size()) <= LARGE as u64;
            if is_small && member.compression() == CompressionMethod::Deflated && !member.encrypted() {
                let checksum = member.crc32();
                let packed_size = member.compressed_size();
                let packed = read_limited(&mut member, packed_size);
                self.small_file(name, size.max(packed_size) as usize, move || {
                    inflate(&packed?, size, checksum)
                })?;
            } else {
                drop(member);
                let member = archive.by_index(number).map_err(io::Error::other);
                self.contents(name, member.and_then(|member| read_member(member, size)))?;
            }
        }
        Ok(())
    }

    fn tar(&mut self, name: &FileName, reader: &mut dyn Read) -> Result<(), Stop> {
        let allowance = Cell::new(MAX_HEADERS);
        let within = within(name);
        let mut unpacked = 0;
        let mut archive = tar::Archive::new(Rationed { reader, allowance: &allowance });
        for member in archive.entries()? {
            let mut member = member?;
            let label = member_label(&member.path_bytes());
            let size = member.size();
            let kind = member.header().entry_type();
            unpacked =
                self.within_limit(unpacked, size.saturating_add(MAX_HEADERS - allowance.replace(size)))?;
            if kind.is_file() && is_sgf_name(&label) {
                self.listed(1, 0)?;
                let contents = read_limited(&mut member, size).and_then(|bytes| exactly(bytes, size));
                self.contents(FileName { label, within: Arc::clone(&within), folder: None }, contents)?;
            } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
                self.listed(0, 1)?;
            }
            io::copy(&mut member, &mut io::sink())?;
            allowance.set(MAX_HEADERS);
        }
        // The checksum of a gzip stream comes after the end of the tar in it.
        io::copy(&mut archive.into_inner().reader.take(16 * MAX_HEADERS), &mut io::sink())?;
        Ok(())
    }

    fn within_limit(&self, so_far: u64, more: u64) -> io::Result<u64> {
        let limit = self.rules.max_unpacked;
        let total = so_far.checked_add(more).filter(|&total| total <= limit);
        total.ok_or_else(|| {
            io::Error::other(format!("the archive unpacks to more than the limit of {limit} bytes"))
        })
    }
}

fn within(archive: &FileName) -> Arc<str> {
    format!("{}/", archive.shown()).into()
}

fn member_label(name: &[u8]) -> String {
    let parts = name.split(|&byte| byte == b'/').filter(|part| !matches!(part, [] | [b'.']));
    parts.map(label).collect::<Vec<_>>().join("/")
}

/// One byte more than was declared reaches the end of a zip's member, where its checksum is tested.
fn read_member(member: impl Read, size: u64) -> io::Result<Vec<u8>> {
    exactly(read_limited(member.take(size.saturating_add(1)), size)?, size)
}

/// Unpacks a zip's member away from its archive, which only one thread can read.
fn inflate(packed: &[u8], size: u64, checksum: u32) -> io::Result<Vec<u8>> {
    let bytes = read_member(DeflateDecoder::new(packed), size)?;
    if crc32fast::hash(&bytes) == checksum { Ok(bytes) } else { Err(io::Error::other("Invalid checksum")) }
}

/// A member that is cut short must not pass for a cut-off game.
fn exactly(bytes: Vec<u8>, size: u64) -> io::Result<Vec<u8>> {
    if bytes.len() as u64 == size {
        Ok(bytes)
    } else {
        Err(io::Error::other("its size is not what the archive says"))
    }
}

/// A reader that fails once it has given out its allowance, which bounds what tar keeps in memory.
struct Rationed<'a> {
    reader: &'a mut dyn Read,
    allowance: &'a Cell<u64>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 && !buffer.is_empty() {
            return Err(io::Error::other("the headers of a file in the archive are over 1 MiB"));
        }
        let read = self.reader.take(self.allowance.get()).read(buffer)?;
        self.allowance.set(self.allowance.get() - read as u64);
        Ok(read)
    }
}
