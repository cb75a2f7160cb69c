//! Finding the files of games in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use crate::files::{Kind, label_below, path_label};

/// What a walk comes upon. A label is a path below the folder, with `/` between its parts.
///
/// A file of games or an archive has its length once that has been asked for.
pub(super) enum Visit {
    File { label: String, path: PathBuf, kind: Kind, len: OnceLock<io::Result<u64>> },
    OtherFile { label: String },
    Unreadable { label: String, error: io::Error },
}

impl Visit {
    /// Asks for the length of a file of games. That is much of the work of a sync, and any thread can do it.
    pub fn measure(&self) {
        if let Self::File { path, kind: Kind::Games, len, .. } = self {
            len.get_or_init(|| regular_length(path));
        }
    }
}

/// The length of a file that lies in a folder. Opening a named pipe there would wait for ever.
pub(super) fn regular_length(path: &Path) -> io::Result<u64> {
    let found = fs::metadata(path)?;
    if found.is_file() { Ok(found.len()) } else { Err(io::Error::other("not a regular file")) }
}

/// Whether a folder has anything to read, at any depth.
pub(super) fn has_game_files(folder: &Path) -> bool {
    let mut entries = WalkDir::new(folder).follow_links(true).into_iter().flatten();
    entries
        .any(|entry| !entry.file_type().is_dir() && Kind::of_name(&path_label(entry.file_name())).is_some())
}

/// Goes through a folder depth first, in order of name. Links are followed, and no folder is entered twice.
pub(super) fn walk(folder: &Path) -> impl Iterator<Item = Visit> {
    let mut entered = HashSet::new();
    let is_new = move |entry: &DirEntry| {
        !entry.file_type().is_dir() || entry.path().canonicalize().map_or(true, |real| entered.insert(real))
    };
    let label = move |path: &Path| label_below(folder, path);
    let file = move |path: PathBuf| {
        let label = label(&path);
        match Kind::of_name(&label) {
            Some(kind) => Visit::File { label, path, kind, len: OnceLock::new() },
            None => Visit::OtherFile { label },
        }
    };
    // Whole paths sort as their names do, and are quicker to compare: a name has to be found first.
    let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    let entries = WalkDir::new(folder).follow_links(true).sort_by(by_name).into_iter().filter_entry(is_new);
    entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(file(entry.into_path())),
        Err(error) => match error.path().unwrap_or(folder).to_owned() {
            // A link that leads nowhere is taken by its name, like any file.
            path if path.is_symlink() && !path.is_dir() => Some(file(path)),
            // A link back to a folder that is open has no I/O error, and nothing new.
            path => error.into_io_error().map(|error| Visit::Unreadable { label: label(&path), error }),
        },
    })
}
