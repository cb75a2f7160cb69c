use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::games::Origin;
use okonomi::go::{Point, Symmetry};
use okonomi::store::Stride;
use okonomi::{
    Board, Color, Filter, Game, GameId, Move, NodeId, NodeIndex, Options, Query, Size, Store, Winner, Writer,
};
use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;

use super::{damaged_store, line, names_in, store_of};
use crate::common::{Rng, Shape, naive_boards, random_game};

struct Row(HashMap<String, Field>);

impl Row {
    fn number(&self, column: &str) -> Option<i64> {
        match self.0[column] {
            Field::Long(number) => Some(number),
            Field::Int(number) => Some(number.into()),
            Field::Bool(truth) => Some(truth.into()),
            Field::Null => None,
            ref other => panic!("{column} is {other}"),
        }
    }

    fn text(&self, column: &str) -> Option<String> {
        match &self.0[column] {
            Field::Str(text) => Some(text.clone()),
            Field::Null => None,
            other => panic!("{column} is {other}"),
        }
    }

    fn bytes(&self, column: &str) -> &[u8] {
        let Field::Bytes(bytes) = &self.0[column] else { panic!("{column} is not a blob") };
        bytes.data()
    }
}

fn parts(export: &Path, table: &str) -> Vec<SerializedFileReader<File>> {
    let open = |name| SerializedFileReader::new(File::open(export.join(table).join(name)).unwrap()).unwrap();
    names_in(&export.join(table)).into_iter().map(open).collect()
}

/// A table's rows by UID, which must be unique.
fn table(export: &Path, name: &str) -> BTreeMap<i64, Row> {
    let mut rows = BTreeMap::new();
    for row in parts(export, name).into_iter().flatten() {
        let row = Row(row.unwrap().into_columns().into_iter().collect());
        assert!(rows.insert(row.number("UID").unwrap(), row).is_none(), "{name} repeats a UID");
    }
    rows
}

fn boards(export: &Path) -> BTreeMap<i64, Board> {
    let board = |row: Row| {
        let [width, height] = ["width", "height"].map(|side| row.number(side).unwrap() as u8);
        Board::unpack(Size::new(width, height).unwrap(), row.bytes("state")).unwrap()
    };
    table(export, "BoardState").into_iter().map(|(uid, row)| (uid, board(row))).collect()
}

fn played(row: &Row) -> Move {
    let point = row.number("x").zip(row.number("y")).map(|(x, y)| Point::new(x as u8, y as u8).unwrap());
    Move { color: row.text("color").unwrap().parse().unwrap(), point }
}

/// Several segments of games whose positions repeat, some games removed, and every kind of added comment.
fn eventful_store(path: &Path, options: Options) -> (Vec<Game>, Store) {
    let sizes = ["3", "3", "3", "4x3", "3x4", "5", "19"].map(|size| size.parse().unwrap());
    let (mut rng, shape) = (Rng::new(11), Shape { sizes: sizes.into(), length: 10 });
    let games: Vec<_> = (0..240).map(|_| random_game(&mut rng, &shape)).collect();
    let writer = Writer::open(path, options.max_segment_nodes(2000)).unwrap();
    for game in &games {
        writer.add_with_ids(game, Origin::new().source(rng.pick(&["club", "book"]))).unwrap();
    }
    writer.commit().unwrap();
    let store = Store::open(path).unwrap();
    for number in 0..90 {
        let node = NodeId(rng.below(store.info().nodes as usize) as u64);
        let mut board = store.board(node).unwrap();
        let source = rng.pick(&["club", "book", ""]);
        let data = CommentBody::Data { tag: "score".into(), bytes: vec![number; usize::from(number % 4)] };
        let body = rng.pick(&[format!("note {number}").into(), data]);
        match number % 3 {
            0 => writer.add_comment(CommentPlace::Node(node), body, source).unwrap(),
            1 => writer
                .add_comment(CommentPlace::Board(&board.turned(rng.pick(&Symmetry::ALL))), body, source)
                .unwrap(),
            _ => {
                board = Board::new(Size::square(7).unwrap());
                board.set_ko(Point::new(rng.below(2) as u8 * 6, 0)).unwrap();
                writer.add_comment(CommentPlace::Board(&board), body, source).unwrap()
            }
        };
        if number == 40 {
            writer.commit().unwrap();
        }
    }
    (0..240).step_by(9).for_each(|game| writer.remove(GameId(game)).unwrap());
    writer.commit().unwrap();
    (games, Store::open(path).unwrap())
}

