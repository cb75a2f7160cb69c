//! `okonomi open`.

use std::fs;
use std::path::{Path, PathBuf};

use twox_hash::XxHash64;

use super::failure::{CommandResult, Failure};
use super::import::follow;
use super::output::{Output, note};
use super::{interrupt, serve};
use crate::engine::StorageErrorKind::{Damaged, NewerFormat};
use crate::{ErrorKind, Store};

/// The most characters of a folder's name that the name of its store has.
const MAX_NAME: usize = 40;

/// Explore a folder of games in the browser. Its store is made, and kept up to date, for you
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi open examples/games
  okonomi open games.zip --port 8080 --no-browser")]
pub struct Args {
    /// A folder, a file or an archive of games, which is never changed; or a store
    folder: PathBuf,
    /// The port [default: 1919, or any other if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the page's address
    #[arg(long)]
    no_browser: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        if !cfg!(feature = "server") {
            return Err(Failure::not_built("`open`", "server"));
        }
        let store = match Store::open(&self.folder).map_err(|error| error.kind()) {
            // A store that cannot be read is no folder of games, and the server says what is wrong with it.
            Ok(_) | Err(ErrorKind::Storage(Damaged | NewerFormat)) => self.folder,
            Err(_) => synced_store(&self.folder)?,
        };
        serve::Args::local(store, self.port, !self.no_browser).run(out)
    }
}

fn synced_store(folder: &Path) -> CommandResult<PathBuf> {
    let store = store_for(folder)?;
    let is_new = !store.exists();
    let cancel = interrupt::catch()?;
    cancel.during(|| follow(&store, folder))?;
    interrupt::require_none()?;
    // Nothing is left to clean up, so from here the first signal ends the process.
    cancel.cancel();
    if Store::open(&store)?.info().games == 0 {
        if is_new {
            fs::remove_dir_all(&store).map_err(|error| Failure::in_file(&store, error))?;
        }
        return Err(Failure::in_file(folder, "it has no game records"));
    }
    note("note", format_args!("the store is {}", store.display()));
    Ok(store)
}

/// The same for every way of naming one folder.
fn store_for(folder: &Path) -> CommandResult<PathBuf> {
    let real = fs::canonicalize(folder)
        .map_err(|error| Failure::in_file(folder, format!("cannot read: {error}")))?;
    let data = dirs::data_local_dir()
        .ok_or_else(|| Failure::Failed("this user has no folder for data".to_owned()))?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(|char| char.is_alphanumeric()).take(MAX_NAME).collect();
    let hash = XxHash64::oneshot(0, real.as_os_str().as_encoded_bytes());
    Ok(data.join("okonomi").join(format!("{name}-{hash:016x}")))
}
