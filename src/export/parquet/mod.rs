//! Games as Parquet tables, for SQL engines.

mod rows;
mod states;
mod table;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;

use self::states::States;
use self::table::Tables;
use crate::analysis::{Candidate, Evaluation};
use crate::comments::{AddedComment, Comment, CommentBody};
use crate::copies::Part;
use crate::engine::Staged;
use crate::export::ExportReport;
use crate::filter::{Filter, Scope};
use crate::games::{GameEntry, MoveNumbers, StoredGame};
use crate::go::{Board, Color, Move, Points, Position, Size, Symmetry, Target, comment_of};
use crate::store::{GameId, NodeId, Result, Store};
use crate::values::Explored;

impl Store {
    /// Writes all that a filter keeps to a new folder of Parquet tables, which appears only
    /// when it is whole. A path that exists is refused.
    ///
    /// Each table is a folder of parts; `docs/scaling-out.md` has their columns. `BoardState` has each distinct
    /// board once, as [`Board::packed`](crate::Board::packed) gives it, so a join on it answers as a lookup
    /// without symmetry and with ko marks does.
    ///
    /// The memory that it takes does not grow with the number of games.
    ///
    /// ```
    /// use okonomi::{Filter, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    /// # let outside = tempfile::tempdir()?;
    /// # let path = outside.path().join("tables");
    ///
    /// assert_eq!(Store::open(&folder)?.export_parquet(&path, &Filter::new())?.games, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export_parquet(&self, path: impl AsRef<Path>, filter: &Filter) -> Result<ExportReport> {
        let staged = Staged::new(path.as_ref())?;
        let states = States::new(self, filter);
        let tables = Tables::create(&staged)?;
        let report = Exporter { store: self, filter, states, tables, sizes: BTreeSet::new() }.run()?;
        staged.publish()?;
        Ok(report)
    }
}

/// How many nodes' boards are looked for side by side, so that their waits for memory overlap.
const BATCH: usize = 16;

/// What the rows of a node's children need to know of it.
#[derive(Clone, Copy)]
struct AsParent {
    uid: i64,
    state: i64,
    moves: i32,
    last_move: Option<i64>,
}

/// A node, and where it stands in its game.
struct Place {
    node: NodeId,
    game: GameId,
    before: Option<AsParent>,
    played: Option<Move>,
    moves: i32,
    main_line: bool,
}

struct Exporter<'a> {
    store: &'a Store,
    filter: &'a Filter,
    states: States<'a>,
    tables: Tables<'a>,
    sizes: BTreeSet<Size>,
}

