//! The places of a report as problems to solve, and as figures.

use std::collections::HashSet;

use super::{
    Departure, Figure, KnownMove, Mistake, OWN_NODE, Report, add_line, count, move_name, side, wins,
};
use crate::go::{Area, Board, Color, Game, Move, NodeIndex, Point, Position, Symmetry, Target};

/// The most moves of others that are given for a departure.
const MAX_ANSWERS: usize = 5;

impl Report {
    /// A problem for each departure in which others have played the player's colour, and then for each mistake that has a
    /// better move.
    ///
    /// Its right answers come first, with `TE` and a comment that ends in `RIGHT`, as problem apps expect. They are the five
    /// moves that others play most, or the engine's choice, each with its mirror images. The player's move has `BM`.
    pub fn problems(&self) -> impl Iterator<Item = Game> {
        // One move can leave known play both on the whole board and in its corner.
        let mut seen = HashSet::new();
        let departures = self.departures.iter().filter_map(move |departure| {
            departure.problem().filter(|_| seen.insert((departure.games[0], departure.move_number)))
        });
        departures.chain(self.mistakes.iter().filter_map(Mistake::problem))
    }
}

impl Departure {
    /// Its board with the player's move, and letters for the five moves that others play most. The caption lists those.
    pub fn figure(&self) -> Figure {
        let size = self.board.size();
        let mut board = self.board;
        board.clear_ko();
        // What it captures stays, since others may play around that.
        self.played.point.into_iter().for_each(|point| board.set_cell(point, self.played.color.cell()));
        let mut figure = Figure::new(&board).last_move(self.played.point);
        figure = figure.caption(format!("{}: {}.", move_name(self.played, size), self.score()));
        for known in self.known.iter().take(MAX_ANSWERS) {
            figure = figure.choice(known.played, &self.times(known));
        }
        figure.area = self.area.unwrap_or(figure.area);
        figure
    }

    fn score(&self) -> String {
        format!("{}, won {} and lost {}", count(self.games.len() as u64, "game"), self.wins, self.losses)
    }

    fn times(&self, known: &KnownMove) -> String {
        count(known.hits, if self.area.is_some() { "time" } else { "game" })
    }

    fn problem(&self) -> Option<Game> {
        let task =
            format!("What do others play here? From game {}, move {}.", self.games[0], self.move_number);
        let mut problem = Problem::new(&self.board, self.played.color, self.area, &task);
        let own_color = self.known.iter().filter(|known| known.played.color == self.played.color);
        for known in own_color.filter(|known| known.played != self.played).take(MAX_ANSWERS) {
            let praise = format!("Others play this: {}{}.", self.times(known), wins(known.results));
            problem.add_answer(known.played.point, &praise);
        }
        problem.finish(self.played, &format!("No other game has this. The player's own: {}.", self.score()))
    }
}

impl Mistake {
    fn problem(&self) -> Option<Game> {
        let task = format!("Find the best move. From game {}, move {}.", self.game, self.move_number);
        let mut problem = Problem::new(&self.board, self.played.color, None, &task);
        problem.add_answer(self.best.as_ref()?.point, "This is the engine's choice.");
        problem.finish(self.played, &format!("The move of the game lost {:.1} points.", self.points_lost))
    }
}

struct Problem {
    game: Game,
    position: Position,
    area: Option<Area>,
}

impl Problem {
    fn new(board: &Board, to_play: Color, area: Option<Area>, task: &str) -> Self {
        let position = Position { board: *board, to_play };
        let mut game = Game::starting_at(&position);
        let comment = format!("{} to play. {task}", side(to_play));
        let view = area.map(|area| ("VW", area.to_string()));
        for (name, value) in [("PL", to_play.to_string()), ("C", comment)].into_iter().chain(view) {
            game.set_property(NodeIndex::ROOT, name, &value).expect(OWN_NODE);
        }
        Self { game, position, area }
    }

    fn add_answer(&mut self, point: Option<Point>, praise: &str) {
        for node in self.add_with_images(Move { color: self.position.to_play, point }) {
            self.game.set_property(node, "TE", "1").expect(OWN_NODE);
            self.game.set_property(node, "C", &format!("Correct. {praise} RIGHT")).expect(OWN_NODE);
        }
    }

    /// Adds a move, if it is legal, and those that the position's own symmetry makes equal to it.
    fn add_with_images(&mut self, played: Move) -> Vec<NodeIndex> {
        let Self { position, area, .. } = *self;
        let size = position.board.size();
        let target = Target::new(&position.board);
        let keeps_area = |&symmetry: &Symmetry| area.is_none_or(|area| area.turned(symmetry, size) == area);
        let own = target.exact_symmetries_from(&position.board).filter(keeps_area);
        let images = own.map(|symmetry| symmetry.turn_move(played, size));
        images
            .filter_map(|image| add_line(&mut self.game, NodeIndex::ROOT, position, [image.point]))
            .collect()
    }

    /// Adds the player's move. `None` if the problem has no right answer.
    fn finish(mut self, played: Move, blame: &str) -> Option<Game> {
        self.game.root().first_child()?;
        if let Some(node) = add_line(&mut self.game, NodeIndex::ROOT, self.position, [played.point])
            && self.game.node(node)?.values("TE").is_empty()
        {
            self.game.set_property(node, "BM", "1").expect(OWN_NODE);
            self.game.set_property(node, "C", blame).expect(OWN_NODE);
        }
        Some(self.game)
    }
}
