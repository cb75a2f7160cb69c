//! Games that are the same game.

use super::Store;
use crate::go::{Board, Game, Move, Symmetry};
use crate::store::records::Fingerprint;
use crate::store::segment::StoredGame;
use crate::store::{Filter, GameId, Result};

impl Store {
    /// Groups of two or more games, among those that a filter keeps, that are identical or have the same
    /// setup and main line of at least 20 moves under some symmetry. Games and groups are in order of id.
    pub fn duplicates(&self, filter: &Filter) -> Result<Vec<Vec<GameId>>> {
        let is_long = |game: StoredGame<'_>| Fingerprint::covers_line(game.row.moves());
        let mut nominated = Vec::new();
        for game in self.kept_games(filter) {
            let game = game?;
            nominated.push((
                if is_long(game) { game.row.line_hash() } else { game.bytes()?.fingerprint() },
                game.id(),
            ));
        }
        nominated.sort_unstable();
        let mut groups = Vec::new();
        for alike in nominated.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
            let mut classes: Vec<(Game, Vec<GameId>)> = Vec::new();
            for &(_, id) in alike {
                let stored = self.live_game(id)?;
                let game = stored.decode(is_long(stored))?;
                let same = |first: &Game| {
                    if is_long(stored) { same_main_line(first, &game) } else { *first == game }
                };
                match classes.iter_mut().find(|(first, _)| same(first)) {
                    Some((_, ids)) => ids.push(id),
                    None => classes.push((game, vec![id])),
                }
            }
            groups.extend(classes.into_iter().map(|(_, ids)| ids).filter(|ids| ids.len() > 1));
        }
        groups.sort_unstable();
        Ok(groups)
    }

    /// Whether two or more games had this fingerprint before any edit.
    pub(crate) fn has_several_from(&self, original: u64) -> Result<bool> {
        let mut first = None;
        for id in self.nominated_games(Fingerprint::Identical, original).flatten() {
            let Some(game) = self.current_game(id?)? else { continue };
            if game.log_or_new()?.original == original && *first.get_or_insert(game.id()) != game.id() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The games that may have a fingerprint, or had it before they were edited. They come in several lists,
    /// each in order of id, and may be gone.
    pub(crate) fn nominated_games(
        &self,
        kind: Fingerprint,
        hash: u64,
    ) -> impl Iterator<Item = impl Iterator<Item = Result<GameId>>> {
        self.segments().iter().flat_map(move |segment| {
            let indexes = match kind {
                Fingerprint::Identical => {
                    [Some(&segment.identical), Some(&segment.originals), Some(&segment.edited)]
                }
                Fingerprint::SameMoves => [Some(&segment.same_moves), None, None],
            };
            indexes.into_iter().flatten().filter(|index| !index.is_empty()).map(move |index| {
                let names_edits = std::ptr::eq(index, &segment.edited);
                index.nominees(&segment.file, hash).map(move |payload| {
                    let number = payload?.try_into().unwrap_or(u32::MAX);
                    if !names_edits {
                        return Ok(segment.game(number)?.id());
                    }
                    let id = segment.edit(number as usize)?.game;
                    self.amended_by(segment, id).map(|_| id)
                })
            })
        })
    }
}

/// Whether some symmetry turns one game's setup and main line into the other's. How the setup is spread over
/// nodes, and nodes that change nothing, make no difference.
pub(crate) fn same_main_line(a: &Game, b: &Game) -> bool {
    let size = a.size();
    let first = events(a);
    let second = events(b);
    let same_under = |&symmetry: &Symmetry| {
        first.iter().zip(&second).all(|pair| match pair {
            (Event::Move(a), Event::Move(b)) => symmetry.turn_move(*a, size) == *b,
            (Event::Setup(a), Event::Setup(b)) => a.turned(symmetry).same_stones(b),
            _ => false,
        })
    };
    size == b.size() && first.len() == second.len() && size.symmetries().iter().any(same_under)
}

enum Event {
    /// The board after all the setup between two moves, if that changed any stone.
    Setup(Box<Board>),
    Move(Move),
}

fn events(game: &Game) -> Vec<Event> {
    let mut events = Vec::new();
    let mut board = Board::new(game.size());
    let mut played_out = board;
    for node in game.main_line().map(Some).chain([None]) {
        if let Some(node) = node {
            node.apply_setup(&mut board);
        }
        let played = node.and_then(|node| node.played());
        if (played.is_some() || node.is_none()) && !board.same_stones(&played_out) {
            events.push(Event::Setup(Box::new(board)));
        }
        if let Some(played) = played {
            events.push(Event::Move(played));
            board.execute(played, |_, _| {});
            played_out = board;
        }
    }
    events
}
