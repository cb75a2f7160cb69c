//! Finding the files of games in a folder.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::{DirEntry, WalkDir};

use super::regular_length;
use crate::files::Kind;
use crate::files::{label_below, path_label};

/// What a walk comes upon. A label is a path below the folder, with `/` between its parts.
pub(super) enum Visit {
    GameFile { file: Listed, label: String },
    Archive { file: Listed, label: String },
    OtherFile { label: String },
    Unreadable { label: String, error: io::Error },
}

/// A file in a folder, with its length once that has been asked for.
pub(super) struct Listed {
    pub path: PathBuf,
    pub len: OnceLock<io::Result<u64>>,
}

impl Visit {
    /// Asks for the length of a file of games. That is much of the work of a sync, and any thread can do it.
    pub fn measure(&self) {
        if let Self::GameFile { file, .. } = self {
            file.len.get_or_init(|| regular_length(&file.path));
        }
    }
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
            Some(Kind::Games) => Visit::GameFile { file: Listed { path, len: OnceLock::new() }, label },
            Some(Kind::Tar | Kind::Zip) => {
                Visit::Archive { file: Listed { path, len: OnceLock::new() }, label }
            }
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
