//! `okonomi report`.

use std::path::PathBuf;

use crate::api::{self, Given, Page, ReportReply};
use crate::cli::failure::CommandResult;
use crate::cli::output::{Output, note};
use crate::cli::review::table;
use crate::cli::shared::drawing::SvgArgs;
use crate::cli::shared::evaluation::points;
use crate::cli::shared::listing::warn_of_names;
use crate::cli::shared::new_file;
use crate::cli::shared::wording::{count, move_name};
use crate::study::{Departure, Mistake, Report, ReportQuery, StageLoss};
use crate::{Filter, Store};

/// The departures that are drawn unless there is a limit.
const USUAL_DEPARTURES: usize = 10;
/// The most games that are named for one.
const MAX_GAMES: usize = 10;

/// Find where a player leaves known play again and again, and loses points
#[derive(Debug, clap::Args)]
#[command(mut_arg("limit", |arg| arg.help("Only this many departures [default: all, of which 10 are drawn]")))]
#[command(after_help = "\
The player's games are compared with everyone else's, which the filters choose.
--opponent chooses the player's own games instead, and --size chooses both.

Examples:
  okonomi report go.okonomi --player \"Iyama Yuta\"
  okonomi report go.okonomi --player me --latest 50 --min-rank 1p --limit 20 --problems homework.sgf")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Whose games to read: a whole name, or else words of one
    #[arg(long, value_name = "NAME")]
    player: String,
    /// Read only the player's newest N games
    #[arg(long, value_name = "N")]
    latest: Option<usize>,
    /// Write the departures and the worst mistakes as problems, in a new SGF file; - is standard output
    #[arg(long, value_name = "FILE")]
    problems: Option<PathBuf>,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    svg: SvgArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        self.svg.require_apart_from(self.problems.as_ref())?;
        let file = self.problems.as_ref().map(|path| new_file::stage(out, path)).transpose()?;
        let sheet = self.svg.open(out)?;
        let store = Store::open(&self.store)?;
        let query =
            ReportQuery::new(&self.player).given(self.latest, ReportQuery::latest).filter(self.filter);
        let mut reply = api::report(&store, &query, self.page, file.is_some())?;
        warn_of_names(&reply.names);
        let mut printed = None;
        match file.zip(reply.problems.take()) {
            Some((_, sgf)) if sgf.is_empty() => note("warning", "there is no problem to write"),
            Some((Some(file), sgf)) => file.write(sgf.as_bytes())?,
            Some((None, sgf)) => printed = Some(sgf),
            None => {}
        }
        let departures = &reply.report.departures;
        let drawn = &departures[..departures.len().min(self.page.limit.unwrap_or(USUAL_DEPARTURES))];
        let figures = || Ok(drawn.iter().map(Departure::figure).collect());
        sheet.finish(out, figures, |out| match printed {
            Some(sgf) => out.verbatim(&sgf),
            None => out.print_with(&reply, |out, reply| print(out, reply, drawn, self.page.offset())),
        })
    }
}

fn print(out: &mut Output, reply: &ReportReply, drawn: &[Departure], offset: usize) -> CommandResult {
    let Report { games, wins, losses, others, stages, mistakes, .. } = &reply.report;
    out.text(format_args!("{}: won {wins} and lost {losses}", count(*games, "game")))?;
    out.text(format_args!(
        "{} from the play of {}",
        count(reply.total as u64, "departure"),
        count(*others, "other game")
    ))?;
    drawn.iter().try_for_each(|departure| print_departure(out, departure))?;
    let next = offset.saturating_add(drawn.len());
    if next < reply.total {
        out.text(format_args!("\n{} more: --offset {next}", reply.total - next))?;
    }
    if !stages.is_empty() {
        out.text("\n   stage          moves  points lost  a move")?;
    }
    for StageLoss { name, moves, points_lost, .. } in stages {
        out.text(format_args!(
            "   {name:<11} {moves:>8} {points_lost:>12.1} {:>7.2}",
            points_lost / *moves as f64
        ))?;
    }
    if !mistakes.is_empty() {
        out.text("\n   game   move  played    lost  the engine's line")?;
    }
    for Mistake { game, move_number, board, played, points_lost, best, .. } in mistakes {
        let name = move_name(*played, board.size());
        let line = best.as_ref().map(|best| points(&best.line, board.size())).unwrap_or_default();
        out.text(format!("{game:>7} {move_number:>6}  {name:<6} {points_lost:>7.1}  {line}").trim_end())?;
    }
    Ok(())
}

fn print_departure(out: &mut Output, departure: &Departure) -> CommandResult {
    let Departure { board, area, played, move_number, games, wins, losses, known, .. } = departure;
    let size = board.size();
    let place =
        area.map_or("on the whole board".to_owned(), |area| format!("in the corner {}", area.name(size)));
    let times = count(games.len() as u64, "game");
    out.text(format_args!("\n{} {place}: {times}, won {wins} and lost {losses}", move_name(*played, size)))?;
    let mut figure = departure.figure();
    out.text(&figure)?;
    let instead = known.iter().map(|it| (it.played, it.hits, it.results));
    let rows =
        table(instead, if area.is_some() { "hits" } else { "games" }, size, |it| figure.letter(it.point?));
    rows.iter().try_for_each(|row| out.text(row))?;
    let mut named: Vec<String> = games.iter().take(MAX_GAMES).map(ToString::to_string).collect();
    named[0] += &format!(" (move {move_number})");
    out.text(format_args!(
        "Games: {}{}",
        named.join(", "),
        if games.len() > MAX_GAMES { ", ..." } else { "" }
    ))
}
