//! Random game records, with everything in them that real files have and that the rules forbid.

use okonomi::go::{Point, Symmetry};
use okonomi::{Color, Game, Move, NodeIndex, Size};

use super::{NaiveBoard, Rng, turn};

/// What kind of games to make.
#[derive(Clone, Debug)]
pub struct Shape {
    /// Each game has one of these. The fewer they are, the more positions repeat.
    pub sizes: Vec<Size>,
    /// The most nodes that a main line has after its opening.
    pub length: usize,
}

impl Shape {
    /// Up to three sizes, the first of them the most common.
    pub fn random(rng: &mut Rng) -> Self {
        let mut sizes = vec![random_size(rng); 4];
        sizes.extend((0..rng.below(3)).map(|_| random_size(rng)));
        Self { sizes, length: rng.pick(&[4, 12, 30, 30, 90]) }
    }
}

impl Default for Shape {
    fn default() -> Self {
        let sizes = [(19, 19), (9, 9), (5, 5), (5, 5), (4, 3)];
        Self { sizes: sizes.map(|(columns, rows)| Size::new(columns, rows).unwrap()).into(), length: 40 }
    }
}

/// Mostly a small board, where stones soon meet.
pub fn random_size(rng: &mut Rng) -> Size {
    let (columns, rows) = match rng.below(12) {
        0..=4 => rng.pick(&[2, 3, 3, 4, 5, 5, 7, 9].map(|side| (side, side))),
        5..=7 => (rng.between(1, 6), rng.between(1, 6)),
        8 | 9 => (19, 19),
        10 => rng.pick(&[(1, 1), (25, 25), (25, 1), (1, 25), (13, 13)]),
        _ => (rng.between(1, 25), rng.between(1, 25)),
    };
    Size::new(columns as u8, rows as u8).unwrap()
}

/// Short text that is awkward for SGF, terminals and encodings. It may be empty or blank.
pub fn random_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 16] = [
        "good",
        "ko",
        " ",
        "\n",
        "]",
        "\\",
        ":",
        "(;",
        "é",
        "黒",
        "흑",
        "😀",
        "\u{1b}[2J",
        "\0",
        "\t",
        "Q16",
    ];
    (0..rng.below(6)).map(|_| rng.pick(&PIECES)).collect()
}

/// Games of the default shape.
pub fn random_games(seed: u64, count: usize) -> Vec<Game> {
    let (mut rng, shape) = (Rng::new(seed), Shape::default());
    (0..count).map(|_| random_game(&mut rng, &shape)).collect()
}

/// A game that most often starts with one of its size's three openings, under any symmetry.
pub fn random_game(rng: &mut Rng, shape: &Shape) -> Game {
    let size = rng.pick(&shape.sizes);
    let mut grower = Grower { game: Game::new(size), tips: Vec::new(), plain: rng.one_in(3) };
    add_info(rng, &mut grower.game);
    let mut tip = Tip { node: NodeIndex::ROOT, board: NaiveBoard::new(size), last: None };
    if rng.one_in(10) {
        grower.set_up(rng, &mut tip);
    }
    if rng.one_in(20) {
        let played = choose_move(rng, &tip);
        grower.play(&mut tip, played);
    }
    grower.finish(rng, &tip);

    let symmetry = rng.pick(size.symmetries());
    for played in opening(size, rng.pick(&[0, 0, 0, 1, 2]), symmetry).into_iter().take(rng.below(16)) {
        tip.node = grower.game.add_node(tip.node).unwrap();
        grower.play(&mut tip, played);
        grower.finish(rng, &tip);
    }
    let length = rng.below(shape.length + 1);
    grower.extend(rng, tip, length);
    for _ in 0..if grower.plain { 0 } else { rng.pick(&[0, 0, 1, 2, 5]) } {
        let reach = if rng.one_in(2) { grower.tips.len().min(4) } else { grower.tips.len() };
        let (from, length) = (rng.pick(&grower.tips[..reach]), rng.between(1, 1 + shape.length / 4));
        grower.extend(rng, from, length);
    }
    grower.game
}

/// Ten moves that depend on nothing but the arguments. The first opening makes a ko where there is room.
fn opening(size: Size, number: u64, symmetry: Symmetry) -> Vec<Move> {
    let ko = ["B[ba]", "W[ca]", "B[ab]", "W[bb]", "B[bc]", "W[db]", "B[]", "W[cc]", "B[cb]", "W[]"];
    let mut moves: Vec<Move> = ko.iter().map(|text| text.parse().unwrap()).collect();
    if number > 0 || size.columns() < 4 || size.rows() < 3 {
        let mut rng = Rng::new(number);
        moves.iter_mut().for_each(|played| played.point = Some(random_point(&mut rng, size)));
    }
    moves.iter_mut().for_each(|played| played.point = played.point.map(|point| turn(point, symmetry, size)));
    moves
}

/// A node from which a line can go on.
#[derive(Clone)]
struct Tip {
    node: NodeIndex,
    board: NaiveBoard,
    last: Option<Move>,
}

struct Grower {
    game: Game,
    tips: Vec<Tip>,
    /// No comments, marks or variations.
    plain: bool,
}

