//! A small store that has some of everything.

use std::path::{Path, PathBuf};

use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::edits::Edit;
use okonomi::games::{Origin, Sort};
use okonomi::go::Point;
use okonomi::store::{CommentId, StorageError, Stride};
use okonomi::{
    Board, Color, Context, Error, Game, GameId, Import, NodeId, NodeIndex, Options, Position, Size, Store,
    Writer,
};

use crate::common::{Rng, Shape, has_values, random_game};
use crate::simulated::{Disk, Simulated};

pub const STORE: &str = "store";
/// The games that [`fill`] removes: one is dropped by a merge, and one stays in its segment.
pub const DROPPED: GameId = GameId(3);
pub const REMOVED: GameId = GameId(5);
/// The comments that its last segment edits and deletes.
pub const OUTDATED: [&str; 2] = ["Too solw.", "Wrong again."];

/// How many segments [`fill`] writes.
pub const SEGMENTS: usize = 5;

/// With a game of this many passes, [`fill`] writes enough nodes to earn a block of the pattern index.
pub const INDEXED: usize = 700;

pub fn small_size() -> Size {
    Size::new(4, 4).unwrap()
}

/// A different position for each number below 2^16.
pub fn numbered_position(number: usize) -> Position {
    let mut board = Board::new(Size::new(6, 3).unwrap());
    // This stone leaves the board no symmetry.
    board.set_stone(Point::new(0, 0).unwrap(), Some(Color::White)).unwrap();
    for (bit, point) in board.size().points().skip(1).enumerate() {
        board.set_stone(point, (number >> bit & 1 == 1).then_some(Color::Black)).unwrap();
    }
    Position { board, to_play: if number.is_multiple_of(2) { Color::Black } else { Color::White } }
}

/// A game with setup stones, a comment with a mark, a variation, and a main line of 24 moves.
fn rich_game(size: Size, name: &str) -> Game {
    let mut game = Game::new(size);
    game.set_stone(NodeIndex::ROOT, Point::new(3, 3).unwrap(), Some(Color::Black)).unwrap();
    game.add_property(NodeIndex::ROOT, "PB", name).unwrap();
    let mut nodes = vec![NodeIndex::ROOT];
    for (number, point) in size.points().cycle().step_by(3).take(24).enumerate() {
        let color = if number % 2 == 0 { Color::White } else { Color::Black };
        nodes.push(game.add_move(nodes[number], okonomi::Move::new(color, point)).unwrap());
    }
    game.add_property(nodes[2], "C", "The marked stone is light.").unwrap();
    game.add_property(nodes[2], "TR", "aa").unwrap();
    let variation = game.add_move(nodes[2], "W[bb]".parse().unwrap()).unwrap();
    game.add_move(variation, "B[cb]".parse().unwrap()).unwrap();
    game
}

/// A game with data on its root, on two moves of its main line and in a variation, two policies, and a ko mark at its start.
fn game_with_data() -> Game {
    let mut game = rich_game(small_size(), "An engine");
    let nodes: Vec<_> = game.nodes().map(|node| node.index()).collect();
    for (at, data) in [(0, &b"net 7"[..]), (1, &[0, 200, 55]), (24, &[255]), (25, b"resign?")] {
        game.set_data(nodes[at], data).unwrap();
    }
    game.set_policy(nodes[1], &std::array::from_fn::<_, 17, _>(|index| 0.01 * index as f32 - 0.02)).unwrap();
    game.set_policy(
        nodes[2],
        &std::array::from_fn::<_, 17, _>(|index| if index % 8 == 0 { 400.0 } else { 0.0 }),
    )
    .unwrap();
    game.add_property(NodeIndex::ROOT, "OKONOMIKO", "dc").unwrap();
    game
}

/// Bytes alone, banned points alone, and both.
pub fn contexts() -> [Context<'static>; 3] {
    let banned = ["bb", "fc"].map(|point| point.parse().unwrap());
    [Context::new(b"net 7"), Context::EMPTY.banning(banned), Context::new(b"net 8").banning([banned[0]])]
}

/// Imports a folder with a game and a copy of it, and then follows the first file to a new name. Another game
/// leaves its file, and its edit and its comment wait for it.
fn import_folder(writer: &Writer) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["draft.sgf", "spare.sgf"] {
        std::fs::write(folder.path().join(name), "(;SZ[4]PB[Bo Lund];B[bb];W[cc])").unwrap();
    }
    writer.import_with(Import::new().path(&folder)).unwrap();
    std::fs::rename(folder.path().join("draft.sgf"), folder.path().join("final.sgf")).unwrap();
    assert_eq!(writer.import_with(Import::new().path(&folder).sync(true)).unwrap().renamed, 1);

    let path = folder.path().join("lent.sgf");
    std::fs::write(&path, "(;SZ[4]PB[Cy Reed];B[ba];W[cb])").unwrap();
    writer.import(&folder).unwrap();
    let lent = writer
        .snapshot()
        .unwrap()
        .games(&okonomi::Filter::new().file("lent.sgf"), Sort::Id)
        .next()
        .unwrap()
        .unwrap();
    writer.edit(&[lent.id], &Edit::new().set("EV", "Away")).unwrap();
    writer.add_comment(CommentPlace::Node(lent.end), "It waits.", "").unwrap();
    std::fs::remove_file(path).unwrap();
    assert_eq!(writer.import_with(Import::new().path(&folder).sync(true)).unwrap().removed, 1);
}

