//! Asking peers side by side. Nothing that one says is trusted.

use std::collections::HashSet;
use std::thread;
use std::time::{Duration, Instant};

use okonomi::{Board, Store};
use serde_json::Value;
use ureq::Agent;
use ureq::http::Uri;

use super::{PeerArgs, proxy};
use crate::failure::{Failure, Outcome};
use crate::json::{Lookup, LookupOptions, MAX_LIMIT, MAX_OFFSET, PageSize};
use crate::output::note;
use crate::serve::{is_loopback, is_token};
use crate::shared::text::{Hex, Text};

const MAX_PEERS: usize = 64;
/// Room for the largest comment that can be added, in hexadecimal, beside a full page of matches.
const MAX_REPLY: u64 = 40 << 20;
/// More than any store counts, and so little that the sum over all peers cannot overflow.
const MAX_COUNT: u64 = 1 << 46;
/// The most characters of a peer's own words in a message.
const MAX_QUOTED: usize = 200;

/// What one store said, or why it said nothing.
#[derive(Debug)]
pub struct Answer {
    /// `None` for the local store.
    pub peer: Option<String>,
    pub found: Result<Lookup, String>,
}

struct Peer<'a> {
    url: &'a str,
    address: Uri,
    token: Option<&'a str>,
}

/// The local answer first, and then the peers' in the order given.
pub fn all(
    args: &PeerArgs,
    store: Option<&Store>,
    board: &Board,
    options: &LookupOptions,
) -> Outcome<Vec<Answer>> {
    if options.limit() > MAX_LIMIT || options.offset() > MAX_OFFSET {
        return Err(Failure::usage(format!(
            "with --peer, --limit is at most {MAX_LIMIT} and --offset {MAX_OFFSET}"
        )));
    }
    let peers = peers(args)?;
    let counts_query = query(board, &LookupOptions { limit: Some(Text(0)), ..options.clone() })?;
    let query = query(board, options)?;
    let ask = |peer: &Peer<'_>| {
        let found = peer.ask_or_count(&query, &counts_query, args.peer_timeout)?;
        match nonsense(&found, board, options) {
            Some(cause) => Err(format!("its reply makes no sense: {cause}")),
            None => Ok(found),
        }
    };
    thread::scope(|scope| {
        let asking: Vec<_> = peers.iter().map(|peer| (peer, scope.spawn(|| ask(peer)))).collect();
        let local = store.map(|store| Lookup::of(store, board, options, PageSize::Unbounded)).transpose()?;
        let remote = asking.into_iter().map(|(peer, thread)| Answer {
            peer: Some(peer.url.to_owned()),
            found: thread.join().unwrap_or_else(|_| Err("its reply could not be read".to_owned())),
        });
        Ok(local.map(|found| Answer { peer: None, found: Ok(found) }).into_iter().chain(remote).collect())
    })
}

/// Each peer once. No message quotes a token, or an address that may hold a password.
fn peers(args: &PeerArgs) -> Outcome<Vec<Peer<'_>>> {
    let mut tokens = Vec::new();
    for pair in args.peer_token.iter().filter(|pair| !pair.is_empty()) {
        let pair = pair.split_once('=').filter(|(url, token)| url.contains("://") && is_token(token));
        tokens.push(pair.ok_or_else(|| Failure::usage("a peer's token is given as URL=TOKEN"))?);
    }
    let (mut peers, mut seen) = (Vec::new(), HashSet::new());
    for url in args.peer.iter().map(|url| url.trim_end_matches('/')).filter(|&url| seen.insert(url)) {
        if url.contains(['@', '?', '#']) {
            return Err(Failure::usage(
                "a peer's address has no password, query or fragment; see --peer-token",
            ));
        }
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.ok_or_else(|| {
            Failure::usage(format!("{url:?} is not an address such as http://127.0.0.1:1919"))
        })?;
        let token =
            tokens.iter().find(|(meant, _)| meant.trim_end_matches('/') == url).map(|&(_, token)| token);
        peers.push(Peer { url, address: uri, token });
    }
    if peers.len() > MAX_PEERS {
        return Err(Failure::usage(format!("{} peers are over the limit of {MAX_PEERS}", peers.len())));
    }
    Ok(peers)
}

fn query(board: &Board, options: &LookupOptions) -> Outcome<String> {
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair("board", &board.to_string().replace(' ', ""));
    for (name, value) in serde_json::to_value(options)?.as_object().into_iter().flatten() {
        match value {
            Value::String(text) => query.append_pair(name, text),
            Value::Bool(true) => query.append_key_only(name),
            _ => continue,
        };
    }
    Ok(query.finish())
}

