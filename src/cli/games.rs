//! `okonomi games`.

use std::path::PathBuf;

use serde_json::json;

use crate::api::GameLine;
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::listing::tell_names;
use crate::cli::shared::wording::{count, name, ranked_name};
use crate::games::Sort;
use crate::study::Figure;
use crate::{Filter, Store};

/// List the games of a store
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi games go.okonomi --player shusaku --winner B
  okonomi games go.okonomi --sort newest --limit 10
  okonomi games go.okonomi --size 9 --final --json
  okonomi games go.okonomi --duplicates")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Add the stones at the end of each main line
    #[arg(long = "final")]
    with_stones: bool,
    /// List the games that have several records, each with its lead first
    #[arg(long, conflicts_with_all = ["with_stones", "sort", "limit", "offset"])]
    duplicates: bool,
    /// The order of the games
    #[arg(long, default_value_t, value_name = "id|newest|oldest|strongest")]
    sort: Sort,
    /// List this many games [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Pass over this many first
    #[arg(long, default_value_t, value_name = "N")]
    offset: usize,
    #[command(flatten)]
    filter: Filter,
}

const HEADING: &str = "     id  date        size   moves  result   black - white  (file)";

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = Store::open(&self.store)?;
        if !out.is_json() {
            out.text(HEADING)?;
        }
        if self.duplicates {
            for records in store.duplicates(&self.filter)? {
                let line = |id| Ok(GameLine::new(store.entry(id)?, None));
                let games = records.into_iter().map(line).collect::<CommandResult<Vec<_>>>()?;
                out.print_with(&json!({ "games": games }), |out, _| {
                    games.iter().try_for_each(|game| print(out, game))?;
                    out.text("")
                })?;
            }
            return Ok(());
        }

        let end = self.limit.map_or(usize::MAX, |limit| limit.saturating_add(self.offset));
        let mut listed = 0;
        for (place, entry) in store.games(&self.filter, self.sort).take(end).enumerate() {
            let entry = entry?;
            if place < self.offset {
                continue;
            }
            listed += 1;
            let board = if self.with_stones { Some(store.board(entry.end)?) } else { None };
            out.print_with(&GameLine::new(entry, board.as_ref()), print)?;
            if let Some(board) = board.filter(|_| !out.is_json()) {
                out.text(format_args!("{}\n", Figure::new(&board)))?;
            }
        }
        let total = store.count_games(&self.filter)?;
        tell_names(&store, &self.filter)?;
        let noun = if self.filter.has_option("records") { "record" } else { "game" };
        match listed {
            _ if out.is_json() => Ok(()),
            _ if listed == total => out.text(count(total, noun)),
            _ => out.text(format_args!("{listed} of {}", count(total, noun))),
        }
    }
}

fn print(out: &mut Output, game: &GameLine) -> CommandResult {
    let GameLine { id, moves, .. } = game;
    let date = game.date.map_or("?".to_owned(), |date| date.to_string());
    let result = game.result.map_or("?".to_owned(), |result| result.to_string());
    let size = format!("{}x{}", game.size[0], game.size[1]);
    let black = ranked_name(game.black.as_deref(), game.black_rank);
    let white = ranked_name(game.white.as_deref(), game.white_rank);
    let file = match (game.file.as_deref(), game.index) {
        (None, _) => String::new(),
        (file, 0) => format!("  ({})", name(file)),
        (file, index) => format!("  ({}, index {index})", name(file)),
    };
    let links = match (game.copy_of, game.copies.len() as u64) {
        (Some(lead), _) => format!("  copy of {lead}"),
        (None, 0) => String::new(),
        (None, copies) => format!("  and {}", count(copies, "copy")),
    };
    out.text(format_args!(
        "{id:>7}  {date:<10}  {size:<5} {moves:>6}  {result:<8} {black} - {white}{file}{links}"
    ))
}
