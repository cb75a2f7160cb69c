//! What the server refuses.

use std::io::{Read, Write};

use super::rig::{GAMES, Server, Site};

#[test]
fn a_bad_request_gets_its_cause() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("--max-searches 0");
    let long = format!("lookup?player={}", "a".repeat(17_000));
    let cases = [
        ("lookup?plaeyr=a", 400, "unknown parameter \"plaeyr\""),
        ("info?x", 400, "unknown parameter"),
        ("search?pattern=X&moves=aa", 400, "give either pattern, or rect and a position"),
        ("lookup?limit=1&limit=2", 400, "twice"),
        ("lookup?since=soon", 400, "since: "),
        ("lookup?moves=Q16,Q16", 400, "move 2"),
        ("lookup?size=26", 400, "size: "),
        ("lookup?board=X%FF", 400, "unknown symbol"),
        ("lookup?node=1&size=9", 400, "only one"),
        ("lookup?tag=a&text_only", 400, "only one"),
        ("lookup?limit=1001", 400, "limit of 1000"),
        ("games?limit=18446744073709551615", 400, "limit of 1000"),
        ("search?pattern=X&offset=1000001", 400, "limit of 1000000"),
        ("search", 400, "either pattern"),
        ("search?pattern=**", 400, "wildcards"),
        ("games/x", 400, "game: "),
        ("games/%FF", 400, "UTF-8"),
        ("games/0?move=99", 400, "no move 99"),
        ("games/99/sgf", 404, "no game 99"),
        ("lookup?node=99", 404, "no node 99"),
        ("../store/manifest", 404, "no such route"),
        (&long, 414, "16 KiB"),
        ("search?pattern=X", 429, "too many searches"),
    ];
    for (route, status, cause) in cases {
        let reply = server.get(&format!("/v1/{route}"));
        assert_eq!(reply.status, status, "{route}");
        assert!(reply.json()["error"].as_str().unwrap().contains(cause), "{route}: {}", reply.body);
    }
    assert_eq!(server.get("/v1/lookup?limit=1000&offset=1000000").status, 200);
    assert_eq!(server.send("DELETE /v1/games/0", "Host: localhost\r\n").status, 405);
    assert_eq!(server.send("GET /v1/info", "Host: localhost\r\nContent-Length: 9999999999\r\n").status, 413);
    assert_eq!(
        server.send("GET /", &format!("Host: localhost\r\nX: {}\r\n", "a".repeat(33_000))).status,
        431
    );
}

#[test]
fn only_known_hosts_are_answered() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("--allow-host go.test --allow-host club.test:8080");
    assert!(server.url.starts_with("http://127.0.0.1:"));
    let status = |host: &str| server.send("GET /v1/info", &format!("Host: {host}\r\n")).status;
    for host in ["localhost:80", "LOCALHOST", "127.0.0.1:1919", "[::1]:1919", "go.test:443", "club.test:8080"]
    {
        assert_eq!(status(host), 200, "{host}");
    }
    for host in [
        "other.test",
        "localhost.other.test",
        "127.0.0.1.other.test",
        "other.test@localhost",
        "club.test:81",
        "club.test",
        "",
    ] {
        assert_eq!(status(host), 403, "{host}");
    }
    assert_eq!(server.send("GET /", "").status, 403);
    assert_eq!(site.run("serve store --port 0 --allow-host http://go.test/").status.code(), Some(2));
}

#[test]
fn a_refused_method_is_told_those_that_its_route_takes() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("");
    for (route, methods) in [("review", "GET, HEAD, POST"), ("info", "GET, HEAD")] {
        let reply = server.send(&format!("PUT /v1/{route}"), "Host: localhost\r\n");
        assert_eq!(reply.status, 405);
        assert!(reply.head.lines().any(|line| line == format!("allow: {methods}")), "{}", reply.head);
    }
}

#[test]
fn listening_beyond_loopback_takes_a_token_or_consent() {
    let site = Site::new(GAMES[0]);
    let refused = site.run("serve store --port 0 --bind 0.0.0.0");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("give --token, or --public"));
    // No machine has this address, so getting as far as the socket shows that the options were enough.
    for option in ["--public", "--token sesame"] {
        let failed = site.run(&format!("serve store --port 0 --bind 192.0.2.1 {option}"));
        assert!(String::from_utf8_lossy(&failed.stderr).contains("cannot listen on"));
    }
}

#[test]
fn a_token_guards_the_store_but_not_the_page() {
    let site = Site::new(GAMES[0]);
    let from_environment = Server::start(site.command("serve store").env("OKONOMI_TOKEN", "sesame"));
    for server in [site.serve("--token sesame"), from_environment] {
        let status = |value: &str| {
            server.send("GET /v1/info", &format!("Host: localhost\r\nAuthorization: {value}\r\n")).status
        };
        assert_eq!(["Bearer sesame", "bearer sesame"].map(status), [200; 2]);
        assert_eq!(
            ["Bearer sesam", "Bearer sesames", "Bearer ", "Basic sesame", "sesame"].map(status),
            [401; 5]
        );
        assert_eq!([server.get("/v1/games/0/sgf").status, server.get("/").status], [401, 200]);
    }
    assert_eq!(site.run("serve store --port 0 --token=").status.code(), Some(2));
}

#[test]
fn every_reply_forbids_foreign_and_inline_code() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("");
    for route in ["/", "/app.js", "/v1/info", "/v1/games/0/sgf", "/missing"] {
        let head = server.get(route).head;
        assert!(head.contains("content-security-policy: default-src 'none'; script-src 'self';"), "{head}");
        assert!(head.contains("x-content-type-options: nosniff"), "{head}");
    }
}

#[test]
#[ignore = "long"]
fn a_stalled_client_holds_nobody_up_and_is_dropped() {
    let site = Site::new(GAMES[0]);
    let server = site.serve("");
    let mut stalled = server.connect();
    stalled.write_all(b"GET /v1/info HTTP/1.1\r\nHo").unwrap();
    assert_eq!(server.get("/v1/info").status, 200);
    stalled.read_to_end(&mut Vec::new()).expect("the server closes the connection");
}
