//! `okonomi remove`.

use std::path::PathBuf;

use okonomi::api::Given;
use okonomi::{Filter, GameId, Options, Store, Writer};
use serde::Serialize;

use crate::failure::CommandResult;
use crate::output::{Output, note};
use crate::shared::wording::count;

/// Remove games by id, file or source; other ids stay as they are
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("which").args(["game", "file", "source"]).required(true).multiple(true))]
#[command(after_help = "\
`games --records` with the same --file or --source lists what would go. The games stay out of later
imports and merges, unless `import --restore` asks for them. `compact` frees the space.

Examples:
  okonomi remove go.okonomi --game 7 --game 12
  okonomi remove go.okonomi --file 2024/round3.sgf
  okonomi remove go.okonomi --source club")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// This game with all its records; repeat it, or put commas between ids. If one is unknown, none is removed
    #[arg(long, value_name = "ID", value_delimiter = ',', conflicts_with_all = ["file", "source"])]
    game: Vec<GameId>,
    /// The records of exactly this file, as `games` gives it
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
    /// The records of exactly this source; with --file, those that have both
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// With --game, only the records with those ids, and not the others of their games
    #[arg(long, requires = "game")]
    records: bool,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Debug, Serialize)]
struct Removed {
    /// The records that have gone.
    games: u64,
    ids: Vec<GameId>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let writer = Writer::open(&self.store, Options::new().create(false))?;
        let store = Store::open(&self.store)?;
        self.game.iter().try_for_each(|&id| store.entry(id).map(drop))?;
        let filter = Filter::new()
            .given(Some(self.game).filter(|ids| !ids.is_empty()), Filter::games)
            .given(self.file.as_deref(), Filter::file)
            .given(self.source.as_deref(), Filter::source)
            .records(self.records);
        let ids = writer.remove_matching(&filter)?;
        if ids.is_empty() {
            note(
                "warning",
                "no game has exactly that name; `games --json` gives each game's file and source",
            );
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
