//! Turning a game into its stored form, by playing it through under the rules. This work runs on every core.

use std::borrow::Cow;
use std::cell::LazyCell;

use super::{GameBytes, GameData, GameEntry, Link, MoveRecord, StoredGame, TreeWriter};
use crate::go::{
    Board, Color, Effect, Game, GameInfo, GameNode, IllegalMove, KeySums, Move, NodeIndex, Size, Tiles,
    Violation, Weights, mix, with_vectors,
};
use crate::store::Result;

/// The most illegal moves that are listed for one game.
const MAX_ILLEGAL: usize = 20;

/// A game ready to be appended. Nodes are numbered from 0, in stored order.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub bytes: GameBytes<'static>,
    pub info: GameInfo,
    pub main_nodes: u32,
    pub moves: u32,
    pub line_hash: u64,
    pub identity_hash: u64,
    #[cfg_attr(not(feature = "sgf"), expect(dead_code, reason = "only import reports them"))]
    pub illegal: Vec<(NodeIndex, IllegalMove)>,
}

impl Prepared {
    pub fn new(game: &Game) -> Self {
        with_vectors(
            #[inline(always)]
            || match game.size() {
                // With the size known to the compiler, a point's place is cheaper to work out.
                Size::STANDARD => Self::play(game, Size::STANDARD),
                size => Self::play(game, size),
            },
        )
    }

    /// A stored game as it is. Nothing is parsed or played again.
    pub fn copy_of(game: StoredGame<'_>) -> Result<Self> {
        if !game.tree()?.is_ordered() {
            return Err(game.damaged_tree().into());
        }
        let bytes = game.bytes()?.into_owned();
        Ok(Self {
            identity_hash: bytes.fingerprint(),
            bytes,
            info: GameEntry::of(game)?.info,
            main_nodes: game.row.main_line().len() as u32,
            moves: game.row.moves(),
            line_hash: game.row.line_hash(),
            illegal: Vec::new(),
        })
    }

    #[inline(always)]
    fn play(game: &Game, size: Size) -> Self {
        let count = game.node_count();
        let mut move_records = Vec::with_capacity(count);
        let mut illegal = Vec::new();
        let allows_suicide = LazyCell::new(|| game.allows_suicide());
        let mut tree = TreeWriter::default();
        let mut main_sums = Vec::with_capacity(count);
        let mut table = Table::of(Board::new(size));
        // Variations still to come, each with its parent's number and board.
        let mut waiting: Vec<(GameNode<'_>, u32, Table)> = Vec::new();
        let mut node = game.root();
        let mut link = Link::Root;

        for number in 0..count as u32 {
            let has_setup = node.has_setup();
            if has_setup {
                node.apply_setup(&mut table.board);
                table = Table::of(table.board);
            }
            let mut removes = false;
            if let Some(played) = node.played() {
                let effect = table.execute(played);
                removes = effect.removed_stones;
                if let Some(violation) = effect.violation
                    && illegal.len() < MAX_ILLEGAL
                    // This is how SGF says that a move is meant to be illegal.
                    && node.values("KO").is_empty()
                    && !(violation == Violation::Suicide && effect.lost_group && *allows_suicide)
                {
                    illegal.push((node.index(), IllegalMove { played, size, violation }));
                }
            }
            if has_setup || !node.properties().is_empty() {
                tree.details(number, node);
            }
            let child = node.first_child();
            let second = child.and_then(GameNode::next_sibling);
            let move_record =
                MoveRecord::new(node.played(), link).with_flags(removes, has_setup, second.is_some());
            move_records.push(move_record.to_bytes());
            if main_sums.len() == number as usize && link != Link::Variation {
                main_sums.push(table.sums);
            }

            if let Some(second) = second {
                waiting.push((second, number, table));
            }
            if let Some(child) = child {
                node = child;
                link = Link::Follows;
            } else if let Some((variation, parent, parent_table)) = waiting.pop() {
                if let Some(next) = variation.next_sibling() {
                    waiting.push((next, parent, parent_table));
                }
                tree.variation(number + 1, parent);
                table = parent_table;
                node = variation;
                link = Link::Variation;
            }
        }

        let mut line = MainLine::default();
        for (&move_record, key) in move_records.iter().zip(KeySums::keys(&main_sums, size)) {
            line.push(MoveRecord::from_bytes(move_record), key);
        }
        let move_records = Cow::Owned(move_records.into_flattened());
        let bytes =
            GameBytes { size, move_records, tree: Cow::Owned(tree.finish()), data: GameData::of(game) };
        Self {
            identity_hash: bytes.fingerprint(),
            bytes,
            info: game.info(),
            main_nodes: line.nodes,
            moves: line.moves,
            line_hash: line.hash(),
            illegal,
        }
    }

    pub fn node_count(&self) -> u32 {
        self.bytes.move_records().len() as u32
    }
}

/// A board, with what is kept up to date beside it.
#[derive(Clone, Copy)]
struct Table {
    board: Board,
    may_have_ko: bool,
    tiles: Tiles,
    sums: KeySums,
    weights: &'static Weights,
}

impl Table {
    #[inline(always)]
    fn of(board: Board) -> Self {
        let weights = Weights::of(board.size());
        Self { board, may_have_ko: true, tiles: Tiles::of(&board), sums: KeySums::of(&board), weights }
    }

    #[inline(always)]
    fn execute(&mut self, played: Move) -> Effect {
        let Self { board, tiles, sums, weights, .. } = self;
        let effect = match played.point {
            Some(point) if tiles.is_surely_quiet(point, played.color) => {
                if self.may_have_ko {
                    board.clear_ko();
                }
                board.set_cell(point, played.color.cell());
                Effect::default()
            }
            _ => board.execute(played, |point, color| {
                tiles.flip(point, color);
                sums.remove_stone(weights, point, color);
            }),
        };
        if let Some(point) = played.point {
            tiles.flip(point, played.color);
            sums.add_stone(weights, point, played.color);
        }
        self.may_have_ko = effect.removed_stones;
        effect
    }
}

/// Counts and hashes the nodes of a main line.
#[derive(Default)]
struct MainLine {
    nodes: u32,
    moves: u32,
    of_moves: u64,
    last_key: u64,
}

impl MainLine {
    #[inline(always)]
    fn push(&mut self, move_record: MoveRecord, key: u64) {
        self.nodes += 1;
        self.last_key = key;
        if move_record.has_move() {
            self.moves += 1;
            let with_color = if move_record.color() == Color::White { !key } else { key };
            self.of_moves = self.of_moves.rotate_left(7).wrapping_add(with_color);
        }
    }

    /// A hash of the key and the colour at each move, and of the last key. Since keys are the same under every
    /// symmetry, so is this.
    fn hash(&self) -> u64 {
        mix(self.of_moves ^ mix(self.last_key))
    }
}
