//! `okonomi similar`.

use std::path::PathBuf;

use crate::api::{self, MatchLine, Page};
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::drawing::SvgArgs;
use crate::cli::shared::listing::{players_text, warn_of_names};
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::wording::move_name;
use crate::study::{Figure, SimilarGame};
use crate::{Board, Filter, Store};

/// Find the games that came nearest to a position, where they differ, and what was played next
#[derive(Debug, clap::Args)]
#[command(mut_arg("limit", |arg| arg.help("List this many games [default: 10]")))]
#[command(after_help = "\
The distance is the number of points that differ, at the game's nearest move and under the best symmetry.

Examples:
  okonomi similar go.okonomi --sgf mine.sgf --move 30
  okonomi similar go.okonomi --board diagram.txt --since 2017 --limit 4 --svg similar.svg")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    svg: SvgArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let sheet = self.svg.open(out)?;
        let store = Store::open(&self.store)?;
        let board = self.position.resolve(Some(&store), &self.filter)?.board;
        let reply = api::similar(&store, &board, &self.filter, self.page)?;
        warn_of_names(&reply.names);
        let figures = || reply.games.iter().map(|game| game.figure(&store, &board)).collect();
        sheet.finish(out, figures, |out| {
            reply
                .games
                .iter()
                .try_for_each(|game| out.print_with(game, |out, game| print(out, game, &board)))?;
            match (out.is_json() || self.page.limit == Some(0), reply.games.is_empty()) {
                (true, _) => Ok(()),
                (_, true) => out.text(format_args!("No game on {} is left to list.", board.size())),
                _ => out.text("Only the game has # (black) and @ (white). Only your board has x and o."),
            }
        })
    }
}

fn print(out: &mut Output, line: &MatchLine<SimilarGame>, board: &Board) -> CommandResult {
    let SimilarGame { game, node, move_number, distance, next, .. } = line.hit;
    let next = next
        .map_or("the game ends there".to_owned(), |next| format!("next {}", move_name(next, board.size())));
    out.text(format_args!("Distance {distance}: game {game}, move {move_number} (node {node}); {next}"))?;
    out.text(format_args!("{}\n{}\n", players_text(line), Figure::of_similar(board, &line.hit)))
}