impl Exporter<'_> {
    fn run(mut self) -> Result<ExportReport> {
        for game in self.store.kept(self.filter, Scope::Games) {
            self.add_game(game?)?;
        }
        for placed in self.store.kept_added(self.filter) {
            let ((segment, offset), added) = placed?;
            self.add_added_comment(&added, self.states.stand_in(segment, offset))?;
        }
        for explored in self.store.kept_explored(self.filter) {
            let explored = explored?;
            let Explored { position: Position { board, to_play }, context, value } = explored;
            let size = board.size();
            self.sizes.insert(size);
            if let Some(evaluation) = explored.evaluation() {
                if !self.is_exported(&board)? {
                    self.add_evaluation(None, &board, &evaluation)?;
                }
                continue;
            }
            self.tables.push(rows::ExploredPosition {
                state: board.packed(),
                width: size.columns(),
                height: size.rows(),
                to_play: to_play.to_string(),
                context: context.bytes(),
                banned: Vec::from_iter(context.banned().iter().map(|point| point.to_string())).join(" "),
                value,
            })?;
        }
        let sharing = |len: usize| self.sizes.iter().filter(|size| size.packed_len() == len).count();
        Ok(ExportReport {
            games: self.tables.rows::<rows::Game>(),
            bytes: self.tables.finish()?,
            ambiguous_sizes: self
                .sizes
                .iter()
                .copied()
                .filter(|size| sharing(size.packed_len()) > 1)
                .collect(),
            left_out: None,
        })
    }

    fn add_game(&mut self, game: StoredGame<'_>) -> Result<()> {
        let segment = game.segment;
        let nodes = if self.filter.main_line { game.row.main_line() } else { game.nodes()? };
        match self.states.as_copy(game)? {
            Some(part) => self.add_copy(game, part, nodes.clone())?,
            None => self.add_lead(game, nodes.clone())?,
        }
        if segment.has_data() {
            nodes.clone().try_for_each(|node| self.add_data(segment.node_id(node), game.size()?))?;
        }
        for node in game.detailed_nodes()?.filter(|node| nodes.contains(node)) {
            if let Some(text) = comment_of(&game.details(node)?.properties) {
                self.add_comment(segment.node_id(node).0 as i64, &CommentBody::Text(text), game.source()?)?;
            }
        }
        Ok(())
    }

    fn add_data(&mut self, id: NodeId, size: Size) -> Result<()> {
        let node = id.0 as i64;
        for (index, weight) in
            self.store.policy(id)?.into_iter().flatten().enumerate().filter(|it| it.1 != 0.0)
        {
            let (x, y) = size.point_at(index).map(|point| (point.x(), point.y())).unzip();
            self.tables.push(rows::Policy { node, x, y, weight: weight.into() })?;
        }
        let data = self.store.data(id)?;
        if data.is_empty() { Ok(()) } else { self.tables.push(rows::NodeData { uid: node, data }) }
    }

    fn add_lead(&mut self, game: StoredGame<'_>, nodes: Range<u32>) -> Result<()> {
        self.tables.push(game_row(GameEntry::of(game)?))?;
        let mut earlier: Vec<AsParent> = Vec::with_capacity(nodes.len());
        for first in nodes.clone().step_by(BATCH) {
            let batch = (first..nodes.end).take(BATCH);
            let boards =
                batch.clone().map(|node| Ok(game.segment.board(node)?)).collect::<Result<Vec<_>>>()?;
            let targets: Vec<_> = boards.iter().map(Target::new).collect();
            targets.iter().try_for_each(|target| self.states.prefetch(target))?;
            for (node, target) in batch.zip(&targets) {
                let before = game.parent(node)?.map(|parent| earlier[(parent - game.root()) as usize]);
                let played = game.segment.move_record(node)?.played(target.board.size());
                let place = Place {
                    node: game.segment.node_id(node),
                    game: game.id(),
                    before,
                    played,
                    moves: before.map_or(0, |before| before.moves) + i32::from(played.is_some()),
                    main_line: game.row.main_line().contains(&node),
                };
                earlier.push(self.add_node(target, place)?);
            }
        }
        Ok(())
    }

    /// A copy's nodes are variations of its lead's game. One that only repeats an earlier record has no parent or move.
    fn add_copy(&mut self, copy: StoredGame<'_>, part: &Part, nodes: Range<u32>) -> Result<()> {
        let mut earlier: HashMap<u32, AsParent> = HashMap::new();
        let mut move_numbers = MoveNumbers::default();
        let is_own = |node: u32| !self.filter.main_line && part.owns(node - copy.root());
        for node in nodes {
            if !self.states.is_wanted_of_copy(copy, part, node)? {
                continue;
            }
            let board = copy.segment.board(node)?;
            let parent = copy.parent(node)?;
            let is_new = is_own(node) || parent.is_some_and(is_own);
            let place = Place {
                node: copy.segment.node_id(node),
                game: part.game.lead(),
                before: parent.and_then(|parent| earlier.get(&parent).copied()).filter(|_| is_new),
                played: copy.segment.move_record(node)?.played(board.size()).filter(|_| is_new),
                moves: move_numbers.of(copy, node)? as i32,
                main_line: false,
            };
            earlier.insert(node, self.add_node(&Target::new(&board), place)?);
        }
        Ok(())
    }

    fn add_node(&mut self, target: &Target<'_>, place: Place) -> Result<AsParent> {
        let Place { node, game, before, played, moves, main_line } = place;
        let game_id = game.0 as i64;
        let uid = node.0 as i64;
        let state = self.states.of_node(target, node)?;
        if state == uid {
            self.add_board(uid, target.board)?;
        }
        let last_move = before.and_then(|before| before.last_move);
        self.tables.push(rows::Node {
            uid,
            state,
            game: Some(game_id),
            parent: before.map(|before| before.uid),
            move_number: Some(moves),
            main_line: Some(main_line),
        })?;
        let Some(played) = played else { return Ok(AsParent { uid, state, moves, last_move }) };
        self.tables.push(rows::Move {
            uid,
            x: played.point.map(|point| point.x()),
            y: played.point.map(|point| point.y()),
            color: if played.color == Color::Black { "B" } else { "W" },
            initial_state: before.map(|before| before.state),
            final_state: state,
            game: game_id,
        })?;
        self.tables.push(rows::GameTree { uid, played: uid, last_move, game: game_id })?;
        Ok(AsParent { uid, state, moves, last_move: Some(uid) })
    }

    /// An added comment on a position has no node. Nor has one that is kept for its own source while its game is not.
    /// Each such comment gets a node of its own, so that joins through `Node` find it.
    fn add_added_comment(&mut self, added: &AddedComment<'_>, stand_in: i64) -> Result<()> {
        let node = match added.place {
            Some((game, node)) if self.states.exports(self.store.live_game(game)?, node)? => node.0 as i64,
            _ => {
                let uid = stand_in;
                let state = self.states.search(&Target::new(&added.board), stand_in)?;
                if state == uid {
                    self.add_board(uid, &added.board)?;
                }
                let comment = self.tables.rows::<rows::Comment<'_>>() as i64;
                self.tables.push(rows::PositionComment { uid: comment, state })?;
                let (game, parent, move_number, main_line) = Default::default();
                self.tables.push(rows::Node { uid, state, game, parent, move_number, main_line })?;
                uid
            }
        };
        let comment = Comment::of_added(added, Symmetry::IDENTITY);
        self.add_comment(node, &comment.body, comment.source.as_deref())
    }

    fn add_comment(&mut self, node: i64, body: &CommentBody, source: Option<&str>) -> Result<()> {
        let uid = self.tables.rows::<rows::Comment<'_>>() as i64;
        let kind = match body {
            CommentBody::Text(text) => self.tables.push(rows::TextComment { uid, text }).map(|()| "T"),
            CommentBody::Data { tag, bytes } => {
                self.tables.push(rows::DataComment { uid, tag, data: bytes }).map(|()| "D")
            }
        }?;
        self.tables.push(rows::Comment { uid, node, kind, value: uid, source })
    }

    /// Whether `BoardState` has a board, however it is turned.
    fn is_exported(&mut self, board: &Board) -> Result<bool> {
        for &symmetry in board.size().symmetries() {
            if self.states.search(&Target::new(&board.turned(symmetry)), i64::MIN)? != i64::MIN {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add_evaluation(&mut self, id: Option<i64>, board: &Board, evaluation: &Evaluation) -> Result<()> {
        let uid = self.tables.rows::<rows::Evaluation<'_>>() as i64;
        for (rank, &Candidate { point, visits, black_winrate, black_lead, ref line }) in
            (1..).zip(&evaluation.moves)
        {
            let (x, y) = point.map(|point| (point.x(), point.y())).unzip();
            let names = line.iter().map(|point| point.map_or("pass".to_owned(), |point| point.to_string()));
            let line = Vec::from_iter(names).join(" ");
            self.tables.push(rows::EvaluatedMove {
                evaluation: uid,
                rank,
                x,
                y,
                visits,
                black_winrate,
                black_lead,
                line,
            })?;
        }
        self.tables.push(rows::Evaluation {
            uid,
            board: id,
            state: board.packed(),
            width: board.size().columns(),
            height: board.size().rows(),
            to_play: evaluation.to_play.to_string(),
            engine: &evaluation.engine,
            rules: evaluation.rules.to_string(),
            komi: evaluation.komi,
            white_bonus: evaluation.white_bonus,
            visits: evaluation.visits,
            black_winrate: evaluation.black_winrate,
            black_lead: evaluation.black_lead,
        })
    }

    fn add_board(&mut self, uid: i64, board: &Board) -> Result<()> {
        let size = board.size();
        self.sizes.insert(size);
        for to_play in [Color::Black, Color::White] {
            for evaluation in self.store.evaluations(&Position { board: *board, to_play })? {
                self.add_evaluation(Some(uid), board, &evaluation)?;
            }
        }
        self.tables.push(rows::BoardState {
            uid,
            state: board.packed(),
            width: size.columns(),
            height: size.rows(),
        })
    }
}

fn game_row(entry: GameEntry) -> rows::Game {
    let info = entry.info;
    rows::Game {
        uid: entry.id.0 as i64,
        root: entry.root.0 as i64,
        width: entry.size.columns(),
        height: entry.size.rows(),
        black: info.black,
        white: info.white,
        black_rank: info.black_rank.map(|rank| rank.to_string()),
        white_rank: info.white_rank.map(|rank| rank.to_string()),
        event: info.event,
        date: info.date.map(|date| date.to_string()),
        winner: info.outcome.map(|outcome| outcome.winner.to_string()),
        result: info.outcome.map(|outcome| outcome.to_string()),
        margin: info.outcome.and_then(|outcome| outcome.margin).map(Points::to_f64),
        komi: info.komi.map(Points::to_f64),
        handicap: info.handicap,
        moves: entry.moves as i32,
        file: entry.file,
        index: entry.index,
        source: entry.source,
        day: info.date,
    }
}
