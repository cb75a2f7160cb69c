//! What is at a limit is stored whole. What is past it is refused, and the writer goes on.

use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::{Board, Error, NodeId, Options, Position, Query, Result, Value};

use super::scratch::{Scratch, game};

#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T>) -> String {
    match result {
        Err(Error::Invalid(_, cause)) => cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_value_has_up_to_64_kib() {
    let (scratch, position) = (Scratch::new(Options::new()), Position::default());
    let large: Vec<u8> = (0..=Value::MAX_BYTES).map(|at| (at % 251) as u8).collect();
    scratch.writer.put(&position, &large[1..]).unwrap();
    let expected = "the value has 65537 bytes, over the limit of 65536";
    assert_eq!(refusal(scratch.writer.put(&position, &large)), expected);
    assert_eq!(refusal(scratch.writer.update(&position, |_| Some(&large))), expected);
    assert!(*scratch.commit().get(&position).unwrap().unwrap().bytes == large[1..]);
}

#[test]
fn a_comment_its_tag_and_its_source_have_limits() {
    let (scratch, board) = (Scratch::new(Options::new()), Board::default());
    scratch.writer.add(&game(";SZ[19]")).unwrap();
    let data = |tag: usize, bytes: usize| CommentBody::Data { tag: "t".repeat(tag), bytes: vec![7; bytes] };
    let (most, source) = (CommentBody::MAX_BYTES, "s".repeat(4097));
    for (body, source, cause) in [
        ("a".repeat(most + 1).into(), "", "the comment has 16777217 bytes, over the limit of 16777216"),
        (data(1, most + 1), "", "the comment has 16777217 bytes, over the limit of 16777216"),
        (data(65, 1), "", "the comment's tag has 65 bytes, over the limit of 64"),
        (data(1, 1), &source, "the comment's source has 4097 bytes, over the limit of 4096"),
        (data(0, 1), "", "the comment's tag is empty"),
        (" \n".into(), "", "the comment is blank"),
    ] {
        assert_eq!(
            refusal(scratch.writer.add_comment(CommentPlace::Board(&board), body.clone(), source)),
            cause
        );
        assert_eq!(refusal(scratch.writer.add_comment(CommentPlace::Node(NodeId(0)), body, source)), cause);
    }
    scratch.writer.add_comment(CommentPlace::Node(NodeId(0)), data(64, most), &source[1..]).unwrap();
    let store = scratch.commit();
    let found: Vec<_> = store.lookup(&board, &Query::new()).unwrap().comments().map(Result::unwrap).collect();
    assert!(found.len() == 1 && found[0].body == data(64, most));
    assert_eq!(found[0].source.as_deref(), Some(&source[1..]));
}

#[test]
fn the_highest_ids_are_unknown_and_no_more() {
    let scratch = Scratch::new(Options::new());
    scratch.writer.add(&game(";SZ[9];B[ee]")).unwrap();
    let store = scratch.commit();
    for id in [2, 1 << 32, u64::MAX] {
        assert_eq!(store.board(NodeId(id)).unwrap_err().to_string(), format!("the store has no node {id}"));
        let removed = scratch.writer.remove(okonomi::GameId(id));
        assert_eq!(removed.unwrap_err().to_string(), format!("the store has no game {id}"));
    }
}
