//! A position with the terms on which it is scored, and those of each node of a game.

use std::collections::HashMap;

use crate::go::{Color, Game, GameNode, Move, NodeIndex, Points, Position, RuleSet};
use crate::store::{NodeId, Result, Store};

/// A position, and all else that its score depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation {
    /// The stones, the ko mark and the turn.
    pub position: Position,
    /// The rules.
    pub rules: RuleSet,
    /// The komi.
    pub komi: Points,
    /// The stones that White has captured, less those that Black has.
    pub prisoners: i32,
    /// The handicap stones, which are none in an even game.
    pub handicap: u8,
}

impl Situation {
    /// A position with no prisoners and no handicap. Rules that are not given are Chinese for a komi of 7.5, and otherwise
    /// Japanese.
    pub fn new(position: Position, komi: Points, rules: Option<RuleSet>) -> Self {
        let usual = if komi.hundredths() == 750 { RuleSet::Chinese } else { RuleSet::Japanese };
        Self { position, rules: rules.unwrap_or(usual), komi, prisoners: 0, handicap: 0 }
    }

    /// The situation at a node, on the terms that its record names. A record that names no komi has none.
    pub fn at(node: GameNode<'_>) -> Self {
        let stage = stages(node.game).find(|stage| stage.node.index() == node.index());
        stage.expect("a node is among those of its game").after
    }

    /// What White has besides the komi and the board. Japanese and Korean rules count the prisoners, and Chinese and AGA rules
    /// make up for a handicap.
    pub fn white_bonus(&self) -> i32 {
        match self.rules {
            RuleSet::Japanese | RuleSet::Korean => self.prisoners,
            RuleSet::Chinese => self.handicap.into(),
            RuleSet::Aga => self.handicap.saturating_sub(1).into(),
            _ => 0,
        }
    }

    /// The situation after a move, whether that is legal or not. One off the board is a pass.
    pub fn after(mut self, played: Move) -> Self {
        let taken = |_, stone| self.prisoners += if stone == Color::Black { 1 } else { -1 };
        let size = self.position.board.size();
        let point = played.point.filter(|&point| size.contains(point));
        self.position.board.execute(Move { point, ..played }, taken);
        self.position.to_play = played.color.opponent();
        self
    }

    pub(crate) fn on_turn_of(self, color: Color) -> Self {
        Self { position: self.position.on_turn_of(color), ..self }
    }
}

impl Store {
    /// The [situation](Situation::at) at a stored node.
    pub fn situation(&self, node: NodeId) -> Result<Situation> {
        let (segment, number) = self.locate(node)?;
        let stored = segment.game_of(number)?;
        let game = self.game(stored.id())?;
        let stage = stages(&game).nth((number - stored.root()) as usize);
        Ok(stage.ok_or_else(|| segment.damaged("a game lacks some of its nodes"))?.after)
    }
}

/// A node of a game, between its situations.
pub(crate) struct Stage<'a> {
    pub node: GameNode<'a>,
    /// The moves up to this node, its own included.
    pub move_number: u32,
    /// If it has a move, the situation in which that was played.
    pub before: Option<Situation>,
    pub after: Situation,
}

/// In the order of [`Game::nodes`], so the main line comes first.
pub(crate) fn stages(game: &Game) -> impl Iterator<Item = Stage<'_>> {
    let info = game.info();
    let mut named_rules = game.main_line().flat_map(|node| node.values("RU"));
    let position = Position { to_play: game.root().to_play(), ..Position::new(game.size()) };
    let komi = info.komi.unwrap_or(Points::from_hundredths(0));
    let mut now = Situation::new(position, komi, named_rules.find_map(|text| RuleSet::read(text)));
    now.handicap = info.handicap.filter(|&stones| stones >= 2).unwrap_or(0);
    let mut move_number = 0;
    // For each later child of a node that has been passed, how things stood at that node.
    let mut forks: HashMap<NodeIndex, (Situation, u32)> = HashMap::new();
    game.nodes().map(move |node| {
        if let Some(fork) = forks.remove(&node.index()) {
            (now, move_number) = fork;
        }
        forks.extend(node.next_sibling().map(|sibling| (sibling.index(), (now, move_number))));
        node.apply_setup(&mut now.position.board);
        let before = node.played().map(|played| now.on_turn_of(played.color));
        if let Some(played) = node.played() {
            now = now.after(played);
            move_number += 1;
        }
        let next = node.first_child().and_then(GameNode::played).filter(|_| before.is_none());
        let turn = node.named_turn().or(next.map(|next| next.color));
        now = turn.map_or(now, |turn| now.on_turn_of(turn));
        Stage { node, move_number, before, after: now }
    })
}

/// Those of the main line.
pub(crate) fn main_stages(game: &Game) -> impl Iterator<Item = Stage<'_>> {
    stages(game).take(game.main_line().count())
}
