//! Evaluations as text.

use super::wording::count;
use crate::Size;
use crate::analysis::{Candidate, Evaluation};
use crate::cli::output::escape;
use crate::go::Point;

pub const CANDIDATE_HEADING: &str = " | visits  win rate     lead  line";

/// The columns under [`CANDIDATE_HEADING`].
pub fn candidate_columns(candidate: &Candidate, is_best: bool, size: Size) -> String {
    let Candidate { visits, black_winrate, black_lead, .. } = candidate;
    let side = format!("B {:.1}%", 100.0 * black_winrate);
    let star = if is_best { '*' } else { ' ' };
    format!(" |{star}{visits:>6} {side:>9} {:>8}  {}", lead(*black_lead), points(&candidate.line, size))
}

/// `B+2.5`, or `-` if it is not known.
pub fn lead(black_lead: Option<f64>) -> String {
    black_lead
        .map_or("-".to_owned(), |lead| format!("{}+{:.1}", if lead < 0.0 { "W" } else { "B" }, lead.abs()))
}

pub fn points(points: &[Option<Point>], size: Size) -> String {
    Vec::from_iter(points.iter().map(|point| point.map_or("pass".to_owned(), |point| point.name(size))))
        .join(" ")
}

/// A line on who made it and on what terms, and a line on what it says.
pub fn evaluation_text(evaluation: &Evaluation) -> String {
    let Evaluation { engine, rules, komi, white_bonus, to_play, visits, black_winrate, black_lead, .. } =
        evaluation;
    let mut text = format!("Evaluation by {}: {to_play} to play, {rules} rules, komi {komi}", escape(engine));
    if *white_bonus != 0 {
        text += &format!(" and {white_bonus:+} for prisoners or handicap");
    }
    if *visits > 0 {
        text += &format!(", {}", count((*visits).into(), "visit"));
    }
    text += &format!("\n  Black wins {:.1}%", 100.0 * black_winrate);
    if black_lead.is_some() {
        text += &format!(", lead {}", lead(*black_lead));
    }
    text
}
