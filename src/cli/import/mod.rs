//! `okonomi import`.

mod narrator;

use std::fs;
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use serde::Serialize;

use self::narrator::Narrator;
use crate::api::Given;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::cli::shared::input::{expand, is_stdin, open};
use crate::cli::shared::wording::count;
use crate::cli::shared::writing::{WritingArgs, bytes};
use crate::games::Skip;
use crate::import::ImportReport;
use crate::sgf::Encoding;
use crate::store::{PositionIndex, Stride, SyncRefusal};
use crate::{Error, Import, Options, Store, Writer};

/// Add the games of SGF, GIB, NGF and UGF files, folders and archives to a store, in one commit
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi import go.okonomi examples/games
  okonomi import go.okonomi week12.zip reviews.tar.gz --source club
  okonomi import go.okonomi reviews --sync --dry-run
  okonomi import go.okonomi reviews/week12.sgf --restore
  okonomi import small.okonomi games --small
  okonomi import go.okonomi tygem --encoding cp949
  okonomi import go.okonomi - < game.sgf")]
pub struct Args {
    /// The store's folder; it is created if it is missing or empty
    store: PathBuf,
    /// Game records, folders, and zip and tar archives, compressed or not, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Who is credited with the comments [default: each game's annotator, else its file]
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Which duplicates are left out. With none, no record is linked to its game either
    #[arg(long, default_value_t, value_name = "none|identical")]
    skip: Skip,
    /// The encoding of the files, whatever they declare, and of the names in a zip: utf-8, gbk, shift_jis, euc-kr, ...
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// The most that one archive or compressed file may unpack to [default: about 8G, by its size]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    max_unpacked: Option<u64>,
    /// Print every warning and rejection, and not just the first few of each kind
    #[arg(long)]
    all_warnings: bool,
    /// Reject a game that would get a warning
    #[arg(long)]
    strict: bool,
    /// Also remove the games that have left the files that are read. Their added comments and edits wait for them
    #[arg(long)]
    replace: bool,
    /// As --replace, and also remove the games of deleted files. Files that have not changed are not parsed
    #[arg(long, conflicts_with = "replace")]
    sync: bool,
    /// Bring back the games that `remove` took
    #[arg(long)]
    restore: bool,
    /// With --sync, let a folder that is missing or has no games remove all that came from it
    #[arg(long, requires = "sync")]
    allow_empty: bool,
    /// With --sync, where the folder was when it was imported
    #[arg(long, requires = "sync", value_name = "PATH")]
    moved_from: Option<PathBuf>,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    writing: WritingArgs,
}

#[derive(Debug, Default, Serialize)]
struct Imported {
    #[serde(flatten)]
    report: ImportReport,
    /// The store's bytes and what it would take with `--small`, if that is worth saying.
    #[serde(skip)]
    saving: Option<[u64; 2]>,
}

/// From this many bytes on, an import says what `--small` would take.
const LARGE_STORE: u64 = 1 << 30;

