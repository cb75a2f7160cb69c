//! `okonomi dedupe`.

use std::path::PathBuf;

use okonomi::api::GameFilters;
use okonomi::{Copies, GameId, Options, Store, Writer};
use serde::Serialize;

use crate::failure::CommandResult;
use crate::output::Output;
use crate::shared::wording::{count, game_name};

/// Keep only the fullest record of each played game, with the comments of the others
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Records are of one game although they differ in comments, spelling, orientation or a few last moves.
The variations and marks of a removed record go with it, so look at --dry-run first.

Examples:
  okonomi dedupe go.okonomi --dry-run
  okonomi dedupe go.okonomi
  okonomi dedupe go.okonomi --player \"Cho Chikun\" --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Say what would go, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    filters: GameFilters,
}

#[derive(Debug, Serialize)]
struct Deduped<'a> {
    groups: u64,
    removed: u64,
    copies: Vec<Group<'a>>,
}

#[derive(Debug, Serialize)]
struct Group<'a> {
    kept: GameId,
    removed: &'a [GameId],
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let filter = self.filters.to_filter();
        let writer =
            (!self.dry_run).then(|| Writer::open(&self.store, Options::new().create(false))).transpose()?;
        // This snapshot keeps the names of the games that go.
        let before = Store::open(&self.store)?;
        let Some(writer) = writer else {
            return print(out, &before, &before.copies(&filter)?, ["Would remove", "would go"], "");
        };
        let report = writer.dedupe(&filter)?;
        writer.commit()?;
        let comments = match (report.comments_on_nodes, report.comments_on_positions) {
            (0, 0) => String::new(),
            (on_nodes, on_positions) => format!(
                "; kept {}: {on_nodes} on the games, {on_positions} on the position alone",
                count(on_nodes + on_positions, "comment")
            ),
        };
        print(out, &before, &report.groups, ["Removed", "removed"], &comments)
    }
}

/// Names each group's games, and sums up. The words say what became of the removed ones.
fn print(out: &mut Output, store: &Store, groups: &[Copies], words: [&str; 2], rest: &str) -> CommandResult {
    let [verb, fate] = words;
    let deduped = Deduped {
        groups: groups.len() as u64,
        removed: groups.iter().map(|group| group.others.len() as u64).sum(),
        copies: groups.iter().map(|group| Group { kept: group.fullest, removed: &group.others }).collect(),
    };
    out.print_with(&deduped, |out, deduped| {
        for group in groups {
            let others = group.others.iter().map(|&id| (format!("  {fate}"), id));
            for (label, id) in [("stays".to_owned(), group.fullest)].into_iter().chain(others) {
                let entry = store.entry(id)?;
                out.text(format_args!(
                    "{label}: {}, {}",
                    game_name(&entry),
                    count(entry.moves.into(), "move")
                ))?;
            }
        }
        out.text(format_args!(
            "{verb} {} of {}{rest}",
            count(deduped.removed, "record"),
            count(deduped.groups, "game")
        ))
    })
}
