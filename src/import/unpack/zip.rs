//! Zip archives, whose files any thread can read.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use byteorder::{ByteOrder, LittleEndian};
use zip::ZipReadOptions;
use zip::read::{Config, ZipFileEntry};
use zip::unstable::format::flags::ZipFlags;
use zip::unstable::read::ZipIterable;

use super::Stop;
use super::members::{Exact, Members, has_games, is_compressed};
use crate::import::{LARGE, Whole};
use crate::sgf::Encoding;

/// A zip's directory is at its end, so a stream of one is held in memory, up to this size.
const MAX_STREAM: u64 = 256 << 20;
/// The marks of an entry of the directory, of its signature, and of the record at its end.
const ENTRY: &[u8] = b"PK\x01\x02";
const SIGNATURE: &[u8] = b"PK\x05\x05";
const END: &[u8] = b"PK\x05\x06";
/// The fixed part of an entry.
const ENTRY_BYTES: usize = 46;
/// The record at the end, with the longest comment.
const MAX_END: u64 = 22 + 0xFFFF;

pub(super) fn is_start(head: &[u8]) -> bool {
    // A file, the end of an empty archive, or the mark of an archive that was meant to span disks.
    matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', _, _, b'P', b'K', 3, 4, ..])
}

pub(super) fn read_file(path: &Path, members: Members<'_, '_>) -> Result<(), Stop> {
    let path: Arc<Path> = path.into();
    read(move || File::open(&path).map(BufReader::new), members)
}

pub(super) fn read_stream(reader: &mut dyn Read, members: Members<'_, '_>) -> Result<(), Stop> {
    let mut bytes = Vec::new();
    if reader.take(MAX_STREAM + 1).read_to_end(&mut bytes)? as u64 > MAX_STREAM {
        let cause =
            format!("a zip that is not a file of its own is over the limit of {} MiB", MAX_STREAM >> 20);
        return Err(io::Error::other(cause).into());
    }
    let bytes: Arc<[u8]> = bytes.into();
    read(move || Ok(Cursor::new(Arc::clone(&bytes))), members)
}

/// `open` gives a reader of the archive to each thread that needs one.
fn read<R: Read + Seek>(
    open: impl Fn() -> io::Result<R> + Clone + Send + 'static,
    mut members: Members<'_, '_>,
) -> Result<(), Stop> {
    let encoding = members.feed.parsing.rules.encoding;
    let mut files = Vec::new();
    each_entry(open()?, &mut |entry| {
        let name = members.name(&path_of(&entry, encoding)?);
        if entry.is_file() && has_games(&name.label) {
            members.allowance.spend(entry.size().max(entry.compressed_size()))?;
            files.push((name, entry));
        } else if !entry.is_dir() {
            members.feed.passed_over(&name)?;
        }
        Ok(())
    })?;
    // In the order of a folder, so that the archive and its unpacked copy give the same ids.
    files.sort_by(|a, b| a.0.label.split('/').cmp(b.0.label.split('/')));
    members.feed.listed(files.len() as u64)?;
    for (name, entry) in files {
        let size = entry.size();
        if size <= LARGE && !is_compressed(&name.label) {
            let open = open.clone();
            let read = move || Whole::read(Exact::new(contents(entry, &mut open()?)?, size), size);
            members.feed.small_file(name, size, Box::new(read))?;
            continue;
        }
        match contents(entry, &mut open()?) {
            Ok(member) => members.read(name, member, size)?,
            Err(error) => members.feed.failed_file(name, error)?,
        }
    }
    Ok(())
}

type Visitor<'a> = dyn FnMut(ZipFileEntry<'static>) -> Result<(), Stop> + 'a;

