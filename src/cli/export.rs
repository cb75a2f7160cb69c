//! `okonomi export`.

use std::path::PathBuf;

use indicatif::HumanBytes;

use crate::api::{PositionRequest, Selection, Shape};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::cli::shared::input::read_diagram;
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::new_file::is_stdout;
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::wording::count;
use crate::export::LeftOut;
use crate::{Filter, PatternQuery, Store};

/// Write games out: all of them, or those that have a position or a pattern
#[derive(Debug, clap::Args)]
#[command(mut_group("position", |group| group.arg("pattern").required(false)))]
#[command(mut_arg("size", |size| size.help("Played on this board, which is also that of --moves or --pattern: 19, 9, 9x5")))]
#[command(mut_arg("move_number", |number| number.requires("sgf")))]
#[command(after_help = "\
Examples:
  okonomi export go.okonomi --format sgf --out all.sgf
  okonomi export go.okonomi --game 7,12 --out two.sgf
  okonomi export go.okonomi --moves \"Q16 D4\" --split --out folder
  okonomi export go.okonomi --pattern corner.txt --swap-colors --out corner.sgf
  okonomi export go.okonomi --format sgf --out - --player shusaku --main-line
  okonomi export go.okonomi --format parquet --out tables")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// What to write [default: parquet if PATH ends in .parquet, else sgf]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// A path that does not exist yet; - is standard output
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Write a file for each game, into a new folder
    #[arg(long)]
    split: bool,
    /// Only the games that have this pattern, as in `search`; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "rect")]
    pattern: Option<PathBuf>,
    /// Only this rectangle of the position must match, as in `search`: A19:G13
    #[arg(long, value_name = "CORNER:CORNER")]
    rect: Option<String>,
    /// Only if the moves in the rectangle were played in this order, as in `search`
    #[arg(long, requires = "rect")]
    in_order: bool,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// One collection in UTF-8
    Sgf,
    /// A folder of tables for DuckDB and Spark; needs the parquet feature
    Parquet,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = Store::open(&self.store)?;
        let is_named_parquet = self.out.extension().is_some_and(|end| end.eq_ignore_ascii_case("parquet"));
        let format = self.format.unwrap_or(if is_named_parquet { Format::Parquet } else { Format::Sgf });
        if is_stdout(&self.out) && (format != Format::Sgf || out.is_json() || self.split) {
            return Err(Failure::usage("--out - prints SGF, and nothing else"));
        }
        if self.split && format != Format::Sgf {
            return Err(Failure::usage("--split writes SGF files"));
        }
        let filter = self.chosen(&store)?;
        tell_names(&store, &self.filter)?;
        if is_stdout(&self.out) {
            warn_of(store.left_out_of_sgf(&filter)?);
            return store.to_sgf(&filter).try_for_each(|text| out.verbatim(&text?));
        }
        let report = match format {
            Format::Sgf if self.split => store.export_sgf_files(&self.out, &filter)?,
            Format::Sgf => store.export_sgf(&self.out, &filter)?,
            #[cfg(feature = "parquet")]
            Format::Parquet => store.export_parquet(&self.out, &filter)?,
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => return Err(Failure::not_built("Parquet", "parquet")),
        };
        if !report.ambiguous_sizes.is_empty() {
            let sizes = report.ambiguous_sizes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            let remedy = "in queries, match width and height as well as state";
            note("warning", format_args!("boards of different sizes ({sizes}) can pack alike: {remedy}"));
        }
        warn_of(report.left_out.unwrap_or_default());
        if report.games == 0 {
            note("warning", "there was no game to export");
        }
        out.print_with(&report, |out, report| {
            out.text(format_args!("Exported {} ({})", count(report.games, "game"), HumanBytes(report.bytes)))
        })
    }

    fn chosen(&self, store: &Store) -> CommandResult<Filter> {
        let pattern = self.pattern.as_deref().map(read_diagram).transpose()?;
        let mut shape = Shape { pattern, rect: self.rect.clone(), ..Shape::default() };
        let mut position = PositionRequest::default();
        if self.position.is_given() {
            position = self.position.request(&self.filter)?;
        } else if self.rect.is_some() {
            return Err(Failure::usage("--rect needs a position: --moves, --board, --sgf or --node"));
        } else {
            position.size = self.position.size;
        }
        if self.in_order {
            shape.set_order(&self.position.line(Some(store), &self.filter)?);
        }
        Ok(self.selection.to_filter(
            store,
            &position,
            &shape,
            PatternQuery::new().filter(self.filter.clone()),
        )?)
    }
}

fn warn_of(left_out: LeftOut) {
    let kinds = [
        (left_out.data_comments + left_out.position_comments, "", "data comment"),
        (left_out.games_with_data, "the data on the moves of ", "game"),
        (left_out.explored_positions, "", "explored position"),
    ];
    let present = kinds.into_iter().filter(|&(number, ..)| number > 0);
    let phrases: Vec<_> =
        present.map(|(number, before, noun)| format!("{before}{}", count(number, noun))).collect();
    if !phrases.is_empty() {
        note(
            "warning",
            format_args!("SGF cannot carry {}; `backup` and `merge` keep everything", phrases.join(", ")),
        );
    }
}
