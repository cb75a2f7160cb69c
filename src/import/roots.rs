//! Where the inputs really are, and whether a sync of them is safe.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use super::known::Known;
use super::names::{folder_label, name_of_file};
use super::request::{Input, Rules};
use super::walk::has_game_files;
use crate::store::{Error, ErrorKind, Result, SyncRefusal};

/// The path by which a store knows a file or a folder, whether or not it is there.
pub(super) fn root_of(path: &Path) -> Option<PathBuf> {
    if path.is_file() {
        name_of_file(path).path()
    } else {
        folder_label(path).map(|folder| PathBuf::from(&*folder))
    }
}

/// Refuses a sync that would take a disk that is away, or a folder that has moved, for deleted files. A folder that
/// is missing and may be so is taken out of the inputs.
pub(super) fn check_sync(inputs: &mut Vec<Input<'_>>, known: &Known<'_>, rules: &Rules) -> Result<()> {
    let refuse = |refusal| Err(Error::Sync(refusal));
    for input in std::mem::take(inputs) {
        let Input::Path(path) = &input else {
            return Err(Error::invalid(ErrorKind::Conflict, "give either files and folders, or no sync"));
        };
        match fs::metadata(path).and_then(|found| found.is_dir().then(|| fs::read_dir(path)).transpose()) {
            Err(error) if error.kind() == NotFound && rules.allow_empty => continue,
            Err(error) => return refuse(SyncRefusal::Unreadable(path.clone(), error)),
            Ok(_) => {}
        }
        if path.is_dir() && !rules.allow_empty && !has_game_files(path) {
            let root = root_of(path).unwrap_or_default();
            let files = (0..known.files.len())
                .filter(|&file| known.path(file).is_some_and(|it| it.starts_with(&root)));
            match files.map(|file| known.games_of(file).len() as u64).sum() {
                0 => {}
                games => return refuse(SyncRefusal::Empty(path.clone(), games)),
            }
        }
        if known.files.is_empty() {
            if let Some(old) = &rules.moved_from {
                return refuse(SyncRefusal::UnknownFolder(root_of(old).unwrap_or_default()));
            }
            let missing = known.other_folders.iter().filter(|folder| !Path::new(folder).exists());
            let missing: Vec<_> = missing.map(|&folder| folder.to_owned()).collect();
            if !missing.is_empty() {
                return refuse(SyncRefusal::OtherFolder(path.clone(), missing));
            }
        }
        inputs.push(input);
    }
    Ok(())
}
