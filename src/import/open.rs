//! Opening files and streams, and finding the files of games in them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::found::{Contents, Found, LARGE, Taker, Whole, regular_length};
use super::names::{FileName, Kind, without_compression};
use super::request::Rules;
#[cfg(feature = "archives")]
use super::unpack::unpack;
use super::walk::Listed;
use crate::store::Result;

/// An input that is a file on disk.
#[derive(Clone, Copy)]
pub(super) struct OnDisk<'a> {
    #[cfg_attr(not(feature = "archives"), expect(dead_code))]
    pub path: &'a Path,
    pub file: &'a File,
    /// In a folder its name says whether it is an archive, and it has been listed unless it is one. A file that was
    /// named by itself may be anything.
    pub is_in_folder: bool,
}

pub(super) fn file_in_folder(
    name: FileName,
    listed: Listed,
    rules: &Rules,
    take: &mut Taker<'_>,
) -> Result<()> {
    let Listed { path, len } = listed;
    let is_games = Kind::of_name(&name.label) == Some(Kind::Games);
    let opened = match len.into_inner().unwrap_or_else(|| regular_length(&path)) {
        Ok(len) if len <= LARGE && is_games && without_compression(&name.label) == name.label => {
            let read = move || Whole::read(File::open(path)?, len);
            return take(Found::File(name, Contents::Small(len, Box::new(read))));
        }
        length => length.and_then(|_| File::open(&path)),
    };
    match opened {
        Ok(file) => unpack(
            name,
            &mut &file,
            Some(OnDisk { path: &path, file: &file, is_in_folder: true }),
            rules,
            take,
        ),
        Err(error) if is_games => take(Found::File(name, Contents::failed(error))),
        Err(error) => take(Found::Unreadable(name, error)),
    }
}

pub(super) fn named_file(name: FileName, path: &Path, rules: &Rules, take: &mut Taker<'_>) -> Result<()> {
    match File::open(path) {
        Ok(file) if file.metadata().is_ok_and(|found| found.is_file()) => {
            unpack(name, &mut &file, Some(OnDisk { path, file: &file, is_in_folder: false }), rules, take)
        }
        Ok(mut pipe) => stream(FileName { folder: None, ..name }, &mut pipe, rules, take),
        Err(error) => take(Found::Unreadable(name, error)),
    }
}

pub(super) fn stream(
    name: FileName,
    reader: &mut dyn Read,
    rules: &Rules,
    take: &mut Taker<'_>,
) -> Result<()> {
    unpack(name, reader, None, rules, take)
}

#[cfg(not(feature = "archives"))]
fn unpack(
    name: FileName,
    reader: &mut dyn Read,
    on_disk: Option<OnDisk<'_>>,
    _: &Rules,
    take: &mut Taker<'_>,
) -> Result<()> {
    if !on_disk.is_some_and(|on_disk| on_disk.is_in_folder) {
        take(Found::Listed(1))?;
    }
    super::found::take_stream(name, reader, LARGE, on_disk.map(|on_disk| on_disk.file), take)
}
