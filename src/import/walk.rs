//! Finding the SGF files in a folder, and naming files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::engine::real_path;
use crate::store::Origin;

/// The names of one file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileName {
    /// What the store keeps: the path below what was imported, with `/` between its parts.
    pub label: String,
    /// What comes before that in a message.
    pub within: Arc<str>,
    /// The real path of the folder that it lies below. A stream and the files of an archive have none.
    pub folder: Option<Arc<str>>,
}

impl FileName {
    pub fn shown(&self) -> String {
        format!("{}{}", self.within, self.label)
    }

    /// The origin of the game in one of its places.
    pub fn origin<'a>(&'a self, index: u32, source: Option<&'a str>) -> Origin<'a> {
        Origin { folder: self.folder.as_deref(), file: Some(&self.label), index, source }
    }
}

/// A name as text. Bytes that are not UTF-8 become `\xNN`, so that different names stay different.
pub(super) fn label(name: &[u8]) -> String {
    let mut text = String::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub(super) fn path_label(path: impl AsRef<Path>) -> String {
    label(path.as_ref().as_os_str().as_encoded_bytes())
}

/// The name by which a store knows a folder, however it was reached.
pub(super) fn folder_label(folder: &Path) -> Option<Arc<str>> {
    // Joining an empty part, as for a folder that exists, leaves a separator at the end.
    real_path(folder).map(|real| path_label(real.components().as_path()).into())
}

/// Whether a path with `/` between its parts names an SGF file. macOS leaves `._` twins that are not.
pub(super) fn is_sgf_name(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_sgf = |extension: &str| ["sgf", "mgt"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    !name.starts_with("._") && name.rsplit_once('.').is_some_and(|(_, extension)| is_sgf(extension))
}

/// What a walk comes upon.
pub(super) enum Visit {
    SgfFile { path: PathBuf, label: String },
    OtherFile,
    Unreadable { label: String, error: io::Error },
}

/// Goes through a folder depth first, in order of name. Links are followed, and no folder is entered twice.
pub(super) fn walk(folder: &Path) -> impl Iterator<Item = Visit> {
    let mut entered = HashSet::new();
    let is_new = move |entry: &DirEntry| {
        !entry.file_type().is_dir() || entry.path().canonicalize().map_or(true, |real| entered.insert(real))
    };
    let label = move |path: &Path| {
        let parts = path.strip_prefix(folder).unwrap_or(path).iter();
        parts.map(path_label).collect::<Vec<_>>().join("/")
    };
    let file = move |path: PathBuf| match label(&path) {
        label if is_sgf_name(&label) => Visit::SgfFile { path, label },
        _ => Visit::OtherFile,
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
