//! What files are called: in a store, in a message, and by their extensions.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use crate::engine::{parent_of, real_path};
use crate::formats::Format;
use crate::games::Origin;

const COMPRESSED: [&str; 4] = ["gz", "xz", "bz2", "zst"];
const COMPRESSED_TAR: [&str; 5] = ["tgz", "txz", "tbz", "tbz2", "tzst"];

/// The names of one file.
#[derive(Clone, Debug)]
pub(crate) struct FileName {
    /// The path below what was imported, with `/` between its parts.
    pub label: String,
    /// What comes before that in a message.
    pub within: Arc<str>,
    /// The real path of the folder or the archive that it lies below. A stream has none.
    pub folder: Option<Arc<str>>,
    /// The folder and the label under which the store knows it, if an earlier import gave it other ones.
    pub stored: Option<(Arc<str>, String)>,
}

impl FileName {
    pub fn shown(&self) -> String {
        format!("{}{}", self.within, self.label)
    }

    pub fn path(&self) -> Option<PathBuf> {
        Some(path_below(self.folder.as_deref()?, &self.label))
    }

    pub fn stored_as(&mut self, folder: &Arc<str>, label: String) {
        self.stored = (label != self.label).then(|| (Arc::clone(folder), label));
    }

    /// Its folder in the store.
    pub fn folder(&self) -> Option<&str> {
        self.stored.as_ref().map(|(folder, _)| folder).or(self.folder.as_ref()).map(|folder| &**folder)
    }

    pub fn stored_label(&self) -> &str {
        self.stored.as_ref().map_or(&self.label, |(_, label)| label)
    }

    /// The origin of the game in one of its places.
    pub fn origin<'a>(&'a self, index: u32, source: Option<&'a str>) -> Origin<'a> {
        Origin { folder: self.folder(), file: Some(self.stored_label()), index, source }
    }
}

/// The names of a file that is imported by itself.
pub(crate) fn name_of_file(path: &Path) -> FileName {
    let shown = path_label(path);
    let label = path.file_name().map_or_else(|| path_label(path), path_label);
    let within = shown.strip_suffix(&label).unwrap_or_default().into();
    FileName { label, within, folder: folder_label(parent_of(path)), stored: None }
}

/// The path of a label, with the system's own separator between all its parts.
pub(crate) fn path_below(folder: &str, label: &str) -> PathBuf {
    if cfg!(windows) {
        Path::new(folder).join(label.replace('/', "\\"))
    } else {
        Path::new(folder).join(label)
    }
}

/// The label of a path that was made by joining parts to a folder. This is done for every file, so it parses neither.
pub(crate) fn label_below(folder: &Path, path: &Path) -> String {
    let [folder, path] = [folder, path].map(|path| path.as_os_str().as_encoded_bytes());
    let below = label(path.strip_prefix(folder).unwrap_or(path));
    below.trim_start_matches(MAIN_SEPARATOR).replace(MAIN_SEPARATOR, "/")
}

/// A name as text. Bytes that are not UTF-8 become `\xNN`, so that different names stay different.
pub(crate) fn label(name: &[u8]) -> String {
    let mut text = String::with_capacity(name.len());
    for chunk in name.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub(crate) fn path_label(path: impl AsRef<Path>) -> String {
    label(path.as_ref().as_os_str().as_encoded_bytes())
}

/// The name by which a store knows a folder, however it was reached.
pub(crate) fn folder_label(folder: &Path) -> Option<Arc<str>> {
    // Joining an empty part, as for a folder that exists, leaves a separator at the end.
    real_path(folder).map(|real| as_typed(&path_label(real.components().as_path())).into())
}

/// A real path of Windows as people write it, without the `\\?\` before it. Any other stays as it is.
pub(crate) fn as_typed(path: &str) -> Cow<'_, str> {
    if let Some(share) = path.strip_prefix(r"\\?\UNC\") {
        return format!(r"\\{share}").into();
    }
    path.strip_prefix(r"\\?\").filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(path).into()
}

/// What a file holds, once any compression is taken off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Games,
    Tar,
    Zip,
}

impl Kind {
    /// What a path with `/` between its parts says, if it names something that this build reads.
    pub fn of_name(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next().unwrap_or(path);
        // macOS leaves a twin beside each file, which has its extension and nothing else of it.
        if name.starts_with("._") {
            return None;
        }
        let name = without_compression(name);
        if Format::of_name(name).is_some() {
            Some(Self::Games)
        } else if !cfg!(feature = "archives") {
            None
        } else if without_extension(name, &["zip"]).is_some() {
            Some(Self::Zip)
        } else {
            without_extension(name, &["tar"]).or(without_extension(name, &COMPRESSED_TAR)).map(|_| Self::Tar)
        }
    }
}

/// The name that a file had before it was compressed.
pub(crate) fn without_compression(name: &str) -> &str {
    without_extension(name, &COMPRESSED).filter(|_| cfg!(feature = "archives")).unwrap_or(name)
}

fn without_extension<'a>(name: &'a str, extensions: &[&str]) -> Option<&'a str> {
    let (stem, extension) = name.rsplit_once('.')?;
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension)).then_some(stem)
}
