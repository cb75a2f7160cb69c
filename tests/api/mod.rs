//! Requests and replies as plain data, without the binary.

use okonomi::api::{self, Fields, Page, Reply, Request, Sharing};
use okonomi::{ErrorKind, Filter, Game, NodeIndex, Options, Position, Query, Result, Size, Store, Writer};
use serde_json::{Value, from_str, from_value, json, to_value};
use tempfile::TempDir;

/// Ada wins `B[cc] W[gg]`, and Bo loses `B[gc] W[ee]`, both on 9x9.
fn two_games() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let writer = Writer::open(&folder, Options::new()).unwrap();
    for (black, result, moves) in [("Ada", "B+R", ["B[cc]", "W[gg]"]), ("Bo", "W+1", ["B[gc]", "W[ee]"])] {
        let mut game = Game::new(Size::square(9).unwrap());
        game.add_property(NodeIndex::ROOT, "PB", black).unwrap();
        game.add_property(NodeIndex::ROOT, "RE", result).unwrap();
        let first = game.add_move(NodeIndex::ROOT, moves[0].parse().unwrap()).unwrap();
        game.add_property(first, "C", "Low.").unwrap();
        game.add_move(first, moves[1].parse().unwrap()).unwrap();
        writer.add(&game).unwrap();
    }
    writer.commit().unwrap();
    let store = Store::open(&folder).unwrap();
    (folder, store)
}

fn ask(store: &Store, name: &str, query: &str) -> Result<Value> {
    Ok(from_str(&Request::read(name, Fields::parse(query)?)?.answer(store)?).unwrap())
}

#[test]
fn each_type_takes_its_own_fields() {
    let mut fields = Fields::parse("limit=5&offset=7&match_ko&main_line=true&komi=-6.5&colour=B").unwrap();
    let page = fields.page().unwrap();
    assert_eq!((page.limit(), page.offset()), (5, 7));
    assert_eq!(fields.take::<Query>().unwrap(), Query::new().match_ko(true));
    assert_eq!(fields.filter().unwrap(), Filter::new().main_line(true).komi("-6.5".parse().unwrap()));
    assert!(fields.finish().unwrap_err().to_string().contains("colour"));
    let unreadable = Fields::parse("match_ko=perhaps").unwrap().take::<Query>().unwrap_err();
    assert!(unreadable.to_string().starts_with("match_ko: "), "{unreadable}");
}

#[test]
fn a_reply_reads_back_the_same() {
    let reply = json!({
        "packed": "00", "evaluations": [],
        "games": 1, "occurrences": 1, "black_wins": 0, "white_wins": 1, "more_comments": false, "matches": [],
        "moves": [{"color": "W", "point": "pass", "games": 1, "black_wins": 0, "white_wins": 1}],
        "values": [{"to_play": "B", "context": "6e", "banned": ["aa"], "bytes": "00ff", "symmetry": 3}],
        "comments": [
            {"id": 4, "type": "data", "text": null, "tag": "eval", "bytes": "7f", "source": null, "game": null,
                "node": null, "move": null, "symmetry": 0, "marks": []},
            {"id": null, "type": "text", "text": "Slow.", "source": "club", "game": 2, "node": 9, "move": 4, "symmetry": 1,
                "marks": [{"type": "arrow", "point": "aa", "to": "bb"}]},
        ],
    });
    assert_eq!(to_value(from_value::<Reply>(reply.clone()).unwrap()).unwrap(), reply);
}

#[test]
fn one_filter_chooses_the_games_of_every_query() {
    let (_folder, store) = two_games();
    let filters =
        [("", 2, 1), ("black=ada", 1, 1), ("black=bo", 1, 0), ("game=1-", 1, 0), ("game=0,1&except=1", 1, 1)];
    for (filter, games, black_wins) in filters {
        for (name, question) in [("lookup", "moves=C3"), ("search", "pattern=X")] {
            let found = ask(&store, name, &format!("size=9&{question}&{filter}")).unwrap();
            assert_eq!([&found["games"], &found["black_wins"]], [games, black_wins], "{name} with {filter}");
        }
        assert_eq!(ask(&store, "games", filter).unwrap()["total"], games);
    }
}

#[test]
fn it_is_the_other_players_turn_after_a_stored_move() {
    let (_folder, store) = two_games();
    for (query, to_play) in [("node=0", "B"), ("node=1", "W"), ("node=1&moves=pass", "B")] {
        assert_eq!(ask(&store, "position", query).unwrap()["to_play"], to_play);
    }
}

#[test]
fn a_game_and_a_comment_that_two_stores_have_count_once() {
    let (_folder, store) = two_games();
    let board = api::play_moves(Position::new(Size::square(9).unwrap()), "C3").unwrap().board;
    let ask = |number, Sharing { filter, roster, .. }| match number {
        1 => Err("down".to_owned()),
        _ => Ok(api::lookup(&store, &board, &Query::new().filter(filter), Page::default(), roster).unwrap()),
    };
    let sum = json!(api::add_up(["a", "b", "c"].map(|peer| Some(peer.to_owned())).to_vec(), ask));
    let alone = json!(ask(0, Sharing::default()).unwrap());
    assert_eq!([&sum["games"], &sum["moves"]], [&json!(2), &alone["moves"]]);
    assert_eq!(["matches", "comments"].map(|list| sum[list].as_array().unwrap().len()), [2, 2]);
    assert_eq!([&sum["peers"][1]["error"], &sum["peers"][2]["shared"]], [&json!("down"), &json!(2)]);
}

#[test]
fn a_wrong_request_fails_with_its_kind() {
    let (_folder, store) = two_games();
    for (name, query, kind) in [
        ("lookup", "moves=Q16+Q16", ErrorKind::WrongMove),
        ("lookup", "moves=is+blank", ErrorKind::WrongMove),
        ("lookup", "node=1&size=9", ErrorKind::Conflict),
        ("lookup", "node=99", ErrorKind::UnknownId),
        ("search", "", ErrorKind::Conflict),
        ("search", "rect=A1", ErrorKind::WrongRectangle),
        ("search", "pattern=XXXX&size=3", ErrorKind::NoPlacement),
        ("show", "game=0&move=3", ErrorKind::OutOfRange),
    ] {
        assert_eq!(ask(&store, name, query).unwrap_err().kind(), kind, "{name}?{query}");
    }
    let too_many = Fields::parse("limit=1001").unwrap().page().unwrap();
    assert_eq!(too_many.bounded().unwrap_err().kind(), ErrorKind::OverLimit);
}

#[test]
fn an_unknown_name_that_two_filters_have_is_listed_once() {
    let (_folder, store) = two_games();
    let reply = ask(&store, "games", "player=Adda&black=Adda").unwrap();
    assert_eq!(reply["unknown_names"], json!([{"name": "Adda", "near": ["Ada"]}]));
}
