//! `okonomi games`.

use std::fmt;
use std::path::PathBuf;

use okonomi::Store;

use crate::failure::Outcome;
use crate::json::{DuplicateGroup, GameLine};
use crate::output::Output;
use crate::shared::drawing::{Lettering, draw};
use crate::shared::filters::SizedFilterArgs;
use crate::shared::wording::name;

/// List the games of a store
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi games go.okonomi --player shusaku --winner B
  okonomi games go.okonomi --size 9 --final --json
  okonomi games go.okonomi --duplicates")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Add the stones at the end of each main line
    #[arg(long = "final")]
    with_stones: bool,
    /// List groups of games that are identical or have the same moves under some symmetry
    #[arg(long, conflicts_with = "with_stones")]
    duplicates: bool,
    #[command(flatten)]
    filters: SizedFilterArgs,
}

const HEADING: &str = "     id  date        size   moves  result   black - white  (file)";

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let (store, filter) = (Store::open(&self.store)?, self.filters.filter());
        if !out.is_json() {
            out.text(HEADING)?;
        }
        if self.duplicates {
            return store
                .duplicates(&filter)?
                .iter()
                .try_for_each(|ids| out.print(&DuplicateGroup::of(&store, ids)?));
        }
        for entry in store.games(&filter) {
            let entry = entry?;
            let board = self.with_stones.then(|| store.board(entry.end)).transpose()?;
            out.print(&GameLine::new(entry, board.as_ref()))?;
            if let Some(board) = board.filter(|_| !out.is_json()) {
                out.text(format_args!("{}\n", draw(&board, &Lettering::default())))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for GameLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let date = self.date.map_or("?".to_owned(), |date| date.to_string());
        let result = self.result.map_or("?".to_owned(), |result| result.to_string());
        let size = format!("{}x{}", self.size[0], self.size[1]);
        let [black, white] = [&self.black, &self.white].map(|player| name(player.as_deref()));
        write!(f, "{:>7}  {date:<10}  {size:<5} {:>6}  {result:<8} {black} - {white}", self.id, self.moves)?;
        match (self.file.as_deref(), self.index) {
            (None, _) => Ok(()),
            (file, 0) => write!(f, "  ({})", name(file)),
            (file, index) => write!(f, "  ({}, index {index})", name(file)),
        }
    }
}

impl fmt::Display for DuplicateGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.games.iter().try_for_each(|game| writeln!(f, "{game}"))
    }
}
