//! Printing a merged answer.

use okonomi::Board;

use super::merge::{Counts, FromPeer, Merged};
use crate::failure::{Failure, Outcome};
use crate::json::{Lookup, LookupOptions};
use crate::lookup::{print_more_comments, print_moves, print_value};
use crate::output::{Output, note};
use crate::shared::listing::{print_comment, print_matches};

/// Fails only if no store answered.
pub fn print(out: &mut Output, board: &Board, merged: Merged, options: &LookupOptions) -> Outcome {
    for share in &merged.peers {
        share.item.error.iter().for_each(|cause| note("warning", format_args!("{}: {cause}", name(share))));
    }
    if merged.peers.iter().all(|share| share.item.counts.is_none()) {
        return Err(Failure::Failed("no peer answered".to_owned()));
    }
    if out.is_json() {
        return out.json(&merged);
    }
    let Counts { games, occurrences, black_wins, white_wins } = merged.sum;
    let sum = Lookup { games, occurrences, black_wins, white_wins, moves: merged.moves, ..Lookup::default() };
    print_moves(out, board, &sum)?;
    out.text("\n   games  occurrences  store")?;
    for share in &merged.peers {
        match share.item.counts {
            Some(counts) => out.text(row(counts, name(share)))?,
            None => out.text(format_args!("{:>8} {:>12}  {} (left out)", "-", "-", name(share)))?,
        }
    }
    out.text(row(merged.sum, "in all; a game that several stores share counts once for each"))?;
    for share in &merged.peers {
        let Some(counts) = share.item.counts.filter(|_| {
            has_any(share, &merged.values)
                || has_any(share, &merged.comments)
                || has_any(share, &merged.matches)
        }) else {
            continue;
        };
        out.text(format_args!("\n== From {}", name(share)))?;
        of(share, &merged.values).try_for_each(|value| print_value(out, value))?;
        of(share, &merged.comments).try_for_each(|comment| print_comment(out, comment, board.size()))?;
        let matches: Vec<_> = of(share, &merged.matches).cloned().collect();
        print_matches(out, &matches, options.offset(), counts.occurrences)?;
    }
    if merged.more_comments {
        let page = merged.next_offset.map_or(options.limit(), |next| next - options.offset());
        print_more_comments(out, options.offset(), page)?;
    }
    Ok(())
}

fn name<T>(from: &FromPeer<T>) -> &str {
    from.peer.as_deref().unwrap_or("the local store")
}

fn row(counts: Counts, label: &str) -> String {
    format!("{:>8} {:>12}  {label}", counts.games, counts.occurrences)
}

/// The items that came from the same store as `share`.
fn of<'a, S, T>(share: &'a FromPeer<S>, items: &'a [FromPeer<T>]) -> impl Iterator<Item = &'a T> {
    items.iter().filter(|from| from.peer == share.peer).map(|from| &from.item)
}

fn has_any<S, T>(share: &FromPeer<S>, items: &[FromPeer<T>]) -> bool {
    of(share, items).next().is_some()
}
