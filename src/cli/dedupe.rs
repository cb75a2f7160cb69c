//! `okonomi dedupe`.

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::Output;
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::wording::{count, game_name};
use crate::copies::{Copies, DedupeReport};
use crate::{Filter, GameId, Options, Store, Writer};

/// Link the records of each played game, so that it counts once; nothing is removed
#[derive(Debug, clap::Args)]
#[command(after_help = "\
`import` and `merge` link what they add. This links the rest, and lists the games whose records name different winners.

Examples:
  okonomi dedupe go.okonomi --dry-run
  okonomi dedupe go.okonomi --player \"Cho Chikun\" --json
  okonomi dedupe go.okonomi --join 7,12
  okonomi dedupe go.okonomi --split 12")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Say what would be linked, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Instead, say for good that these records are of one game
    #[arg(long, value_name = "ID,ID", value_delimiter = ',', conflicts_with_all = ["dry_run", "split"])]
    join: Vec<GameId>,
    /// Instead, say for good that this record is a game of its own
    #[arg(long, value_name = "ID", conflicts_with = "dry_run")]
    split: Option<GameId>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Debug, Serialize)]
struct Joined {
    lead: GameId,
    copies: Vec<GameId>,
}

#[derive(Debug, Serialize)]
struct Split {
    game: GameId,
    apart_from: Vec<GameId>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let filter = self.filter;
        if (!self.join.is_empty() || self.split.is_some()) && !filter.keeps_all_games() {
            return Err(Failure::usage("--join and --split go by ids, and take no filters"));
        }
        let store = Store::open(&self.store)?;
        tell_names(&store, &filter)?;
        if self.dry_run {
            return print(out, &store, store.copies(&filter)?, "Would link");
        }
        let writer = Writer::open(&self.store, Options::new().create(false))?;
        if let Some(game) = self.split {
            let apart_from = writer.split(game)?;
            writer.commit()?;
            return out.print_with(&Split { game, apart_from }, |out, Split { apart_from, .. }| {
                out.text(format_args!("Split {game} from {}", count(apart_from.len() as u64, "game")))
            });
        }
        if !self.join.is_empty() {
            let lead = writer.join(&self.join)?;
            writer.commit()?;
            let copies = writer.snapshot()?.entry(lead)?.copies;
            return out.print_with(&Joined { lead, copies }, |out, Joined { copies, .. }| {
                out.text(format_args!("Game {lead} has {}", count(copies.len() as u64, "copy")))
            });
        }
        let report = writer.dedupe(&filter)?;
        writer.commit()?;
        print(out, &writer.snapshot()?, report, "Linked")
    }
}

fn print(out: &mut Output, store: &Store, report: DedupeReport, verb: &str) -> CommandResult {
    out.print_with(&report, |out, DedupeReport { groups, linked, disputed, .. }| {
        groups.iter().try_for_each(|game| print_records(out, store, game))?;
        out.text(format_args!(
            "{verb} {} to {}",
            count(*linked, "copy"),
            count(groups.len() as u64, "game")
        ))?;
        if !disputed.is_empty() {
            let games = count(disputed.len() as u64, "game");
            out.text(format_args!(
                "\nThe records of {games} name different winners; `edit --set RE=...` settles that"
            ))?;
        }
        disputed.iter().try_for_each(|game| print_records(out, store, game))
    })
}

fn print_records(out: &mut Output, store: &Store, game: &Copies) -> CommandResult {
    for (label, id) in [("lead", game.lead)].into_iter().chain(game.copies.iter().map(|&id| ("  copy", id))) {
        let entry = store.entry(id)?;
        let result = entry.info.outcome.map_or("no result".to_owned(), |outcome| outcome.to_string());
        out.text(format_args!(
            "{label}: {}, {}, {result}",
            game_name(&entry),
            count(entry.moves.into(), "move")
        ))?;
    }
    Ok(())
}
