//! `okonomi search`.

use std::path::PathBuf;

use okonomi::analysis::Evaluation;
use okonomi::api::{self, Dated, Page, Reply, Sharing};
use okonomi::go::{Area, Point};
use okonomi::lookup::Summary;
use okonomi::search::{Continuation, Sequel};
use okonomi::study::pattern_in;
use okonomi::{Filter, Pattern, PatternQuery, Size, Store};
use serde_json::{Value, json};

use crate::failure::CommandResult;
use crate::output::Output;
use crate::peers::{PeerArgs, Question};
use crate::shared::chart::print_years;
use crate::shared::drawing::LETTERS;
use crate::shared::input::read_diagram;
use crate::shared::position::PositionArgs;
use crate::shared::wording::{count, player_heading, result_columns, wins};

/// Find a corner, a side or a shape anywhere, and what was played there next
#[derive(Debug, clap::Args)]
#[command(mut_group("position", |group| group.arg("pattern")))]
#[command(mut_arg("size", |size| {
    size.help("The board for --pattern or --moves: 19, 9, 9x5 [default: the diagram's, else 19]")
}))]
#[command(mut_arg("limit", |arg| arg.help("List this many comments and this many hits [default: 20]")))]
#[command(mut_arg("offset", |arg| arg.help("Pass over this many of each first [default: 0]")))]
#[command(after_help = "\
A pattern is rows of X (black), O (white), . (empty), * (anything), x (black or empty) and
o (white or empty). A border of | or - pins it to that edge of the board. A diagram from
Sensei's Library is read too, and x, o and * keep these meanings in it.

Examples:
  okonomi search go.okonomi --pattern corner.txt --swap-colors
  printf 'XO\\nOX\\n' | okonomi search go.okonomi --pattern - --max-move 50
  okonomi search go.okonomi --moves \"D16 Q4 C14\" --rect A19:G12
  okonomi search go.okonomi --node 1234 --rect A19:G13 --next W --json")]
pub struct Args {
    /// The store's folder; with --peer it may be left out
    #[arg(required_unless_present = "peer")]
    store: Option<PathBuf>,
    /// The pattern's diagram; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "move_number")]
    pattern: Option<PathBuf>,
    /// Instead, this rectangle of a position, pinned to the edges that it touches: A19:G13
    #[arg(
        long,
        value_name = "CORNER:CORNER",
        required_unless_present = "pattern",
        conflicts_with = "pattern"
    )]
    rect: Option<String>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    query: PatternQuery,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    peers: PeerArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = self.store.map(Store::open).transpose()?;
        let (pattern, size, area) = match &self.pattern {
            Some(path) => {
                let pattern: Pattern = read_diagram(path)?;
                let size = self.position.size.or(pattern.board_size()).unwrap_or_default();
                (pattern, size, None)
            }
            None => {
                let board = self.position.resolve(store.as_ref(), &self.query.filter)?.board;
                let area = api::area(&self.rect.unwrap_or_default(), board.size())?;
                (pattern_in(&board, area)?, board.size(), Some(area))
            }
        };
        let search = Search { pattern, size, area, query: self.query.size(size) };
        self.peers.run(out, store.as_ref(), &search, self.page)
    }
}

struct Search {
    pattern: Pattern,
    size: Size,
    area: Option<Area>,
    query: PatternQuery,
}

impl Question for Search {
    type Next = Continuation;

    fn size(&self) -> Size {
        self.size
    }

    fn for_peers(&self) -> (&str, [Value; 2], &Filter) {
        (
            "search",
            [json!({ "pattern": self.pattern, "size": self.size }), json!(self.query)],
            &self.query.filter,
        )
    }

    fn ask(&self, store: &Store, page: Page, sharing: Sharing) -> okonomi::Result<Reply<Continuation>> {
        api::search(store, &self.pattern, &self.query.clone().filter(sharing.filter), page, sharing.roster)
    }

    fn nonsense(&self, reply: &Reply<Continuation>, page: Page) -> Option<&str> {
        reply.nonsense(self.size, self.pattern.size(), None, page)
    }

    fn print_counts(&self, out: &mut Output, found: &Reply<Continuation>, _: &[Evaluation]) -> CommandResult {
        let Summary { games, hits, results, moves, years, .. } = &found.summary;
        out.text(draw(&self.pattern, moves))?;
        out.text(format_args!("{}, {}{}", count(*games, "game"), count(*hits, "hit"), wins(*results)))?;
        if !moves.is_empty() {
            let point = if self.area.is_some() { "point" } else { "x,y" };
            let player = player_heading(*results);
            out.text(format_args!(
                "\n   {point:<6} next      hits  Black wins  White wins  after play elsewhere{player}"
            ))?;
        }
        let labelled = || {
            moves.iter().zip(LETTERS.chars()).map(|(dated, letter)| (self.label(&dated.next, letter), dated))
        };
        for (mut label, dated) in labelled() {
            for (color, hits, Sequel { after_elsewhere, results, .. }) in dated.next.by_color() {
                let [sides, player] = result_columns(results);
                let label = std::mem::take(&mut label);
                out.text(format_args!(
                    "{label:<9} {color} {hits:>12} {sides} {after_elsewhere:>21}{player}"
                ))?;
            }
        }
        if moves.len() > LETTERS.len() {
            out.text(format_args!(
                "{} with --json",
                count((moves.len() - LETTERS.len()) as u64, "more continuation")
            ))?;
        }
        let named = labelled().filter_map(|(label, dated)| Some((label, dated.years.as_deref()?)));
        years.as_ref().map_or(Ok(()), |years| print_years(out, years, named))
    }
}

impl Search {
    /// A continuation's letter and its point: on the board if that is known, and otherwise in the diagram.
    fn label(&self, next: &Continuation, letter: char) -> String {
        match self.area.and_then(|area| area.point_at(next.point())) {
            Some(point) => format!("{letter}  {}", point.name(self.size)),
            None => format!("{letter}  {},{}", next.x, next.y),
        }
    }
}

/// The pattern with its borders. Letters cover empty points and wildcards, but no stones.
fn draw(pattern: &Pattern, continuations: &[Dated<Continuation>]) -> String {
    let mut points = pattern.size().points();
    let letter = |point: Point| {
        let mut lettered = continuations.iter().zip(LETTERS.chars());
        lettered.find(|(dated, _)| dated.next.point() == point).map(|(_, letter)| letter)
    };
    let lettered = |symbol: char| match symbol {
        '+' | '-' | '|' | ' ' | '\n' => symbol,
        _ => points.next().filter(|_| !matches!(symbol, 'X' | 'O')).and_then(letter).unwrap_or(symbol),
    };
    let diagram = pattern.to_string();
    let rows = diagram.split_inclusive('\n').filter(|line| !line.starts_with("$$"));
    rows.flat_map(str::chars).map(lettered).collect()
}