/// Visits all that the directory lists, although the record at its end may count less. Some programs let that count
/// wrap at 65,536, and the zip crate believes it.
fn each_entry(mut archive: impl Read + Seek, visit: &mut Visitor<'_>) -> Result<(), Stop> {
    let Some(directory) = plain_directory(&mut archive)? else { return each_counted_entry(archive, visit) };
    // Each stretch of the directory is made a zip of its own, with the right count.
    let mut rest = directory.as_slice();
    while !rest.is_empty() && !rest.starts_with(SIGNATURE) {
        let ends = std::iter::successors(entry_end(rest, 0), |&end| entry_end(rest, end));
        // The highest count would mean that the zip has Zip64 records.
        let ends: Vec<usize> = ends.take(usize::from(u16::MAX) - 1).collect();
        let size = *ends.last().ok_or_else(damaged_directory)?;
        let (stretch, after) = rest.split_at(size);
        let counts = (ends.len() as u16).to_le_bytes().repeat(2);
        let zip = [stretch, END, &[0; 4], &counts, &(size as u32).to_le_bytes(), &[0; 6]].concat();
        each_counted_entry(Cursor::new(zip), visit)?;
        rest = after;
    }
    Ok(())
}

fn each_counted_entry(archive: impl Read + Seek, visit: &mut Visitor<'_>) -> Result<(), Stop> {
    let mut archive = ZipIterable::try_new(archive, Config::default()).map_err(io::Error::other)?;
    let files = archive.files().map_err(io::Error::other)?;
    files.try_for_each(|entry| visit(entry.map_err(io::Error::other)?))?;
    let mut next = [0; 4];
    if files.reader_mut().read_exact(&mut next).is_ok() && next == ENTRY {
        return Err(damaged_directory().into());
    }
    Ok(())
}

/// The directory, if it lies where the record at its end says.
fn plain_directory(archive: &mut (impl Read + Seek)) -> io::Result<Option<Vec<u8>>> {
    let start = archive.seek(SeekFrom::End(0))?.saturating_sub(MAX_END);
    let mut tail = Vec::new();
    archive.seek(SeekFrom::Start(start))?;
    archive.read_to_end(&mut tail)?;
    let Some(at) = memchr::memmem::rfind(&tail, END).filter(|at| at + 20 <= tail.len()) else {
        return Ok(None);
    };
    let [size, offset] = [12, 16].map(|field| u64::from(LittleEndian::read_u32(&tail[at + field..])));
    // With Zip64, other records come between the directory and its end.
    if offset + size != start + at as u64 {
        return Ok(None);
    }
    if size > MAX_STREAM {
        return Err(io::Error::other(format!("its directory is over the limit of {} MiB", MAX_STREAM >> 20)));
    }
    let mut directory = vec![0; size as usize];
    archive.seek(SeekFrom::Start(offset))?;
    archive.read_exact(&mut directory).map(|()| Some(directory))
}

/// Where the entry at this place in a directory ends, after its name, its extra fields and its comment.
fn entry_end(directory: &[u8], at: usize) -> Option<usize> {
    let entry = directory.get(at..at + ENTRY_BYTES).filter(|entry| entry.starts_with(ENTRY))?;
    let lengths = [28, 30, 32].map(|field| usize::from(LittleEndian::read_u16(&entry[field..])));
    Some(at + ENTRY_BYTES + lengths.iter().sum::<usize>()).filter(|&end| end <= directory.len())
}

fn damaged_directory() -> io::Error {
    io::Error::other("the archive's directory is damaged")
}

fn contents<'a, R: Read + Seek>(entry: ZipFileEntry<'a>, archive: &'a mut R) -> io::Result<impl Read + 'a> {
    entry.with_reader(archive, ZipReadOptions::new()).map_err(io::Error::other)
}

/// A member's path, with `/` between its parts. Some programs on Windows write backslashes.
fn path_of(entry: &ZipFileEntry<'_>, encoding: Option<Encoding>) -> io::Result<String> {
    let is_marked_utf8 = entry.flags().matching(ZipFlags::LanguageEncoding);
    let path = match encoding.filter(|_| !is_marked_utf8) {
        // No name is in UTF-16, whatever the files are in.
        Some(encoding) => encoding.0.output_encoding().decode_without_bom_handling(entry.name_raw()).0,
        None => entry.name().map_err(io::Error::other)?,
    };
    Ok(path.replace('\\', "/"))
}
