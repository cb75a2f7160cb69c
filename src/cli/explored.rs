//! `okonomi explored`.

use std::path::PathBuf;

use crate::api::{self, ExploredLine, Given};
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::evaluation::evaluation_text;
use crate::cli::shared::listing::value_text;
use crate::study::Figure;
use crate::{Filter, Size, Store};

/// List the positions for which an engine has stored values, in no useful order
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi explored go.okonomi --limit 5
  okonomi explored go.okonomi --size 9 --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Only those on this board: 19, 9, 9x5
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// The most to list [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = Store::open(&self.store)?;
        let filter = Filter::new().given(self.size, Filter::size);
        for line in api::explored(&store, &filter).take(self.limit.unwrap_or(usize::MAX)) {
            out.print_with(&line?, |out, ExploredLine { board, value, evaluation, .. }| {
                out.text(Figure::new(board))?;
                let text = evaluation.as_ref().map(evaluation_text);
                out.text(format_args!("{}\n", text.unwrap_or_else(|| value_text(value, board.size()))))
            })?;
        }
        Ok(())
    }
}
