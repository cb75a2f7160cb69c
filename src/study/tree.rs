//! The lines that were played from a position, as one game with variations.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Instant;

use super::{KnownMove, OWN_NODE, Survey, Surveyor, count, game_name, move_name, rate, side, wins};
use crate::filter::Filter;
use crate::go::{Area, Board, Color, Game, GameNode, Move, NodeIndex, Position, Symmetry};
use crate::lookup::Results;
use crate::search::{Anchor, Narrowing};
use crate::store::{Error, ErrorKind, Result, Store};

/// Which lines [`Store::tree`] follows, and how far.
///
/// By default it follows every move on the whole board for 20 moves, and keeps the 10,000 most played nodes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Tree", about = None, long_about = None))]
#[non_exhaustive]
#[must_use]
pub struct TreeQuery {
    /// The columns and rows, from 0, in which the rectangle's top-left point may lie
    #[cfg_attr(feature = "cli", arg(long, value_name = "LEFT,RIGHT,TOP,BOTTOM"))]
    pub anchor: Option<Anchor>,
    /// Who plays next [default: whoever's turn it is]
    #[cfg_attr(feature = "cli", arg(long, value_name = "B|W"))]
    pub to_play: Option<Color>,
    /// Also match with the colours exchanged
    #[cfg_attr(feature = "cli", arg(long))]
    pub swap_colors: bool,
    /// The most moves in a line
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::default().depth))]
    pub depth: u32,
    /// Only moves that at least this many games have
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = 1))]
    pub min_games: u64,
    /// The most moves from one node [default: all]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub branches: Option<usize>,
    /// The most nodes; the least played are left out
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::USUAL_NODES))]
    pub max_nodes: usize,
    /// Stop growing after this long, with the most played moves so far [default: no limit]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max_seconds: Option<u32>,
    /// The games to look in.
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub filter: Filter,
    #[cfg_attr(feature = "serde", serde(skip))]
    #[cfg_attr(feature = "cli", arg(skip))]
    area: Option<Area>,
}

impl Default for TreeQuery {
    fn default() -> Self {
        Self {
            filter: Filter::new(),
            area: None,
            anchor: None,
            swap_colors: false,
            depth: 20,
            min_games: 1,
            branches: None,
            to_play: None,
            max_nodes: Self::USUAL_NODES,
            max_seconds: None,
        }
    }
}

impl TreeQuery {
    /// The most nodes by default.
    pub const USUAL_NODES: usize = 10_000;
    /// The most nodes that can be asked for.
    pub const MAX_NODES: usize = 200_000;
    /// The most moves in a line that can be asked for.
    pub const MAX_DEPTH: u32 = 1000;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only in the games that this filter keeps, and any earlier one.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: self.filter.and(filter), ..self }
    }

    /// Only the play in this area, whatever the rest of the board has.
    pub fn area(self, area: Area) -> Self {
        Self { area: Some(area), ..self }
    }

    /// Whether positions also match with their colours exchanged.
    pub fn swap_colors(self, also: bool) -> Self {
        Self { swap_colors: also, ..self }
    }

    /// The most moves in a line, passes included.
    pub fn depth(self, moves: u32) -> Self {
        Self { depth: moves, ..self }
    }

    /// Only the moves that at least this many games have.
    pub fn min_games(self, games: u64) -> Self {
        Self { min_games: games, ..self }
    }

    /// The most moves from one node.
    pub fn branches(self, moves: usize) -> Self {
        Self { branches: Some(moves), ..self }
    }

    /// The most nodes, the root included. The moves that were played least are left out.
    pub fn max_nodes(self, nodes: usize) -> Self {
        Self { max_nodes: nodes, ..self }
    }
}

/// What [`Store::tree`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpeningTree {
    /// The lines, with the most played move first at each node. The root has the position as setup stones.
    pub game: Game,
    /// False if moves were left out to keep to the most nodes, or to the time.
    pub is_complete: bool,
    /// Whether it was the time.
    pub is_timed_out: bool,
}

