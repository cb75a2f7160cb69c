//! Replaying a game: the board at a node or a move, and whose turn it is there.

use std::iter::successors;

use super::board::KO;
use super::{Board, Color, Game, GameNode, NodeIndex, Position, read_point};

/// The private property that gives a node with setup a ko mark, for which SGF has none.
pub(crate) const KO_MARK: &str = "OKONOMIKO";

/// Puts the ko mark on the point that the first value of [`KO_MARK`] names, if that is empty.
pub(crate) fn mark_ko(board: &mut Board, values: &[impl AsRef<str>]) {
    let point = values.first().and_then(|value| read_point(value.as_ref(), board.size()));
    if let Some(point) = point.filter(|&point| board.stone(point).is_none()) {
        board.set_cell(point, KO);
    }
}

impl Game {
    /// A game of one root node, which sets up a position: its stones, its ko mark and its turn.
    pub fn starting_at(Position { board, to_play }: &Position) -> Self {
        const VALID: &str = "the points are the board's, and the names are SGF's";
        let mut game = Self::new(board.size());
        for (point, color) in board.stones() {
            game.set_stone(NodeIndex::ROOT, point, Some(color)).expect(VALID);
        }
        if let Some(ko) = board.ko() {
            game.set_stone(NodeIndex::ROOT, ko, None).expect(VALID);
            game.add_property(NodeIndex::ROOT, KO_MARK, &ko.to_string()).expect(VALID);
        }
        if *to_play == Color::White {
            game.add_property(NodeIndex::ROOT, "PL", "W").expect(VALID);
        }
        game
    }

    /// The main-line node that holds the `number`th move, passes included. Move 0 is the last node before
    /// the first move; there is none if the root itself holds a move.
    pub fn node_at_move(&self, number: usize) -> Option<GameNode<'_>> {
        match number.checked_sub(1) {
            Some(skipped) => self.main_line().filter(|node| node.played().is_some()).nth(skipped),
            None => self.main_line().take_while(|node| node.played().is_none()).last(),
        }
    }

    /// The board at the `number`th move of the main line. Move 0 is the board before the first move.
    pub fn board_at_move(&self, number: usize) -> Option<Board> {
        if number > 0 {
            return self.node_at_move(number).map(GameNode::board);
        }
        let mut board = Board::new(self.size());
        for node in self.main_line() {
            node.apply_setup(&mut board);
            if node.played().is_some() {
                break;
            }
        }
        Some(board)
    }
}

impl GameNode<'_> {
    /// The board after its setup stones and its move, replayed from the root.
    pub fn board(self) -> Board {
        let path: Vec<Self> = self.ancestry().collect();
        let mut board = Board::new(self.game.size());
        for node in path.into_iter().rev() {
            node.apply_setup(&mut board);
            if let Some(played) = node.played() {
                board.execute(played, |_, _| {});
            }
        }
        board
    }

    pub(crate) fn apply_setup(self, board: &mut Board) {
        if self.has_setup() {
            board.clear_ko();
            self.setup().for_each(|(point, stone)| board.set_cell(point, stone.map_or(0, Color::cell)));
            mark_ko(board, self.values(KO_MARK));
        }
    }

    /// Who plays next.
    ///
    /// That is the colour in its `PL`, or the opponent of its move. For a node with neither it is whoever moves next
    /// on its line, and failing that, whoever was to play before it. White starts a handicap game.
    ///
    /// ```
    /// use okonomi::{Color, Game, NodeIndex, Size};
    ///
    /// let mut problem = Game::new(Size::STANDARD);
    /// problem.add_property(NodeIndex::ROOT, "PL", "W")?;
    /// assert_eq!(problem.root().to_play(), Color::White);
    /// # Ok::<(), okonomi::go::EditError>(())
    /// ```
    pub fn to_play(self) -> Color {
        let after = |node: Self| node.named_turn().or(node.played().map(|played| played.color.opponent()));
        let before = |node: Self| node.played().map(|played| played.color).or(node.named_turn());
        after(self)
            .or_else(|| successors(self.first_child(), |node| node.first_child()).find_map(before))
            .or_else(|| self.ancestry().find_map(after))
            .unwrap_or_else(|| Color::white_if(self.ancestry().any(Self::has_handicap)))
    }

    pub(crate) fn named_turn(self) -> Option<Color> {
        match self.values("PL").first()?.trim() {
            // As the oldest versions of SGF have it.
            "1" => Some(Color::Black),
            "2" => Some(Color::White),
            color => color.parse().ok(),
        }
    }

    fn has_handicap(self) -> bool {
        self.values("HA").iter().any(|stones| stones.trim().parse::<u8>().is_ok_and(|stones| stones >= 2))
    }
}
