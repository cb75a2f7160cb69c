//! The parts of an answer as text: values, comments and matching games.

use super::evaluation::evaluation_text;
use super::wording::{count, name, ranked_name};
use crate::api::{self, MarkLine, MatchLine, Names, Page, PartialName, Reply, UnknownName, ValueLine};
use crate::cli::failure::CommandResult;
use crate::cli::output::{Output, escape, note};
use crate::comments::{Comment, CommentBody};
use crate::go::Symmetry;
use crate::lookup::Hit;
use crate::{Filter, NodeId, Size, Store};

/// The most bytes of data that are spelled out for people.
const MAX_SHOWN: usize = 32;

/// The values and the comments of one reply, and the matches of another.
pub fn print_lists<N>(
    out: &mut Output,
    found: &Reply<N>,
    rest: &Reply<N>,
    size: Size,
    page: Page,
) -> CommandResult {
    for evaluation in found.evaluations() {
        out.text(format_args!("\n{}", evaluation_text(evaluation)))?;
    }
    for value in found.board.iter().flat_map(|board| &board.values) {
        out.text(format_args!("\n{}", value_text(value, size)))?;
    }
    for found in &found.comments {
        print_comment(out, &found.comment, found.move_number, found.hit, size)?;
    }
    // Pages of no comments lead nowhere.
    let next = found.next_offset.unwrap_or(page.offset().saturating_add(page.limit()));
    if found.more_comments && next != page.offset() {
        out.text(format_args!("\nMore comments: --offset {next}"))?;
    }
    print_matches(out, &rest.matches, page.offset(), rest.summary.hits)
}

/// A heading that says whose and where it is, and then the comment, indented. `hit` is that of a search.
pub fn print_comment(
    out: &mut Output,
    comment: &Comment,
    move_number: Option<u32>,
    hit: Option<NodeId>,
    size: Size,
) -> CommandResult {
    let when = hit.map_or("", |_| if hit == comment.node { ", at a hit" } else { ", just after a hit" });
    let place = match (comment.game.zip(comment.node), move_number, hit) {
        (Some((game, node)), Some(number), _) => format!("in game {game}, move {number} (node {node}){when}"),
        (Some((game, node)), None, _) => format!("in game {game}, node {node}"),
        (None, _, Some(hit)) => format!("on a position at or just after node {hit}"),
        (None, _, None) => "on a position".to_owned(),
    };
    let id = comment.id.map(|id| format!(" {id}")).unwrap_or_default();
    let source = comment.source.as_deref().map(|source| format!(", from {}", escape(source)));
    out.text(format_args!("\nComment{id} {place}{}", source.unwrap_or_default()))?;
    if comment.symmetry != Symmetry::IDENTITY {
        out.text("(written for a turned board: points that it names lie elsewhere)")?;
    }
    if comment.swapped {
        out.text("(written with the colours exchanged: its Black is White here)")?;
    }
    match &comment.body {
        CommentBody::Text(text) => {
            text.trim_end().lines().try_for_each(|line| out.text(format_args!("  {line}")))?
        }
        CommentBody::Data { tag, bytes } => out.text(format_args!("  {}: {}", escape(tag), data(bytes)))?,
    }
    let marks = Vec::from_iter(comment.marks.iter().map(MarkLine::of));
    let is_one_territory = |a: &MarkLine, b: &MarkLine| a.kind == b.kind && a.kind.ends_with("territory");
    let marks = marks.chunk_by(is_one_territory).map(|run| {
        let mark = &run[0];
        let text = mark.text.as_deref().map(|text| format!(" \"{}\"", escape(text))).unwrap_or_default();
        let to = mark.to.map(|to| format!(" to {}", to.name(size))).unwrap_or_default();
        let points = Vec::from_iter(run.iter().map(|mark| mark.point.name(size))).join(" ");
        format!("{}{text} {points}{to}", mark.kind)
    });
    match marks.collect::<Vec<_>>().join(", ") {
        marks if marks.is_empty() => Ok(()),
        marks => out.text(format_args!("Marks: {marks}")),
    }
}

pub fn value_text(value: &ValueLine, size: Size) -> String {
    let mut text = format!("Value with {} to play", value.to_play);
    if !value.context.is_empty() {
        text += &format!(" in the context \"{}\"", value.context.escape_ascii());
    }
    value.banned.iter().for_each(|point| text += &format!(", {} banned", point.name(size)));
    let turned = if value.symmetry == Symmetry::IDENTITY { "" } else { ", stored for a turned board" };
    format!("{text}{turned}: {}", data(&value.bytes))
}

/// The length, and the first bytes in hexadecimal.
fn data(bytes: &[u8]) -> String {
    let shown: String = bytes.iter().take(MAX_SHOWN).map(|byte| format!(" {byte:02x}")).collect();
    let rest = if bytes.len() > MAX_SHOWN { " ..." } else { "" };
    format!("({}){shown}{rest}", count(bytes.len() as u64, "byte"))
}

/// A page of matches as a table, and how to get the next.
fn print_matches(out: &mut Output, matches: &[MatchLine], offset: usize, total: u64) -> CommandResult {
    if matches.is_empty() {
        return Ok(());
    }
    out.text("\n   game       node  move  date        result   black - white; event")?;
    for found in matches {
        let swapped = if found.hit.swapped { " [colours exchanged]" } else { "" };
        let Hit { game, node, move_number, .. } = found.hit;
        out.text(format_args!("{game:>7} {node:>10} {move_number:>5}  {}{swapped}", players_text(found)))?;
    }
    let next = offset.saturating_add(matches.len());
    match total.saturating_sub(next as u64) {
        0 => Ok(()),
        left => out.text(format_args!("{left} more: --offset {next}")),
    }
}

/// A match's date, result, players and event, in columns.
pub fn players_text<H>(found: &MatchLine<H>) -> String {
    let [date, result] = [&found.date, &found.result].map(|text| name(text.as_deref()));
    let black = ranked_name(found.black.as_deref(), found.black_rank);
    let white = ranked_name(found.white.as_deref(), found.white_rank);
    let event = found.event.as_deref().map(|event| format!("; {}", escape(event))).unwrap_or_default();
    format!("{date:<10}  {result:<8} {black} - {white}{event}")
}

/// For a command whose answer does not say whom the names in its filters mean.
pub fn tell_names(store: &Store, filter: &Filter) -> CommandResult {
    warn_of_names(&api::names(store, filter)?);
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