impl Store {
    /// The lines that were played from a position.
    ///
    /// Each node's comment has the games and wins that [`Store::lookup`] gives for its board, or [`Store::search`] for
    /// the area, their first and last year, and the newest of them. A position that a more played line reaches too is
    /// noted as a transposition, and not followed again. On the whole board, only the moves of the player whose turn it
    /// is are followed, unless no game has one. In an area, a pass stands for a move elsewhere.
    ///
    /// ```
    /// use okonomi::{Position, Size, Store};
    /// use okonomi::study::TreeQuery;
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// let tree = Store::open(&folder)?.tree(&Position::default(), &TreeQuery::new().depth(6))?;
    /// let first = tree.game.root().children().next().unwrap();
    /// assert_eq!(first.played().unwrap().name(Size::STANDARD), "Q16");
    /// assert!(first.comment().unwrap().starts_with("2 games"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tree(&self, position: &Position, query: &TreeQuery) -> Result<OpeningTree> {
        for (what, asked, most) in [
            ("nodes", query.max_nodes, TreeQuery::MAX_NODES),
            ("moves deep", query.depth as usize, TreeQuery::MAX_DEPTH as usize),
        ] {
            if asked > most {
                let cause = format!("a tree of {asked} {what} is over the limit of {most}");
                return Err(Error::invalid(ErrorKind::OverLimit, cause));
            }
        }
        if query.anchor.is_some() && query.area.is_none() {
            return Err(Error::invalid(ErrorKind::Conflict, "an anchor is only for a rectangle"));
        }
        let mut position = query.filter.start_for(&position.board).unwrap_or(*position);
        position.to_play = query.to_play.unwrap_or(position.to_play);
        let TreeQuery { ref filter, ref anchor, swap_colors, .. } = *query;
        let stones = query.area.map_or(0, |area| area.cut(&position.board).stone_count());
        let narrowing = Narrowing::new(query.max_nodes, stones + query.depth as usize);
        let grower = Grower {
            surveyor: Surveyor { store: self, filter, anchor: anchor.as_ref(), swap_colors, narrowing },
            query,
            game: Game::starting_at(&position),
            buds: BTreeMap::new(),
            bud_count: 0,
            followed: HashMap::new(),
            bare_passes: BTreeSet::new(),
        };
        grower.grow(position)
    }
}

/// A node of the tree.
#[derive(Clone, Copy)]
struct Place {
    node: NodeIndex,
    position: Position,
    depth: u32,
}

/// A move that may become a node.
struct Bud {
    parent: NodeIndex,
    played: Move,
    /// After the move.
    position: Position,
    depth: u32,
    /// For a pass that stands for a move elsewhere: the area's survey, with the moves that came after one.
    elsewhere: Option<Box<Survey>>,
}

struct Grower<'a> {
    surveyor: Surveyor<'a>,
    query: &'a TreeQuery,
    game: Game,
    /// The most played first, and then the oldest.
    buds: BTreeMap<(Reverse<u64>, usize), Bud>,
    bud_count: usize,
    /// The node from which each position is followed.
    followed: HashMap<Board, NodeIndex>,
    /// The nodes that stand for a move elsewhere and lead to no other move yet. They do not count, and go in the end.
    bare_passes: BTreeSet<NodeIndex>,
}

