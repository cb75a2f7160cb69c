//! `okonomi search`.

use std::path::PathBuf;

use okonomi::api::{
    self, ContinuationLine, HitCommentLine, HitLine, Page, SearchReply, SearchRequest, Sharing,
};
use okonomi::go::{Area, Point};
use okonomi::{Pattern, Size, Store};

use crate::failure::CommandResult;
use crate::output::Output;
use crate::peers::{PeerArgs, Question};
use crate::shared::chart::print_years;
use crate::shared::drawing::LETTERS;
use crate::shared::input::read_diagram;
use crate::shared::listing::{print_comment_at, print_matches, print_more_comments};
use crate::shared::position::PositionArgs;
use crate::shared::wording::{count, player_column, player_heading, player_wins, win_rate, wins};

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
    request: SearchRequest,
    #[command(flatten)]
    peers: PeerArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = self.store.map(Store::open).transpose()?;
        let mut request = self.request;
        if let Some(path) = &self.pattern {
            request.pattern = Some(read_diagram(path)?);
            request.position.size = self.position.size;
        } else {
            request.rect = self.rect;
            request.position.board =
                Some(self.position.resolve(store.as_ref(), &request.filters.to_filter())?);
        }
        let (pattern, size) =
            request.resolve_with(|position| Ok(position.board.unwrap_or_default().board))?;
        let search = Search { area: request.area(size)?, request, pattern, size };
        self.peers.run(out, store.as_ref(), &search)
    }
}

struct Search {
    request: SearchRequest,
    pattern: Pattern,
    size: Size,
    area: Option<Area>,
}

impl Question for Search {
    type Request = SearchRequest;
    type Reply = SearchReply;
    const ROUTE: &str = "search";

    fn page(&self) -> Page {
        self.request.page
    }

    fn request(&self, page: Page, sharing: Sharing) -> SearchRequest {
        let mut request = self.request.clone();
        request.page = page;
        request.filters.exact |= sharing.exact;
        request.sharing = sharing;
        request
    }

    fn ask_locally(store: &Store, request: &SearchRequest) -> okonomi::Result<SearchReply> {
        api::search(store, request)
    }

    fn accept(&self, mut reply: SearchReply) -> Result<SearchReply, String> {
        for next in &mut reply.continuations {
            next.point =
                self.area.zip(Point::new(next.x, next.y)).and_then(|(area, point)| area.point_at(point));
        }
        reply.nonsense(self.size, self.pattern.size(), self.page()).map_or(Ok(reply), Err)
    }

    fn print_counts(&self, out: &mut Output, found: &SearchReply) -> CommandResult {
        out.text(draw(&self.pattern, &found.continuations))?;
        let wins = wins(found.black_wins, found.white_wins);
        let player = player_wins(found.player_wins, found.player_losses);
        out.text(format_args!("{}, {}{wins}{player}", count(found.games, "game"), count(found.hits, "hit")))?;
        print_continuations(out, found, self.size)?;
        if let Some(years) = &found.years {
            let lettered = found.continuations.iter().zip(LETTERS.chars());
            let moves = lettered
                .filter_map(|(next, letter)| Some((label(next, letter, self.size), next.years.as_deref()?)));
            print_years(out, years, moves)?;
        } else if !found.decades.is_empty() {
            out.text("\ndecade     games")?;
            for decade in &found.decades {
                out.text(format_args!("{:>5}s {:>9}", decade.year, decade.games))?;
            }
        }
        Ok(())
    }

    fn print_lists(&self, out: &mut Output, found: &SearchReply, rest: &SearchReply) -> CommandResult {
        found.comments.iter().try_for_each(|comment| print_hit_comment(out, comment, self.size))?;
        if found.more_comments {
            print_more_comments(out, self.page(), found.next_offset)?;
        }
        let line = |hit: &HitLine| {
            let mut line = hit.place.clone();
            line.swapped = Some(hit.swapped);
            line
        };
        print_matches(
            out,
            &rest.matches.iter().map(line).collect::<Vec<_>>(),
            self.page().offset(),
            rest.hits,
        )
    }
}

fn print_hit_comment(out: &mut Output, found: &HitCommentLine, size: Size) -> CommandResult {
    let place = match found.comment.game.zip(found.comment.node) {
        Some((game, node)) => {
            let when = if node == found.hit { "at a hit" } else { "just after a hit" };
            format!("in game {game}, move {} (node {node}), {when}", found.move_number)
        }
        None => format!("on a position at or just after node {}", found.hit),
    };
    print_comment_at(out, &found.comment, &place, size)
}

/// A continuation's letter and its point: on the board if that is known, and otherwise in the diagram.
fn label(next: &ContinuationLine, letter: char, size: Size) -> String {
    match next.point {
        Some(point) => format!("{letter}  {}", point.name(size)),
        None => format!("{letter}  {},{}", next.x, next.y),
    }
}

/// The pattern with its borders. Letters cover empty points and wildcards, but no stones.
fn draw(pattern: &Pattern, continuations: &[ContinuationLine]) -> String {
    let mut points = pattern.size().points();
    let letter = |x: u8, y: u8| {
        let mut lettered = continuations.iter().zip(LETTERS.chars());
        lettered.find(|(next, _)| (next.x, next.y) == (x, y)).map(|(_, letter)| letter)
    };
    let lettered = |symbol: char| match symbol {
        '+' | '-' | '|' | ' ' | '\n' => symbol,
        _ => points
            .next()
            .filter(|_| !matches!(symbol, 'X' | 'O'))
            .and_then(|point| letter(point.x(), point.y()))
            .unwrap_or(symbol),
    };
    let diagram = pattern.to_string();
    let rows = diagram.split_inclusive('\n').filter(|line| !line.starts_with("$$"));
    rows.flat_map(str::chars).map(lettered).collect()
}

fn print_continuations(out: &mut Output, found: &SearchReply, size: Size) -> CommandResult {
    let continuations = &found.continuations;
    if let Some(first) = continuations.first() {
        let point = if first.point.is_some() { "point" } else { "x,y" };
        let player = player_heading(found.player_wins);
        out.text(format_args!(
            "\n   {point:<6} next      hits  Black wins  White wins  after play elsewhere{player}"
        ))?;
    }
    for (next, letter) in continuations.iter().zip(LETTERS.chars()) {
        let mut place = label(next, letter, size);
        let by_color = [('B', next.black, &next.by_black), ('W', next.white, &next.by_white)];
        for (color, hits, sequel) in by_color.into_iter().filter(|&(_, hits, _)| hits > 0) {
            out.text(format_args!(
                "{:<9} {color} {hits:>12} {:>11} {:>11} {:>21}{}",
                std::mem::take(&mut place),
                win_rate(sequel.black_wins, sequel.white_wins),
                win_rate(sequel.white_wins, sequel.black_wins),
                sequel.after_elsewhere,
                player_column(sequel.player_wins, sequel.player_losses),
            ))?;
        }
    }
    match continuations.len().saturating_sub(LETTERS.len()) {
        0 => Ok(()),
        left => out.text(format_args!("{} with --json", count(left as u64, "more continuation"))),
    }
}
