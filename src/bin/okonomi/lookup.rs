//! `okonomi lookup`.

use std::path::PathBuf;

use okonomi::{Board, Move, Store};

use crate::failure::{Failure, Outcome};
use crate::json::{Lookup, LookupOptions, PageSize, ValueLine};
use crate::output::Output;
use crate::peers::PeerArgs;
use crate::shared::drawing::{LETTERS, Lettering, draw};
use crate::shared::listing::{data, print_comment, print_matches};
use crate::shared::position::{Place, PositionArgs};
use crate::shared::wording::{count, win_rate, wins};

/// Find a position: its next moves, win rates, comments and games
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi lookup go.okonomi --moves \"Q16 D4\"
  okonomi lookup go.okonomi --moves E5 --size 9 --to-play W
  okonomi lookup go.okonomi --board diagram.txt --since 2016 --min-rank 7p
  okonomi lookup go.okonomi --sgf game.sgf --move 12 --json
  okonomi lookup --moves Q16 --peer http://127.0.0.1:1919")]
pub struct Args {
    /// The store's folder; with --peer it may be left out
    #[arg(required_unless_present = "peer")]
    store: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    options: LookupOptions,
    #[command(flatten)]
    peers: PeerArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let store = self.store.map(Store::open).transpose()?;
        let board = match (self.position.place()?, &store) {
            (Place::Board(board), _) => board,
            (Place::Node(node), Some(store)) => store.board(node)?,
            (Place::Node(_), None) => return Err(Failure::usage("--node needs a local store")),
        };
        let Some(store) = store.as_ref().filter(|_| self.peers.is_empty()) else {
            return self.peers.run(out, store.as_ref(), &board, &self.options);
        };
        let found = Lookup::of(store, &board, &self.options, PageSize::Unbounded)?;
        if out.is_json() { out.json(&found) } else { print(out, &board, &found, self.options.offset()) }
    }
}

fn print(out: &mut Output, board: &Board, found: &Lookup, offset: usize) -> Outcome {
    print_moves(out, board, found)?;
    found.values.iter().try_for_each(|value| print_value(out, value))?;
    found.comments.iter().try_for_each(|comment| print_comment(out, comment, board.size()))?;
    if found.more_comments {
        print_more_comments(out, offset, found.comments.len())?;
    }
    print_matches(out, &found.matches, offset, found.occurrences)
}

pub fn print_value(out: &mut Output, value: &ValueLine) -> Outcome {
    let turned = if value.symmetry == 0 { "" } else { ", stored for a turned board" };
    out.text(format_args!("\nValue with {} to play{turned}: {}", value.to_play, data(&value.bytes.0.0)))
}

/// Says where the next page starts. Pages of no comments lead nowhere.
pub fn print_more_comments(out: &mut Output, offset: usize, page: usize) -> Outcome {
    if page == 0 {
        return Ok(());
    }
    out.text(format_args!("\nMore comments: --offset {}", offset.saturating_add(page)))
}

pub fn print_moves(out: &mut Output, board: &Board, found: &Lookup) -> Outcome {
    let (mut letters, mut rows) = (Lettering::default(), Vec::new());
    for next in found.moves.iter().take(LETTERS.len()) {
        let played = Move { color: next.color.0, point: next.point.0.0 };
        rows.push(format!(
            "{}  {} {:<4} {:>8} {:>11} {:>11}",
            played.point.and_then(|point| letters.assign(point)).unwrap_or(' '),
            played.color,
            played.name(board.size()),
            next.games,
            win_rate(next.black_wins, next.white_wins),
            win_rate(next.white_wins, next.black_wins),
        ));
    }
    out.text(draw(board, &letters))?;
    let wins = wins(found.black_wins, found.white_wins);
    out.text(format_args!(
        "\n{}, {}{wins}",
        count(found.games, "game"),
        count(found.occurrences, "occurrence")
    ))?;
    if !rows.is_empty() {
        out.text(format_args!("\n   next      games  Black wins  White wins\n{}", rows.join("\n")))?;
    }
    match found.moves.len() - rows.len() {
        0 => Ok(()),
        left => out.text(format_args!("{} with --json", count(left as u64, "more move"))),
    }
}
