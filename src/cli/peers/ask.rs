//! Asking peers side by side. Nothing that one says is trusted.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::Uri;

use super::{PeerArgs, Question, proxy};
use crate::Store;
use crate::api::{self, Page, PeersReply, Reply, Sharing};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::note;
use crate::cli::shared::http::{is_loopback, is_token};

const MAX_PEERS: usize = 64;
/// Room for the largest comment that can be added, in hexadecimal, beside a full page of matches.
const MAX_REPLY: u64 = 40 << 20;
/// The most characters of a peer's own words in a message.
const MAX_QUOTED: usize = 200;

struct Peer<'a> {
    url: &'a str,
    address: Uri,
    token: Option<&'a str>,
}

/// The local answer first, and then the peers' in the order given.
pub fn all<Q: Question>(
    args: &PeerArgs,
    store: Option<&Store>,
    question: &Q,
    page: Page,
) -> CommandResult<PeersReply<Q::Next>> {
    if page.bounded().is_err() {
        let limits = format!("--limit is at most {} and --offset {}", Page::MAX_LIMIT, Page::MAX_OFFSET);
        return Err(Failure::usage(format!("with --peer, {limits}")));
    }
    let peers = peers(args)?;
    let addresses = store.map(|_| None).into_iter().chain(peers.iter().map(|peer| Some(peer.url.to_owned())));
    Ok(api::add_up(addresses.collect(), |number, sharing| match store {
        Some(store) if number == 0 => question.ask(store, page, sharing).map_err(|error| error.to_string()),
        _ => {
            let peer = &peers[number - usize::from(store.is_some())];
            let reply = peer.ask_or_count(question, page, &sharing, args.peer_timeout)?;
            question
                .nonsense(&reply, page)
                .map_or(Ok(reply), |cause| Err(format!("its reply makes no sense: {cause}")))
        }
    }))
}

/// Each peer once. No message quotes a token, or an address that may hold a password.
fn peers(args: &PeerArgs) -> CommandResult<Vec<Peer<'_>>> {
    let mut tokens = Vec::new();
    for pair in args.peer_token.iter().filter(|pair| !pair.is_empty()) {
        let pair = pair.trim().split_once('=').filter(|(url, token)| url.contains("://") && is_token(token));
        tokens.push(pair.ok_or_else(|| Failure::usage("a peer's token is given as URL=TOKEN"))?);
    }
    let mut peers = Vec::new();
    let mut seen = HashSet::new();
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

impl Peer<'_> {
    /// A comment that is too large to take must not cost the whole answer, so the peer is then asked for its counts.
    fn ask_or_count<Q: Question>(
        &self,
        question: &Q,
        page: Page,
        sharing: &Sharing,
        timeout: Duration,
    ) -> Result<Reply<Q::Next>, String> {
        let start = Instant::now();
        let too_large = format!("its reply is over the limit of {} MiB", MAX_REPLY >> 20);
        let mut no_lists = page;
        no_lists.limit = Some(0);
        let page = if sharing.roster.is_some() { no_lists } else { page };
        if let Some(found) = self.ask(&target(question, page, sharing)?, timeout)? {
            return Ok(found);
        }

        let Ok(Some(counts)) =
            self.ask(&target(question, no_lists, sharing)?, timeout.saturating_sub(start.elapsed()))
        else {
            return Err(too_large);
        };
        note("warning", format_args!("{}: {too_large}, so its comments and matches are left out", self.url));
        Ok(counts)
    }

    /// `None` if the reply is over the limit.
    fn ask<R: DeserializeOwned>(&self, target: &str, timeout: Duration) -> Result<Option<R>, String> {
        // A redirect could lead anywhere, and a proxy's loopback is not ours.
        let is_local = self.address.host().is_some_and(is_loopback);
        let config = Agent::config_builder()
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .http_status_as_error(false)
            .proxy(if is_local { None } else { proxy::for_address(&self.address)? });

        let mut request = config.build().new_agent().get(format!("{}/v1/{target}", self.url));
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

/// The route and the query string of a question.
fn target(question: &impl Question, page: Page, sharing: &Sharing) -> Result<String, String> {
    let (route, own, filter) = question.for_peers();
    let objects = [&own[..], &[json!(page), json!({ "roster": sharing.roster })]].concat();
    let mut pairs: Vec<(&str, Value)> = Vec::new();
    for (name, value) in objects.iter().filter_map(Value::as_object).flatten() {
        // What is off is not sent, so a peer of an earlier release need not know of it.
        pairs.extend((!value.is_null() && *value != false).then(|| (name.as_str(), value.clone())));
    }
    let options = filter.clone().and(sharing.filter.clone()).options();
    pairs.extend(options.into_iter().map(|(name, text)| (name, text.into())));
    Ok(format!("{route}?{}", serde_urlencoded::to_string(pairs).map_err(|error| error.to_string())?))
}

fn cut(text: &str) -> String {
    text.chars().take(MAX_QUOTED).collect()
}