impl Peer<'_> {
    /// A comment that is too large to take must not cost the whole answer, so the peer is then asked for its counts.
    fn ask_or_count(&self, query: &str, counts_query: &str, timeout: Duration) -> Result<Lookup, String> {
        let start = Instant::now();
        let too_large = format!("its reply is over the limit of {} MiB", MAX_REPLY >> 20);
        if let Some(found) = self.ask(query, timeout)? {
            return Ok(found);
        }
        let Ok(Some(counts)) = self.ask(counts_query, timeout.saturating_sub(start.elapsed())) else {
            return Err(too_large);
        };
        note("warning", format_args!("{}: {too_large}, so its comments and matches are left out", self.url));
        Ok(counts)
    }

    /// `None` if the reply is over the limit.
    fn ask(&self, query: &str, timeout: Duration) -> Result<Option<Lookup>, String> {
        // A redirect could lead anywhere, and a proxy's loopback is not ours.
        let is_local = self.address.host().is_some_and(is_loopback);
        let config = Agent::config_builder()
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .http_status_as_error(false)
            .proxy(if is_local { None } else { proxy::for_address(&self.address)? });
        let mut request = config.build().new_agent().get(format!("{}/v1/lookup?{query}", self.url));
        if let Some(token) = self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let describe = |error: ureq::Error| match error {
            ureq::Error::Timeout(_) => format!("no answer within {} s", timeout.as_secs_f64()),
            other => format!("no answer: {}", cut(&other.to_string())),
        };
        let mut response = request.call().map_err(describe)?;
        let body = match response.body_mut().with_config().limit(MAX_REPLY).read_to_vec() {
            Err(ureq::Error::BodyExceedsLimit(_)) => return Ok(None),
            body => body.map_err(describe)?,
        };
        if response.status() != 200 {
            let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
            let cause = reply["error"].as_str().map(|cause| format!(": {}", cut(cause)));
            return Err(format!("it answered {}{}", response.status(), cause.unwrap_or_default()));
        }
        serde_json::from_slice(&body)
            .map(Some)
            .map_err(|error| format!("its reply is malformed: {}", cut(&error.to_string())))
    }
}

fn cut(text: &str) -> String {
    text.chars().take(MAX_QUOTED).collect()
}

/// What no store could have answered to this question.
fn nonsense(found: &Lookup, board: &Board, options: &LookupOptions) -> Option<String> {
    let marks = found.comments.iter().flat_map(|comment| &comment.marks);
    let marked = marks.flat_map(|mark| [Some(mark.point), mark.to]).flatten().map(|point| point.0);
    let mut points = found.moves.iter().filter_map(|next| next.point.0.0).chain(marked);
    if let Some(point) = points.find(|&point| !board.size().contains(point)) {
        return Some(format!("the point {point} is off the {} board", board.size()));
    }
    let wins_fit =
        |black: u64, white: u64, games: u64| black.checked_add(white).is_some_and(|wins| wins <= games);
    let counts_fit = found.occurrences <= MAX_COUNT
        && found.games <= found.occurrences
        && wins_fit(found.black_wins, found.white_wins, found.games)
        && found
            .moves
            .iter()
            .all(|next| next.games <= found.games && wins_fit(next.black_wins, next.white_wins, next.games));
    let mut symmetries = (found.comments.iter().map(|comment| comment.symmetry))
        .chain(found.matches.iter().map(|hit| hit.symmetry))
        .chain(found.values.iter().map(|value| value.symmetry));
    let mut seen = HashSet::new();
    let faults = [
        (found.packed != Hex(board.packed().to_vec()).to_string(), "it is about another board"),
        (!counts_fit, "its counts cannot be"),
        (!found.moves.iter().all(|next| seen.insert((next.color, next.point))), "it lists a move twice"),
        (
            found.next_offset.is_some_and(|next| next <= options.offset()),
            "its next page is not after this one",
        ),
        (symmetries.any(|symmetry| symmetry > 7), "it has an unknown symmetry"),
        (
            found.comments.len().max(found.matches.len()) > options.limit() || found.values.len() > 2,
            "it lists more than was asked for",
        ),
    ];
    faults.into_iter().find(|&(is_so, _)| is_so).map(|(_, cause)| cause.to_owned())
}
