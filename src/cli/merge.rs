//! `okonomi merge`.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::failure::CommandResult;
use crate::cli::output::{Output, escape};
use crate::cli::shared::input::expand;
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::wording::count;
use crate::cli::shared::writing::WritingArgs;
use crate::games::Skip;
use crate::store::MergeReport;
use crate::{Filter, Store, Writer};

/// The most runs of ids that are listed for people.
const MAX_LISTED: usize = 10;

/// Add other stores to a store, in one commit, and report how their ids moved
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi merge all.okonomi shard1.okonomi shard2.okonomi
  okonomi merge desktop.okonomi laptop.okonomi --removals --dry-run
  okonomi merge modern.okonomi all.okonomi --since 2016 --json")]
pub struct Args {
    /// The store to add to, whose ids stay; it is created if it is missing or empty
    #[arg(value_name = "DEST")]
    destination: PathBuf,
    /// The stores to read, which do not change
    #[arg(required = true, value_name = "SOURCE")]
    stores: Vec<PathBuf>,
    /// Which duplicates are left out. With none, no record is linked to its game either
    #[arg(long, default_value_t, value_name = "none|identical")]
    skip: Skip,
    /// Whose value an explored position gets if both stores have one
    #[arg(long, value_enum, default_value = "keep")]
    values: Values,
    /// Also remove the games here that have gone from the sources
    #[arg(long)]
    removals: bool,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    writing: WritingArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Values {
    /// The one here stays
    Keep,
    /// The source's takes its place
    Replace,
}

/// What came from one store.
#[derive(Debug, Serialize)]
pub struct Merged {
    store: String,
    #[serde(flatten)]
    report: MergeReport,
    /// The records that `--removals` took.
    #[serde(skip_serializing_if = "Option::is_none")]
    removed: Option<u64>,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> CommandResult {
        self.stores = expand(self.stores);
        // First, so that a mistyped source leaves no new store behind.
        let sources = self.stores.iter().map(Store::open).collect::<Result<Vec<_>, _>>()?;
        sources.iter().try_for_each(|source| tell_names(source, &self.filter))?;
        let (writer, _scratch) = self.writing.open(&self.destination, self.dry_run)?;

        let merge = match self.values {
            Values::Keep => Writer::merge,
            Values::Replace => Writer::merge_replacing,
        };
        let mut merges = Vec::new();
        for (source, path) in sources.iter().zip(&self.stores) {
            let mut merged = Merged::new(path, merge(&writer, source, &self.filter, self.skip)?);
            if self.removals {
                merged.removed = Some(writer.merge_removals(source, &self.filter)?.len() as u64);
            }
            merges.push(merged);
        }
        if !self.dry_run {
            writer.commit()?;
        }
        merges.iter().try_for_each(|merged| out.print(merged))?;
        out.end_of_dry_run(self.dry_run)
    }
}

impl Merged {
    pub fn new(store: &Path, report: MergeReport) -> Self {
        Self { store: store.display().to_string(), report, removed: None }
    }
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = &self.report;
        let games = count(report.games, "game");
        let nodes = count(report.nodes, "node");
        write!(f, "Added {games} ({nodes}) from {}", escape(&self.store))?;
        let others = [
            (report.copies, "copy", "linked"),
            (report.replaced, "game", "replaced"),
            (self.removed.unwrap_or(0), "game", "removed"),
            (report.left_out, "removed game", "left out"),
            (report.comments, "comment", "added"),
            (report.edited_comments, "comment", "edited"),
            (report.deleted_comments, "comment", "deleted"),
            (report.edited_games, "game", "edited"),
            (report.aliases, "alias", "changed"),
            (report.values, "explored position", "added"),
            (report.values_changed, "value", "replaced"),
            (report.values_left_out, "explored position", "left out by the filters"),
            (report.duplicates, "duplicate", "skipped"),
        ];
        for (number, noun, fate) in others.into_iter().filter(|&(number, ..)| number > 0) {
            write!(f, "; {} {fate}", count(number, noun))?;
        }
        if report.removals > 0 && self.removed.is_none() {
            write!(
                f,
                "\n  {} here that the source no longer has; --removals takes those",
                count(report.removals, "game")
            )?;
        }
        if report.value_conflicts > 0 && report.values_changed == 0 {
            write!(
                f,
                "\n  {} kept in conflict with the source; --values replace takes its own",
                count(report.value_conflicts, "value")
            )?;
        }
        for conflict in &report.conflicts {
            write!(f, "\n  conflict in {conflict}")?;
        }
        let shift =
            |from: u64, to: u64, len: u64| format!("{from}-{} -> {to}-{}", from + len - 1, to + len - 1);
        for run in report.moved.iter().take(MAX_LISTED) {
            let games = shift(run.from_game.0, run.to_game.0, run.games);
            write!(f, "\n  games {games}, nodes {}", shift(run.from_node.0, run.to_node.0, run.nodes))?;
        }
        match report.moved.len().saturating_sub(MAX_LISTED) {
            0 => Ok(()),
            left => write!(f, "\n  {} with --json", count(left as u64, "more run")),
        }
    }
}
