//! Reading files of games through compression and out of archives. Nothing is unpacked to disk.

mod allowance;
mod compression;
mod members;
mod tar;
mod zip;

use std::io::{self, Cursor, Read};

use self::allowance::{Allowance, default_limit};
use self::compression::Compression;
use self::members::Members;
use super::{Feed, LARGE, OnDisk};
use crate::files::{FileName, Kind};
use crate::store::{Error, Result};

/// How much of a packed file is read before any of its games is taken. The checksum comes at its end, so damage in
/// a file of up to this size stores nothing.
const CHECKED_AHEAD: u64 = 32 << 20;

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

impl Feed<'_> {
    /// Finds the files of games in an input of any kind.
    pub(super) fn unpack(
        &mut self,
        name: FileName,
        reader: &mut dyn Read,
        on_disk: Option<OnDisk<'_>>,
    ) -> Result<()> {
        let file = on_disk.map(|on_disk| on_disk.file);
        let size = file.and_then(|file| file.metadata().ok()).map(|found| found.len());
        let allowance = Allowance::new(self.parsing.rules.max_unpacked.unwrap_or(default_limit(size)));
        let named = Kind::of_name(&name.label);
        let is_in_folder = on_disk.is_some_and(|on_disk| on_disk.is_in_folder);
        let is_listed = is_in_folder && named == Some(Kind::Games);
        let mut input = match Unpacked::new(reader, &allowance) {
            Ok(input) => input,
            Err(error) if is_listed => return self.failed_file(name, error),
            Err(error) => return self.unreadable(name, error),
        };
        // A sync has to know the files of a folder by their names.
        let kind = if is_listed { Kind::Games } else { input.kind.or(named).unwrap_or(Kind::Games) };
        if kind == Kind::Games {
            self.listed(u64::from(!is_listed))?;
            let ahead = if input.is_compressed { CHECKED_AHEAD } else { LARGE };
            return self.stream(name, &mut input.reader, ahead, file);
        }
        let members = Members::new(&name, is_in_folder, &allowance, self);
        let unpacked = match (kind, on_disk) {
            (Kind::Zip, Some(OnDisk { path, .. })) if !input.is_compressed => zip::read_file(path, members),
            (Kind::Zip, _) => zip::read_stream(&mut input.reader, members),
            _ => tar::read(&mut input, members),
        };
        match unpacked {
            Ok(()) => Ok(()),
            Err(Stop::Archive(error)) => self.unreadable(name, error),
            Err(Stop::Store(error)) => Err(error),
        }
    }
}

/// A stream with one layer of compression taken off, if it has any.
struct Unpacked<'a> {
    reader: Box<dyn Read + 'a>,
    is_compressed: bool,
    /// What its first bytes show, if they show an archive.
    kind: Option<Kind>,
}

impl<'a> Unpacked<'a> {
    fn new(reader: &'a mut dyn Read, allowance: &'a Allowance) -> io::Result<Self> {
        let head = read_head(reader)?;
        // The name of a tar's first file may start as a compressed stream does.
        let Some(compression) = Compression::of(&head).filter(|_| !tar::is_start(&head)) else {
            return Ok(Self::with_head(head, reader, false));
        };
        let mut reader = allowance.charge(compression.reader(Cursor::new(head).chain(reader)));
        Ok(Self::with_head(read_head(&mut reader)?, reader, true))
    }

    fn with_head(head: Vec<u8>, rest: impl Read + 'a, is_compressed: bool) -> Self {
        let kind =
            if tar::is_start(&head) { Some(Kind::Tar) } else { zip::is_start(&head).then_some(Kind::Zip) };
        Self { reader: Box::new(Cursor::new(head).chain(rest)), is_compressed, kind }
    }
}

fn read_head(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(tar::HEADER as u64).read_to_end(&mut head)?;
    Ok(head)
}
