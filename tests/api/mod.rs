//! Requests and replies as plain data, without the binary.

use okonomi::{ErrorKind, Filter, Game, NodeIndex, Options, Size, Store, Writer, api};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json, to_value};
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

fn request<T: DeserializeOwned>(fields: Value) -> T {
    from_value(fields).unwrap()
}

#[test]
fn a_request_reads_from_strings_numbers_and_booleans_and_writes_back() {
    let read: LookupRequest =
        request(json!({"limit": "5", "offset": 7, "match_ko": "", "main_line": true, "komi": -6.5}));
    assert_eq!((read.page.limit(), read.page.offset(), read.match_ko), (5, 7, true));
    assert_eq!(read.filters.to_filter(), Filter::new().main_line(true).komi("-6.5".parse().unwrap()));
    assert_eq!(request::<LookupRequest>(to_value(&read).unwrap()), read);
    assert!(from_value::<LookupRequest>(json!({"match_ko": "perhaps"})).is_err());
}

#[test]
fn a_reply_reads_back_the_same() {
    let reply = json!({
        "packed": "00",
        "games": 1, "occurrences": 1, "black_wins": 0, "white_wins": 1, "more_comments": false, "matches": [],
        "moves": [{"color": "W", "point": "pass", "games": 1, "black_wins": 0, "white_wins": 1}],
        "values": [{"to_play": "B", "bytes": "00ff", "symmetry": 3}],
        "comments": [
            {"id": 4, "type": "data", "text": null, "tag": "eval", "bytes": "7f", "source": null, "game": null,
                "node": null, "symmetry": 0, "marks": []},
            {"id": null, "type": "text", "text": "Slow.", "source": "club", "game": 2, "node": 9, "symmetry": 1,
                "marks": [{"type": "arrow", "point": "aa", "to": "bb"}]},
        ],
    });
    assert_eq!(to_value(from_value::<LookupReply>(reply.clone()).unwrap()).unwrap(), reply);
}

#[test]
fn one_filter_chooses_the_games_of_every_query() {
    let (_folder, store) = two_games();
    for (black, games, black_wins) in [(json!(null), 2, 1), (json!("ada"), 1, 1), (json!("bo"), 1, 0)] {
        let found = api::lookup(&store, &request(json!({"size": 9, "moves": "C3", "black": black}))).unwrap();
        assert_eq!((found.counts.games, found.counts.black_wins), (games, black_wins));
        let found =
            api::search(&store, &request(json!({"size": 9, "pattern": "X", "black": black}))).unwrap();
        assert_eq!((found.games, found.black_wins), (games, black_wins));
        let listed = api::games(&store, &request(json!({"black": black}))).unwrap();
        assert_eq!(listed.games.len() as u64, games);
    }
}

#[test]
fn it_is_the_other_players_turn_after_a_stored_move() {
    let (_folder, store) = two_games();
    let to_play = |fields| api::position(&store, &request(fields)).unwrap().to_play.to_string();
    assert_eq!(to_play(json!({"node": 0})), "B");
    assert_eq!(to_play(json!({"node": 1})), "W");
    assert_eq!(to_play(json!({"node": 1, "moves": "pass"})), "B");
}

#[test]
fn a_game_and_a_comment_that_two_stores_have_count_once() {
    let (_folder, store) = two_games();
    let ask = |number, sharing| {
        let mut request: LookupRequest = request(json!({"size": 9, "moves": "C3"}));
        request.sharing = sharing;
        if number == 1 { Err("down".to_owned()) } else { Ok(api::lookup(&store, &request).unwrap()) }
    };
    let sum = json!(api::add_up(["a", "b", "c"].map(|peer| Some(peer.to_owned())).to_vec(), ask));
    let alone = json!(ask(0, Default::default()).unwrap());
    assert_eq!([&sum["games"], &sum["moves"]], [&json!(2), &alone["moves"]]);
    assert_eq!(["matches", "comments"].map(|list| sum[list].as_array().unwrap().len()), [2, 2]);
    assert_eq!([&sum["peers"][1]["error"], &sum["peers"][2]["shared"]], [&json!("down"), &json!(2)]);
}

#[test]
fn a_wrong_request_fails_with_its_kind() {
    let (_folder, store) = two_games();
    let lookup = |fields| api::lookup(&store, &request(fields)).unwrap_err().kind();
    assert_eq!(lookup(json!({"moves": "Q16 Q16"})), ErrorKind::WrongMove);
    assert_eq!(lookup(json!({"moves": "is blank"})), ErrorKind::WrongMove);
    assert_eq!(lookup(json!({"node": 1, "size": 9})), ErrorKind::Conflict);
    assert_eq!(lookup(json!({"node": 99})), ErrorKind::UnknownId);
    let search = |fields| api::search(&store, &request::<SearchRequest>(fields)).unwrap_err().kind();
    assert_eq!(search(json!({})), ErrorKind::Conflict);
    assert_eq!(search(json!({"rect": "A1"})), ErrorKind::WrongRectangle);
    assert_eq!(search(json!({"pattern": "XXXX", "size": 3})), ErrorKind::NoPlacement);
    let past_the_end: ShowRequest = request(json!({"game": 0, "move": 3}));
    assert_eq!(api::show(&store, &past_the_end).unwrap_err().kind(), ErrorKind::OutOfRange);
    let too_many: GamesRequest = request(json!({"limit": 1001}));
    assert_eq!(too_many.page.bounded().unwrap_err().kind(), ErrorKind::OverLimit);
}

#[test]
fn an_unknown_name_that_two_filters_have_is_listed_once() {
    let (_folder, store) = two_games();
    let reply = api::games(&store, &request(json!({"player": "Adda", "black": "Adda"}))).unwrap();
    assert_eq!(to_value(reply.names.unknown_names).unwrap(), json!([{"name": "Adda", "near": ["Ada"]}]));
}
