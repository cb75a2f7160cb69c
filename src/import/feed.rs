//! Turning inputs into jobs of about equal weight. This runs on the caller's thread.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "archives")]
use super::unpack::unpack;
use super::{
    Contents, Found, Hash, Input, Items, LARGE, Listed, OnDisk, Parsing, Piece, Taker, Visit, Whole,
    regular_length, walk,
};
use crate::engine::{Pipeline, share_out};
use crate::files::{
    FileName, Item, Kind, Rules, folder_label, name_of_file, path_label, without_compression,
};
use crate::formats::FileParts;
use crate::store::{Error, Result};

/// The bytes of games that weigh as much as one usual job of a pipeline.
const WEIGHT: usize = 64 << 10;
/// The bytes in a job. With fewer, a sync that parses nothing would spend its time on waking threads.
const JOB: usize = 4 * WEIGHT;
/// How many files are counted before any of them is read, so that progress has a total.
const LISTED_AHEAD: usize = 16_384;

pub(super) struct Feed<'a, 'p, 'k> {
    pipeline: &'a mut Pipeline<'p, Vec<Piece>, Items<'k>, Error>,
    rules: &'k Rules,
    parsing: Parsing<'k>,
    threads: usize,
    job: Vec<Piece>,
    bytes: usize,
}

impl<'a, 'p, 'k> Feed<'a, 'p, 'k> {
    pub fn new(
        pipeline: &'a mut Pipeline<'p, Vec<Piece>, Items<'k>, Error>,
        parsing: Parsing<'k>,
        threads: usize,
    ) -> Self {
        Self { pipeline, rules: parsing.rules, parsing, threads, job: Vec::new(), bytes: 0 }
    }

    pub fn run(mut self, inputs: Vec<Input<'_>>) -> Result<()> {
        let rules = self.rules;
        for input in inputs {
            match input {
                Input::Path(path) if path.is_dir() => self.folder(&path)?,
                Input::Path(path) => {
                    named_file(name_of_file(&path), &path, rules, &mut |found| self.take(found))?
                }
                Input::Stream(label, mut reader) => {
                    let name = FileName { label, within: "".into(), folder: None, stored: None };
                    stream(name, &mut reader, rules, &mut |found| self.take(found))?;
                }
            }
        }
        self.pipeline.submit(self.job, 1)
    }