fn export(store: &Store, filter: &Filter, path: PathBuf) -> PathBuf {
    let report = store.export_parquet(&path, filter).unwrap();
    let files = names_in(&path).into_iter().flat_map(|table| fs::read_dir(path.join(table)).unwrap());
    assert_eq!(report.bytes, files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>());
    assert_eq!(report.games, table(&path, "Game").len() as u64);
    path
}

/// Checks, for every board of the export, that joins give what a lookup gives.
fn assert_agrees_with_lookup(store: &Store, filter: &Filter, export: &Path) {
    let (boards, nodes) = (boards(export), table(export, "Node"));
    let (texts, data) = (table(export, "TextComment"), table(export, "DataComment"));
    let mut hits = HashMap::<Board, Vec<i64>>::new();
    for (&uid, node) in &nodes {
        hits.entry(boards[&node.number("boardStateID").unwrap()])
            .or_default()
            .extend((uid >= 0).then_some(uid));
    }
    assert_eq!(hits.len(), boards.len(), "each board is there once, and has a node");

    let mut games = HashMap::<Board, BTreeMap<Move, BTreeSet<Option<i64>>>>::new();
    for row in table(export, "Move").values() {
        if let Some(state) = row.number("initialStateID") {
            games
                .entry(boards[&state])
                .or_default()
                .entry(played(row))
                .or_default()
                .insert(row.number("gameID"));
        }
    }
    let mut comments = HashMap::<Board, Vec<String>>::new();
    for row in table(export, "Comment").values() {
        let value = row.number("valueID").unwrap();
        let body = match row.text("type").unwrap().as_str() {
            "T" => CommentBody::Text(texts[&value].text("text").unwrap()),
            "D" => CommentBody::Data {
                tag: data[&value].text("tag").unwrap(),
                bytes: data[&value].bytes("data").into(),
            },
            other => panic!("a comment of type {other}"),
        };
        let board = boards[&nodes[&row.number("nodeID").unwrap()].number("boardStateID").unwrap()];
        comments.entry(board).or_default().push(format!("{:?}", (body, row.text("source"))));
    }
    assert!(!games.is_empty() && !comments.is_empty());

    let query = Query::new().filter(filter.clone()).symmetry(false).match_ko(true);
    let stored = (0..store.info().next_node.0).filter_map(|node| store.board(NodeId(node)).ok());
    let mut seen = HashSet::new();
    let turned = stored.flat_map(|board| Symmetry::ALL.map(|symmetry| board.turned(symmetry)));
    for board in boards.values().copied().chain(turned).filter(|&board| seen.insert(board)) {
        let matches = store.lookup(&board, &query).unwrap();
        let found: Vec<_> = matches.hits().map(|hit| hit.unwrap().node.0 as i64).collect();
        assert_eq!(hits.remove(&board).unwrap_or_default(), found, "{board:?}");
        let moves = matches.summary().unwrap().moves.into_iter().map(|next| (next.played, next.games));
        let joined =
            games.remove(&board).into_iter().flatten().map(|(played, games)| (played, games.len() as u64));
        assert_eq!(BTreeMap::from_iter(joined), moves.collect(), "{board:?}");
        let said =
            matches.comments().map(Result::unwrap).map(|said| format!("{:?}", (said.body, said.source)));
        let mut both = [comments.remove(&board).unwrap_or_default(), said.collect()];
        both.iter_mut().for_each(|comments| comments.sort());
        assert_eq!(both[0], both[1], "{board:?}");
    }
}

#[test]
#[ignore = "long"]
fn joins_agree_with_lookups_under_every_kind_of_filter() {
    let folder = tempfile::tempdir().unwrap();
    let (_, store) = eventful_store(&folder.path().join("store"), Options::new());
    assert!(store.info().segments > 1);
    let all = Filter::new;
    let filters =
        [all(), all().main_line(true), all().winner(Winner::White), all().source("book").main_line(true)];
    for (number, filter) in filters.iter().enumerate() {
        assert_agrees_with_lookup(
            &store,
            filter,
            &export(&store, filter, folder.path().join(number.to_string())),
        );
    }
}

#[test]
fn boards_stay_distinct_when_keys_collide_and_boards_are_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::new().key_bits(9).stride(Stride::new(7).unwrap());
    let (_, store) = eventful_store(&folder.path().join("store"), options);
    assert_agrees_with_lookup(
        &store,
        &Filter::new(),
        &export(&store, &Filter::new(), folder.path().join("out")),
    );
}

