//! The parts of an answer as text: next moves, values, comments and matching games.

use okonomi::api::{Body, CommentLine, Counts, MatchLine, ValueLine};
use okonomi::{Board, NextMove, Size};

use super::drawing::{LETTERS, Lettering, draw};
use super::wording::{count, name, win_rate, wins};
use crate::failure::CommandResult;
use crate::output::{Output, escape};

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
    out.text("\n   game       node  move  date        result   black - white")?;
    for found in matches {
        let [date, result, black, white] =
            [&found.date, &found.result, &found.black, &found.white].map(|text| name(text.as_deref()));
        let MatchLine { game, node, move_number, .. } = found;
        out.text(format_args!(
            "{game:>7} {node:>10} {move_number:>5}  {date:<10}  {result:<8} {black} - {white}"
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
pub fn print_more_comments(out: &mut Output, offset: usize, page: usize) -> CommandResult {
    if page == 0 {
        return Ok(());
    }
    out.text(format_args!("\nMore comments: --offset {}", offset.saturating_add(page)))
}

pub fn print_moves(out: &mut Output, board: &Board, counts: Counts, moves: &[NextMove]) -> CommandResult {
    let mut letters = Lettering::default();
    let mut rows = Vec::new();
    for next in moves.iter().take(LETTERS.len()) {
        let played = next.played;
        rows.push(format!(
            "{}  {} {:<4} {:>8} {:>11} {:>11}",
            played.point.and_then(|point| letters.assign(point)).unwrap_or(' '),
            played.color,
            played.name(board.size()),
            next.games,
            win_rate(next.black_wins, next.white_wins),
            win_rate(next.white_wins, next.black_wins),
        ));
    }
    out.text(draw(board, &letters))?;
    let wins = wins(counts.black_wins, counts.white_wins);
    let games = count(counts.games, "game");
    out.text(format_args!("\n{games}, {}{wins}", count(counts.occurrences, "occurrence")))?;
    if !rows.is_empty() {
        out.text(format_args!("\n   next      games  Black wins  White wins\n{}", rows.join("\n")))?;
    }
    match moves.len() - rows.len() {
        0 => Ok(()),
        left => out.text(format_args!("{} with --json", count(left as u64, "more move"))),
    }
}
