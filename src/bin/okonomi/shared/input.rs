//! Reading a file that an option names. `-` is standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use crate::failure::{CommandResult, Failure};

/// More than the library reads as a diagram.
const MAX_DIAGRAM: usize = 1 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What to call the input in a message.
pub fn shown(path: &Path) -> &Path {
    if is_stdin(path) { Path::new("standard input") } else { path }
}

/// All of the input, unless it has more than `limit` bytes.
pub fn read(path: &Path, limit: usize) -> CommandResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let allowance = limit as u64 + 1;
    let read = if is_stdin(path) {
        io::stdin().take(allowance).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(allowance).read_to_end(&mut bytes))
    };
    match read {
        Ok(len) if len <= limit => Ok(bytes),
        Ok(_) => Err(Failure::in_file(shown(path), format!("over the limit of {} MiB", limit >> 20))),
        Err(error) => Err(Failure::in_file(shown(path), format!("cannot read: {error}"))),
    }
}

/// A board or a pattern.
pub fn read_diagram<T: FromStr<Err: Display>>(path: &Path) -> CommandResult<T> {
    let bytes = read(path, MAX_DIAGRAM)?;
    String::from_utf8_lossy(&bytes).parse().map_err(|error| Failure::in_file(shown(path), error))
}
