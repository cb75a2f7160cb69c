//! Large replies, slow readers and long work.

use std::io::{Read, Write};
use std::net::TcpStream;

use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::{Filter, NodeId, Options, Writer};
use serde_json::json;

use super::rig::{GAMES, Server, Site};

/// A store whose first node, the empty 9x9 board, has data comments of this many bytes.
fn site_with_comments(count: u8, bytes: usize) -> Site {
    let site = Site::new(GAMES[0]);
    let writer = Writer::open(site.0.path().join("store"), Options::new()).unwrap();
    for number in 0..count {
        let body = CommentBody::Data { tag: number.to_string(), bytes: vec![number; bytes] };
        writer.add_comment(CommentPlace::Node(NodeId(0)), body, "").unwrap();
    }
    writer.commit().unwrap();
    site
}

fn start_request(server: &Server, target: &str) -> TcpStream {
    let mut stream = server.connect();
    write!(stream, "GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    stream
}

/// Reads no more of a reply than its status.
fn status(mut stream: &TcpStream) -> u16 {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    str::from_utf8(&start[9..]).unwrap().parse().unwrap()
}

#[test]
#[ignore = "long"]
fn large_comments_come_whole_over_several_pages() {
    let site = site_with_comments(7, 700_000);
    let server = site.serve("");
    for (route, key) in
        [("lookup?size=9&", "comments"), ("nodes/0?", "node_comments"), ("games/0?move=0&", "node_comments")]
    {
        let mut pages = Vec::new();
        let mut offset = Some(0);
        while let Some(from) = offset {
            let reply = server.get(&format!("/v1/{route}offset={from}"));
            let answer = reply.json();
            let comments = answer[key].as_array().unwrap();
            assert!(reply.body.len() < 5 << 20);
            assert!(comments.iter().all(|comment| comment["bytes"].as_str().unwrap().len() == 1_400_000));
            pages.push(comments.iter().map(|comment| comment["tag"].as_str().unwrap()).collect::<String>());
            offset = answer["next_offset"].as_u64();
            assert!(key != "comments" || answer["more_comments"] == offset.is_some());
        }
        assert_eq!(pages, ["01", "23", "45", "6"], "{route}");
    }
    assert_eq!(site.json("lookup store --node 0")["comments"].as_array().unwrap().len(), 7);
}

#[test]
fn lists_of_games_with_huge_names_are_paged_too() {
    let site = Site::new(
        &(0..3).map(|at| format!("(;SZ[9]PB[{at}{}];B[ee])", "x".repeat(3 << 20))).collect::<String>(),
    );
    let server = site.serve("");
    for (route, key) in
        [("games?", "games"), ("lookup?size=9&", "matches"), ("search?size=9&pattern=X&", "matches")]
    {
        let answer = server.get(&format!("/v1/{route}offset=1")).json();
        assert_eq!(
            (answer[key].as_array().unwrap().len(), &answer["next_offset"]),
            (1, &json!(2)),
            "{route}"
        );
    }
}

#[test]
#[ignore = "long"]
fn replies_that_are_not_read_use_up_their_room_and_give_it_back() {
    // A reply is far more than a socket's buffers take, and six of them are over the 192 MiB.
    let site = site_with_comments(1, CommentBody::MAX_BYTES);
    let server = site.serve("");
    let ask = || start_request(&server, "/v1/lookup?size=9");
    let slow: Vec<_> = (0..5).map(|_| ask()).inspect(|stream| assert_eq!(status(stream), 200)).collect();
    assert_eq!(status(&ask()), 429);
    assert_eq!(server.get("/v1/lookup?size=9&moves=G7").json()["games"], 2);
    drop(slow);
    assert_eq!(status(&ask()), 200);
}

#[test]
#[ignore = "long"]
fn the_page_is_served_while_plain_lookups_walk_past_removed_games() {
    let site = Site::new(&"(;SZ[3])".repeat(2));
    site.import("passes.sgf", &format!("(;SZ[3]PB[Gone]{})", ";B[]".repeat(900_000)));
    let writer = Writer::open(site.0.path().join("store"), Options::new()).unwrap();
    assert_eq!(writer.remove_matching(&Filter::new().black("Gone")).unwrap().len(), 1);
    writer.commit().unwrap();
    let server = Server::start(site.command("serve store").env("TOKIO_WORKER_THREADS", "1"));
    let lookups: Vec<_> = (0..40).map(|_| start_request(&server, "/v1/lookup?size=3")).collect();
    assert_eq!(server.get("/").status, 200);
    // If the runtime's one thread did that work, it would have answered all of them first.
    let is_waiting = |stream: &&TcpStream| {
        stream.set_nonblocking(true).unwrap();
        stream.peek(&mut [0]).is_err()
    };
    assert!(lookups.iter().filter(is_waiting).count() >= 10);
}

#[test]
#[ignore = "long"]
fn a_search_stops_when_its_client_leaves() {
    // Each core gets games for several times as long as a second search waits for its place.
    let games = 150_000 * std::thread::available_parallelism().unwrap().get();
    let site = Site::new(GAMES[0]);
    site.import(
        "many.sgf",
        &(0..games).map(|number| format!("(;SZ[25]GN[{number}];B[aa])")).collect::<String>(),
    );
    let server = site.serve("--max-searches 1");
    let quick = "/v1/search?size=9&pattern=X";
    // With exchanged colours and no symmetry of its own, this fits in ten thousand places on every empty board.
    let slow = "/v1/search?size=25&pattern=xo%0A.*&swap_colors=true";

    let waiting = start_request(&server, slow);
    assert!((0..1000).any(|_| server.get(quick).status == 429), "the slow search never held its place");
    drop(waiting);
    assert_eq!(server.get(quick).status, 200);
}

#[test]
#[ignore = "long"]
fn long_requests_hold_up_no_brief_one_and_stop_when_their_clients_leave() {
    let site = Site::new(GAMES[0]);
    let comments = format!(";C[{}]", "ä ".repeat(2000)).repeat(100);
    site.import("many.sgf", &(0..40).map(|game| format!("(;GN[{game}]{comments})")).collect::<String>());
    let server = site.serve("");
    let long: Vec<_> = (0..32).map(|_| start_request(&server, "/v1/comments?contains=absent")).collect();
    assert_eq!(server.get("/v1/games").status, 429, "the long requests never held their places");
    for route in ["info", "games/0", "games/0/sgf", "record?game=0", "position?size=9", "lookup?size=9"] {
        assert_eq!(server.get(&format!("/v1/{route}")).status, 200, "{route}");
    }
    drop(long);
    assert_eq!(server.get("/v1/games").status, 200);
}

#[test]
#[ignore = "long"]
#[cfg(target_os = "linux")]
fn a_hundred_slow_readers_of_the_largest_comment_keep_to_the_stated_memory() {
    let site = site_with_comments(1, CommentBody::MAX_BYTES);
    let server = site.serve("");
    let slow: Vec<_> = (0..100).map(|_| start_request(&server, "/v1/lookup?size=9")).collect();
    assert_eq!(slow.iter().filter(|stream| status(stream) == 200).count(), 5);
    let report = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let peak = report.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    // The replies, eight copies of the comment, and the mapped files.
    assert!(peak.trim().parse::<usize>().unwrap() < (192 + 8 * 16 + 100) << 10, "{peak} kB");
}

#[test]
fn a_tree_that_runs_out_of_time_comes_as_far_as_it_got_and_says_so() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("");
    let tree = server.get("/v1/tree?size=9&max_seconds=0").json();
    assert_eq!(
        (&tree["nodes"], &tree["complete"], &tree["timed_out"]),
        (&json!(1), &json!(false), &json!(true))
    );
    assert!(tree["sgf"].as_str().unwrap().contains("The time ran out"));
    let tree = server.get("/v1/tree?size=9").json();
    assert_eq!((&tree["complete"], &tree["timed_out"]), (&json!(true), &json!(false)));
}
