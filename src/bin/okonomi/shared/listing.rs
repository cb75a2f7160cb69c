//! The parts of an answer as text: next moves, values, comments and matching games.

use std::collections::BTreeMap;

use okonomi::api::{
    self, Body, CommentLine, Counts, Filters, MatchLine, Names, Page, PartialName, UnknownName, ValueLine,
};
use okonomi::lookup::{NextMove, Year};
use okonomi::{Board, Move, Size, Store};

use super::chart::print_years;
use super::drawing::{LETTERS, Lettering, draw};
use super::wording::{count, name, player_column, player_heading, player_wins, ranked_name, win_rate, wins};
use crate::failure::CommandResult;
use crate::output::{Output, escape, note};

/// The most bytes of data that are spelled out for people.
const MAX_SHOWN: usize = 32;

/// A heading that says whose and where it is, and then the comment, indented.
pub fn print_comment(out: &mut Output, comment: &CommentLine, size: Size) -> CommandResult {
    let place = match comment.game.zip(comment.node) {
        Some((game, node)) => format!("in game {game}, node {node}"),
        None => "on the position".to_owned(),
    };
    print_comment_at(out, comment, &place, size)
}

/// As [`print_comment`], with these words for where it is.
pub fn print_comment_at(out: &mut Output, comment: &CommentLine, place: &str, size: Size) -> CommandResult {
    let id = comment.id.map(|id| format!(" {id}")).unwrap_or_default();
    let source = comment.source.as_deref().map(|source| format!(", from {}", escape(source)));
    out.text(format_args!("\nComment{id} {place}{}", source.unwrap_or_default()))?;
    if comment.symmetry != 0 {
        out.text("(written for a turned board: points that it names lie elsewhere)")?;
    }
    if comment.swapped {
        out.text("(written with the colours exchanged: its Black is White here)")?;
    }
    match &comment.body {
        Body::Text { text } => {
            text.trim_end().lines().try_for_each(|line| out.text(format_args!("  {line}")))?
        }
        Body::Data { tag, bytes, .. } => out.text(format_args!("  {}: {}", escape(tag), data(bytes)))?,
    }
    let marks = comment.marks.iter().map(|mark| {
        let text = mark.text.as_deref().map(|text| format!(" \"{}\"", escape(text))).unwrap_or_default();
        let to = mark.to.map(|to| format!(" to {}", to.name(size))).unwrap_or_default();
        format!("{}{text} {}{to}", escape(&mark.kind), mark.point.name(size))
    });
    match marks.collect::<Vec<_>>().join(", ") {
        marks if marks.is_empty() => Ok(()),
        marks => out.text(format_args!("Marks: {marks}")),
    }
}

/// The length, and the first bytes in hexadecimal.
fn data(bytes: &[u8]) -> String {
    let shown: String = bytes.iter().take(MAX_SHOWN).map(|byte| format!(" {byte:02x}")).collect();
    let rest = if bytes.len() > MAX_SHOWN { " ..." } else { "" };
    format!("({}){shown}{rest}", count(bytes.len() as u64, "byte"))
}

/// A page of matches as a table, and how to get the next.
pub fn print_matches(out: &mut Output, matches: &[MatchLine], offset: usize, total: u64) -> CommandResult {
    if matches.is_empty() {
        return Ok(());
    }
    out.text("\n   game       node  move  date        result   black - white; event")?;
    for found in matches {
        let [date, result] = [&found.date, &found.result].map(|text| name(text.as_deref()));
        let black = ranked_name(found.black.as_deref(), found.black_rank);
        let white = ranked_name(found.white.as_deref(), found.white_rank);
        let event = found.event.as_deref().map(|event| format!("; {}", escape(event))).unwrap_or_default();
        let swapped = if found.swapped == Some(true) { " [colours exchanged]" } else { "" };
        let MatchLine { game, node, move_number, .. } = found;
        out.text(format_args!(
            "{game:>7} {node:>10} {move_number:>5}  {date:<10}  {result:<8} {black} - {white}{event}{swapped}"
        ))?;
    }
    let next = offset.saturating_add(matches.len());
    match total.saturating_sub(next as u64) {
        0 => Ok(()),
        left => out.text(format_args!("{left} more: --offset {next}")),
    }
}

