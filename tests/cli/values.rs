//! Explored positions in a lookup, a list and a merge.

use okonomi::{Context, Options, Position, Size, Writer};
use serde_json::json;

use super::room::{Room, assert_has, pluck};

fn put(room: &Room, store: &str, side: u8, context: Context<'_>, value: &[u8]) {
    let writer = Writer::open(room.path(store), Options::new()).unwrap();
    writer.put_in(&Position::new(Size::square(side).unwrap()), &context, value).unwrap();
    writer.commit().unwrap();
}

#[test]
fn the_values_of_every_context_are_shown_and_listed() {
    let room = Room::new();
    put(&room, "s", 2, Context::new(b"net\x1b 7"), &[7]);
    put(&room, "s", 2, Context::EMPTY.banning(["bb".parse().unwrap()]), &[1]);
    put(&room, "s", 3, Context::EMPTY, &[3]);
    let values = &room.json("lookup s --size 2 --moves '' --limit 0")["values"];
    assert_eq!([pluck(values, "bytes"), pluck(values, "banned")], [json!(["01", "07"]), json!([["aa"], []])]);
    let text = room.text("lookup s --size 2 --moves ''");
    assert!(text.contains(r#"Value with B to play in the context "net\x1b 7": (1 byte) 07"#), "{text}");
    assert_eq!(room.lines("explored s").len(), 3);
    assert_has(&room.json("explored s --size 3"), json!({"to_play": "B", "context": "", "bytes": "03"}));
    assert!(room.text("explored s --size 2").contains("Value with B to play, B1 banned: (1 byte) 01"));
}

#[test]
fn a_merge_replaces_a_value_only_if_it_is_told_to() {
    let room = Room::new();
    put(&room, "main", 9, Context::EMPTY, &[100]);
    put(&room, "worker", 9, Context::EMPTY, &[1]);
    put(&room, "worker", 13, Context::EMPTY, &[13]);
    let value = || room.json("explored main --size 9")["bytes"].clone();
    assert_has(
        &room.json("merge main worker --size 13"),
        json!({"explored_positions": 1, "values_left_out": 1}),
    );
    assert!(room.text("merge main worker").contains("1 value kept in conflict"));
    assert_eq!(value(), "64");
    let counts = json!({"explored_positions": 0, "value_conflicts": 1, "values_changed": 1});
    assert_has(&room.json("merge main worker --values replace"), counts);
    assert_eq!(value(), "01");
}
