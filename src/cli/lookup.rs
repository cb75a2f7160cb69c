//! `okonomi lookup`.

use std::cmp::Reverse;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::analysis::{Candidate, Evaluation};
use crate::api::{self, Dated, Page, Reply, Sharing};
use crate::cli::failure::CommandResult;
use crate::cli::output::{Output, escape};
use crate::cli::peers::{PeerArgs, Question};
use crate::cli::shared::chart::print_years;
use crate::cli::shared::drawing::SvgArgs;
use crate::cli::shared::evaluation::{CANDIDATE_HEADING, candidate_columns};
use crate::cli::shared::position::PositionArgs;
use crate::cli::shared::wording::{count, move_name, player_heading, result_columns, wins};
use crate::lookup::{NextMove, Summary};
use crate::study::Figure;
use crate::{Filter, Move, Position, Query, Size, Store};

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
    pub svg: SvgArgs,
    #[command(flatten)]
    peers: PeerArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let sheet = self.svg.open(out)?;
        let store = self.store.map(Store::open).transpose()?;
        let position = self.position.resolve(store.as_ref(), &self.query.filter)?;
        self.peers.run(out, store.as_ref(), &Lookup { position, query: self.query }, self.page, sheet)
    }
}

struct Lookup {
    position: Position,
    query: Query,
}

impl Lookup {
    /// The first evaluation that has moves for the player to move, at the komi of the filter if that has one.
    fn evaluation<'a>(&self, evaluations: &'a [Evaluation]) -> Option<&'a Evaluation> {
        let color = self.query.to_play.unwrap_or(self.position.to_play);
        let komi = self.query.filter.options().into_iter().find(|(name, _)| *name == "komi");
        let has_komi = |it: &Evaluation| komi.as_ref().is_none_or(|(_, komi)| komi.parse() == Ok(it.komi));
        evaluations.iter().find(|it| it.to_play == color && !it.moves.is_empty() && has_komi(it))
    }

    /// Of points that the board's own symmetry makes equal, each goes to the one that the played moves are listed under.
    fn candidates(&self, evaluation: &Evaluation) -> Vec<(Move, Candidate)> {
        let listed = |candidate: &Candidate| {
            let equals =
                candidate.equals(&self.position.board).take(if self.query.no_symmetry { 1 } else { 8 });
            let candidate = equals.min_by_key(|it| it.point.map(|point| (Reverse(point.x()), point.y())))?;
            Some((Move { color: evaluation.to_play, point: candidate.point }, candidate))
        };
        evaluation.moves.iter().filter_map(listed).collect()
    }
}

impl Question for Lookup {
    type Next = NextMove;

    fn size(&self) -> Size {
        self.position.board.size()
    }

    fn for_peers(&self) -> (&str, [Value; 2], &Filter) {
        ("lookup", [json!({ "board": self.position }), json!(self.query)], &self.query.filter)
    }

    fn ask(&self, store: &Store, page: Page, sharing: Sharing) -> crate::Result<Reply> {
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

    fn figure(&self, reply: &Reply) -> Figure {
        reply.figure(&self.position.board)
    }

    fn print_counts(&self, out: &mut Output, found: &Reply, evaluations: &[Evaluation]) -> CommandResult {
        let Summary { games, hits, results, moves, years, .. } = &found.summary;
        let name = |played: Move| move_name(played, self.size());
        let mut figure = Figure::new(&self.position.board);
        let mut rows = Vec::new();
        let evaluation = self.evaluation(evaluations);
        let mut candidates = evaluation.map(|it| self.candidates(it)).unwrap_or_default();
        let engine = if candidates.is_empty() { "" } else { CANDIDATE_HEADING };
        let best = candidates.first().map(|&(played, _)| played);
        let shown = &moves[..moves.len().min(Figure::LETTERS.len())];
        let mut row = |played: Move, candidate: Option<Candidate>| {
            let letter = played.point.and_then(|point| figure.letter(point)).unwrap_or(' ');
            let next = moves.iter().map(|dated| dated.next).find(|next| next.played == played);
            let [sides, player] = result_columns(next.map(|it| it.results).unwrap_or_default());
            let width = player_heading(*results).len();
            let engine = candidate
                .map(|it| candidate_columns(&it, best == Some(played), self.size()))
                .unwrap_or_default();
            let games = next.map_or(0, |it| it.games);
            rows.push(format!("{letter}  {:<6} {games:>8} {sides}{player:width$}{engine}", name(played)));
        };
        for Dated { next, .. } in shown {
            let place = candidates.iter().position(|&(played, _)| played == next.played);
            row(next.played, place.map(|place| candidates.remove(place).1));
        }
        candidates.into_iter().for_each(|(played, candidate)| row(played, Some(candidate)));
        out.text(figure)?;
        out.text(format_args!(
            "\n{}, {}{}",
            count(*games, "game"),
            count(*hits, "occurrence"),
            wins(*results)
        ))?;
        if !rows.is_empty() {
            let player = player_heading(*results);
            out.text(format_args!(
                "\n   next      games  Black wins  White wins{player}{engine}\n{}",
                rows.join("\n")
            ))?;
        }
        if let Some(Evaluation { engine, rules, komi, .. }) = evaluation.filter(|_| evaluations.len() > 1) {
            out.text(format_args!(
                "The last columns are by {}, for {rules} rules and komi {komi}",
                escape(engine)
            ))?;
        }
        if moves.len() > shown.len() {
            out.text(format_args!("{} with --json", count((moves.len() - shown.len()) as u64, "more move")))?;
        }
        let named = moves
            .iter()
            .filter_map(|dated| Some((format!("   {}", name(dated.next.played)), dated.years.as_deref()?)));
        years.as_ref().map_or(Ok(()), |years| print_years(out, years, named))
    }
}
