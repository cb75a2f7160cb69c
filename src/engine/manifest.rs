//! The manifest, which lists the segments of the last commit, opening what it lists, and choosing which to combine.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::error::Context;
use super::file_names::{MANIFEST, SEGMENT, SegmentName, UNFINISHED};
use super::unfinished_file::UnfinishedFile;
use super::{
    Container, ContainerWriter, FORMAT_VERSION, Fields, Kind, Need, Put, Result, SectionName, StorageError,
    StorageErrorKind, Vfs,
};

/// Room for half a million segments.
const MAX_BYTES: u64 = 16 << 20;

const COUNTERS: SectionName = SectionName(*b"CNTR", Need::ToRead);
const SEGMENTS: SectionName = SectionName(*b"SEGS", Need::ToRead);
const SETTINGS: SectionName = SectionName(*b"SETS", Need::ToRead);

/// What the manifest knows of a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SegmentRef {
    pub name: SegmentName,
    pub id: u64,
    pub len: u64,
}

/// One commit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Manifest {
    /// Random, and the same for the life of the store.
    pub store_id: u64,
    /// The number of commits before this one.
    pub generation: u64,
    pub next_name: SegmentName,
    /// Oldest first.
    pub segments: Vec<SegmentRef>,
    /// Bytes whose meaning belongs to the engine's user.
    pub settings: Vec<u8>,
    /// The file that it was read from, with any sections that this release does not know. A draft has none.
    pub file: Vec<u8>,
}

impl Manifest {
    /// Reads a folder's manifest for a reader, or for a writer if `need` says so.
    pub fn read(vfs: &dyn Vfs, folder: &Path, need: Need) -> Result<Self> {
        let path = Self::path(folder);
        let bytes = match vfs.read(&path, MAX_BYTES) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                let absent = explain_absence(vfs, folder);
                // The store may have been created, and given segments, since the first look.
                vfs.read(&path, MAX_BYTES).map_err(|_| absent)?
            }
            read => read.context(&path, "read")?,
        };
        Self::parse(&bytes, path, need)
    }

    /// Reads the bytes of a manifest that lies, or once lay, at this path.
    pub fn parse(bytes: &[u8], path: PathBuf, need: Need) -> Result<Self> {
        let file = Container::open(bytes, path, Kind::MANIFEST)?;
        for need in [Need::ToRead, need] {
            file.require_known(&[COUNTERS, SEGMENTS, SETTINGS], need)?;
        }
        file.damaged_blocks().next().map_or(Ok(()), Err)?;
        let [counters, rows, settings] =
            [COUNTERS, SEGMENTS, SETTINGS].map(|name| file.whole(file.section(name)));
        let mut counters = Fields(counters?);
        let mut rows = Fields(rows?);
        let settings = settings?.to_vec();
        let parse = || {
            let mut counter = || counters.u64().filter(|&value| value < 1 << 62);
            let generation = counter()?;
            let next_name = SegmentName(counter()?);
            let mut segments = Vec::new();
            while !rows.is_empty() {
                let name = Some(SegmentName(rows.u64()?)).filter(|&name| name < next_name)?;
                segments.push(SegmentRef { name, id: rows.u64()?, len: rows.u64()? });
            }
            Some(Self {
                store_id: file.id(),
                generation,
                next_name,
                segments,
                settings,
                file: bytes.to_vec(),
            })
        };
        parse().ok_or_else(|| file.damaged(file.section(COUNTERS), 0, "the list of segments makes no sense"))
    }

    /// The version of the format that its file has.
    pub fn version(&self) -> u16 {
        self.file.get(8..).and_then(|rest| Fields(rest).u16()).unwrap_or(FORMAT_VERSION)
    }

    pub fn path(folder: &Path) -> PathBuf {
        folder.join(MANIFEST)
    }

    /// Fills an empty file. Nothing is synced.
    pub(super) fn write(&self, file: UnfinishedFile) -> Result<UnfinishedFile> {
        let mut out = ContainerWriter::new(file, Kind::MANIFEST, self.store_id);
        let mut counters = Vec::new();
        let mut rows = Vec::new();
        counters.put_u64(self.generation);
        counters.put_u64(self.next_name.0);
        for segment in &self.segments {
            [segment.name.0, segment.id, segment.len].into_iter().for_each(|field| rows.put_u64(field));
        }
        out.section(COUNTERS, &counters)?;
        out.section(SEGMENTS, &rows)?;
        out.section(SETTINGS, &self.settings)?;
        out.finish()
    }
}

