//! Stores and decks of each format version, which every later release must read and write on.
//!
//! With `OKONOMI_WRITE_GOLDEN=1`, the set for this release's version is made first if there is none.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use okonomi::cards::{Deck, Order, Puzzle};
use okonomi::comments::{Comment, CommentBody};
use okonomi::games::{GameEntry, Sort};
use okonomi::go::Symmetry;
use okonomi::store::Stride;
use okonomi::values::Explored;
use okonomi::{Board, Filter, NodeId, Options, PatternQuery, Query, Size, Store, Writer};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::fixture::{INDEXED, fill};
use crate::common::random_games;
use crate::frame;

pub const STORES: [(&str, u8); 2] = [("stride-1", 1), ("stride-16", 16)];
/// A store with the thin index, which sets have from version 2 on.
const SMALL: &str = "small";

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn text(shown: Option<impl ToString>) -> Option<String> {
    shown.map(|shown| shown.to_string())
}

fn comment(comment: Comment) -> Value {
    let body = match comment.body {
        CommentBody::Text(text) => json!(text),
        CommentBody::Data { tag, bytes } => json!([tag, hex(&bytes)]),
    };
    json!([body, comment.source, comment.node.map(|node| node.0), comment.symmetry.number()])
}

/// The first nodes of a game, and its last few.
fn some_nodes(entry: &GameEntry) -> impl Iterator<Item = NodeId> + use<> {
    let (root, count) = (entry.root.0, u64::from(entry.nodes));
    (0..count).filter(move |&at| at < 30 || at + 3 > count).map(move |at| NodeId(root + at))
}

fn node(store: &Store, id: NodeId) -> Value {
    let (node, board) = (store.node(id).unwrap(), store.board(id).unwrap());
    let setup: Vec<_> =
        node.setup.iter().map(|&(point, stone)| json!([point.to_string(), text(stone)])).collect();
    let properties: Vec<_> = node.properties.iter().map(|it| json!([it.name(), it.values()])).collect();
    let (parent, found) = (node.parent.map(|parent| parent.0), store.find(&board).unwrap().unwrap());
    let found = [found.node.0, found.symmetry.number().into()];
    json!({ "node": [id.0, parent, node.move_number, text(node.played), setup, properties, hex(board.packed()), found] })
}

fn game(store: &Store, entry: &GameEntry) -> Value {
    let info = &entry.info;
    let facts =
        [text(info.date), text(info.outcome), text(info.komi), text(info.black_rank), text(info.white_rank)];
    let comments: Vec<_> = store.comments(entry.id).unwrap().into_iter().map(comment).collect();
    assert_eq!(store.game(entry.id).unwrap().node_count(), entry.nodes as usize);
    json!({
        "game": [entry.id.0, entry.size.to_string(), entry.root.0, entry.end.0, entry.nodes, entry.moves],
        "origin": [entry.file, entry.index, entry.source],
        "facts": [info.black, info.white, info.event, info.annotator, info.handicap, facts],
        "comments": comments,
    })
}

fn lookup(store: &Store, board: &Board, query: &Query) -> Value {
    let matches = store.lookup(board, query).unwrap();
    let summary = matches.summary().unwrap();
    let moves =
        summary.moves.iter().map(|it| json!([it.played.to_string(), it.games, it.black_wins, it.white_wins]));
    let hits =
        matches.hits().take(5).map(Result::unwrap).map(|hit| json!([hit.node.0, hit.symmetry.number()]));
    json!({
        "lookup": hex(board.packed()),
        "counts": [summary.games, summary.hits, summary.results.black_wins, summary.results.white_wins],
        "moves": moves.collect::<Value>(),
        "hits": hits.collect::<Value>(),
        "comments": matches.comments().map(|found| comment(found.unwrap())).collect::<Value>(),
    })
}

fn search(store: &Store, diagram: &str, side: u8) -> Value {
    let query = PatternQuery::new().size(Size::square(side).unwrap());
    let summary = store.search(&diagram.parse().unwrap(), &query).unwrap().summary().unwrap();
    let mut next = Vec::new();
    for there in &summary.moves {
        next.extend(there.by_color().map(|(color, hits, _)| (std::cmp::Reverse(hits), there.point(), color)));
    }
    next.sort();
    let next = next.iter().map(|(hits, point, color)| json!([point.to_string(), color.to_string(), hits.0]));
    json!({ "search": [diagram, side], "counts": [summary.games, summary.hits], "next": next.collect::<Value>() })
}