impl Grower<'_> {
    fn grow(mut self, position: Position) -> Result<OpeningTree> {
        let start = Instant::now();
        self.game.set_property(NodeIndex::ROOT, "PL", &position.to_play.to_string()).expect(OWN_NODE);
        let survey = self.surveyor.survey(&position.board, self.query.area)?;
        self.settle(Place { node: NodeIndex::ROOT, position, depth: 0 }, survey, None)?;
        while self.can_grow()
            && self.query.max_seconds.is_none_or(|most| start.elapsed().as_secs() < most.into())
            && let Some(((Reverse(times), _), bud)) = self.buds.pop_first()
        {
            self.open(bud, times)?;
        }
        let is_timed_out = self.can_grow();
        while let Some(pass) = self.bare_passes.pop_last() {
            self.game.remove_subtree(pass).expect(OWN_NODE);
        }
        if is_timed_out {
            let counts = self.game.root().comment().unwrap_or_default();
            let comment = format!("{counts}\nThe time ran out, so this tree has only the most played moves.");
            self.game.set_property(NodeIndex::ROOT, "C", &comment).expect(OWN_NODE);
        }
        Ok(OpeningTree { game: self.game, is_complete: self.buds.is_empty(), is_timed_out })
    }

    /// Whether there is a bud, and room for it.
    fn can_grow(&self) -> bool {
        let nodes = self.game.node_count() - self.bare_passes.len();
        let has_room = |bud: &Bud| nodes + self.bare_passes_to(bud.parent).len() < self.query.max_nodes;
        self.buds.values().next().is_some_and(has_room)
    }

    /// The bare passes with which the line to a node ends.
    fn bare_passes_to(&self, node: NodeIndex) -> Vec<NodeIndex> {
        self.ancestry(node).map(GameNode::index).take_while(|node| self.bare_passes.contains(node)).collect()
    }

    fn ancestry(&self, node: NodeIndex) -> impl Iterator<Item = GameNode<'_>> {
        std::iter::successors(self.game.node(node), |node| node.parent())
    }

    /// Makes a node of a move that was played so many times.
    fn open(&mut self, bud: Bud, times: u64) -> Result<()> {
        let Bud { parent, played, position, depth, elsewhere } = bud;
        let is_elsewhere = elsewhere.is_some();
        let survey = match elsewhere {
            Some(survey) => *survey,
            None => self.surveyor.survey(&position.board, self.query.area)?,
        };
        // A game can have a move in several corners, and what a move captures can depend on the rest of the board.
        if survey.games < self.query.min_games.max(1) {
            return Ok(());
        }
        let place = Place { node: self.game.add_move(parent, played).expect(OWN_NODE), position, depth };
        if is_elsewhere {
            let mut results = Results::default();
            survey.moves.iter().for_each(|known| results.add(known.results));
            let results = wins(results);
            let note = format!("{} plays elsewhere: {}{results}.", side(played.color), count(times, "time"));
            self.comment(place.node, &survey, [note])?;
            self.bare_passes.insert(place.node);
            self.offer(place, survey);
            return Ok(());
        }
        for pass in self.bare_passes_to(parent) {
            self.bare_passes.remove(&pass);
        }
        let noun = if self.query.area.is_some() { "time" } else { "game" };
        let note = (times != survey.games).then(|| format!("Reached by this move: {}.", count(times, noun)));
        self.settle(place, survey, note)
    }

    /// Gives a node its comment, and follows its moves unless another node has the position.
    fn settle(&mut self, place: Place, survey: Survey, note: Option<String>) -> Result<()> {
        let key = self.key(&place.position.board);
        let transposition =
            self.followed.get(&key).map(|&node| format!("Transposes to {}.", self.line_to(node)));
        let is_followed = transposition.is_none() && place.depth < self.query.depth;
        self.comment(place.node, &survey, note.into_iter().chain(transposition))?;
        if is_followed {
            self.followed.insert(key, place.node);
            self.offer(place, survey);
        }
        Ok(())
    }

    /// Makes buds of a survey's moves. In an area, those that cannot be played at once come after a pass.
    fn offer(&mut self, place: Place, mut survey: Survey) {
        let Place { node: parent, position, .. } = place;
        let depth = place.depth + 1;
        let pass = Move::pass(position.to_play);
        let Ok(after_pass) = position.after_either(pass) else { return };
        let is_in_turn = |known: &KnownMove| known.played.color == position.to_play;
        let is_common = |known: &KnownMove| known.hits >= self.query.min_games;
        let area = self.query.area;
        if self.query.swap_colors
            && area.is_some_and(|area| area.cut(&position.board).stones().next().is_none())
        {
            survey.give_all_moves_to(position.to_play);
        }
        // Handicap games reach the same stones with the other player to move.
        let keeps_turn = area.is_some() || survey.moves.iter().any(is_in_turn);
        let mut buds = Vec::new();
        let mut later: Vec<KnownMove> = Vec::new();
        for known in survey.moves.drain(..) {
            let played = known.played;
            match position.after_either(played) {
                Ok(position) if is_in_turn(&known) || !keeps_turn => {
                    let bud = Bud { parent, played, position, depth, elsewhere: None };
                    buds.extend(is_common(&known).then_some((known.hits, bud)));
                }
                _ if area.is_some() && after_pass.after_either(played).is_ok() => later.push(known),
                _ => {}
            }
        }
        if later.iter().any(is_common) && depth < self.query.depth {
            let times = later.iter().map(|known| known.hits).sum();
            let elsewhere = Some(Box::new(Survey { moves: later, ..survey }));
            buds.push((times, Bud { parent, played: pass, position: after_pass, depth, elsewhere }));
            buds.sort_by_key(|&(times, _)| Reverse(times));
        }
        for (times, bud) in buds.into_iter().take(self.query.branches.unwrap_or(usize::MAX)) {
            self.buds.insert((Reverse(times), self.bud_count), bud);
            self.bud_count += 1;
        }
    }

    /// The same board for all those that a lookup, or a search of the area, cannot tell apart.
    fn key(&self, board: &Board) -> Board {
        let size = board.size();
        let area = self.query.area;
        let mut stones = area.map_or(*board, |area| area.cut(board));
        stones.clear_ko();
        let colorings = [Some(stones), self.query.swap_colors.then(|| stones.swapped())];
        let keeps_area = |symmetry: &&Symmetry| area.is_none_or(|area| area.turned(**symmetry, size) == area);
        // An anchor can tell a shape from its mirror image.
        let symmetries = if self.query.anchor.is_some() { &[Symmetry::IDENTITY] } else { size.symmetries() };
        let forms = symmetries
            .iter()
            .filter(keeps_area)
            .flat_map(|&symmetry| colorings.iter().flatten().map(move |board| board.turned(symmetry)));
        forms.min_by(|a, b| a.packed().cmp(b.packed())).unwrap_or(stones)
    }

    fn line_to(&self, node: NodeIndex) -> String {
        let name = |played| move_name(played, self.game.size());
        let mut moves: Vec<String> = self.ancestry(node).filter_map(GameNode::played).map(name).collect();
        moves.reverse();
        if moves.is_empty() { "the start".to_owned() } else { moves.join(", ") }
    }

    fn comment(
        &mut self,
        node: NodeIndex,
        survey: &Survey,
        notes: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        let mut lines = vec![format!("{}{}.", count(survey.games, "game"), wins(survey.results))];
        let player = survey.results.player_wins.zip(survey.results.player_losses);
        if let Some((won, lost)) = player.filter(|&(won, lost)| won + lost > 0) {
            lines.push(format!("The player won {won} ({}) and lost {lost}.", rate(won, lost)));
        }
        if let Some([first, last]) = survey.years {
            lines.push(format!("First played in {first}, last in {last}."));
        }
        if let Some(id) = survey.newest {
            lines.push(format!("Example: {}.", game_name(&self.surveyor.store.entry(id)?)));
        }
        lines.extend(notes);
        self.game.set_property(node, "C", &lines.join("\n")).expect(OWN_NODE);
        Ok(())
    }
}
