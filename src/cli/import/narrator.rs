//! Telling the user how an import goes.

use std::collections::BTreeMap;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Problem;
use crate::cli::failure::CommandResult;
use crate::cli::output::note;
use crate::cli::shared::wording::{count, game_name};
use crate::formats::Format;
use crate::import::ImportEvent;
use crate::sgf::WarningKind;

/// How many warnings of one kind are printed, and how many files that were passed over are named.
const FIRST_FEW: u64 = 5;
/// How many rejections are printed.
const FIRST_REJECTIONS: u64 = 50;

#[derive(Debug)]
pub struct Narrator {
    /// It draws itself only if standard error is a terminal.
    bar: ProgressBar,
    is_dry_run: bool,
    /// How many warnings of one kind are printed.
    shown: u64,
    warnings: BTreeMap<WarningKind, u64>,
    rejected: u64,
    passed_over: Vec<String>,
}

impl Narrator {
    pub fn new(is_dry_run: bool, all_warnings: bool) -> CommandResult<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files {msg}")?;
        Ok(Self {
            bar: ProgressBar::new(0).with_style(style),
            is_dry_run,
            shown: if all_warnings { u64::MAX } else { FIRST_FEW },
            warnings: BTreeMap::new(),
            rejected: 0,
            passed_over: Vec::new(),
        })
    }

    pub fn observe(&mut self, event: ImportEvent<'_>) {
        let (label, message) = match event {
            ImportEvent::Found(files) => return self.bar.inc_length(files),
            ImportEvent::Progress(report) => {
                return self.bar.set_position(report.files + report.unchanged + report.renamed);
            }
            ImportEvent::PassedOver(path) if (self.passed_over.len() as u64) < FIRST_FEW => {
                return self.passed_over.push(path.to_owned());
            }
            ImportEvent::Problem(problem) if problem.rejected => {
                self.rejected += 1;
                if self.rejected > self.shown.max(FIRST_REJECTIONS) {
                    return;
                }
                ("rejected", problem.to_string())
            }
            ImportEvent::Problem(problem) if self.count(problem) <= self.shown => {
                ("warning", problem.to_string())
            }
            ImportEvent::Replaced(game) => ("replaced", game_name(game)),
            ImportEvent::Removed(game) => ("removed", game_name(game)),
            ImportEvent::Renamed { from, to } => {
                ("renamed", format!("{} to {to}", from.unwrap_or("a file with the same bytes")))
            }
            ImportEvent::Added { file, games } if self.is_dry_run => {
                ("added", format!("{} ({file})", count(games, "game")))
            }
            ImportEvent::CommentsKept { game, on_nodes, on_positions } => {
                let comments = count(on_nodes + on_positions, "added comment");
                let places = format!("{on_nodes} on the new game, {on_positions} on the position alone");
                ("kept", format!("{comments} of game {game}: {places}"))
            }
            _ => return,
        };
        self.bar.suspend(|| note(label, message));
    }

    /// Counts a warning, and gives its number among those of its kind. One about the store is always the first.
    fn count(&mut self, warning: &Problem) -> u64 {
        let Some(kind) = warning.kind else { return 1 };
        let count = self.warnings.entry(kind).or_default();
        *count += 1;
        *count
    }

    pub fn start_commit(&self) {
        self.bar.set_message("read; writing the index");
    }

    /// Clears the bar, and counts the warnings and rejections that were not printed.
    pub fn finish(&self) {
        self.bar.finish_and_clear();
        for (kind, &all) in self.warnings.iter().filter(|&(_, &all)| all > self.shown) {
            let more = count(all - self.shown, "more warning");
            note("warning", format_args!("{more} about {kind}; --all-warnings prints them"));
        }
        if let more @ 1.. = self.rejected.saturating_sub(self.shown.max(FIRST_REJECTIONS)) {
            note("rejected", format_args!("{more} more; --all-warnings prints them"));
        }
    }

    /// For an import that found nothing to store, although there were this many other files.
    pub fn explain_passing_over(&self, files: u64) {
        if files == 0 {
            return;
        }
        let mut names = self.passed_over.join(", ");
        if files > FIRST_FEW {
            names += &format!(" and {}", count(files - FIRST_FEW, "more file"));
        }
        note("warning", format_args!("passed over {names}"));
        let extensions: Vec<&str> = Format::EXTENSIONS.iter().map(|known| known.0).collect();
        let extensions = extensions.join(", .");
        note(
            "note",
            format_args!(
                "`import` reads SGF, GIB, NGF and UGF. In a folder or an archive their names end with .{extensions}, \
                 which .gz, .xz, .bz2 or .zst may follow. A folder may also hold .zip and .tar archives"
            ),
        );
    }
}
