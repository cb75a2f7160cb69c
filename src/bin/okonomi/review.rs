//! `okonomi review`.

use std::path::PathBuf;

use okonomi::lookup::Results;
use okonomi::sgf::Encoding;
use okonomi::study::{CornerReview, Review, ReviewQuery, ReviewedMove};
use okonomi::{Color, Filter, Game, GameId, Move, Size, Store, api};

use crate::failure::{CommandResult, Failure};
use crate::output::Output;
use crate::shared::drawing::{Lettering, draw};
use crate::shared::evaluation::{lead, points};
use crate::shared::listing::warn_of_names;
use crate::shared::wording::{count, win_rate};
use crate::shared::{input, new_file};

/// The most moves that are listed in place of a novelty.
const MAX_INSTEAD: usize = 5;

/// Find where a game left known play, what was played there instead, and its mistakes
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("reviewed").args(["sgf", "game"]).required(true))]
#[command(after_help = "\
A corner is a quarter of the board. It is compared with every corner of the games, with either colour first.
If the store has the game, it is not compared with itself.

Examples:
  okonomi review go.okonomi --sgf mine.sgf
  okonomi review go.okonomi --sgf mine.sgf --since 2017 --out reviewed.sgf
  okonomi review go.okonomi --game 7 --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// The main line of the first game in an SGF, GIB, NGF or UGF file; - is standard input
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The encoding of --sgf, whatever it declares: utf-8, gbk, shift_jis, euc-kr, ...
    #[arg(long, value_name = "LABEL", conflicts_with = "game")]
    encoding: Option<Encoding>,
    /// Instead, a game of the store, which is compared with the others
    #[arg(long, value_name = "ID")]
    game: Option<GameId>,
    /// Write a copy of the game with the review as comments and variations; - is standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    filter: Filter,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let file = self.out.as_ref().map(|path| new_file::stage(out, path)).transpose()?;
        let store = Store::open(&self.store)?;
        let game = match (&self.sgf, self.game) {
            (Some(path), _) => input::read_game(path, self.encoding)?,
            (None, id) => store.game(id.ok_or_else(|| Failure::usage("give --sgf or --game"))?)?,
        };
        let mut reply =
            api::review(&store, &game, &ReviewQuery::new().filter(self.filter), self.out.is_some())?;
        warn_of_names(&reply.names);
        match file.zip(reply.sgf.take()) {
            Some((Some(file), sgf)) => file.write(sgf.as_bytes())?,
            Some((None, sgf)) => return out.verbatim(&sgf),
            None => {}
        }
        out.print_with(&reply, |out, reply| {
            print(out, &game, &reply.review)?;
            print_mistakes(out, &reply.review, game.size())
        })
    }
}

/// A move that was played instead: how often, and who won.
type Instead = (Move, u64, Results);

fn print(out: &mut Output, game: &Game, review: &Review) -> CommandResult {
    let size = game.size();
    if review.games == 0 {
        return out
            .text(format_args!("There is no game to compare it with: the filters keep no other on {size}."));
    }
    let novelty = review.moves.iter().find(|reviewed| reviewed.games == 0);
    let mut letters = Lettering::default();
    let mut rows = Vec::new();
    if let Some(novelty) = novelty {
        let instead = novelty.known.iter().map(|it| (it.played, it.games, it.results));
        rows = table(instead, "games", size, |played| played.point.and_then(|point| letters.assign(point)));
        if let Some(board) = game.board_at_move(novelty.move_number as usize) {
            out.text(format_args!("{}\n", draw(&board, &letters, novelty.played.point)))?;
        }
    }
    out.text(format_args!("Whole board: {}", verdict(&review.moves, size)))?;
    rows.iter().try_for_each(|row| out.text(row))?;
    let after_novelty = review.moves.iter().skip_while(|reviewed| reviewed.games > 0);
    if let Some(last) = after_novelty.filter(|reviewed| reviewed.games > 0).last() {
        out.text(format_args!(
            "It came back to known play, which it last had at move {}.",
            last.move_number
        ))?;
    }
    review.corners.iter().try_for_each(|corner| print_corner(out, corner, size))
}

fn print_mistakes(out: &mut Output, review: &Review, size: Size) -> CommandResult {
    let mut gap = "\n";
    for color in [Color::Black, Color::White] {
        let own = || review.moves.iter().filter(|it| it.played.color == color);
        let losses: Vec<f64> = own().filter_map(|it| it.verdict.points_lost).collect();
        if !losses.is_empty() {
            let mean = losses.iter().sum::<f64>() / losses.len() as f64;
            let share = format!("{} of {}", losses.len(), count(own().count() as u64, "move"));
            out.text(format_args!("{gap}{color:?} lost {mean:.2} points a move, with {share} analysed."))?;
            gap = "";
        }
    }
    if !review.mistakes.is_empty() {
        out.text("\n   move  played    lost  lead after  the engine's line")?;
    }
    for &number in &review.mistakes {
        let ReviewedMove { played, verdict, .. } = &review.moves[number as usize - 1];
        let lost = verdict.points_lost.unwrap_or_default();
        let line = verdict.best.as_ref().map(|best| points(&best.line, size)).unwrap_or_default();
        let name = format!("{} {}", played.color, played.name(size));
        out.text(
            format!("{number:>7}  {name:<6} {lost:>7.1} {:>11}  {line}", lead(verdict.black_lead)).trim_end(),
        )?;
    }
    Ok(())
}

fn print_corner(out: &mut Output, corner: &CornerReview, size: Size) -> CommandResult {
    out.text(format_args!(
        "\nThe {} corner, {}: {}",
        corner.name,
        corner.area.name(size),
        verdict(&corner.moves, size)
    ))?;
    let Some(novelty) = corner.moves.iter().find(|reviewed| reviewed.games == 0) else { return Ok(()) };
    let instead = novelty.known.iter().map(|it| (it.played, it.hits, it.results));
    table(instead, "hits", size, |_| None).iter().try_for_each(|row| out.text(row))
}

fn verdict<Known>(moves: &[ReviewedMove<Known>], size: Size) -> String {
    let last_known = moves.iter().take_while(|reviewed| reviewed.games > 0).last();
    let known = last_known
        .map(|last| format!("known up to move {} ({})", last.move_number, count(last.games, "game")));
    let novelty = moves.iter().find(|reviewed| reviewed.games == 0).map(|new| {
        format!("move {}, {} {}, is new", new.move_number, new.played.color, new.played.name(size))
    });
    match (known, novelty) {
        (Some(known), Some(novelty)) => format!("{known}; {novelty}."),
        (Some(known), None) => format!("{known}, which is the last."),
        (None, Some(novelty)) => format!("{novelty}."),
        (None, None) => "no move.".to_owned(),
    }
}

/// A heading and a row for each of the first moves; nothing if there are none.
fn table(
    instead: impl Iterator<Item = Instead>,
    noun: &str,
    size: Size,
    mut letter: impl FnMut(Move) -> Option<char>,
) -> Vec<String> {
    let mut rows = Vec::new();
    for (played, times, results) in instead.take(MAX_INSTEAD) {
        if rows.is_empty() {
            rows.push(format!("   instead {noun:>7}  Black wins"));
        }
        let letter = letter(played).unwrap_or(' ');
        rows.push(format!(
            "{letter}  {} {:<4} {times:>8} {:>11}",
            played.color,
            played.name(size),
            win_rate(results.black_wins, results.white_wins)
        ));
    }
    rows
}