impl Args {
    pub fn run(mut self, out: &mut Output) -> CommandResult {
        self.paths = expand(self.paths);
        if (self.replace || self.sync) && self.paths.iter().any(|path| is_stdin(path)) {
            return Err(Failure::usage("--replace and --sync go by file name, and standard input has none"));
        }
        if !(self.allow_empty && self.store.exists()) {
            self.require_some_input(out)?;
        }
        let mut narrator = Narrator::new(self.dry_run, self.all_warnings)?;
        let imported = self.import(&mut narrator);
        narrator.finish();
        let imported = imported?;
        out.print_with(&imported, |out, imported| self.print(out, &imported.report))?;
        if let Some([now, small]) = imported.saving.map(|sizes| sizes.map(HumanBytes)) {
            let advice = format!("`okonomi compact {} --small` would make that", self.store.display());
            note(
                "note",
                format_args!("the store takes {now}; {advice} about {small}, with the same answers"),
            );
        }
        let ImportReport { games, duplicates, left_out, comments, rejected, unchanged, renamed, .. } =
            imported.report;
        if left_out > 0 {
            note("note", "games that were removed from the store stay out; --restore brings them back");
        }
        let has_nothing = games + duplicates + left_out + comments + unchanged + renamed == 0;
        if has_nothing && self.paths.iter().any(|path| Store::open(path).is_ok()) {
            note("warning", "`import` reads game records; `merge` adds the games of another store");
        } else if has_nothing {
            narrator.explain_passing_over(imported.report.passed_over);
        }
        match rejected {
            0 => Ok(()),
            _ if has_nothing || self.dry_run => {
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
        let mut imported = Imported::default();
        imported.report.rejected = errors.len() as u64;
        out.print_with(&imported, |out, imported| self.print(out, &imported.report))?;
        let seems_swapped = self.store.exists() && Store::open(&self.store).is_err();
        let hint = match (seems_swapped, self.sync && !self.allow_empty) {
            (true, _) => "; the store comes first, then the games",
            (false, true) => "; nothing is removed without --allow-empty",
            (false, false) => "",
        };
        Err(Failure::Failed(format!("nothing to import{hint}")))
    }

    fn import(&self, narrator: &mut Narrator) -> CommandResult<Imported> {
        let (writer, _scratch) = self.writing.open(&self.store, self.dry_run)?;
        let import = Import::new()
            .skip(self.skip)
            .strict(self.strict)
            .replace(self.replace)
            .sync(self.sync)
            .restore(self.restore)
            .allow_empty(self.allow_empty)
            .given(self.moved_from.as_deref(), Import::moved_from)
            .given(self.source.as_deref(), Import::source)
            .given(self.encoding, Import::encoding)
            .given(self.max_unpacked, Import::max_unpacked_bytes)
            .observer(|event| narrator.observe(event));
        let import = self.paths.iter().try_fold(import, |import, path| {
            if is_stdin(path) {
                open(path).map(|stdin| import.reader("-", stdin))
            } else {
                Ok(import.path(path))
            }
        })?;
        let report = writer.import_with(import).map_err(with_remedy)?;
        if self.dry_run {
            return Ok(Imported { report, ..Imported::default() });
        }
        narrator.start_commit();
        writer.commit()?;
        let saving = if report.games > 0 { saving(&Store::open(&self.store)?)? } else { None };
        Ok(Imported { report, saving })
    }

    fn print(&self, out: &mut Output, report: &ImportReport) -> CommandResult {
        let verb = if self.dry_run { "Would add" } else { "Added" };
        out.text(format_args!("{verb} {}", summary(report)))?;
        out.end_of_dry_run(self.dry_run)
    }
}

fn summary(report: &ImportReport) -> String {
    let games = count(report.games, "game");
    let nodes = count(report.nodes, "node");
    let others = [
        (report.copies, format!("; {} linked", count(report.copies, "copy"))),
        (report.duplicates, format!("; {} skipped", count(report.duplicates, "duplicate"))),
        (report.left_out, format!("; {} left out", count(report.left_out, "removed game"))),
        (report.comments, format!("; {} added", count(report.comments, "comment"))),
        (report.replaced, format!("; {} replaced", count(report.replaced, "game"))),
        (report.removed, format!("; {} removed", count(report.removed, "game"))),
        (report.renamed, format!("; {} renamed", count(report.renamed, "file"))),
        (report.unchanged, format!("; {} unchanged", count(report.unchanged, "file"))),
        (report.passed_over, format!("; {} passed over", count(report.passed_over, "file"))),
        (report.warnings, format!("; {}", count(report.warnings, "warning"))),
        (report.rejected, format!("; {} rejected", report.rejected)),
    ];
    let others: String = others.into_iter().filter(|(number, _)| *number > 0).map(|(_, text)| text).collect();
    format!("{games} ({nodes}) from {}{others}", count(report.files, "file"))
}

/// Brings a small store up to date with a folder. What is rejected is told of, and stops nothing.
pub fn follow(store: &Path, folder: &Path) -> CommandResult {
    let writer = Writer::open(store, Options::new().small())?;
    let mut narrator = Narrator::new(false, false)?;
    let import = Import::new().sync(true).allow_empty(true).path(folder);
    let report = writer.import_with(import.observer(|event| narrator.observe(event)));
    narrator.start_commit();
    let report = report.and_then(|report| writer.commit().map(|_| report));
    narrator.finish();
    let report = report?;
    if report.files + report.unchanged + report.renamed == 0 {
        narrator.explain_passing_over(report.passed_over);
    }
    note("added", summary(&report));
    Ok(())
}

fn saving(store: &Store) -> crate::Result<Option<[u64; 2]>> {
    let info = store.info();
    if info.bytes <= LARGE_STORE || (info.stride, info.index) == (Stride::MAX, PositionIndex::Thin) {
        return Ok(None);
    }
    Ok(Some([info.bytes, store.bytes_if_small()?]).filter(|[now, small]| small < now))
}

/// Says which option gets past a refusal to sync.
fn with_remedy(error: Error) -> Failure {
    let remedy = match &error {
        Error::Sync(SyncRefusal::Empty(..)) => "; --allow-empty removes them",
        Error::Sync(SyncRefusal::OtherFolder(..)) => {
            "; if this is that folder, give --moved-from, and if not, import this one once without --sync"
        }
        _ => "",
    };
    Failure::Failed(format!("{error}{remedy}"))
}
