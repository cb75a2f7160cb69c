//! Shares of each year's games, as a chart.

use super::wording::percent;
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::lookup::Year;

/// The most years that get a row of their own.
const MAX_YEARS: u16 = 30;
/// How many years are shown after the last that has a game, so that a fall can be seen.
const YEARS_AFTER: u16 = 5;
/// The columns of the longest bar.
const BAR: f64 = 40.0;
/// The most moves that get a line.
const MAX_MOVES: usize = 8;
/// From the lowest share above none to the highest.
const HEIGHTS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// A bar for each year, and then a line over the same years for each of the first moves.
pub fn print_years<'a>(
    out: &mut Output,
    years: &[Year],
    moves: impl Iterator<Item = (String, &'a [Year])>,
) -> CommandResult {
    let mut played = years.iter().filter(|year| year.games > 0).map(|year| year.year);
    let Some(first_played) = played.next() else { return out.text("\nNone of these games has a date") };
    let last_played = played.next_back().unwrap_or(first_played);
    let years = &years[..years.partition_point(|year| year.year <= last_played + YEARS_AFTER)];
    let last = years.last().map_or(last_played, |year| year.year);
    let first = first_played.max(last.saturating_sub(MAX_YEARS - 1));
    let (earlier, shown) = years.split_at(years.partition_point(|year| year.year < first));

    out.text("\n   year     games        of   share")?;
    if first > first_played {
        let games = earlier.iter().map(|year| year.games).sum();
        let of = earlier.iter().map(|year| year.of).sum();
        out.text(format_args!("earlier {games:>9} {of:>9} {:>7}  (--until shows them)", percent(games, of)))?;
    }
    let peak = shown.iter().map(share).fold(0.0, f64::max);
    for year @ Year { games, of, .. } in shown {
        let bar = "█".repeat((BAR * share(year) / peak).ceil() as usize);
        let row = format!("{:>7} {games:>9} {of:>9} {:>7}  {bar}", year.year, percent(*games, *of));
        out.text(row.trim_end())?;
    }
    let lines: Vec<String> =
        moves.take(MAX_MOVES).filter_map(|(name, years)| line(&name, years, shown)).collect();
    if lines.is_empty() {
        return Ok(());
    }
    out.text(format_args!("\n   next    share from {first} to {last}, and its peak\n{}", lines.join("\n")))
}

/// A mark for each year that is shown, as high as the move's share of it. `None` if it was played in none of them.
fn line(name: &str, years: &[Year], shown: &[Year]) -> Option<String> {
    let of_move = |shown: &Year| years.iter().find(|year| year.year == shown.year);
    let peak = shown.iter().filter_map(of_move).max_by(|a, b| share(a).total_cmp(&share(b)))?;
    let height = |year: &Year| HEIGHTS[((7.0 * share(year) / share(peak)).round() as usize).min(7)];
    let marks: String = shown.iter().map(|shown| of_move(shown).map_or('·', height)).collect();
    Some(format!("{name:<10} {marks}  {} in {}", percent(peak.games, peak.of), peak.year))
}

fn share(year: &Year) -> f64 {
    year.games as f64 / year.of.max(1) as f64
}