impl Grower {
    fn extend(&mut self, rng: &mut Rng, mut tip: Tip, nodes: usize) {
        for _ in 0..nodes {
            tip.node = self.game.add_node(tip.node).unwrap();
            let kind = rng.below(40);
            if kind >= 38 {
                self.set_up(rng, &mut tip);
            }
            if !matches!(kind, 36..=38) {
                let played = choose_move(rng, &tip);
                self.play(&mut tip, played);
            }
            self.finish(rng, &tip);
        }
    }

    fn play(&mut self, tip: &mut Tip, played: Move) {
        self.game.set_move(tip.node, Some(played)).unwrap();
        tip.board.play(played);
        tip.last = Some(played);
    }

    fn set_up(&mut self, rng: &mut Rng, tip: &mut Tip) {
        for _ in 0..rng.between(1, 5) {
            let point = random_point(rng, tip.board.size);
            let stone = rng.pick(&[Some(Color::Black), Some(Color::White), None]);
            self.game.set_stone(tip.node, point, stone).unwrap();
            tip.board.set(point, stone);
        }
    }

    /// Now and then gives the node a comment, marks or a property that nobody knows.
    fn finish(&mut self, rng: &mut Rng, tip: &Tip) {
        self.tips.push(tip.clone());
        if self.plain || !rng.one_in(6) {
            return;
        }
        for _ in 0..rng.between(1, 3) {
            let [point, other] = [(); 2].map(|()| random_point(rng, tip.board.size));
            let (name, value) = match rng.below(8) {
                0..=3 => ("C", random_text(rng)),
                4 => (rng.pick(&["TR", "CR", "SQ", "MA"]), point.to_string()),
                5 => ("LB", format!("{point}:{}", rng.pick(&["A", "12", "あ"]))),
                6 => ("AR", format!("{point}:{other}")),
                _ => (rng.pick(&["N", "XY", "PRIVATE"]), random_text(rng)),
            };
            self.game.add_property(tip.node, name, &value).unwrap();
        }
    }
}

fn random_point(rng: &mut Rng, size: Size) -> Point {
    Point::new(rng.below(size.columns().into()) as u8, rng.below(size.rows().into()) as u8).unwrap()
}

/// Most moves take a liberty from the last stone, so that there are captures on large boards too.
fn choose_move(rng: &mut Rng, tip: &Tip) -> Move {
    let (board, in_turn) = (&tip.board, tip.last.map_or(Color::Black, |last| last.color.opponent()));
    let color = if rng.one_in(12) { in_turn.opponent() } else { in_turn };
    let last = tip.last.and_then(|last| last.point).filter(|&point| board.stone(point).is_some());
    let choices: Vec<Point> = match (rng.below(20), board.ko, last) {
        (0..=9, _, Some(last)) => board.group(last).1.into_iter().collect(),
        (10..=15, Some(ko), _) => vec![ko],
        (18, ..) => vec![random_point(rng, board.size)],
        (19, ..) => Vec::new(),
        _ => (0..4).map(|_| random_point(rng, board.size)).filter(|&at| board.stone(at).is_none()).collect(),
    };
    Move { color, point: (!choices.is_empty()).then(|| rng.pick(&choices)) }
}

fn add_info(rng: &mut Rng, game: &mut Game) {
    const PLAYERS: &[&str] = &["Ada Stone", "ada lake", "Björn Öst", "石田 花子", "Kim Dol"];
    const RANKS: &[&str] = &["9p", "1p", "5d", "1d", "3k", "?"];
    const FACTS: [(&str, &[&str]); 10] = [
        ("PB", PLAYERS),
        ("PW", PLAYERS),
        ("BR", RANKS),
        ("WR", RANKS),
        ("EV", &["Spring Cup", "Autumn cup", "League"]),
        ("AN", &["Ada Stone", "A reviewer"]),
        ("DT", &["1853", "1853-07", "1999-12-31", "2000", "2000-01", "2000-01-01", "2021-06-15", "once"]),
        ("RE", &["B+R", "B+2.5", "B+", "W+R", "W+T", "W+0.5", "0", "Void"]),
        ("KM", &["6.5", "7.5", "0", "-3"]),
        ("HA", &["0", "2", "9"]),
    ];
    for (name, values) in FACTS {
        if !rng.one_in(if matches!(name, "AN" | "HA") { 2 } else { 5 }) {
            game.add_property(NodeIndex::ROOT, name, rng.pick(values)).unwrap();
        }
    }
}

/// A 19x19 game whose boards all have one thin key, though they differ from those of nearly every other such game.
///
/// It has from 24 to 47 stones, and none on a point that such a key looks at.
pub fn crowding_game(rng: &mut Rng, moves: usize) -> Game {
    let is_overlooked = |point: &Point| {
        let [across, down] = [point.x(), point.y()].map(|at| at.min(18 - at));
        (across.max(down) * (across.max(down) + 1) / 2 + across.min(down)) % 2 == 0
    };
    let mut free: Vec<Point> = Size::STANDARD.points().filter(is_overlooked).collect();
    let mut game = Game::new(Size::STANDARD);
    let mut node = NodeIndex::ROOT;
    for number in 0..24 + moves.min(23) {
        let point = free.swap_remove(rng.below(free.len()));
        let color = [Color::Black, Color::White][number % 2];
        if number < 24 {
            game.set_stone(node, point, Some(color)).unwrap();
        } else {
            node = game.add_move(node, Move::new(color, point)).unwrap();
        }
    }
    game
}
