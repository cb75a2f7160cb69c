//! Small valid stores that have every kind of section.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use okonomi::comments::{CommentBody, CommentPlace};
use okonomi::edits::Edit;
use okonomi::games::Origin;
use okonomi::store::PositionIndex::{self, Full, Thin};
use okonomi::store::{CommentId, Stride};
use okonomi::{
    Board, Color, Context, Game, GameId, Import, Move, NodeId, NodeIndex, Options, Position, Size, Store,
    Writer,
};

use crate::common::{Rng, Shape, has_values, random_game};
use crate::frame;
use crate::simulated::{Disk, Simulated};

pub const FOLDER: &str = "store";
pub const MANIFEST: &str = "store/manifest";
/// The kinds of section that the segments of a specimen have between them, the thin index aside.
const SECTIONS: usize = 43;

/// A store with two segments of games: the first with a dropped game and with amendments folded in, the second with
/// removals and amendments. Of its two segments of values, the second has a deletion.
#[derive(Debug)]
pub struct Specimen {
    pub disk: Disk,
    /// The paths of the segments, as the manifest lists them.
    pub segments: Vec<String>,
    pub key_bits: u8,
    /// How many ids of nodes it has used.
    pub nodes: u64,
    /// Boards with games, comments and values.
    pub boards: Vec<Board>,
    /// Some games to add again.
    pub games: Vec<Game>,
}

impl Specimen {
    pub fn pick(rng: &mut Rng) -> &'static Self {
        static ALL: OnceLock<[Specimen; 3]> = OnceLock::new();
        let smallest = |(stride, key_bits, index)| {
            let whole = (100..2000).step_by(50).find_map(|passes| Self::new(stride, key_bits, index, passes));
            whole.expect("some kind of section is never written")
        };
        &ALL.get_or_init(|| [(1, 40, Full), (7, 8, Full), (64, 40, Thin)].map(smallest))[rng.below(3)]
    }

    /// `None` if it lacks some kind of section, as it does until it is large enough for a pattern index.
    fn new(stride: u8, key_bits: u8, index: PositionIndex, passes: usize) -> Option<Self> {
        let (machine, rng) = (Simulated::default(), &mut Rng::new(stride.into()));
        let options =
            Options::new().vfs(machine.vfs()).stride(Stride::new(stride).unwrap()).key_bits(key_bits);
        let writer = Writer::open(FOLDER, options.index(index)).unwrap();
        let shape = Shape { sizes: vec![Size::new(4, 3).unwrap()], length: 2 };
        let mut games = vec![long_game(shape.sizes[0], passes); 2];
        games.extend((0..34).map(|_| random_game(rng, &shape)));
        let square = Shape { sizes: vec![Size::square(5).unwrap()], length: 12 };
        games.extend((0..4).map(|_| random_game(rng, &square)));
        games[36].set_data(NodeIndex::ROOT, &[stride; 3]).unwrap();
        let ends = [0, 3, 20, 36, 39].map(|game| games[game].main_line().last().unwrap().board());
        let ko =
            games.iter().flat_map(Game::nodes).map(|node| node.board()).find(|board| board.ko().is_some());
        let boards: Vec<Board> = ends.into_iter().chain([Board::new(shape.sizes[0]), ko.unwrap()]).collect();

        for (part, range) in [(0, 0..38), (1, 38..40)] {
            for number in range {
                writer.add_with_ids(&games[number], Origin::new().file("a.sgf", number as u32)).unwrap();
            }
            let context = Context::new(b"net").banning(["bb".parse().unwrap()]);
            writer.put_in(&Position::new(shape.sizes[0]), &context, &[stride; 800][800 * part..]).unwrap();
            for board in &boards[3 * part..] {
                writer.put(&Position { board: *board, to_play: Color::Black }, &[stride; 3][part..]).unwrap();
            }
            let data = CommentBody::Data { tag: "score".into(), bytes: vec![7] };
            writer.add_comment(CommentPlace::Board(&boards[5]), data, "club").unwrap();
            writer
                .add_comment(CommentPlace::Node(NodeId(2 * games[0].node_count() as u64)), "Empty.", "")
                .unwrap();
            writer
                .edit(&[GameId(6), GameId(8 + part as u64)], &Edit::new().set("RE", ["B+R", "W+R"][part]))
                .unwrap();
            writer.join(&[GameId(11 + part as u64), GameId(13), GameId(1)]).unwrap();
            writer.alias("Kim Dol", &[["ada lake", "Dol"][part]]).unwrap();
            if part == 1 {
                writer.unalias("ada lake").unwrap();
                writer.edit(&[GameId(9)], &Edit::new().set("C", "Short.")).unwrap();
                writer.edit_comment(CommentId(1), "Still empty.", None).unwrap();
                writer.delete_comment(CommentId(0)).unwrap();
                import_folder(&writer);
                // The import ended a segment. This makes the next one large enough to be combined with it.
                writer
                    .add_comment(CommentPlace::Board(&Board::new(square.sizes[0])), "Pad. ".repeat(120), "")
                    .unwrap();
                writer.delete(&Position { board: boards[0], to_play: Color::Black }).unwrap();
            }
            writer.remove(GameId(4 + part as u64)).unwrap();
            if part == 0 { writer.compact() } else { writer.commit() }.unwrap();
        }
        drop(writer);

        let store = Store::open_on(machine.vfs(), FOLDER).unwrap();
        assert!(store.verify().unwrap().is_sound());
        let disk = machine.disk();
        let names = disk.names(FOLDER).into_iter().filter(|name| name.ends_with(".seg"));
        let mut segments: Vec<String> = names.map(|name| format!("{FOLDER}/{name}")).collect();
        segments.sort_by_key(|path| has_values(disk.bytes(path).unwrap()));
        let sections = segments.iter().flat_map(|path| frame::sections(disk.bytes(path).unwrap()));
        let tags: BTreeSet<String> = sections.map(|(section, _)| section.tag).collect();
        // At stride 1 there are no extra boards, which take three sections.
        let wanted = SECTIONS - 3 * usize::from(stride == 1) + usize::from(index == Thin);
        let is_whole = segments.len() == 4 && tags.len() >= wanted;
        let games = vec![games[0].clone(), games[3].clone()];
        is_whole.then_some(Self { disk, segments, key_bits, nodes: store.info().next_node.0, boards, games })
    }
}

/// Two files, of which the second has a copy of the first's game.
fn import_folder(writer: &Writer) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b.sgf", "c.sgf"] {
        std::fs::write(folder.path().join(name), "(;SZ[5]GN[Filed];B[cc])").unwrap();
    }
    writer.import_with(Import::new().path(&folder)).unwrap();
}

/// Enough moves to count as a duplicate.
fn long_game(size: Size, passes: usize) -> Game {
    let (mut game, mut node) = (Game::new(size), NodeIndex::ROOT);
    let points = size.points().map(Some).take(7).chain(std::iter::repeat_n(None, passes));
    for (number, point) in points.enumerate() {
        node = game.add_move(node, Move { color: [Color::Black, Color::White][number % 2], point }).unwrap();
    }
    game
}
