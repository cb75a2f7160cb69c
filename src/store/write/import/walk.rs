//! Finding the SGF files in a folder, and naming files.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The names of one file.
#[derive(Debug)]
pub(super) struct FileName {
    /// What the store keeps: the path below what was imported, with `/` between its parts.
    pub label: String,
    /// What comes before that in a message.
    pub within: std::sync::Arc<str>,
}

impl FileName {
    pub fn shown(&self) -> String {
        format!("{}{}", self.within, self.label)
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

/// Whether a path with `/` between its parts names an SGF file. macOS leaves `._` twins that are not.
pub(super) fn is_sgf_name(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_sgf = |extension: &str| ["sgf", "mgt"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    !name.starts_with("._") && name.rsplit_once('.').is_some_and(|(_, extension)| is_sgf(extension))
}

/// What a walk comes upon.
pub(super) enum Visit {
    /// A folder has been listed: its SGF files, and its other files.
    Listed {
        found: u64,
        passed_over: u64,
    },
    File {
        path: PathBuf,
        label: String,
    },
    Unreadable {
        label: String,
        error: io::Error,
    },
}

/// Goes through a folder depth first, in order of name. Links are followed, and no folder is entered twice.
pub(super) struct Walk {
    /// Each open folder, its label, and its entries still to come.
    open: Vec<(PathBuf, String, Entries)>,
    entered: HashSet<PathBuf>,
}

/// Names, last first, with whether each is a folder.
type Entries = Vec<(OsString, bool)>;

impl Walk {
    pub fn new(folder: &Path) -> Self {
        Self {
            open: vec![(folder.to_owned(), String::new(), vec![(OsString::new(), true)])],
            entered: HashSet::new(),
        }
    }

    fn enter(&mut self, path: PathBuf, label: &str) -> io::Result<Visit> {
        let (mut entries, mut passed_over) = (Vec::new(), 0);
        if self.entered.insert(fs::canonicalize(&path)?) {
            for entry in fs::read_dir(&path)? {
                let entry = entry?;
                let (name, kind) = (entry.file_name(), entry.file_type()?);
                let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
                if is_folder || is_sgf_name(&name.to_string_lossy()) {
                    entries.push((name, is_folder));
                } else {
                    passed_over += 1;
                }
            }
        }
        entries.sort_unstable_by(|a, b| b.cmp(a));
        let found = entries.iter().filter(|(_, is_folder)| !is_folder).count() as u64;
        self.open.push((path, if label.is_empty() { String::new() } else { format!("{label}/") }, entries));
        Ok(Visit::Listed { found, passed_over })
    }
}

impl Iterator for Walk {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        loop {
            let (folder, prefix, entries) = self.open.last_mut()?;
            let Some((name, is_folder)) = entries.pop() else {
                self.open.pop();
                continue;
            };
            let (path, label) = (folder.join(&name), format!("{prefix}{}", path_label(&name)));
            if !is_folder {
                return Some(Visit::File { path, label });
            }
            return Some(self.enter(path, &label).unwrap_or_else(|error| Visit::Unreadable { label, error }));
        }
    }
}
