//! Turning inputs into jobs of about equal weight. This runs on the caller's thread.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use twox_hash::XxHash64;

use super::{Input, Parsing, Piece, ReadLater, Visit, Whole, regular_length, walk};
use crate::engine::share_out;
use crate::files::{FileName, Item, Kind, folder_label, name_of_file, path_label, without_compression};
use crate::formats::FileParts;
use crate::store::Result;

/// A file over this is cut into its games as it is read, so that they spread over all threads.
pub(super) const LARGE: u64 = 256 << 10;
/// The bytes of games that weigh as much as one usual job of a pipeline.
const WEIGHT: usize = 64 << 10;
/// The bytes in a job. With fewer, a sync that parses nothing would spend its time on waking threads.
const JOB: usize = 4 * WEIGHT;
/// How many files are counted before any of them is read, so that progress has a total.
const LISTED_AHEAD: usize = 16_384;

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

/// Takes each thing that is found, in order. Its errors are the store's, and end the import.
pub(super) struct Feed<'a> {
    pub parsing: Parsing<'a>,
    /// Takes each job, with its weight.
    submit: &'a mut dyn FnMut(Vec<Piece>, usize) -> Result<()>,
    job: Vec<Piece>,
    bytes: usize,
}

impl<'a> Feed<'a> {
    pub fn new(parsing: Parsing<'a>, submit: &'a mut dyn FnMut(Vec<Piece>, usize) -> Result<()>) -> Self {
        Self { parsing, submit, job: Vec::new(), bytes: 0 }
    }

    pub fn run(mut self, inputs: Vec<Input<'_>>, threads: usize) -> Result<()> {
        for input in inputs {
            match input {
                Input::Path(path) if path.is_dir() => self.folder(&path, threads)?,
                Input::Path(path) => self.named_file(&path)?,
                Input::Stream(label, mut reader) => {
                    let name = FileName { label, within: "".into(), folder: None, stored: None };
                    self.unpack(name, &mut reader, None)?;
                }
            }
        }
        (self.submit)(self.job, 1)
    }

    fn folder(&mut self, folder: &Path, threads: usize) -> Result<()> {
        let within: Arc<str> = path_label(folder.join("")).into();
        let real = folder_label(folder);
        let name =
            |label| FileName { label, within: Arc::clone(&within), folder: real.clone(), stored: None };
        let mut visits = walk(folder).peekable();
        while visits.peek().is_some() {
            let batch: Vec<_> = visits.by_ref().take(LISTED_AHEAD).collect();
            let files = batch.iter().filter(|visit| matches!(visit, Visit::File { kind: Kind::Games, .. }));
            self.listed(files.count() as u64)?;
            share_out(threads, &batch, |visits| visits.for_each(Visit::measure));
            for visit in batch {
                match visit {
                    Visit::File { label, path, kind, len } => {
                        let len = len.into_inner().unwrap_or_else(|| regular_length(&path));
                        self.file_in_folder(name(label), path, kind, len)?;
                    }
                    Visit::OtherFile { label } => self.passed_over(&name(label))?,
                    Visit::Unreadable { label, error } => self.unreadable(name(label), error)?,
                }
            }
        }
        Ok(())
    }

    fn file_in_folder(
        &mut self,
        name: FileName,
        path: PathBuf,
        kind: Kind,
        len: io::Result<u64>,
    ) -> Result<()> {
        let is_games = kind == Kind::Games;
        let opened = match len {
            Ok(len) if len <= LARGE && is_games && without_compression(&name.label) == name.label => {
                return self.small_file(name, len, Box::new(move || Whole::read(File::open(path)?, len)));
            }
            len => len.and_then(|_| File::open(&path)),
        };
        match opened {
            Ok(file) => {
                self.unpack(name, &mut &file, Some(OnDisk { path: &path, file: &file, is_in_folder: true }))
            }
            Err(error) if is_games => self.failed_file(name, error),
            Err(error) => self.unreadable(name, error),
        }
    }

    fn named_file(&mut self, path: &Path) -> Result<()> {
        let name = name_of_file(path);
        match File::open(path) {
            Ok(file) if file.metadata().is_ok_and(|found| found.is_file()) => {
                self.unpack(name, &mut &file, Some(OnDisk { path, file: &file, is_in_folder: false }))
            }
            Ok(mut pipe) => self.unpack(FileName { folder: None, ..name }, &mut pipe, None),
            Err(error) => self.unreadable(name, error),
        }
    }

