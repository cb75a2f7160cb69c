//! What the properties of a node mean: its move, its setup, the board's size, and the rest.

use super::lexer::{unescape, unescape_but_colons};
use super::report::{Fault, Repairs, Shown, WarningKind};
use crate::go::{
    Color, FOX, Game, Move, NodeIndex, Point, PointSet, Property, Size, keeps_escaped_colons, read_point,
};

/// What becomes of a property's values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Move(Color),
    Setup(Option<Color>),
    Size,
    GameType,
    /// It describes the file, and the game has no use for it.
    File,
    Kept,
    /// Its name is not one that SGF can hold.
    Unusable,
}

/// The properties of the node being read. Points wait for its end, since `SZ` may come after them.
#[derive(Default)]
pub(super) struct Contents<'a> {
    played: Option<(usize, Color, &'a str)>,
    setup: Vec<(usize, Option<Color>, &'a str)>,
    size: Option<(usize, &'a str)>,
    properties: Vec<Property>,
    pub has_move: bool,
    is_past_root: bool,
    /// Whether an earlier node gave the size or relied on it.
    size_is_fixed: bool,
    /// The game's first `KM`.
    komi: Option<(usize, &'a str)>,
    /// The offset of its first `HA`.
    handicap: Option<usize>,
    pub is_past_main_line: bool,
    is_from_fox: bool,
}

impl<'a> Contents<'a> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.played.is_none() && self.setup.is_empty() && self.size.is_none() && self.properties.is_empty()
    }

    /// Whether the node being read is the root of a record from Fox, and has no move.
    pub fn is_bare_root_from_fox(&self) -> bool {
        self.is_from_fox && !self.is_past_root && !self.has_move
    }

    /// Takes up a node whose move is already in the game.
    #[inline]
    pub fn after_plain_move(&mut self) {
        self.has_move = true;
        self.size_is_fixed = true;
    }

    /// Whether the node already has this very move.
    pub fn repeats_move(&self, color: Color, value: &str, game: &Game, node: Option<NodeIndex>) -> bool {
        match self.played {
            Some((_, first_color, first)) => (first_color, first) == (color, value),
            None => {
                let played = node.and_then(|node| game.node(node)?.played());
                played.is_some()
                    && played == read_point(value, game.size()).map(|point| Move::new(color, point))
            }
        }
    }

    pub fn start_property(&mut self, name: &str) -> Role {
        match name.as_bytes() {
            b"B" => Role::Move(Color::Black),
            b"W" => Role::Move(Color::White),
            b"AB" => Role::Setup(Some(Color::Black)),
            b"AW" => Role::Setup(Some(Color::White)),
            b"AE" => Role::Setup(None),
            b"SZ" => Role::Size,
            b"GM" => Role::GameType,
            b"CA" | b"FF" => Role::File,
            _ => Property::new(name).map_or(Role::Unusable, |property| {
                // The root has a dozen or so, and other nodes one or two.
                if self.properties.capacity() == 0 {
                    self.properties.reserve_exact(if self.is_past_root { 1 } else { 16 });
                }
                self.properties.push(property);
                Role::Kept
            }),
        }
    }

    /// Drops a property whose only value was cut off.
    pub fn end_property(&mut self) {
        self.properties.pop_if(|property| property.values().is_empty());
    }

    pub fn add_value(&mut self, at: usize, role: Role, value: &'a str) -> Result<(), Fault> {
        match (role, self.properties.last_mut()) {
            (Role::Kept, Some(property)) => {
                match property.name() {
                    "KM" if self.komi.is_none() && !value.trim().is_empty() => self.komi = Some((at, value)),
                    "HA" => self.handicap = self.handicap.or(Some(at)),
                    "AP" => self.is_from_fox |= FOX.iter().any(|fox| value.starts_with(fox)),
                    _ => {}
                }
                if value.contains('\\') && keeps_escaped_colons(property.name()) {
                    property.push(&unescape_but_colons(value));
                } else {
                    property.push(&unescape(value));
                }
            }
            (Role::Move(color), _) => {
                self.played = Some((at, color, value));
                self.has_move = true;
            }
            (Role::Setup(stone), _) => self.setup.push((at, stone, value)),
            (Role::Size, _) => match self.size {
                Some((_, first)) if first.parse::<Size>().ok() != value.parse().ok() => {
                    let cause = format!("SZ[{}] and SZ[{}] disagree", Shown(first), Shown(value));
                    return Err(Fault::new(at, cause));
                }
                Some(_) => {}
                None => self.size = Some((at, value)),
            },
            (Role::GameType, _) if !is_go(value.trim()) => {
                return Err(Fault::new(at, format_args!("GM[{}] is another game, not Go", Shown(value))));
            }
            _ => {}
        }
        Ok(())
    }

    /// Moves the contents into the game. Returns how many points were set up.
    pub fn finish_node(
        &mut self,
        game: &mut Game,
        node: NodeIndex,
        repairs: &mut Repairs,
    ) -> Result<usize, Fault> {
        if let Some((at, value)) = self.size.take() {
            self.set_size(game, node, at, value, repairs)?;
        }
        if let Some((at, color, value)) = self.played.take() {
            let played = self.read_move(at, color, value, game.size(), repairs)?;
            game.set_move(node, played).map_err(|error| Fault::new(at, error))?;
            self.size_is_fixed = true;
        }
        let setup = if self.setup.is_empty() { Vec::new() } else { self.take_setup(game.size(), repairs)? };
        let points = setup.len();
        self.is_past_root = true;
        if points > 0 || !self.properties.is_empty() {
            game.fill_node(node, setup, std::mem::take(&mut self.properties));
        }
        Ok(points)
    }

    fn set_size(
        &mut self,
        game: &mut Game,
        node: NodeIndex,
        at: usize,
        value: &str,
        repairs: &mut Repairs,
    ) -> Result<(), Fault> {
        if value.trim().is_empty() {
            let cause = format!("SZ is empty; took the board to be {}", game.size());
            repairs.note(at, WarningKind::Syntax, cause);
            return Ok(());
        }
        let size: Size = unescape(value).parse().map_err(|_| {
            Fault::new(at, format_args!("SZ[{}] is not a board size from 1x1 to 25x25", Shown(value)))
        })?;
        if size != game.size() {
            if self.size_is_fixed {
                return Err(Fault::new(at, format_args!("the board changes from {} to {size}", game.size())));
            }
            if node != NodeIndex::ROOT {
                repairs.note(at, WarningKind::Syntax, "SZ is not in the first node");
            }
            game.resize_empty(size);
        }
        self.size_is_fixed = true;
        Ok(())
    }

    /// The node's setup, row by row. Where lists overlap, the last one holds.
    fn take_setup(
        &mut self,
        size: Size,
        repairs: &mut Repairs,
    ) -> Result<Vec<(Point, Option<Color>)>, Fault> {
        let mut lists = [Some(Color::Black), Some(Color::White), None].map(|stone| (stone, PointSet::new()));
        for (at, stone, value) in self.setup.drain(..).filter(|setup| !setup.2.trim().is_empty()) {
            let plain = unescape(value);
            let points = match PointSet::read(&plain, size) {
                Some(points) => points,
                None if plain == "tt" => {
                    repairs.note(at, WarningKind::Point, "skipped a pass among setup stones");
                    continue;
                }
                None => {
                    let Some(points) = PointSet::read(&plain.to_ascii_lowercase(), size) else {
                        let cause = format!("the setup point [{}] is not on the {size} board", Shown(value));
                        if !self.is_past_main_line {
                            return Err(Fault::new(at, cause));
                        }
                        repairs.note(at, WarningKind::OffBoard, format_args!("{cause}; skipped it"));
                        continue;
                    };
                    let shown = Shown(value);
                    let cause = format_args!("read the setup point [{shown}] in lower case");
                    repairs.note(at, WarningKind::Point, cause);
                    points
                }
            };
            for (kind, list) in &mut lists {
                if *kind == stone {
                    *list = list.or(&points);
                } else if !list.and(&points).is_empty() {
                    *list = list.without(&points);
                    let shown = Shown(value);
                    let cause = format_args!("[{shown}] is set up twice in one node; the last holds");
                    repairs.note(at, WarningKind::Point, cause);
                }
            }
        }
        self.size_is_fixed = true;
        let all = lists.iter().fold(PointSet::new(), |all, (_, list)| all.or(list));
        let stone_on =
            |point| lists.iter().find(|(_, list)| list.contains(point)).and_then(|&(stone, _)| stone);
        Ok(all.iter().map(|point| (point, stone_on(point))).collect())
    }

    /// Reports what [`Game::info`] will guess.
    pub fn finish_game(&self, game: &Game, start: usize, repairs: &mut Repairs) {
        if let Some((at, value)) = self.komi
            && let Ok(written) = value.parse()
            && let komi = game.read_komi(value)
            && komi != Some(written)
        {
            let meant =
                komi.map_or("that the komi is not known".to_owned(), |komi| format!("a komi of {komi}"));
            repairs.note(at, WarningKind::Komi, format_args!("took KM[{}] to mean {meant}", Shown(value)));
        }
        if let Some(stones) = game.unnamed_handicap() {
            let cause = format!("took Black's first {stones} stones for a handicap");
            repairs.note(self.handicap.unwrap_or(start), WarningKind::Handicap, cause);
        }
    }

    /// The move that a value of `B` or `W` stands for; none for a resignation.
    fn read_move(
        &self,
        at: usize,
        color: Color,
        value: &str,
        size: Size,
        repairs: &mut Repairs,
    ) -> Result<Option<Move>, Fault> {
        if let Some(point) = read_point(value, size) {
            return Ok(Some(Move::new(color, point)));
        }
        let text: String = unescape(value).split_whitespace().collect();
        let point = read_point(&text, size);
        if point.is_some() || text.is_empty() || text == "tt" {
            return Ok(Some(Move { color, point }));
        }
        let text = text.to_ascii_lowercase();
        if text == "resign" {
            let cause = format_args!("skipped {color}[resign], which is not a move");
            repairs.note(at, WarningKind::Point, cause);
            return Ok(None);
        }
        let written = Shown(value);
        if text.contains('[') {
            // What comes after it may belong to another node, or another game.
            let cause = format_args!("the move {color}[{written}] has lost its closing bracket");
            return Err(Fault::new(at, cause));
        }
        // Some programs write a pass as the point diagonally past the last corner, or the last that has letters.
        let past_corner = [b'a' + size.columns(), b'a' + size.rows()];
        let is_pass = text.as_bytes() == past_corner || text == "tt" || text == "zz";
        let Some(played) = Move::parse(color, &text, size).ok().or(is_pass.then_some(Move::pass(color)))
        else {
            return repairs.pass_instead(at, color, written, size, !self.is_past_main_line).map(Some);
        };
        let cause = format!("read the move {color}[{written}] as {}", played.name(size));
        repairs.note(at, WarningKind::Point, cause);
        Ok(Some(played))
    }
}

/// Whether a value of `GM` stands for Go.
fn is_go(value: &str) -> bool {
    value.is_empty() || value.parse() == Ok(1) || value.eq_ignore_ascii_case("go")
}
