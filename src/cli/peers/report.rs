//! Printing the answers of several stores.

use super::Question;
use crate::api::{self, Page, PeersReply};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, note};
use crate::cli::shared::drawing::Sheet;
use crate::cli::shared::listing::{print_lists, warn_of_names};
use crate::cli::shared::wording::count;

/// Fails, once the rest is printed, if any store gave no answer.
pub fn print<Q: Question>(
    out: &mut Output,
    question: &Q,
    reply: &PeersReply<Q::Next>,
    page: Page,
    sheet: Sheet,
) -> CommandResult {
    let mut failed = 0;
    for (peer, share) in &reply.stores {
        if let Err(cause) = share {
            note("warning", format_args!("{}: {cause}", name(peer)));
            failed += 1;
        }
    }
    if failed == reply.stores.len() {
        return Err(Failure::Failed("no peer answered".to_owned()));
    }
    match &reply.sum {
        Some(sum) => warn_of_names(&sum.names),
        None => {
            reply.stores.iter().flat_map(|(_, share)| share).for_each(|share| warn_of_names(&share.own.names))
        }
    }
    let each = reply
        .stores
        .iter()
        .flat_map(|(_, share)| share)
        .map(|share| &share.own)
        .filter(|_| reply.sum.is_none());
    let figures = || Ok(reply.sum.iter().chain(each).map(|counts| question.figure(counts)).collect());
    sheet.finish(out, figures, |out| {
        out.print_with(reply, |out, reply| print_text(out, question, reply, page))
    })?;
    match failed {
        0 => Ok(()),
        _ => Err(Failure::Failed(format!("the answer lacks {}", count(failed as u64, "store")))),
    }
}

fn print_text<Q: Question>(
    out: &mut Output,
    question: &Q,
    reply: &PeersReply<Q::Next>,
    page: Page,
) -> CommandResult {
    match &reply.sum {
        Some(sum) => question.print_counts(out, sum, &reply.evaluations)?,
        None => out.text(format_args!(
            "Nothing is added up, since it cannot be told which games these stores share. That takes at most {} \
             matching games in each.",
            api::MAX_ROSTER
        ))?,
    }
    out.text("\n   games  store")?;
    for (peer, share) in &reply.stores {
        let Ok(share) = share else {
            out.text(format_args!("{:>8}  {} (left out)", "-", name(peer)))?;
            continue;
        };
        let shared = share.own.summary.games - share.rest.summary.games;
        let shared = if shared > 0 { format!(" ({shared} of them counted above)") } else { String::new() };
        out.text(format_args!("{:>8}  {}{shared}", share.own.summary.games, name(peer)))?;
    }
    for (peer, share) in &reply.stores {
        let Ok(share) = share else { continue };
        out.text(format_args!("\n== From {}", name(peer)))?;
        if reply.sum.is_none() {
            question.print_counts(out, &share.own, share.own.evaluations())?;
        }
        print_lists(out, &share.own, &share.rest, question.size(), page)?;
    }
    Ok(())
}

fn name(peer: &Option<String>) -> &str {
    peer.as_deref().unwrap_or("the local store")
}