fn explain_absence(vfs: &dyn Vfs, folder: &Path) -> StorageError {
    let not_a_store = |why: &str| {
        StorageError::new(StorageErrorKind::WrongKind, folder, format!("not an okonomi store: {why}"))
    };
    match list(vfs, folder) {
        Ok(names) if names.iter().any(|name| name == UNFINISHED) => {
            not_a_store("a backup or a salvage into it did not finish")
        }
        Ok(names) if names.iter().all(|name| SegmentName::parse(name, SEGMENT).is_none()) => {
            not_a_store("the folder has no manifest")
        }
        Ok(_) => {
            StorageError::damaged(&Manifest::path(folder), 0, "the file is missing, but segments remain")
        }
        Err(error) if error.is_io(ErrorKind::NotADirectory) => not_a_store("it is a file, not a folder"),
        Err(error) => error,
    }
}

fn list(vfs: &dyn Vfs, folder: &Path) -> Result<Vec<OsString>> {
    vfs.list(folder).context(folder, "open the store")
}

/// The segment files in a folder, whatever the manifest says, in order of name.
pub(crate) fn segment_names(vfs: &dyn Vfs, folder: &Path) -> Result<Vec<SegmentName>> {
    let names = list(vfs, folder)?;
    let mut names: Vec<_> = names.iter().filter_map(|name| SegmentName::parse(name, SEGMENT)).collect();
    names.sort_unstable();
    Ok(names)
}

/// Maps a segment, and holds it to what the manifest says of it, if that is known.
pub(crate) fn open_segment(vfs: &dyn Vfs, path: PathBuf, listed: Option<SegmentRef>) -> Result<Container> {
    let map = match vfs.map(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(StorageError::damaged(&path, 0, "the manifest lists this file, but it is missing"));
        }
        mapped => mapped.context(&path, "map")?,
    };
    if let Some(listed) = listed.filter(|listed| listed.len != map.len() as u64) {
        let cause = format!("the file has {} bytes, but the manifest says {}", map.len(), listed.len);
        return Err(StorageError::damaged(&path, map.len().min(listed.len as usize), cause));
    }
    let file = Container::open(map, path, Kind::SEGMENT)?;
    if listed.is_some_and(|listed| listed.id != file.id()) {
        let cause = "this is not the segment that the manifest lists";
        return Err(StorageError::damaged(file.path(), 16, cause));
    }
    Ok(file)
}

/// Opens one whole commit without a lock: `load` is given each of its segments in turn.
pub(crate) fn open_snapshot<T>(
    vfs: &dyn Vfs,
    folder: &Path,
    mut load: impl FnMut(SegmentRef) -> Result<T>,
) -> Result<(Manifest, Vec<T>)> {
    let mut manifest = Manifest::read(vfs, folder, Need::ToRead)?;
    loop {
        let error = match manifest.segments.iter().map(|&segment| load(segment)).collect() {
            Ok(segments) => return Ok((manifest, segments)),
            Err(error) => error,
        };
        // A writer may have combined a segment with others since the manifest was read.
        let latest = Manifest::read(vfs, folder, Need::ToRead)?;
        if latest == manifest {
            return Err(error);
        }
        manifest = latest;
    }
}

/// The newest segments, if they should become one so that each is over twice the size of the next.
///
/// `fits` says whether a range would make a segment within the caps. Segments that cannot grow are left
/// alone, so they end a range.
pub(crate) fn next_to_combine(sizes: &[u64], fits: impl Fn(Range<usize>) -> bool) -> Option<Range<usize>> {
    let mut range = sizes.len().checked_sub(1)?..sizes.len();
    let mut combined = sizes[range.start];
    while let Some(older) = range.start.checked_sub(1)
        && sizes[older] <= 2 * combined
        && fits(older..range.end)
    {
        range.start = older;
        combined += sizes[older];
    }
    (range.len() > 1).then_some(range)
}
