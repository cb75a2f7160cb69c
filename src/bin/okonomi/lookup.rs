//! `okonomi lookup`.

use std::path::PathBuf;

use okonomi::api::{self, Dated, Page, Reply, Sharing};
use okonomi::lookup::{NextMove, Summary};
use okonomi::{Filter, Move, Position, Query, Size, Store};
use serde_json::{Value, json};

use crate::failure::CommandResult;
use crate::output::Output;
use crate::peers::{PeerArgs, Question};
use crate::shared::chart::print_years;
use crate::shared::drawing::{LETTERS, Lettering, draw};
use crate::shared::position::PositionArgs;
use crate::shared::wording::{count, player_heading, result_columns, wins};

/// Find a position: its next moves, win rates, comments and games
#[derive(Debug, clap::Args)]
#[command(mut_arg("limit", |arg| arg.help("List this many comments and this many matches [default: 20]")))]
#[command(mut_arg("offset", |arg| arg.help("Pass over this many of each first [default: 0]")))]
#[command(after_help = "\
Examples:
  okonomi lookup go.okonomi --moves \"Q16 D4\"
  okonomi lookup go.okonomi --moves E5 --size 9 --to-play W
  okonomi lookup go.okonomi --board diagram.txt --since 2016 --min-rank 7p
  okonomi lookup go.okonomi --moves \"Q16 D4\" --by-year --sort newest
  okonomi lookup go.okonomi --sgf game.sgf --move 12 --json
  okonomi lookup --moves Q16 --peer http://127.0.0.1:1919")]
pub struct Args {
    /// The store's folder; with --peer it may be left out
    #[arg(required_unless_present = "peer")]
    store: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    peers: PeerArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = self.store.map(Store::open).transpose()?;
        let position = self.position.resolve(store.as_ref(), &self.query.filter)?;
        self.peers.run(out, store.as_ref(), &Lookup { position, query: self.query }, self.page)
    }
}

struct Lookup {
    position: Position,
    query: Query,
}

impl Question for Lookup {
    type Next = NextMove;

    fn size(&self) -> Size {
        self.position.board.size()
    }

    fn for_peers(&self) -> (&str, [Value; 2], &Filter) {
        ("lookup", [json!({ "board": self.position }), json!(self.query)], &self.query.filter)
    }

    fn ask(&self, store: &Store, page: Page, sharing: Sharing) -> okonomi::Result<Reply> {
        api::lookup(
            store,
            &self.position.board,
            &self.query.clone().filter(sharing.filter),
            page,
            sharing.roster,
        )
    }

    fn nonsense(&self, reply: &Reply, page: Page) -> Option<&str> {
        reply.nonsense(self.size(), self.size(), Some(&self.position.board), page)
    }

    fn print_counts(&self, out: &mut Output, found: &Reply) -> CommandResult {
        let Summary { games, hits, results, moves, years, .. } = &found.summary;
        let name = |played: Move| format!("{} {}", played.color, played.name(self.size()));
        let mut letters = Lettering::default();
        let mut rows = Vec::new();
        for Dated { next, .. } in moves.iter().take(LETTERS.len()) {
            let letter = next.played.point.and_then(|point| letters.assign(point)).unwrap_or(' ');
            let [sides, player] = result_columns(next.results);
            rows.push(format!("{letter}  {:<6} {:>8} {sides}{player}", name(next.played), next.games));
        }
        out.text(draw(&self.position.board, &letters, None))?;
        out.text(format_args!(
            "\n{}, {}{}",
            count(*games, "game"),
            count(*hits, "occurrence"),
            wins(*results)
        ))?;
        if !rows.is_empty() {
            let player = player_heading(*results);
            out.text(format_args!(
                "\n   next      games  Black wins  White wins{player}\n{}",
                rows.join("\n")
            ))?;
        }
        if moves.len() > rows.len() {
            out.text(format_args!("{} with --json", count((moves.len() - rows.len()) as u64, "more move")))?;
        }
        let named = moves
            .iter()
            .filter_map(|dated| Some((format!("   {}", name(dated.next.played)), dated.years.as_deref()?)));
        years.as_ref().map_or(Ok(()), |years| print_years(out, years, named))
    }
}