pub fn print_value(out: &mut Output, value: &ValueLine) -> CommandResult {
    let turned = if value.symmetry == 0 { "" } else { ", stored for a turned board" };
    out.text(format_args!("\nValue with {} to play{turned}: {}", value.to_play, data(&value.bytes)))
}

/// Says where the next page starts. Pages of no comments lead nowhere.
pub fn print_more_comments(out: &mut Output, page: Page, next_offset: Option<usize>) -> CommandResult {
    let next = next_offset.unwrap_or(page.offset().saturating_add(page.limit()));
    if next == page.offset() {
        return Ok(());
    }
    out.text(format_args!("\nMore comments: --offset {next}"))
}

pub fn print_moves(out: &mut Output, board: &Board, counts: Counts, moves: &[NextMove]) -> CommandResult {
    let mut letters = Lettering::default();
    let mut rows = Vec::new();
    for next in moves.iter().take(LETTERS.len()) {
        let played = next.played;
        rows.push(format!(
            "{}  {} {:<4} {:>8} {:>11} {:>11}{}",
            played.point.and_then(|point| letters.assign(point)).unwrap_or(' '),
            played.color,
            played.name(board.size()),
            next.games,
            win_rate(next.black_wins, next.white_wins),
            win_rate(next.white_wins, next.black_wins),
            player_column(next.player_wins, next.player_losses),
        ));
    }
    out.text(draw(board, &letters, None))?;
    let wins = wins(counts.black_wins, counts.white_wins);
    let games = count(counts.games, "game");
    let player = player_wins(counts.player_wins, counts.player_losses);
    out.text(format_args!("\n{games}, {}{wins}{player}", count(counts.occurrences, "occurrence")))?;
    if !rows.is_empty() {
        let player = player_heading(counts.player_wins);
        out.text(format_args!("\n   next      games  Black wins  White wins{player}\n{}", rows.join("\n")))?;
    }
    match moves.len() - rows.len() {
        0 => Ok(()),
        left => out.text(format_args!("{} with --json", count(left as u64, "more move"))),
    }
}

/// The chart of a lookup that counts by year.
pub fn print_trend(
    out: &mut Output,
    size: Size,
    years: Option<&[Year]>,
    moves: &[NextMove],
    move_years: &BTreeMap<Move, Vec<Year>>,
) -> CommandResult {
    let Some(years) = years else { return Ok(()) };
    let line = |next: &NextMove| {
        let name = format!("   {} {}", next.played.color, next.played.name(size));
        Some((name, move_years.get(&next.played)?.as_slice()))
    };
    print_years(out, years, moves.iter().filter_map(line))
}

/// For a command whose answer does not say whom the names in its filters mean.
pub fn tell_names(store: &Store, filters: &Filters) -> CommandResult {
    warn_of_names(&api::names(store, filters)?);
    Ok(())
}

/// Says which names match no player, and which match several.
pub fn warn_of_names(names: &Names) {
    let quoted = |names: &[String]| names.iter().map(|name| format!("\"{name}\"")).collect::<Vec<_>>();
    for UnknownName { name, near, .. } in &names.unknown_names {
        let advice = if near.is_empty() {
            "`okonomi players` lists them".to_owned()
        } else {
            format!("did you mean {}?", quoted(near).join(" or "))
        };
        note("warning", format_args!("no player matches \"{name}\"; {advice}"));
    }
    for PartialName { name, players, more, teams, .. } in &names.partial_names {
        if players.len() > 1 || *teams {
            let more = if *more { " and more" } else { "" };
            note("note", format_args!("\"{name}\" stands for {}{more}", quoted(players).join(", ")));
        }
    }
}
