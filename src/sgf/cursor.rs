//! A file's text, and places in it from which any thread can read on.

use std::borrow::Cow;

use super::decode::{Guess, decode};
use super::reader::{Extent, Record};
use super::report::{Error, Lines, Repairs};
use super::tree::{Progress, Tree};
use super::{MAX_BYTES, outside};

/// The text of a file.
pub(crate) struct Source<'a> {
    text: Cow<'a, str>,
    /// What was guessed about its encoding, in order.
    guesses: Vec<Guess>,
    too_large: bool,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let too_large = bytes.len() > MAX_BYTES;
        let (text, guesses) = decode(if too_large { &[] } else { bytes });
        Self { text, guesses, too_large }
    }

    pub fn into_owned(self) -> Source<'static> {
        Source { text: Cow::Owned(self.text.into_owned()), guesses: self.guesses, too_large: self.too_large }
    }
}

/// The place of a game in a [`Source`], with all that the games before it bear on how it is read.
#[derive(Clone)]
pub(crate) struct Cursor {
    index: usize,
    next_game: Option<usize>,
    /// How many guesses are about text that is behind.
    guesses_passed: usize,
    progress: Progress,
}

impl Cursor {
    /// The first game.
    pub fn new(source: &Source<'_>) -> Self {
        let next_game = outside::next_game(&source.text, 0);
        Self { index: 0, next_game, guesses_passed: 0, progress: Progress::new(&source.text) }
    }

    /// How many games are behind.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Reads a game and moves on, unless none is left.
    pub fn read(&mut self, source: &Source<'_>) -> Option<Result<Record, Error>> {
        let item = match self.next_game {
            Some(start) => self.read_game(source, start),
            None if self.index > 0 => return None,
            None if source.too_large => {
                Err(Error::new(1, format!("the file is over {} MiB", MAX_BYTES >> 20)))
            }
            None => Err(Error::new(1, outside::why_no_game(&source.text))),
        };
        self.index += 1;
        Some(item)
    }

    /// Moves on as [`Cursor::read`] does, but mostly without building the game. Gives the bytes that it passed.
    pub fn skip(&mut self, source: &Source<'_>) -> Option<usize> {
        let text = &*source.text;
        let from = self.next_game.filter(|_| self.index > 0).unwrap_or(0);
        match self.next_game {
            Some(start) if self.progress.skim(text, start) => {
                self.pass_guesses(source, start);
                self.next_game = outside::next_game(text, self.progress.at);
                self.index += 1;
            }
            _ => drop(self.read(source)?),
        }
        Some(self.next_game.unwrap_or(text.len()) - from)
    }

    fn read_game(&mut self, source: &Source<'_>, start: usize) -> Result<Record, Error> {
        let text = &*source.text;
        let mut repairs = Repairs::default();
        let read = Tree::read(text, start, &mut self.progress, &mut repairs);
        let end = self.progress.at;
        self.next_game = outside::next_game(text, end);
        self.pass_guesses(source, start);
        let before = if self.index == 0 { 0..start } else { 0..0 };
        let mut has_remains = self.next_game.is_none() && outside::is_cut_off(&text[end..]);
        for outside in [before, end..self.next_game.unwrap_or(text.len())] {
            if let Some(at) = outside::stray_move(&text[outside.clone()]) {
                repairs.note(outside.start + at, "skipped moves that are outside any game");
                has_remains = true;
            }
        }
        let extent = match (self.progress.is_cut_off, has_remains) {
            (true, _) => Extent::CutOff,
            (false, true) => Extent::BesideRemains,
            (false, false) => Extent::Whole,
        };
        let lines: &mut Lines = &mut self.progress.lines;
        let (game, node_lines) = read.map_err(|fault| Error::new(lines.seek(text, fault.at), fault.cause))?;
        for guess in source.guesses[self.guesses_passed..].iter().take_while(|guess| guess.span.start < end) {
            repairs.note(guess.span.start.max(start), &guess.cause);
        }
        let warnings = repairs.into_warnings(text, lines);
        Ok(Record { game, index: self.index, warnings, extent, lines: node_lines })
    }

    fn pass_guesses(&mut self, source: &Source<'_>, start: usize) {
        let ahead = &source.guesses[self.guesses_passed..];
        self.guesses_passed += ahead.iter().take_while(|guess| guess.span.end <= start).count();
    }
}