    #[cfg(not(feature = "archives"))]
    fn unpack(&mut self, name: FileName, reader: &mut dyn Read, on_disk: Option<OnDisk<'_>>) -> Result<()> {
        if !on_disk.is_some_and(|on_disk| on_disk.is_in_folder) {
            self.listed(1)?;
        }
        self.stream(name, reader, LARGE, on_disk.map(|on_disk| on_disk.file))
    }

    /// Takes a stream as one file. If it fails within `ahead` bytes, none of its games is taken.
    ///
    /// `on_disk` is the file that it is read from, if that is no archive.
    pub fn stream(
        &mut self,
        name: FileName,
        reader: &mut dyn Read,
        ahead: u64,
        on_disk: Option<&File>,
    ) -> Result<()> {
        let Whole { bytes, hash } = match Whole::read(reader.take(ahead + 1), 0) {
            Ok(head) => head,
            Err(error) => return self.failed_file(name, error),
        };
        let len = bytes.len() as u64;
        if len <= LARGE {
            return match on_disk.map_or(Ok(hash), hash_file) {
                Ok(hash) => self.small_file(name, len, Box::new(move || Ok(Whole { bytes, hash }))),
                Err(error) => self.failed_file(name, error),
            };
        }
        self.large_file(name, bytes, reader, || match on_disk {
            Some(file) => hash_file(file).map(Some),
            // A stream or a file in an archive has a hash only if it fits in memory.
            None => Ok((len <= ahead).then_some(hash)),
        })
    }

    /// The hash is needed before the games are. It may take a pass through the file, and so waits until that has
    /// shown a game.
    fn large_file(
        &mut self,
        name: FileName,
        head: Vec<u8>,
        rest: &mut dyn Read,
        hash: impl FnOnce() -> io::Result<Option<u64>>,
    ) -> Result<()> {
        let opened =
            FileParts::new(without_compression(&name.label), head, rest, self.parsing.rules.encoding);
        let opened = opened.and_then(|parts| {
            let format = parts.format;
            let mut parts = parts.peekable();
            let hash = if matches!(parts.peek(), Some(Ok(_))) { hash()? } else { None };
            Ok((format, parts, hash))
        });
        let (format, parts, hash) = match opened {
            Ok(opened) => opened,
            Err(error) => return self.failed_file(name, error),
        };
        let first = self.parsing.open(name, hash);
        let Item::Opened { file, .. } = &first else { return self.tell(first) };
        let file = Arc::clone(file);
        self.tell(first)?;
        for part in parts {
            let len = part.as_ref().map_or(0, |part| part.bytes.len());
            self.push(Piece::Part(Arc::clone(&file), format, part), len)?;
        }
        self.tell(Item::EndOfFile)
    }

    /// Takes a file of about `len` bytes.
    pub fn small_file(&mut self, name: FileName, len: u64, read: ReadLater) -> Result<()> {
        self.push(Piece::File(name, read), len as usize)
    }

    /// Takes a file that has been listed, and cannot be read.
    pub fn failed_file(&mut self, name: FileName, error: io::Error) -> Result<()> {
        self.small_file(name, 0, Box::new(|| Err(error)))
    }

    /// Takes a folder or an archive that could not be read to its end.
    pub fn unreadable(&mut self, name: FileName, error: io::Error) -> Result<()> {
        self.listed(1)?;
        self.failed_file(name, error)
    }

    /// Says that this many files of games will follow.
    pub fn listed(&mut self, files: u64) -> Result<()> {
        if files == 0 { Ok(()) } else { self.tell(Item::Listed(files)) }
    }

    pub fn passed_over(&mut self, name: &FileName) -> Result<()> {
        self.tell(Item::PassedOver(name.shown()))
    }

    pub fn tell(&mut self, item: Item) -> Result<()> {
        self.push(Piece::Done(item), 0)
    }

    fn push(&mut self, piece: Piece, bytes: usize) -> Result<()> {
        self.job.push(piece);
        self.bytes += bytes + 128;
        if self.bytes < JOB {
            return Ok(());
        }
        (self.submit)(std::mem::take(&mut self.job), std::mem::take(&mut self.bytes) / WEIGHT)
    }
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
