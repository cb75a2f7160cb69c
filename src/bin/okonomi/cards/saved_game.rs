//! The file of `cards play --save`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use okonomi::cards::Play;
use tempfile::NamedTempFile;

use crate::failure::{CommandResult, Failure};

/// `None` if there is no such file. Any other file than a saved game is an error, so it is never replaced.
pub fn read(path: &Path) -> CommandResult<Option<Play>> {
    let mut bytes = Vec::new();
    match File::open(path)
        .and_then(|file| file.take(Play::MAX_SAVED_BYTES as u64 + 1).read_to_end(&mut bytes))
    {
        Ok(_) => Play::restore(&bytes).map(Some).map_err(|error| Failure::in_file(path, error)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Failure::in_file(path, format!("cannot read: {error}"))),
    }
}

/// After a crash the file has the old game or the new one, whole.
pub fn write(path: &Path, play: &Play) -> CommandResult {
    let replace = || -> io::Result<()> {
        let mut file = NamedTempFile::new_in(Path::new(".").join(path.parent().unwrap_or(path)))?;
        file.write_all(&play.save())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    replace().map_err(|error| Failure::in_file(path, format!("cannot write: {error}")))
}
