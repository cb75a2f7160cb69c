//! What is found in an input: files of games, with a way to read each, and things that are none.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use twox_hash::XxHash64;

use crate::files::FileName;
use crate::store::Result;

/// A file over this is cut into its games as it is read, so that they spread over all threads.
pub(super) const LARGE: u64 = 256 << 10;

/// Takes each thing that is found, in order. Its errors are the store's, and end the import.
pub(super) type Taker<'a> = dyn FnMut(Found<'_>) -> Result<()> + 'a;

pub(super) enum Found<'a> {
    /// This many files of games will follow.
    Listed(u64),
    PassedOver(FileName),
    File(FileName, Contents<'a>),
    /// A folder or an archive that could not be read to its end.
    Unreadable(FileName, io::Error),
    /// An archive that has been read, and why it may lack some of its files.
    #[cfg_attr(not(feature = "archives"), expect(dead_code))]
    Doubtful(FileName, &'static str),
}

/// Gives all the bytes of a file, on any thread.
pub(crate) type ReadLater = Box<dyn FnOnce() -> io::Result<Whole> + Send>;

pub(super) enum Contents<'a> {
    /// A file of about this many bytes.
    Small(u64, ReadLater),
    /// The start of a file, and the rest.
    Large { head: Vec<u8>, rest: &'a mut dyn Read, hash: Hash<'a> },
}

/// The hash of a large file, which is needed before its games are.
#[derive(Clone, Copy)]
pub(super) enum Hash<'a> {
    /// It takes a pass through the file, and so waits until that has shown a game.
    OfFile(&'a File),
    /// A stream or a file in an archive has one only if it fits in memory.
    Known(Option<u64>),
}

impl Hash<'_> {
    pub fn get(self) -> io::Result<Option<u64>> {
        match self {
            Self::OfFile(file) => hash_file(file).map(Some),
            Self::Known(hash) => Ok(hash),
        }
    }
}

/// All of a file, unpacked, and the hash by which a store knows it.
pub(crate) struct Whole {
    pub bytes: Vec<u8>,
    pub hash: u64,
}

impl Whole {
    /// Reads a file that is expected to have `len` bytes.
    pub fn read(reader: impl Read, len: u64) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(len as usize + 1);
        // A bare file would first ask for its length and its position.
        reader.take(u64::MAX).read_to_end(&mut bytes)?;
        Ok(Self { hash: XxHash64::oneshot(0, &bytes), bytes })
    }
}

impl Contents<'_> {
    pub fn failed(error: io::Error) -> Self {
        Self::Small(0, Box::new(|| Err(error)))
    }
}

/// Hands on a stream as one file. If it fails within `ahead` bytes, none of its games is taken.
///
/// `on_disk` is the file that it is read from, if that is no archive.
pub(super) fn take_stream(
    name: FileName,
    reader: &mut dyn Read,
    ahead: u64,
    on_disk: Option<&File>,
    take: &mut Taker<'_>,
) -> Result<()> {
    let contents = Whole::read(reader.take(ahead + 1), 0).and_then(|Whole { bytes, hash }| {
        let len = bytes.len() as u64;
        if len <= LARGE {
            let hash = on_disk.map_or(Ok(hash), hash_file)?;
            return Ok(Contents::Small(len, Box::new(move || Ok(Whole { bytes, hash }))));
        }
        let hash = on_disk.map_or(Hash::Known((len <= ahead).then_some(hash)), Hash::OfFile);
        Ok(Contents::Large { head: bytes, rest: reader, hash })
    });
    take(Found::File(name, contents.unwrap_or_else(Contents::failed)))
}

/// The length of a file that lies in a folder. Opening a named pipe there would wait for ever.
pub(super) fn regular_length(path: &Path) -> io::Result<u64> {
    let found = fs::metadata(path)?;
    if found.is_file() { Ok(found.len()) } else { Err(io::Error::other("not a regular file")) }
}

/// The hash by which a store knows a file on disk, which is that of its bytes as they lie there. Whoever is reading
/// the file can go on afterwards.
fn hash_file(mut file: &File) -> io::Result<u64> {
    let place = file.stream_position()?;
    file.rewind()?;
    let mut hasher = XxHash64::with_seed(0);
    let mut block = [0; 16 << 10];
    loop {
        match file.read(&mut block)? {
            0 => return file.seek(SeekFrom::Start(place)).map(|_| hasher.finish()),
            read => hasher.write(&block[..read]),
        }
    }
}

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
