//! `okonomi import`.

use std::path::PathBuf;
use std::{fs, io};

use indicatif::{ProgressBar, ProgressStyle};
use okonomi::api::Given;
use okonomi::{Import, ImportEvent, ImportReport, Skip, Store, Writer};

use crate::failure::{CommandResult, Failure};
use crate::output::{Output, note};
use crate::shared::input::is_stdin;
use crate::shared::wording::{count, name};
use crate::shared::writing::WritingArgs;

/// Add the games of SGF files, folders and archives to a store, in one commit
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi import go.okonomi examples/games
  okonomi import go.okonomi week12.zip reviews.tar.gz --source club --skip same-moves
  okonomi import go.okonomi reviews --replace
  okonomi import small.okonomi games --stride 16
  okonomi import go.okonomi - < game.sgf")]
pub struct Args {
    /// The store's folder; it is created if it is missing or empty
    store: PathBuf,
    /// SGF files, folders of them, .zip and .tar.gz archives, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Who is credited with the comments [default: each game's annotator, else its file]
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Which duplicates are left out
    #[arg(long, default_value_t, value_name = "none|identical|same-moves")]
    skip: Skip,
    /// Reject a game that would get a warning
    #[arg(long)]
    strict: bool,
    /// Let a changed file's games take the place of those stored under its name and source. A name is the
    /// path below PATH, so give the same PATH each time, and each folder its own --source. Added comments are kept
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    writing: WritingArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        if self.replace && self.paths.iter().any(|path| is_stdin(path)) {
            return Err(Failure::usage("--replace goes by file name, and standard input has none"));
        }
        self.require_some_input(out)?;
        let report = self.import()?;
        out.print_with(&report, print)?;
        let ImportReport { games, duplicates, rejected, .. } = report;
        if games + duplicates == 0 && self.paths.iter().any(|path| Store::open(path).is_ok()) {
            note("warning", "`import` reads SGF; `merge` adds the games of another store");
        }
        match rejected {
            0 => Ok(()),
            _ if games + duplicates == 0 => {
                Err(Failure::Failed(format!("{rejected} rejected; nothing was stored")))
            }
            _ => Err(Failure::Failed(format!("{rejected} rejected; everything else is stored"))),
        }
    }

    /// A mistyped command must not leave a new, empty store behind.
    fn require_some_input(&self, out: &mut Output) -> CommandResult {
        let missing = self.paths.iter().map(|path| fs::metadata(path).err().filter(|_| !is_stdin(path)));
        let Some(errors) = missing.collect::<Option<Vec<_>>>() else { return Ok(()) };
        for (path, error) in self.paths.iter().zip(&errors) {
            note("rejected", format_args!("{}: cannot read: {error}", path.display()));
        }
        let mut report = ImportReport::default();
        report.files = errors.len() as u64;
        report.rejected = report.files;
        out.print_with(&report, print)?;
        let seems_swapped = self.store.exists() && Store::open(&self.store).is_err();
        let hint = if seems_swapped { "; the store comes first, then the games" } else { "" };
        Err(Failure::Failed(format!("nothing to import{hint}")))
    }

    fn import(&self) -> CommandResult<ImportReport> {
        let writer = Writer::open(&self.store, self.writing.options())?;
        // It draws itself only if standard error is a terminal, and clears itself when it is dropped.
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files {msg}")?;
        let bar = ProgressBar::new(0).with_style(style);
        let import = Import::new()
            .skip(self.skip)
            .strict(self.strict)
            .replace(self.replace)
            .given(self.source.as_deref(), Import::source)
            .observer(|event| observe(&bar, event));
        let import = self.paths.iter().fold(import, |import, path| {
            if is_stdin(path) { import.reader("-", io::stdin()) } else { import.path(path) }
        });
        let report = writer.import_with(import)?;
        bar.set_message("read; writing the index");
        writer.commit()?;
        Ok(report)
    }
}

fn observe(bar: &ProgressBar, event: ImportEvent<'_>) {
    match event {
        ImportEvent::Found(files) => bar.inc_length(files),
        ImportEvent::Progress(report) => bar.set_position(report.files),
        ImportEvent::Problem(problem) => {
            bar.suspend(|| note(if problem.rejected { "rejected" } else { "warning" }, problem));
        }
        ImportEvent::Replaced(game) => bar.suspend(|| {
            let [black, white, file] =
                [&game.info.black, &game.info.white, &game.file].map(|text| name(text.as_deref()));
            note("replaced", format_args!("game {}, {black} - {white} ({file})", game.id));
        }),
        ImportEvent::CommentsKept { game, on_nodes, on_positions } => bar.suspend(|| {
            let comments = count(on_nodes + on_positions, "added comment");
            let places = format!("{on_nodes} on the new game, {on_positions} on the position alone");
            note("kept", format_args!("{comments} of game {game}: {places}"));
        }),
        _ => {}
    }
}

fn print(out: &mut Output, report: &ImportReport) -> CommandResult {
    let games = count(report.games, "game");
    let nodes = count(report.nodes, "node");
    let others = [
        (report.duplicates, format!("; {} skipped", count(report.duplicates, "duplicate"))),
        (report.replaced, format!("; {} replaced", count(report.replaced, "game"))),
        (report.passed_over, format!("; {} passed over as not SGF", count(report.passed_over, "file"))),
        (report.warnings, format!("; {}", count(report.warnings, "warning"))),
        (report.rejected, format!("; {} rejected", report.rejected)),
    ];
    let others: String = others.into_iter().filter(|(number, _)| *number > 0).map(|(_, text)| text).collect();
    out.text(format_args!("Added {games} ({nodes}) from {}{others}", count(report.files, "file")))
}
