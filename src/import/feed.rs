//! Turning inputs into jobs of about equal weight. This runs on the caller's thread.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parse::{Item, Items, Piece, read_limited, too_large};
use super::request::{Input, Rules};
use super::walk::{FileName, Visit, folder_label, path_label, walk};
use crate::engine::{Pipeline, parent_of};
use crate::sgf::{self, Cursor, Source};
use crate::store::{Error, Result};

/// The bytes of SGF in a usual job.
const JOB: usize = 64 << 10;
/// A file over this is cut into its games here, so that they spread over all threads.
pub(super) const LARGE: usize = 4 * JOB;
/// How many files are counted before any of them is read, so that progress has a total.
const LISTED_AHEAD: usize = 16_384;

pub(super) struct Feed<'a, 'p> {
    pipeline: &'a mut Pipeline<'p, Vec<Piece>, Items, Error>,
    #[cfg_attr(not(feature = "archives"), expect(dead_code))]
    pub rules: &'a Rules,
    job: Vec<Piece>,
    bytes: usize,
}

impl<'a, 'p> Feed<'a, 'p> {
    pub fn new(pipeline: &'a mut Pipeline<'p, Vec<Piece>, Items, Error>, rules: &'a Rules) -> Self {
        Self { pipeline, rules, job: Vec::new(), bytes: 0 }
    }

    pub fn run(mut self, inputs: Vec<Input<'_>>) -> Result<()> {
        for input in inputs {
            match input {
                Input::Path(path) if path.is_dir() => self.folder(&path, walk(&path))?,
                Input::Chosen(path, visits) => self.folder(&path, visits.into_iter())?,
                Input::Path(path) => {
                    let shown = path_label(&path);
                    let label = path.file_name().map_or_else(|| path_label(&path), path_label);
                    let within = shown.strip_suffix(&label).unwrap_or_default().into();
                    let folder = folder_label(parent_of(&path));
                    self.named_file(FileName { label, within, folder }, &path)?;
                }
                Input::Stream(label, reader) => {
                    self.stream(FileName { label, within: "".into(), folder: None }, reader)?
                }
            }
        }
        self.pipeline.submit(self.job, 1)
    }

    fn folder(&mut self, folder: &Path, visits: impl Iterator<Item = Visit>) -> Result<()> {
        let within: Arc<str> = path_label(folder.join("")).into();
        let folder = folder_label(folder);
        let name = |label: String| FileName { label, within: Arc::clone(&within), folder: folder.clone() };
        let mut visits = visits.peekable();
        while visits.peek().is_some() {
            let batch: Vec<_> = visits.by_ref().take(LISTED_AHEAD).collect();
            let found = batch.iter().filter(|visit| matches!(visit, Visit::SgfFile { .. }));
            let passed_over = batch.iter().filter(|visit| matches!(visit, Visit::OtherFile));
            self.listed(found.count() as u64, passed_over.count() as u64)?;
            for visit in batch {
                match visit {
                    Visit::SgfFile { path, label } => self.file_in_folder(name(label), path)?,
                    Visit::OtherFile => {}
                    Visit::Unreadable { label, error } => self.unreadable(name(label), &error)?,
                }
            }
        }
        Ok(())
    }

    fn file_in_folder(&mut self, name: FileName, path: PathBuf) -> Result<()> {
        match fs::metadata(&path) {
            // Opening a named pipe would wait for ever.
            Ok(found) if !found.is_file() => self.contents(name, Err(io::Error::other("not a regular file"))),
            Ok(found) if found.len() > sgf::MAX_BYTES as u64 => self.contents(name, Err(too_large())),
            Ok(found) if found.len() <= LARGE as u64 => {
                let len = found.len();
                self.small_file(name, len as usize, move || read_limited(File::open(path)?, len))
            }
            found => {
                self.contents(name, found.and_then(|found| read_limited(File::open(path)?, found.len())))
            }
        }
    }

    fn named_file(&mut self, name: FileName, path: &Path) -> Result<()> {
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?, file)));
        match opened {
            Ok((found, file)) if found.is_file() => {
                #[cfg(feature = "archives")]
                let Some((name, file)) = self.unless_archive(name, file)? else { return Ok(()) };
                self.listed(1, 0)?;
                self.contents(name, read_limited(file, found.len()))
            }
            Ok((_, pipe)) => self.stream(FileName { folder: None, ..name }, pipe),
            Err(error) => self.unreadable(name, &error),
        }
    }

    #[cfg(not(feature = "archives"))]
    fn stream(&mut self, name: FileName, reader: impl Read) -> Result<()> {
        self.listed(1, 0)?;
        self.contents(name, read_limited(reader, 0))
    }

    #[cfg(feature = "archives")]
    fn stream(&mut self, name: FileName, mut reader: impl Read) -> Result<()> {
        self.unpack(name, &mut reader, false)
    }

    pub fn listed(&mut self, found: u64, passed_over: u64) -> Result<()> {
        self.push(Piece::Done(Item::Listed { found, passed_over }), 0)
    }

    /// Rejects something that has not been counted as found.
    pub fn unreadable(&mut self, name: FileName, error: &io::Error) -> Result<()> {
        self.listed(1, 0)?;
        self.contents(name, Err(io::Error::other(error.to_string())))
    }

    pub fn contents(&mut self, name: FileName, contents: io::Result<Vec<u8>>) -> Result<()> {
        match contents {
            Ok(bytes) if bytes.len() > LARGE => self.collection(&Arc::new(name), bytes),
            contents => self.small_file(name, contents.as_ref().map_or(0, Vec::len), || contents),
        }
    }

    /// Adds a file of about `len` bytes, which `read` gets on another thread.
    pub fn small_file(
        &mut self,
        name: FileName,
        len: usize,
        read: impl FnOnce() -> io::Result<Vec<u8>> + Send + 'static,
    ) -> Result<()> {
        self.push(Piece::File(Arc::new(name), Box::new(read)), len)
    }

    fn collection(&mut self, name: &Arc<FileName>, bytes: Vec<u8>) -> Result<()> {
        self.push(Piece::Done(Item::opened(name, &bytes)), 0)?;
        let source = Arc::new(Source::new(&bytes).into_owned());
        drop(bytes);
        let mut cursor = Cursor::new(&source);
        loop {
            let start = cursor.clone();
            let Some(len) = cursor.skip(&source) else { break };
            self.push(Piece::Game(Arc::clone(name), Arc::clone(&source), start), len)?;
        }
        self.push(Piece::Done(Item::EndOfFile), 0)
    }

    fn push(&mut self, piece: Piece, bytes: usize) -> Result<()> {
        self.job.push(piece);
        self.bytes += bytes + 128;
        if self.bytes < JOB {
            return Ok(());
        }
        self.pipeline.submit(std::mem::take(&mut self.job), std::mem::take(&mut self.bytes) / JOB)
    }
}
