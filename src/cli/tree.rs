//! `okonomi tree`.

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::failure::CommandResult;
use crate::cli::output::{Output, escape, note};
use crate::cli::shared::listing::warn_of_names;
use crate::cli::shared::new_file;
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::wording::count;
use crate::study::TreeQuery;
use crate::{Store, api};

/// Write the lines that were played from a position, or in a corner, as an SGF file
#[derive(Debug, clap::Args)]
#[command(mut_arg("anchor", |anchor| anchor.requires("rect")))]
#[command(after_help = "\
The most played move comes first. Each node says its games, wins, first and last year, and an example game.
A position that another line reaches too is noted, and followed only once. With --rect, a pass is a move elsewhere.

Examples:
  okonomi tree go.okonomi --moves \"\" --depth 8 --min-games 50 --out openings.sgf
  okonomi tree go.okonomi --moves \"D16 C17\" --rect A19:K10 --since 2017 --branches 3 --out sansan.sgf")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// A file that does not exist yet; - is standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Follow only the play in this rectangle, in any corner or side that it fits: A19:K10
    #[arg(long, value_name = "CORNER:CORNER")]
    rect: Option<String>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    query: TreeQuery,
}

#[derive(Debug, Serialize)]
struct Written {
    nodes: usize,
    complete: bool,
    timed_out: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let file = new_file::stage(out, &self.out)?;
        let store = Store::open(&self.store)?;
        let position = self.position.resolve(Some(&store), &self.query.filter)?;
        let has_usual_size = self.query.max_nodes == TreeQuery::USUAL_NODES;
        let tree = api::tree(&store, &position, self.rect.as_deref(), self.query)?;
        warn_of_names(&tree.names);
        if tree.timed_out {
            note("warning", "the time ran out, so the tree has only the most played moves");
        } else if !tree.complete && has_usual_size {
            note("warning", "the tree has only the most played moves; --max-nodes allows more");
        }
        let Some(file) = file else { return out.verbatim(&tree.sgf) };
        file.write(tree.sgf.as_bytes())?;
        out.print_with(
            &Written { nodes: tree.nodes, complete: tree.complete, timed_out: tree.timed_out },
            |out, _| {
                let nodes = count(tree.nodes as u64, "node");
                out.text(format_args!("Wrote {nodes} to {}", escape(&self.out.display().to_string())))
            },
        )
    }
}
