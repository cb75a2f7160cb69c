//! `okonomi remove`.

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::wording::count;
use crate::{Filter, GameId, Options, Store, Writer};

/// Remove games by id, file, source or any other filter; other ids stay as they are
#[derive(Debug, clap::Args)]
#[command(after_help = "\
`games --records` with the same filters lists what would go. --game takes all the records of a game unless --records is
given, and nothing if an id is unknown. The games stay out of later imports and merges, unless `import --restore` asks for
them. `compact` frees the space.

Examples:
  okonomi remove go.okonomi --game 7 --game 12
  okonomi remove go.okonomi --file 2024/round3.sgf
  okonomi remove go.okonomi --source club")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Debug, Serialize)]
struct Removed {
    /// The records that have gone.
    games: u64,
    ids: Vec<GameId>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        if self.filter.keeps_all_games() {
            return Err(Failure::usage("choose the games with --game, --file, --source or other filters"));
        }
        let writer = Writer::open(&self.store, Options::new().create(false))?;
        let store = Store::open(&self.store)?;
        store.check_named_games(&self.filter)?;
        tell_names(&store, &self.filter)?;
        let ids = writer.remove_matching(&self.filter)?;
        if ids.is_empty() {
            note("warning", "no game meets the filters; `games --json` gives each game's file and source");
        }
        let games = store.info().games - writer.snapshot()?.info().games;
        if !self.dry_run {
            writer.commit()?;
        }
        let removed = Removed { games: ids.len() as u64, ids };
        out.print_with(&removed, |out, removed| {
            let records = if games == removed.games {
                String::new()
            } else {
                format!("{} and ", count(removed.games, "record"))
            };
            let verb = if self.dry_run { "Would remove" } else { "Removed" };
            out.text(format_args!("{verb} {records}{}", count(games, "game")))?;
            out.end_of_dry_run(self.dry_run)
        })
    }
}
