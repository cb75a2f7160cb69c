//! `okonomi review`.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::PathBuf;

use serde::Serialize;

use crate::api::{self, ReviewReply};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, escape, note};
use crate::cli::shared::drawing::SvgArgs;
use crate::cli::shared::evaluation::{lead, points};
use crate::cli::shared::listing::warn_of_names;
use crate::cli::shared::wording::{self, count, move_name, win_rate};
use crate::cli::shared::{input, new_file};
use crate::lookup::Results;
use crate::sgf::Encoding;
use crate::study::{CornerReview, Review, ReviewQuery, ReviewedMove};
use crate::{Color, ErrorKind, Filter, Game, GameId, Move, Size, Store};

/// The most moves that are listed in place of a novelty.
const MAX_INSTEAD: usize = 5;

/// Find where a game left known play, what was played there instead, and its mistakes
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("reviewed").args(["sgf", "files", "game"]).required(true).multiple(true))]
#[command(after_help = "\
A corner is a quarter of the board. It is compared with every corner of the games, with either colour first.
If the store has the game, it is not compared with itself.

Examples:
  okonomi review go.okonomi --sgf mine.sgf
  okonomi review go.okonomi --sgf mine.sgf --since 2017 --out reviewed.sgf
  okonomi review go.okonomi club/*.sgf --out reviewed.sgf
  okonomi review go.okonomi --game 7 --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// SGF, GIB, NGF or UGF files, of whose games each is reviewed; - is standard input
    files: Vec<PathBuf>,
    /// Such a file, which comes before the others; repeatable
    #[arg(long, value_name = "FILE")]
    sgf: Vec<PathBuf>,
    /// The encoding of the files, whatever they declare: utf-8, gbk, shift_jis, euc-kr, ...
    #[arg(long, value_name = "LABEL", conflicts_with = "game")]
    encoding: Option<Encoding>,
    /// Instead, a game of the store, which is compared with the others
    #[arg(long, value_name = "ID", conflicts_with_all = ["sgf", "files"])]
    game: Option<GameId>,
    /// Write a copy of each game with its review as comments and variations; - is standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    svg: SvgArgs,
}

/// Where a game came from.
#[derive(Serialize)]
struct Place<'a> {
    file: Cow<'a, str>,
    index: usize,
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, game {}", self.file, self.index + 1)
    }
}

#[derive(Serialize)]
struct Line<'a> {
    /// A game of the store has none.
    #[serde(flatten)]
    place: Option<Place<'a>>,
    #[serde(flatten)]
    reply: ReviewReply,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        self.svg.require_apart_from(self.out.as_ref())?;
        let mut is_printed = !self.out.iter().chain(&self.svg.svg).any(|path| new_file::is_stdout(path));
        let file = self.out.as_ref().map(|path| new_file::stage(out, path)).transpose()?;
        let sheet = self.svg.open(out)?;
        let store = Store::open(&self.store)?;
        let query = ReviewQuery::new().filter(self.filter);
        let stored = self.game.map(|id| (None, store.game(id).map_err(Failure::from)));
        let paths = input::expand([self.sgf, self.files].concat());
        let read = paths.iter().flat_map(|path| {
            let games = input::read_games(path, self.encoding).enumerate();
            games.map(|(index, game)| {
                (Some(Place { file: input::shown(path).to_string_lossy(), index }), game)
            })
        });
        let mut games = stored.into_iter().chain(read).peekable();
        let first = games.next();
        let is_alone = games.peek().is_none();

        let mut annotated = String::new();
        let mut figures = Vec::new();
        let mut is_first = true;
        let mut failed = 0;
        let mut pass_over = |cause: String| {
            note("error", cause);
            failed += 1;
        };
        for (place, game) in first.into_iter().chain(games) {
            let heading = place.as_ref().filter(|_| !is_alone).map(Place::to_string);
            let game = match game {
                Err(Failure::Failed(cause)) if !is_alone => {
                    pass_over(cause);
                    continue;
                }
                game => game?,
            };
            let mut reply = match (api::review(&store, &game, &query, file.is_some()), &heading) {
                (Err(error), Some(heading)) if error.kind() == ErrorKind::OverLimit => {
                    pass_over(format!("{heading}: {error}"));
                    continue;
                }
                (reply, _) => reply?,
            };
            if is_first {
                warn_of_names(&reply.names);
            }
            annotated.extend(reply.sgf.take());
            if sheet.is_asked() {
                figures.extend(reply.review.figure(&game));
            }
            if is_printed {
                let printed = out.print_with(&Line { place, reply }, |out, line| {
                    heading.iter().try_for_each(|heading| print_heading(out, heading, &game, is_first))?;
                    print(out, &game, &line.reply.review)?;
                    print_mistakes(out, &line.reply.review, game.size())
                });
                match printed.and_then(|()| out.flush()) {
                    // The files are still wanted.
                    Err(Failure::ClosedPipe) if file.is_some() || sheet.is_asked() => is_printed = false,
                    printed => printed?,
                }
            }
            is_first = false;
        }
        let is_for_stdout = matches!(file, Some(None));
        if let Some(file) = file.flatten().filter(|_| !annotated.is_empty()) {
            file.write(annotated.as_bytes())?;
        }
        sheet.finish(
            out,
            || Ok(figures),
            |out| if is_for_stdout { out.verbatim(&annotated) } else { Ok(()) },
        )?;
        match failed {
            0 => Ok(()),
            _ => Err(Failure::Failed(format!("{} could not be reviewed", count(failed, "record")))),
        }
    }
}

fn print_heading(out: &mut Output, place: &str, game: &Game, is_first: bool) -> CommandResult {
    let gap = if is_first { "" } else { "\n" };
    let info = game.info();
    let [black, white] = [&info.black, &info.white].map(|it| wording::name(it.as_deref()));
    out.text(format_args!("{gap}== {}: {black} - {white}", escape(place)))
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
    let mut rows = Vec::new();
    if let Some((novelty, mut figure)) = novelty.zip(review.figure(game)) {
        let instead = novelty.known.iter().map(|it| (it.played, it.games, it.results));
        rows = table(instead, "games", size, |played| figure.letter(played.point?));
        out.text(format_args!("{figure}\n"))?;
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
        let name = move_name(*played, size);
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
    let novelty = moves
        .iter()
        .find(|reviewed| reviewed.games == 0)
        .map(|new| format!("move {}, {}, is new", new.move_number, move_name(new.played, size)));
    match (known, novelty) {
        (Some(known), Some(novelty)) => format!("{known}; {novelty}."),
        (Some(known), None) => format!("{known}, which is the last."),
        (None, Some(novelty)) => format!("{novelty}."),
        (None, None) => "no move.".to_owned(),
    }
}

/// A heading and a row for each of the first moves; nothing if there are none.
pub fn table(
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