/// Writes three segments of games. The first has several blocks, a busy position, links and amendments that were folded in.
/// The others amend it. Of its two segments of values, the second replaces and deletes some of the first's.
pub fn fill(path: &Path, options: Options, passes: usize) {
    let (writer, mut rng) = (Writer::open(path, options).unwrap(), Rng::new(6));
    let shape = Shape { sizes: vec![small_size()], length: 3 };
    let mut add = |count: u32| {
        for index in 0..count {
            writer
                .add_with_ids(&random_game(&mut rng, &shape), Origin::new().file("club.sgf", index))
                .unwrap();
        }
    };
    let put = |numbers: std::ops::Range<usize>, value: &str| {
        numbers.for_each(|number| writer.put(&numbered_position(number), value.as_bytes()).unwrap());
    };
    writer.add_with_ids(&rich_game(Size::default(), "Ada Stone"), Origin::new().source("A book")).unwrap();
    add(26);
    writer.add(&game_with_data()).unwrap();
    // These make sure that the empty board is busy.
    for _ in 0..12 {
        writer.add(&Game::new(small_size())).unwrap();
    }
    for name in ["Kim Dol", "ada lake"] {
        writer.add(&rich_game(small_size(), name)).unwrap();
    }
    if passes > 0 {
        let (mut game, pass) = (Game::new(small_size()), okonomi::Move::pass(Color::Black));
        let start = game.add_move(NodeIndex::ROOT, "W[aa]".parse().unwrap()).unwrap();
        let end = (0..passes).fold(start, |node, _| game.add_move(node, pass).unwrap());
        game.add_move(end, "B[ba]".parse().unwrap()).unwrap();
        writer.add(&game).unwrap();
    }
    writer.add_comment(CommentPlace::Node(NodeId(2)), "Too solw.", "A reviewer").unwrap();
    writer.add_comment(CommentPlace::Board(&Board::new(small_size())), "Start in the middle.", "").unwrap();
    for mistake in ["Wrong.", "Wrong again."] {
        writer.add_comment(CommentPlace::Node(NodeId(3)), mistake, "").unwrap();
    }
    writer.delete_comment(CommentId(2)).unwrap();
    writer.edit(&[GameId(1), GameId(2)], &Edit::new().set("EV", "Winter Cup").unset("KM")).unwrap();
    // This keeps the first segment over twice the size of the second, so that the two are not combined.
    writer.edit(&[GameId(1)], &Edit::new().set("GC", &"long ".repeat(200))).unwrap();
    writer.alias("Kim Dol", &["Dol of Jeju", "Ada Stone"]).unwrap();
    put(0..6, "first");
    put(20..21, &"long ".repeat(250));
    for (number, context) in contexts().iter().enumerate() {
        writer.put_in(&numbered_position(1), context, &[number as u8]).unwrap();
    }
    writer.join(&[GameId(10), GameId(11), GameId(12)]).unwrap();
    writer.join(&[GameId(40), GameId(41)]).unwrap();
    writer.remove(DROPPED).unwrap();
    writer.compact().unwrap();

    let data = CommentBody::Data { tag: "visits".into(), bytes: vec![0, 255, 7] };
    writer.add_comment(CommentPlace::Board(&Board::new(small_size())), data, "An engine").unwrap();
    let other_folder = tempfile::tempdir().unwrap();
    let other = Writer::open(&other_folder, Options::new()).unwrap();
    other.put(&numbered_position(0), b"theirs").unwrap();
    writer.merge(&other.snapshot().unwrap(), &okonomi::Filter::new(), okonomi::games::Skip::None).unwrap();
    put(4..9, "second");
    import_folder(&writer);
    writer.edit(&[GameId(2), GameId(28)], &Edit::new().set("RE", "B+R")).unwrap();
    add(14);
    writer.commit().unwrap();

    writer.split(GameId(12)).unwrap();
    writer.remove(REMOVED).unwrap();
    writer.add_comment(CommentPlace::Node(NodeId(4)), "Better.", "").unwrap();
    writer.edit_comment(CommentId(0), "Too slow.", None).unwrap();
    writer.delete_comment(CommentId(3)).unwrap();
    writer.edit(&[GameId(28)], &Edit::new().set("RE", "W+R").set("C", "An empty game.")).unwrap();
    writer.unalias("Ada Stone").unwrap();
    writer.alias("Ada Stone", &["ada lake"]).unwrap();
    put(8..10, "third");
    writer.delete(&numbered_position(2)).unwrap();
    writer.delete_in(&numbered_position(1), &contexts()[0]).unwrap();
    writer.put_in(&numbered_position(3), &contexts()[0], b"").unwrap();
    writer.commit().unwrap();
}

/// A disk that holds what [`fill`] writes. The largest stride comes with the thin index.
pub fn small_store(stride: u8) -> Disk {
    store_with_passes(stride, 0)
}

pub fn store_with_passes(stride: u8, passes: usize) -> Disk {
    let machine = Simulated::default();
    let stride = Stride::new(stride).unwrap();
    let options = if stride == Stride::MAX { Options::new().small() } else { Options::new().stride(stride) };
    fill(Path::new(STORE), options.vfs(machine.vfs()), passes);
    machine.disk()
}

pub fn open(disk: &Disk) -> okonomi::Result<Store> {
    Store::open_on(Simulated::on(disk.clone()).vfs(), STORE)
}

/// The store's segments of games and then those of values, each in order of name, and last its manifest.
pub fn files(disk: &Disk) -> Vec<(PathBuf, Vec<u8>)> {
    let paths =
        disk.names(STORE).into_iter().filter(|name| name != "lock").map(|name| Path::new(STORE).join(name));
    let mut files: Vec<_> = paths.map(|path| (path.clone(), disk.bytes(path).unwrap().to_vec())).collect();
    files.sort_by_key(|(path, file)| (path.ends_with("manifest"), has_values(file)));
    files
}

#[track_caller]
pub fn storage(error: Error) -> StorageError {
    match error {
        Error::Storage(error) => error,
        other => panic!("not a fault of storage: {other}"),
    }
}