/// The answers to questions that depend on nothing but the store, so that they never change.
pub fn store_answers(store: &Store) -> Vec<Value> {
    let info = store.info();
    let mut answers = vec![json!({ "info": [info.games, info.nodes, info.next_game.0, info.next_node.0] })];
    for entry in store.games(&Filter::new().records(true), Sort::Id).map(Result::unwrap) {
        answers.push(game(store, &entry));
        answers.extend(some_nodes(&entry).map(|id| node(store, id)));
        for id in some_nodes(&entry).step_by(2).take(if entry.id.0 < 3 { 3 } else { 0 }) {
            let board = store.board(id).unwrap().turned(Symmetry::ALL[1]);
            let queries = [Query::new(), Query::new().filter(Filter::new().player("ada"))];
            answers.extend(queries.map(|query| lookup(store, &board, &query)));
        }
    }
    answers.extend(
        [("X O\n. *", 4), ("X .\nO x", 4), ("X . . O", 19)].map(|(it, side)| search(store, it, side)),
    );
    let groups = store.duplicates(&Filter::new()).unwrap();
    let groups = groups.iter().map(|group| group.iter().map(|id| id.0).collect::<Value>());
    answers.push(json!({ "duplicates": groups.collect::<Value>() }));
    let mut values = Vec::new();
    for Explored { position, value, .. } in
        store.explored().map(Result::unwrap).filter(|it| it.context.is_empty())
    {
        assert_eq!(store.get(&position.turned(Symmetry::ALL[1])).unwrap().unwrap().bytes, value);
        values.push([hex(position.board.packed()), position.to_play.to_string(), hex(value)]);
    }
    values.sort();
    answers.push(json!({ "values": values }));
    answers.extend(values_in_contexts(store));
    for id in (0..info.next_node.0).map(NodeId) {
        let data = store.data(id).ok().filter(|data| !data.is_empty());
        answers.extend(data.map(|data| json!({ "data": [id.0, hex(data)] })));
        let policy = store.policy(id).ok().flatten();
        answers.extend(
            policy.map(
                |policy| json!({ "policy": [id.0, Vec::from_iter(policy.iter().map(|it| it.to_bits()))] }),
            ),
        );
    }
    let aliases = store.aliases().unwrap().into_iter();
    answers.extend(aliases.map(|player| json!({ "player": player.name, "aliases": player.aliases })));
    answers
}

fn values_in_contexts(store: &Store) -> Vec<Value> {
    let mut values = Vec::new();
    for Explored { position, context, value, .. } in store.explored().map(Result::unwrap) {
        let turned = context.turned(Symmetry::ALL[1], position.board.size());
        assert_eq!(store.get_in(&position.turned(Symmetry::ALL[1]), &turned).unwrap().unwrap().bytes, value);
        assert!(
            store
                .get_all(&position.turned(Symmetry::ALL[1]))
                .unwrap()
                .iter()
                .any(|it| it.0 == turned && it.1.bytes == value)
        );
        let banned: String = context.banned().iter().map(|point| point.to_string()).collect();
        let row = [
            hex(position.board.packed()),
            position.to_play.to_string(),
            hex(context.bytes()),
            banned,
            hex(value),
        ];
        values.extend((!context.is_empty()).then_some(row));
    }
    values.sort();
    values.into_iter().map(|row| json!({ "in_context": row })).collect()
}

fn deck_answers(deck: &Deck<'_>) -> Value {
    assert_eq!((deck.puzzle(), deck.order()), (Puzzle::default(), Order::Sorted));
    let dealt: Vec<_> = deck.deal(7).take(10).map(|hand| hand.code()).collect();
    json!({ "hands": deck.hands().map(|hand| hand.code()).collect::<Value>(), "dealt": dealt })
}

fn write_set(set: &Path) {
    for (name, stride) in STORES {
        fill(&set.join(name), Options::new().stride(Stride::new(stride).unwrap()), INDEXED);
        fs::remove_file(set.join(name).join("lock")).unwrap();
    }
    fill(&set.join(SMALL), Options::new().small(), INDEXED);
    fs::remove_file(set.join(SMALL).join("lock")).unwrap();
    let deck = Deck::build(Puzzle::default(), Order::Sorted, 1..=6).unwrap();
    deck.write(set.join("deck")).unwrap();
    let lines: Vec<_> =
        store_answers(&Store::open(set.join(STORES[0].0)).unwrap()).iter().map(Value::to_string).collect();
    let answers = format!("{{\"deck\":{},\n\"store\":[\n{}\n]}}\n", deck_answers(&deck), lines.join(",\n"));
    fs::write(set.join("answers.json"), answers).unwrap();
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn contents(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    entries(folder).map(|path| (path.file_name().unwrap().to_owned(), fs::read(path).unwrap())).collect()
}

pub fn copy_of(golden: &Path) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    contents(golden).into_iter().for_each(|(name, bytes)| fs::write(copy.path().join(name), bytes).unwrap());
    copy
}

#[track_caller]
pub fn assert_answers(folder: &Path, expected: &[Value]) {
    let store = Store::open(folder).unwrap();
    assert!(store.verify().unwrap().is_sound());
    let answers = store_answers(&store);
    answers.iter().zip(expected).for_each(|(answer, expected)| assert_eq!(answer, expected));
    assert_eq!(answers.len(), expected.len());
}

pub fn set_of(version: u16) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/v{version}"))
}

