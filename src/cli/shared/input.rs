//! Reading a file that an option names. `-` is standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use glob::{MatchOptions, glob_with};

use crate::Game;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::interrupt;
use crate::cli::output::note;
use crate::formats::Records;
use crate::sgf::{Encoding, Record};

/// More than the library reads as a diagram.
const MAX_DIAGRAM: usize = 1 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Puts in the place of each path with `*` or `?` those that it matches, since the shells of Windows leave that to the
/// program. One that exists as it is, or matches nothing, stays.
pub fn expand(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let options = MatchOptions { case_sensitive: !cfg!(windows), ..MatchOptions::new() };
    let matches = |path: &Path| {
        let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists())?;
        let found = glob_with(&pattern.replace('[', "[[]"), options).ok()?;
        // A folder that cannot be read is kept, so that reading it says so.
        let found = Vec::from_iter(found.map(|found| found.unwrap_or_else(|error| error.path().to_owned())));
        (!found.is_empty()).then_some(found)
    };
    paths.into_iter().flat_map(|path| matches(&path).unwrap_or_else(|| vec![path])).collect()
}

/// What to call the input in a message.
pub fn shown(path: &Path) -> &Path {
    if is_stdin(path) { Path::new("standard input") } else { path }
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    if is_stdin(path) { Ok(Box::new(interrupt::stdin()?)) } else { Ok(Box::new(File::open(path)?)) }
}

pub fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::in_file(shown(path), format!("cannot read: {error}"))
}

/// All of the input, unless it has more than `limit` bytes.
pub fn read(path: &Path, limit: usize) -> CommandResult<Vec<u8>> {
    let mut bytes = Vec::new();
    match open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)) {
        Ok(len) if len <= limit => Ok(bytes),
        Ok(_) => Err(Failure::in_file(shown(path), format!("over the limit of {} MiB", limit >> 20))),
        Err(error) => Err(unreadable(path, &error)),
    }
}

/// A board or a pattern. Only its title can have other characters than ASCII, so none of those is an error here.
pub fn read_diagram<T: FromStr<Err: Display>>(path: &Path) -> CommandResult<T> {
    let bytes = read(path, MAX_DIAGRAM)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    text.parse().map_err(|error| Failure::in_file(shown(path), error))
}

/// The games of a record in any format, of which there is at least one. Their warnings are printed as they are read.
pub fn read_games(path: &Path, encoding: Option<Encoding>) -> impl Iterator<Item = CommandResult<Game>> {
    let shown = shown(path);
    let records = open(path).and_then(|file| Records::new(&path.to_string_lossy(), file, encoding));
    let mut records = records.map(Iterator::peekable);
    let failure = match &mut records {
        Ok(records) => records.peek().is_none().then(|| Failure::in_file(shown, "it has no game")),
        Err(error) => Some(unreadable(path, error)),
    };
    failure.map(Err).into_iter().chain(records.into_iter().flatten().map(move |record| {
        let Record { game, warnings, .. } = record
            .map_err(|error| Failure::Failed(format!("{}:{}: {error}", shown.display(), error.line())))?;
        for warning in warnings {
            note("warning", format!("{}:{}: {warning}", shown.display(), warning.line()));
        }
        Ok(game)
    }))
}

/// The first of them.
pub fn read_game(path: &Path, encoding: Option<Encoding>) -> CommandResult<Game> {
    let mut games = read_games(path, encoding);
    let game = games.next().unwrap_or_else(|| Err(Failure::in_file(shown(path), "it has no game")))?;
    if games.next().is_some() {
        note("warning", format!("{}: only the first of several games was read", shown(path).display()));
    }
    Ok(game)
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 3600")
}