    fn folder(&mut self, folder: &Path) -> Result<()> {
        let rules = self.rules;
        let within: Arc<str> = path_label(folder.join("")).into();
        let real = folder_label(folder);
        let name = |label: String| FileName {
            label,
            within: Arc::clone(&within),
            folder: real.clone(),
            stored: None,
        };
        let mut visits = walk(folder).peekable();
        while visits.peek().is_some() {
            let batch: Vec<_> = visits.by_ref().take(LISTED_AHEAD).collect();
            let files = batch.iter().filter(|visit| matches!(visit, Visit::GameFile { .. })).count();
            self.take(Found::Listed(files as u64))?;
            share_out(self.threads, &batch, |visits| visits.for_each(Visit::measure));
            for visit in batch {
                match visit {
                    Visit::GameFile { file, label } | Visit::Archive { file, label } => {
                        file_in_folder(name(label), file, rules, &mut |found| self.take(found))?;
                    }
                    Visit::OtherFile { label } => self.take(Found::PassedOver(name(label)))?,
                    Visit::Unreadable { label, error } => self.take(Found::Unreadable(name(label), error))?,
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, found: Found<'_>) -> Result<()> {
        match found {
            Found::Listed(0) => Ok(()),
            Found::Listed(files) => self.push(Piece::Done(Item::Listed(files)), 0),
            Found::PassedOver(name) => self.push(Piece::Done(Item::PassedOver(name.shown())), 0),
            Found::Doubtful(name, cause) => self.push(Piece::Done(Item::Doubtful(name, cause)), 0),
            Found::Unreadable(name, error) => {
                self.take(Found::Listed(1))?;
                self.take(Found::File(name, Contents::failed(error)))
            }
            Found::File(name, Contents::Small(len, read)) => self.push(Piece::File(name, read), len as usize),
            Found::File(name, Contents::Large { head, rest, hash }) => {
                self.large_file(name, head, rest, hash)
            }
        }
    }

    fn large_file(
        &mut self,
        name: FileName,
        head: Vec<u8>,
        rest: &mut dyn Read,
        hash: Hash<'_>,
    ) -> Result<()> {
        let opened = FileParts::new(without_compression(&name.label), head, rest, self.rules.encoding);
        let opened = opened.and_then(|parts| {
            let format = parts.format;
            let mut parts = parts.peekable();
            let hash = if matches!(parts.peek(), Some(Ok(_))) { hash.get()? } else { None };
            Ok((format, parts, hash))
        });
        let (format, parts, hash) = match opened {
            Ok(opened) => opened,
            Err(error) => return self.take(Found::File(name, Contents::failed(error))),
        };
        let first = self.parsing.open(name, hash);
        let Item::Opened { file, .. } = &first else { return self.push(Piece::Done(first), 0) };
        let file = Arc::clone(file);
        self.push(Piece::Done(first), 0)?;
        for part in parts {
            let len = part.as_ref().map_or(0, |part| part.bytes.len());
            self.push(Piece::Part(Arc::clone(&file), format, part), len)?;
        }
        self.push(Piece::Done(Item::EndOfFile), 0)
    }

    fn push(&mut self, piece: Piece, bytes: usize) -> Result<()> {
        self.job.push(piece);
        self.bytes += bytes + 128;
        if self.bytes < JOB {
            return Ok(());
        }
        self.pipeline.submit(std::mem::take(&mut self.job), std::mem::take(&mut self.bytes) / WEIGHT)
    }
}

fn file_in_folder(name: FileName, listed: Listed, rules: &Rules, take: &mut Taker<'_>) -> Result<()> {
    let Listed { path, len } = listed;
    let is_games = Kind::of_name(&name.label) == Some(Kind::Games);
    let opened = match len.into_inner().unwrap_or_else(|| regular_length(&path)) {
        Ok(len) if len <= LARGE && is_games && without_compression(&name.label) == name.label => {
            let read = move || Whole::read(File::open(path)?, len);
            return take(Found::File(name, Contents::Small(len, Box::new(read))));
        }
        length => length.and_then(|_| File::open(&path)),
    };
    match opened {
        Ok(file) => unpack(
            name,
            &mut &file,
            Some(OnDisk { path: &path, file: &file, is_in_folder: true }),
            rules,
            take,
        ),
        Err(error) if is_games => take(Found::File(name, Contents::failed(error))),
        Err(error) => take(Found::Unreadable(name, error)),
    }
}

fn named_file(name: FileName, path: &Path, rules: &Rules, take: &mut Taker<'_>) -> Result<()> {
    match File::open(path) {
        Ok(file) if file.metadata().is_ok_and(|found| found.is_file()) => {
            unpack(name, &mut &file, Some(OnDisk { path, file: &file, is_in_folder: false }), rules, take)
        }
        Ok(mut pipe) => stream(FileName { folder: None, ..name }, &mut pipe, rules, take),
        Err(error) => take(Found::Unreadable(name, error)),
    }
}

fn stream(name: FileName, reader: &mut dyn Read, rules: &Rules, take: &mut Taker<'_>) -> Result<()> {
    unpack(name, reader, None, rules, take)
}

#[cfg(not(feature = "archives"))]
fn unpack(
    name: FileName,
    reader: &mut dyn Read,
    on_disk: Option<OnDisk<'_>>,
    _: &Rules,
    take: &mut Taker<'_>,
) -> Result<()> {
    if !on_disk.is_some_and(|on_disk| on_disk.is_in_folder) {
        take(Found::Listed(1))?;
    }
    super::take_stream(name, reader, LARGE, on_disk.map(|on_disk| on_disk.file), take)
}