#[test]
fn the_tables_hold_each_games_tree_and_facts() {
    let folder = tempfile::tempdir().unwrap();
    let (games, store) = eventful_store(&folder.path().join("store"), Options::new());
    let path = export(&store, &Filter::new(), folder.path().join("out"));
    let [rows, nodes, moves, tree] = ["Game", "Node", "Move", "GameTree"].map(|name| table(&path, name));
    let boards = boards(&path);
    assert!(rows.keys().copied().eq((0..240).filter(|id| id % 9 != 0)));
    assert!(moves.keys().eq(tree.keys()));
    for (&id, row) in &rows {
        let (game, root) = (&games[id as usize], row.number("rootID").unwrap());
        let info = game.info();
        assert_eq!(
            [row.text("black"), row.text("white"), row.text("event")],
            [info.black, info.white, info.event]
        );
        assert_eq!(row.text("date"), info.date.map(|date| date.to_string()));
        assert_eq!(row.text("result"), info.outcome.map(|outcome| outcome.to_string()));
        assert_eq!(row.0["komi"], info.komi.map_or(Field::Null, |komi| Field::Double(komi.to_f64())));
        let uids: HashMap<_, _> = game.nodes().map(|node| node.index()).zip(root..).collect();
        for (node, board) in game.nodes().zip(naive_boards(game)) {
            let (uid, parent) = (uids[&node.index()], node.parent().map(|parent| uids[&parent.index()]));
            let path = std::iter::successors(Some(node), |node| node.parent());
            let path: Vec<_> =
                path.filter(|node| node.played().is_some()).map(|node| uids[&node.index()]).collect();
            let main_line = game.main_line().any(|other| other.index() == node.index());
            let state = nodes[&uid].number("boardStateID");
            assert_eq!(boards[&state.unwrap()], board.to_board());
            assert_eq!(
                ["gameID", "parentID", "moveNumber", "mainLine"].map(|column| nodes[&uid].number(column)),
                [Some(id), parent, Some(path.len() as i64), Some(main_line.into())]
            );
            assert_eq!(moves.get(&uid).map(played), node.played());
            if let Some(row) = moves.get(&uid) {
                assert_eq!(row.number("finalStateID"), state);
                assert_eq!(
                    row.number("initialStateID"),
                    parent.and_then(|at| nodes[&at].number("boardStateID"))
                );
                let links = ["move", "lastMove", "gameID"].map(|column| tree[&uid].number(column));
                assert_eq!(links, [Some(uid), path.get(1).copied(), Some(id)]);
            }
        }
    }
}

#[test]
fn sizes_that_pack_alike_get_their_own_rows_and_are_reported() {
    let (folder, store) = store_of(&[line("9x5", ""), line("5x9", ""), line("19", "")]);
    let report = store.export_parquet(folder.path().join("out"), &Filter::new()).unwrap();
    assert_eq!(report.ambiguous_sizes, ["5x9", "9x5"].map(|size| size.parse().unwrap()));
    let boards = boards(&folder.path().join("out"));
    assert_eq!(boards[&0].packed(), boards[&1].packed());
    assert_ne!(boards[&0], boards[&1]);
}

#[test]
#[ignore = "long"]
fn a_long_table_comes_in_parts() {
    let mut game = line("1", "");
    (0..70_000).fold(NodeIndex::ROOT, |node, _| game.add_move(node, Move::pass(Color::Black)).unwrap());
    let (folder, store) = store_of(&vec![game; 31]);
    let path = export(&store, &Filter::new(), folder.path().join("out"));
    assert_eq!(names_in(&path.join("Move")), ["part-00000.parquet", "part-00001.parquet"]);
    let last = parts(&path, "Move").pop().unwrap().into_iter().last().unwrap().unwrap();
    assert_eq!(last.into_columns()[0].1, Field::Long(31 * 70_001 - 1));
}

#[test]
fn an_empty_export_has_every_table() {
    let (folder, store) = store_of(&[]);
    let path = export(&store, &Filter::new(), folder.path().join("out"));
    assert_eq!(names_in(&path).len(), 14);
    assert!(
        names_in(&path).iter().all(|name| parts(&path, name).len() == 1 && table(&path, name).is_empty())
    );
}

#[test]
fn a_path_that_exists_is_refused_untouched() {
    let (folder, store) = store_of(&[line("9", "B[aa]")]);
    let path = folder.path().join("out");
    fs::create_dir(&path).unwrap();
    let error = store.export_parquet(&path, &Filter::new()).unwrap_err().to_string();
    assert!(error.contains("exists") && error.contains(path.to_str().unwrap()), "{error}");
    assert!(names_in(&path).is_empty());
    assert_eq!(names_in(folder.path()), ["out", "store"]);
}

#[test]
fn damage_ends_an_export_and_leaves_nothing() {
    let (folder, store) = damaged_store();
    let error = store.export_parquet(folder.path().join("out"), &Filter::new()).unwrap_err();
    assert!(error.to_string().contains("damaged at offset"), "{error}");
    assert_eq!(names_in(folder.path()), ["store"]);
}
