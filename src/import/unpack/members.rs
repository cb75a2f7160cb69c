//! Naming the files of an archive, and handing them on.

use std::collections::HashMap;
use std::io::{self, Read};

use super::{Allowance, CHECKED_AHEAD, Unpacked};
use crate::files::{FileName, FileRecord, Item, Kind, path_label, without_compression};
use crate::import::Feed;
use crate::store::Result;

pub(super) struct Members<'a, 't> {
    archive: &'a FileName,
    /// Its label comes before each member's path.
    prefix: FileName,
    /// How often each path has come, by its hash, where the store has to tell them apart.
    repeats: Option<HashMap<u64, u32>>,
    pub allowance: &'a Allowance,
    pub feed: &'a mut Feed<'t>,
}

impl<'a, 't> Members<'a, 't> {
    /// An archive in a folder counts as a folder within it. One that is imported by itself counts as that folder.
    pub fn new(
        archive: &'a FileName,
        is_in_folder: bool,
        allowance: &'a Allowance,
        feed: &'a mut Feed<'t>,
    ) -> Self {
        let prefix = if is_in_folder {
            FileName { label: format!("{}/", archive.label), ..archive.clone() }
        } else {
            let folder = archive.path().map(|path| path_label(path).into());
            FileName {
                label: String::new(),
                within: format!("{}/", archive.shown()).into(),
                folder,
                stored: None,
            }
        };
        Self { archive, repeats: prefix.folder.is_some().then(HashMap::new), prefix, allowance, feed }
    }

    /// Says why the archive may lack some of its files, so that a sync removes none.
    pub fn doubt(&mut self, cause: &'static str) -> Result<()> {
        self.feed.tell(Item::Doubtful(self.archive.clone(), cause))
    }

    /// The name of the file at a path. A path that has come before gives `2~a.sgf`, and so on.
    pub fn name(&mut self, path: &str) -> FileName {
        let mut path =
            path.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/");
        if let Some(repeats) = &mut self.repeats
            && has_games(&path)
        {
            let count = repeats.entry(FileRecord::key_of(&path)).or_default();
            *count += 1;
            if *count > 1 {
                path.insert_str(path.rfind('/').map_or(0, |slash| slash + 1), &format!("{count}~"));
            }
        }
        FileName { label: self.prefix.label.clone() + &path, ..self.prefix.clone() }
    }

    /// Hands on a file of games that should have `size` bytes.
    pub fn read(&mut self, name: FileName, member: impl Read, size: u64) -> Result<()> {
        let mut member = Exact::new(member, size);
        if !is_compressed(&name.label) {
            return self.feed.stream(name, &mut member, CHECKED_AHEAD, None);
        }
        match Unpacked::new(&mut member, self.allowance) {
            Ok(mut input) => self.feed.stream(name, &mut input.reader, CHECKED_AHEAD, None),
            Err(error) => self.feed.failed_file(name, error),
        }
    }
}

/// Whether a member is read. An archive within an archive is not.
pub(super) fn has_games(path: &str) -> bool {
    Kind::of_name(path) == Some(Kind::Games)
}

pub(super) fn is_compressed(path: &str) -> bool {
    without_compression(path) != path
}

/// Fails unless a member has the size that its archive says. One that is cut short must not pass for a cut-off game.
pub(super) struct Exact<R> {
    reader: R,
    left: u64,
}

impl<R> Exact<R> {
    pub fn new(reader: R, size: u64) -> Self {
        Self { reader, left: size }
    }
}

impl<R: Read> Read for Exact<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.reader.read(buffer)?;
        let is_short = read == 0 && self.left > 0 && !buffer.is_empty();
        let left = self.left.checked_sub(read as u64).filter(|_| !is_short);
        self.left = left.ok_or_else(|| io::Error::other("its size is not what the archive says"))?;
        Ok(read)
    }
}
