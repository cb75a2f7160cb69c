//! Whose turn it is at a node.

use std::iter::successors;

use super::{Color, GameNode};

impl GameNode<'_> {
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

    fn named_turn(self) -> Option<Color> {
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
