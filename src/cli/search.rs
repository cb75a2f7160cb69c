//! `okonomi search`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::analysis::Evaluation;
use crate::api::{self, Dated, Given, Page, Reply, Shape, Sharing};
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::peers::{PeerArgs, Question};
use crate::cli::shared::chart::print_years;
use crate::cli::shared::drawing::SvgArgs;
use crate::cli::shared::input::read_diagram;
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::wording::{count, percent, player_heading, result_columns, wins};
use crate::go::{Area, Point};
use crate::lookup::Summary;
use crate::search::{Continuation, Order, Sequel};
use crate::study::{Figure, pattern_in};
use crate::{Filter, Move, Pattern, PatternQuery, Size, Store};

/// The most orders that are listed for people.
const MAX_ORDERS: usize = 20;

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
  okonomi search go.okonomi --moves \"D16 C17 D17 C16\" --rect A19:G13 --in-order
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
    /// Only where the moves in the rectangle were played in this order, whatever came between them outside it
    #[arg(long, conflicts_with_all = ["pattern", "board"])]
    in_order: bool,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    query: PatternQuery,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    pub svg: SvgArgs,
    #[command(flatten)]
    peers: PeerArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let sheet = self.svg.open(out)?;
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
        let order =
            self.in_order.then(|| self.position.line(store.as_ref(), &self.query.filter)).transpose()?;
        let origin = area.map(Area::top_left);
        let mut shape = Shape {
            pattern: Some(pattern.clone()),
            origin: origin.filter(|_| self.in_order || self.query.orders),
            ..Shape::default()
        };
        order.iter().for_each(|moves| shape.set_order(moves));
        let query =
            self.query.size(size).given(origin, PatternQuery::origin).given(order, PatternQuery::in_order);
        self.peers.run(out, store.as_ref(), &Search { pattern, size, area, shape, query }, self.page, sheet)
    }
}

struct Search {
    pattern: Pattern,
    size: Size,
    area: Option<Area>,
    /// The pattern and its order, as peers get them.
    shape: Shape,
    query: PatternQuery,
}

impl Question for Search {
    type Next = Continuation;

    fn size(&self) -> Size {
        self.size
    }

    fn for_peers(&self) -> (&str, [Value; 2], &Filter) {
        let mut shape = json!(self.shape);
        shape["size"] = json!(self.size);
        ("search", [shape, json!(self.query)], &self.query.filter)
    }

    fn ask(&self, store: &Store, page: Page, sharing: Sharing) -> crate::Result<Reply<Continuation>> {
        api::search(store, &self.pattern, &self.query.clone().filter(sharing.filter), page, sharing.roster)
    }

    fn nonsense(&self, reply: &Reply<Continuation>, page: Page) -> Option<&str> {
        reply.nonsense(self.size, self.pattern.size(), None, page)
    }

    fn figure(&self, reply: &Reply<Continuation>) -> Figure {
        reply.figure(&self.pattern, self.size, self.area.map(Area::top_left))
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
            moves
                .iter()
                .zip(Figure::LETTERS.chars())
                .map(|(dated, letter)| (self.label(&dated.next, letter), dated))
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
        if moves.len() > Figure::LETTERS.len() {
            out.text(format_args!(
                "{} with --json",
                count((moves.len() - Figure::LETTERS.len()) as u64, "more continuation")
            ))?;
        }
        found.orders.iter().try_for_each(|orders| self.print_orders(out, orders, *hits))?;
        let named = labelled().filter_map(|(label, dated)| Some((label, dated.years.as_deref()?)));
        years.as_ref().map_or(Ok(()), |years| print_years(out, years, named))
    }
}

impl Search {
    /// A continuation's letter and its point.
    fn label(&self, next: &Continuation, letter: char) -> String {
        format!(
            "{letter}  {}",
            self.name(self.area.and_then(|area| area.point_at(next.point())).unwrap_or(next.point()))
        )
    }

    /// For a point of the board if that is known, and otherwise of the diagram.
    fn name(&self, point: Point) -> String {
        if self.area.is_some() { point.name(self.size) } else { format!("{},{}", point.x(), point.y()) }
    }

    fn print_orders(&self, out: &mut Output, orders: &[Order], all: u64) -> CommandResult {
        out.text("\n     hits   share  order; a pass is play elsewhere")?;
        for Order { moves, hits, .. } in orders.iter().take(MAX_ORDERS) {
            let name = |played: &Move| {
                format!("{}:{}", played.color, played.point.map_or("pass".to_owned(), |it| self.name(it)))
            };
            let moves: Vec<String> = moves.iter().map(name).collect();
            out.text(format_args!("{hits:>9} {:>7}  {}", percent(*hits, all), moves.join(" ")))?;
        }
        match orders.len().saturating_sub(MAX_ORDERS) {
            0 => Ok(()),
            left => out.text(format_args!("{} with --json", count(left as u64, "more order"))),
        }
    }
}

/// The pattern with its borders. Letters cover empty points and wildcards, but no stones.
fn draw(pattern: &Pattern, continuations: &[Dated<Continuation>]) -> String {
    let mut points = pattern.size().points();
    let letter = |point: Point| {
        let mut lettered = continuations.iter().zip(Figure::LETTERS.chars());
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