/// The answers that were written with a set. Before version 3 nothing was linked, and the groups of duplicates came
/// from a rule that is gone.
pub fn answers_of(version: u16) -> Value {
    let mut answers: Value =
        serde_json::from_slice(&fs::read(set_of(version).join("answers.json")).unwrap()).unwrap();
    for answer in answers["store"].as_array_mut().unwrap().iter_mut().filter(|_| version < 3) {
        answer.get_mut("duplicates").into_iter().for_each(|groups| *groups = json!([]));
    }
    answers
}

fn check_store(golden: &Path, expected: &[Value]) {
    let copy = copy_of(golden);
    assert_answers(copy.path(), expected);
    assert_eq!(contents(copy.path()), contents(golden), "reading has changed the store");

    let (writer, game) = (Writer::open(copy.path(), Options::new()).unwrap(), random_games(1, 1).remove(0));
    let id = writer.add(&game).unwrap();
    writer.commit().unwrap();
    let store = Store::open(copy.path()).unwrap();
    assert_eq!(store.game(id).unwrap(), game);
    assert!(store.verify().unwrap().is_sound());

    writer.remove(id).unwrap();
    writer.compact().unwrap();
    let mut expected = expected.to_vec();
    let info = store.info();
    (expected[0]["info"][2], expected[0]["info"][3]) = (info.next_game.0.into(), info.next_node.0.into());
    assert_answers(copy.path(), &expected);
}

#[test]
fn the_files_of_every_format_version_give_their_answers_and_can_be_written_on() {
    let fresh = tempfile::tempdir().unwrap();
    fill(fresh.path(), Options::new(), 0);
    let newest = Store::open(fresh.path()).unwrap().info().format_version;
    if env::var_os("OKONOMI_WRITE_GOLDEN").is_some() && !set_of(newest).exists() {
        write_set(&set_of(newest));
    }
    for version in 1..=newest {
        let set = set_of(version);
        let answers = answers_of(version);
        assert_eq!(deck_answers(&Deck::open(set.join("deck")).unwrap()), answers["deck"]);
        let small = Some(SMALL).filter(|_| version > 1);
        for name in STORES.iter().map(|&(name, _)| name).chain(small) {
            check_store(&set.join(name), answers["store"].as_array().unwrap());
        }
    }
}

#[test]
fn a_new_golden_set_has_every_section() {
    let set = tempfile::tempdir().unwrap();
    write_set(set.path());
    let stores = [STORES[1].0, SMALL].map(|name| set.path().join(name));
    let segments = stores.iter().flat_map(|store| entries(store)).filter(|path| !path.ends_with("manifest"));
    let sections = segments.flat_map(|path| frame::sections(&fs::read(path).unwrap()));
    let tags: Vec<_> = sections.map(|(section, _)| section.tag).collect();
    let declared = include_str!("../../src/store/sections.rs").split("SectionName(*b\"").skip(1);
    assert!(declared.clone().count() > 20);
    // Only version 1 writes comments without ids, and no later one than 2 an index of main lines.
    for tag in declared.map(|rest| &rest[..4]).filter(|tag| !["NOTE", "LINI"].contains(tag)) {
        assert!(tags.iter().any(|found| found == tag), "no golden store would have {tag}");
    }
}

#[test]
fn the_pattern_indexes_of_earlier_versions_find_what_a_compaction_of_them_does() {
    let hits = |folder: &Path| {
        let store = Store::open(folder).unwrap();
        let query = PatternQuery::new().size(Size::square(4).unwrap()).swap_colors(true);
        let found = ["X", "X .", "X O", "X X", "X .\n. O", "X . .\n. . ."].map(|diagram| {
            let matches = store.search(&diagram.parse().unwrap(), &query).unwrap();
            matches.hits().map(Result::unwrap).collect::<Vec<_>>()
        });
        assert!(found.iter().flatten().any(|hit| !store.node(hit.node).unwrap().main_line));
        found
    };
    for version in [1, 2] {
        let copy = copy_of(&set_of(version).join("stride-16"));
        let before = hits(copy.path());
        Writer::open(copy.path(), Options::new()).unwrap().compact().unwrap();
        assert_eq!(hits(copy.path()), before);
    }
}

/// The store has what `analyse --from-records` took from Lizzie, for a game of 9x9 with a komi of 6.5.
#[test]
fn the_evaluations_of_version_3_are_read() {
    let copy = copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/v3-evaluations"));
    let store = Store::open(copy.path()).unwrap();
    let mut position = okonomi::Position::new(Size::square(9).unwrap());
    position.play("B[gc]".parse().unwrap()).unwrap();
    let [evaluation] = &store.evaluations(&position).unwrap()[..] else { panic!("one was stored") };
    assert_eq!((&*evaluation.engine, evaluation.komi, evaluation.visits), ("Lizzie", 6.5, 30));
    assert_eq!((evaluation.black_winrate, evaluation.black_lead), (0.6, Some(1.5)));
    let moves =
        evaluation.moves.iter().map(|it| (text(it.point).unwrap(), it.visits, it.black_lead, it.line.len()));
    assert_eq!(
        Vec::from_iter(moves),
        [("cg".to_owned(), 20, Some(1.5), 2), ("ee".to_owned(), 10, Some(2.25), 1)]
    );
}
