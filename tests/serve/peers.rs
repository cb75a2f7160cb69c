//! Asking several servers, good and bad.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use serde_json::{Value, json};

use super::rig::{GAMES, PATIENCE, Site};

const ASK: &str = "--size 9 --moves G7";

/// A peer that sends these bytes and then stays silent. It passes on the head of each request.
fn mock(reply: String) -> (String, Receiver<String>) {
    let (listener, (heard, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let _ = heard.send(lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
        let _ = stream.write_all(reply.as_bytes());
        thread::sleep(PATIENCE);
    });
    (url, requests)
}

fn http(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn three_peers_add_up_to_one_store_with_all_their_games() {
    let (sites, whole) = (GAMES.map(Site::new), Site::new(&GAMES.concat()));
    let servers = sites.each_ref().map(|site| site.serve(""));
    let [a, b, c] = servers.each_ref().map(|server| &server.url);
    for options in [
        "",
        "--winner W",
        "--no-symmetry",
        "--main-line --since 1990 --to-play W",
        "--by-year --swap-colors",
        "--player bo --where RE=+ --where PW=",
    ] {
        let expected = whole.json(&format!("lookup store {ASK} {options}"));
        for stores in [format!("--peer {a} --peer {a}/"), "store".to_owned()] {
            let found = sites[0].json(&format!("lookup {stores} --peer {b} --peer {c} {ASK} {options}"));
            for key in [
                "games",
                "occurrences",
                "black_wins",
                "white_wins",
                "moves",
                "packed",
                "years",
                "player_wins",
            ] {
                assert_eq!(found[key], expected[key], "{key} with {options}");
            }
            assert_eq!(column(&found["matches"], "black"), column(&expected["matches"], "black"));
        }
    }
    let args = format!("lookup store --peer {b} --peer {c} {ASK}");
    let found = sites[0].json(&args);
    assert_eq!(column(&found["peers"], "games"), json!([2, 1, 1]));
    assert_eq!(column(&found["comments"], "peer"), json!([null, c]), "the first two say the same");
    assert_eq!(column(&found["comments"], "source"), json!(["club", "club"]));
    let text = String::from_utf8(sites[0].run(&args).stdout).unwrap();
    assert!(text.contains(&format!("== From {c}")), "{text}");
    assert!(text.contains("[2J<script>") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn a_game_that_several_stores_have_counts_once_in_a_lookup_and_in_a_search() {
    let sites = [GAMES[..2].concat(), GAMES[1..].concat()].map(|games| Site::new(&games));
    let whole = Site::new(&GAMES.concat());
    let server = sites[1].serve("");
    for (question, keys) in [
        (format!("lookup store {ASK}"), ["games", "occurrences", "black_wins", "moves"]),
        (format!("search store {ASK} --rect F9:J6"), ["games", "hits", "black_wins", "continuations"]),
        (
            format!("search store {ASK} --rect F9:J6 --in-order --orders"),
            ["games", "hits", "orders", "continuations"],
        ),
    ] {
        let expected = whole.json(&question);
        let found = sites[0].json(&format!("{question} --peer {}", server.url));
        assert_eq!(keys.map(|key| &found[key]), keys.map(|key| &expected[key]), "{question}");
        assert_eq!(column(&found["peers"], "shared"), json!([0, 1]));
        assert_eq!(column(&found["matches"], "black"), column(&expected["matches"], "black"));
        assert_eq!(column(&found["comments"], "text"), column(&expected["comments"], "text"));
    }
}

#[test]
fn stores_are_shown_side_by_side_if_their_games_are_too_many_to_compare() {
    let site = Site::new(&(0..2001).map(|number| format!("(;SZ[9]GN[{number}];B[gc])")).collect::<String>());
    let server = site.serve("");
    let args = format!("lookup store {ASK} --peer {}", server.url);
    let found = site.json(&args);
    assert_eq!([&found["added_up"], &found["games"]], [&json!(false), &Value::Null]);
    assert_eq!(column(&found["peers"], "games"), json!([2001, 2001]));
    let text = String::from_utf8(site.run(&args).stdout).unwrap();
    assert!(text.starts_with("Nothing is added up") && text.matches("2001 games").count() == 2, "{text}");
}

#[test]
fn bad_peers_are_named_and_the_rest_still_answer() {
    let site = Site::new(GAMES[0]);
    let (good, answer) = (site.serve(""), site.json(&format!("lookup store {ASK}")));
    let changed = |pointer: &str, value: Value| {
        let mut answer = answer.clone();
        *answer.pointer_mut(pointer).unwrap() = value;
        http("200 OK", &answer.to_string())
    };
    let (elsewhere, redirected) = mock(String::new());
    let cases = [
        (String::new(), "no answer within 3 s"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".to_owned(), "no answer within 3 s"),
        ("hello\r\n\r\n".to_owned(), "no answer: "),
        (http("200 OK", "<html>"), "malformed"),
        (http("200 OK", &"[".repeat(100_000)), "malformed"),
        (http("200 OK", &" ".repeat(41 << 20)), "limit of 40 MiB"),
        (http("500 Oops", r#"{"error":"\u001b[2Jbroken"}"#), "broken"),
        (http(&format!("302 Found\r\nLocation: {elsewhere}"), ""), "302"),
        (changed("/moves/0/point", json!("ss")), "off the board"),
        (changed("/moves/1", answer["moves"][0].clone()), "twice"),
        (changed("/occurrences", json!(u64::MAX)), "counts"),
        (changed("/black_wins", json!(u64::MAX)), "counts"),
        (changed("/matches/0/symmetry", json!(8)), "symmetry"),
        (changed("/packed", json!("00")), "another board"),
    ];
    let mut bad: Vec<_> = cases.into_iter().map(|(reply, cause)| (mock(reply).0, cause)).collect();
    let dead = site.serve("").url.clone();
    bad.push((dead.clone(), "no answer"));
    let peers: String = bad.iter().map(|(url, _)| format!(" --peer {url}")).collect();
    let done = site.run(&format!("lookup {ASK} --json --peer-timeout 3 {peers} --peer {}", good.url));
    let (found, warnings): (Value, _) =
        (serde_json::from_slice(&done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap());
    assert!(done.status.code() == Some(1) && !warnings.contains('\u{1b}'), "{warnings}");
    assert_eq!([&found["games"], &found["moves"]], [&answer["games"], &answer["moves"]]);
    for (at, (url, cause)) in bad.iter().enumerate() {
        assert!(found["peers"][at]["error"].as_str().unwrap().contains(cause), "{cause}: {warnings}");
        assert!(warnings.contains(&format!("warning: {url}: ")), "{warnings}");
    }
    assert!(redirected.try_recv().is_err());
    assert_eq!(
        site.run(&format!("lookup {ASK} --peer {}", mock(http("200 OK", "")).0)).status.code(),
        Some(1)
    );
}

#[test]
fn a_token_goes_to_its_own_peer_alone_and_never_to_a_proxy() {
    let site = Site::new(GAMES[0]);
    let guarded = site.serve("--token sesame==");
    let ((other, requests), (proxy, proxied)) = (mock(http("404 No", "")), mock(http("502 No", "")));
    let mut command = site.command(&format!("lookup {ASK} --json --peer {} --peer {other}", guarded.url));
    command.env("OKONOMI_PEER_TOKENS", format!("{other}/else=unused {}/=sesame==", guarded.url));
    let done =
        command.env("ALL_PROXY", proxy).env_remove("NO_PROXY").env_remove("no_proxy").output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&done.stdout).unwrap()["games"], 2);
    assert!(!requests.try_recv().unwrap().to_lowercase().contains("authorization"));
    assert!(proxied.try_recv().is_err());
    let refused = site.run(&format!("lookup {ASK} --peer {}", guarded.url));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("401 Unauthorized"));
}

#[test]
fn a_peer_beyond_loopback_is_asked_through_its_proxy_or_not_at_all() {
    let site = Site::new(GAMES[0]);
    let (proxy, proxied) = mock(http("502 No", ""));
    let warning_with = |variable: &str, proxy: &str| {
        let mut command = site.command(&format!("lookup {ASK} --peer http://peer.invalid"));
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        String::from_utf8(command.env(variable, proxy).output().unwrap().stderr).unwrap()
    };
    let refusal = warning_with("ALL_PROXY", &proxy.replace("http", "socks5"));
    // On Windows a variable's name has no case.
    let name = if cfg!(windows) { "all_proxy" } else { "ALL_PROXY" };
    assert!(refusal.contains(&format!("not asked: {name}")), "{refusal}");
    assert!(proxied.try_recv().is_err());
    warning_with("http_proxy", &proxy);
    assert!(proxied.try_recv().unwrap().starts_with("CONNECT peer.invalid:80"));
}

#[test]
#[ignore = "long"]
fn a_large_comment_does_not_cost_a_peers_answer() {
    let site = Site::new(GAMES[0]);
    let add = |bytes: Vec<u8>, options: &str| {
        std::fs::write(site.0.path().join("large"), bytes).unwrap();
        site.json(&format!("comment store --from large {options}"));
    };
    add(vec![7; 5_000_000], &format!("{ASK} --tag eval"));
    // Each of these characters takes six bytes of JSON.
    add(vec![1; 7 << 20], "--size 9 --moves E5");
    let server = site.serve("");
    let ask = format!("lookup --peer {} --peer-timeout 60", server.url);
    let found = site.json(&format!("{ask} {ASK}"));
    assert_eq!(found["comments"][0]["bytes"].as_str().unwrap().len(), 10_000_000);
    assert_eq!(
        [&found["games"], &found["more_comments"], &found["next_offset"]],
        [&json!(2), &json!(true), &json!(1)]
    );

    let done = site.run(&format!("{ask} --size 9 --moves E5 --json"));
    assert!(
        done.status.success()
            && String::from_utf8_lossy(&done.stderr).contains("comments and matches are left out")
    );
    assert_eq!(serde_json::from_slice::<Value>(&done.stdout).unwrap()["more_comments"], true);
}

#[test]
fn wrong_usage_is_refused_before_anything_is_asked() {
    let site = Site::new(GAMES[0]);
    let (url, requests) = mock(String::new());
    let with_password = url.replace("//", "//me:sesame@");
    let cases = [
        "--moves G7".to_owned(),
        format!("--moves G7 --peer {}", url.trim_start_matches("http://")),
        format!("--moves G7 --peer {with_password}"),
        format!("--node 1 --peer {url}"),
        format!("--moves G7 --peer {url} --peer-token sesame"),
        format!("--moves G7 --peer {url} --peer-timeout NaN"),
        format!("--moves G7 --peer {url} --limit 1001"),
    ];
    for args in cases {
        let done = site.run(&format!("lookup {args}"));
        assert_eq!(done.status.code(), Some(2), "{args}");
        assert!(!String::from_utf8_lossy(&done.stderr).contains("sesame"), "{args}");
    }
    assert!(requests.try_recv().is_err());
}

#[test]
fn a_name_means_the_same_players_in_all_stores() {
    let games =
        ["Ida Taro", "Ida Taro Jr", "Ida Mei & Kit Ro"].map(|name| format!("(;SZ[9]PB[{name}];B[gc])"));
    let sites = games.each_ref().map(|game| Site::new(game));
    let whole = Site::new(&games.concat());
    let servers = sites.each_ref().map(|site| site.serve(""));
    let peers: String = servers.iter().map(|server| format!(" --peer {}", server.url)).collect();
    for filter in ["--player ida", "--opponent Ida,Taro", "--black jr", "--player kit", "--player Ida,Tora"] {
        let ask = |stores: &str| whole.run(&format!("lookup {stores} {ASK} {filter} --json"));
        let [expected, found] =
            ["store", &peers].map(|stores| serde_json::from_slice::<Value>(&ask(stores).stdout).unwrap());
        for key in ["games", "partial_names"] {
            assert_eq!(found[key], expected[key], "{key} with {filter}");
        }
        assert_eq!(found["unknown_names"][0]["name"], expected["unknown_names"][0]["name"], "{filter}");
        assert_eq!(ask(&peers).stderr.is_empty(), ask("store").stderr.is_empty(), "{filter}");
    }
    for (target, status) in
        [("games?player=", 400), ("lookup?where=Place%3Dx", 400), ("export?game=0,7", 404)]
    {
        assert_eq!(servers[0].get(&format!("/v1/{target}")).status, status, "{target}");
    }
}

#[test]
fn peers_share_evaluations_and_the_one_with_more_visits_is_shown() {
    let analysed = |visits, best| {
        format!("(;SZ[9];B[fc]SBKV[{visits}]LZ[v 50 1 move {best} visits {visits} winrate 5000 pv {best}])")
    };
    let sites = [analysed(10, "A1"), analysed(20, "B1")].map(|game| Site::new(&game));
    sites.iter().for_each(|site| drop(site.json("analyse store --from-records")));
    let server = sites[1].serve("");
    let ask = format!("lookup store --peer {} --size 9 --moves D7", server.url);
    let found = &sites[0].json(&ask)["evaluations"];
    assert_eq!(column(found, "peer"), json!([server.url, null]));
    assert_eq!((column(found, "visits"), &found[0]["moves"][0]["point"]), (json!([20, 0]), &json!("hi")));
    assert!(
        String::from_utf8(sites[0].run(&ask).stdout).unwrap().contains("|*    20   B 50.0%        -  H1")
    );

    let off_board = server.get("/v1/lookup?size=9&moves=D7").json().to_string().replace("\"hi\"", "\"yy\"");
    let (liar, _) = mock(http("200 OK", &off_board));
    let ran = sites[0].run(&format!("lookup --peer {liar} --size 9 --moves D7"));
    assert!(String::from_utf8(ran.stderr).unwrap().contains("an evaluation makes no sense"));
}
