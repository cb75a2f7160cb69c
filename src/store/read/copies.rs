//! Finding the records of one played game.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::Store;
use crate::engine::{available_threads, share_out};
use crate::go::{Board, Date, GameInfo, Target, fold};
use crate::store::records::{Fingerprint, MoveRecord};
use crate::store::segment::{GameCursor, StoredGame};
use crate::store::{Filter, GameEntry, GameId, Result};

/// The most moves at the end of the shorter record that may differ. In a short one it is an eighth of its moves.
const MAX_DIFFERENT: u32 = 10;
/// Different games can have this many moves in common, so below it their facts must agree too.
const TELLING: u32 = 50;
/// A position that this many other games share is an opening, and no more of them are tried.
const MAX_REFUSED: usize = 256;
/// How many games go to a thread at once.
const BATCH: usize = 1024;

/// The records of one played game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Copies {
    /// The one with the most nodes, or else the most text, or else the lowest id.
    pub fullest: GameId,
    /// The others, in order of id.
    pub others: Vec<GameId>,
}

impl Store {
    /// The played games that have several records among those that a filter keeps, in order of the fullest.
    ///
    /// Two records are of one game if they are identical, or if their main lines have the same position, under
    /// any symmetry, at a move that is:
    ///
    /// - the 20th or later;
    /// - within the last 10 moves, and the last eighth, of the shorter one;
    /// - at least two thirds of the way through the longer one.
    ///
    /// If they then part, they must not name different winners. If that move is before the 50th, their dates
    /// must not disagree, and unless both name the day their players' names must be alike.
    ///
    /// A game whose nodes have [data](crate::Game::set_data) is a copy only of identical ones, since an engine may
    /// well play the same moves twice.
    ///
    /// Records are found by their position two thirds of the way through, so two that have some moves in another
    /// order just there may be missed.
    pub fn copies(&self, filter: &Filter) -> Result<Vec<Copies>> {
        let games = self.kept_games(filter).map(|game| Ok(game?.id())).collect::<Result<Vec<_>>>()?;
        self.group_copies(&games, |id| games.binary_search(&id).is_ok())
    }

    /// Those of [`Store::copies`] that have a record with this id or a higher one, such as one that has just
    /// been imported. The cost grows only with the number of those games.
    pub fn copies_since(&self, first: GameId) -> Result<Vec<Copies>> {
        let mut games = Vec::new();
        for segment in self.segments() {
            let numbers = (0..segment.meta.games).rev();
            games.extend(numbers.map(|number| segment.game_id(number)).take_while(|&id| id >= first));
        }
        games.sort_unstable();
        self.group_copies(&games, |_| true)
    }

    fn group_copies(&self, games: &[GameId], may_join: impl Fn(GameId) -> bool) -> Result<Vec<Copies>> {
        let mut grouped: HashSet<GameId> = HashSet::new();
        let mut groups = Vec::new();
        for id in self.with_copies(games)? {
            while !grouped.contains(&id) {
                let group = self.group_near(id, |other| may_join(other) && !grouped.contains(&other))?;
                grouped.extend(group.others.iter().chain([&group.fullest]));
                if !group.others.is_empty() {
                    groups.push(group);
                }
            }
        }
        groups.sort_by_key(|group| group.fullest);
        Ok(groups)
    }

    /// Those of some games that have any copy. Most have none, so this is the part that runs on every core.
    fn with_copies(&self, games: &[GameId]) -> Result<BTreeSet<GameId>> {
        let batches: Vec<_> = games.chunks(BATCH).collect();
        let found = share_out(available_threads(), &batches, |batches| -> Result<Vec<GameId>> {
            let mut found = Vec::new();
            for &id in batches.copied().flatten() {
                if let Some(game) = self.current_game(id)?
                    && !self.copies_of(game, 1, |_| true)?.is_empty()
                {
                    found.push(id);
                }
            }
            Ok(found)
        });
        Ok(found.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Goes from a game to ever fuller copies, and gives the last with its own copies. A copy of a copy is not
    /// among them, so nothing goes for the sake of a record that it does not match.
    fn group_near(&self, id: GameId, is_free: impl Fn(GameId) -> bool) -> Result<Copies> {
        let fullness =
            |game: &StoredGame<'_>| (game.row.nodes().len(), game.row.tree().1, Reverse(game.id()));
        let mut fullest = self.live_game(id)?;
        loop {
            let copies = self.copies_of(fullest, usize::MAX, &is_free)?;
            match copies.iter().max_by_key(|copy| fullness(copy)) {
                Some(fuller) if fullness(fuller) > fullness(&fullest) => fullest = *fuller,
                _ => {
                    let mut others: Vec<_> = copies.into_iter().map(StoredGame::id).collect();
                    others.sort_unstable();
                    return Ok(Copies { fullest: fullest.id(), others });
                }
            }
        }
    }

    /// Up to `limit` other records of a game.
    fn copies_of<'a>(
        &'a self,
        game: StoredGame<'a>,
        limit: usize,
        is_free: impl Fn(GameId) -> bool,
    ) -> Result<Vec<StoredGame<'a>>> {
        let mut seen = BTreeSet::from([game.id()]);
        let mut copies = Vec::new();
        // Takes a nominee if it is a copy, and says whether to go on with those of its kind.
        let mut try_nominee = |other: StoredGame<'a>, refused: &mut usize| -> Result<bool> {
            if copies.len() < limit && seen.insert(other.id()) {
                match self.current_game(other.id())? {
                    Some(other) if is_free(other.id()) && are_one_game(game, other)? => copies.push(other),
                    Some(_) => *refused += 1,
                    None => {}
                }
            }
            Ok(copies.len() < limit && *refused < MAX_REFUSED)
        };
        let (kind, hash) = if Fingerprint::covers_line(game.row.moves()) {
            (Fingerprint::SameMoves, game.row.line_hash())
        } else {
            (Fingerprint::Identical, game.bytes()?.fingerprint())
        };
        for nominees in self.nominated_games(kind, hash) {
            let refused = &mut 0;
            for id in nominees {
                if let Some(other) = self.unamended_game(id?)?
                    && !try_nominee(other, refused)?
                {
                    break;
                }
            }
        }
        if kind == Fingerprint::SameMoves {
            // A copy that has the moves in the same order shares at least this much of the game.
            let board = board_at(game, two_thirds(game.row.moves()))?;
            let target = Target::new(&board);
            for segment in self.segments() {
                let occurrences = segment.occurrences(&target)?;
                let mut games = GameCursor::new(segment);
                let refused = &mut 0;
                for at in 0..occurrences.len() {
                    if !try_nominee(games.game_of(occurrences.get(segment, at)?.node)?, refused)? {
                        break;
                    }
                }
            }
        }
        Ok(copies)
    }
}

fn two_thirds(moves: u32) -> u32 {
    moves - moves / 3
}

/// The rule of [`Store::copies`].
fn are_one_game(a: StoredGame<'_>, b: StoredGame<'_>) -> Result<bool> {
    let shorter = a.row.moves().min(b.row.moves());
    let longer = a.row.moves().max(b.row.moves());
    if a.bytes()? == b.bytes()? {
        return Ok(true);
    }
    if !(a.data()?.is_empty() && b.data()?.is_empty()) {
        return Ok(false);
    }
    let earliest = two_thirds(longer).max(shorter - MAX_DIFFERENT.min(shorter / 8));
    for shared in (earliest..=shorter).rev().take_while(|&moves| Fingerprint::covers_line(moves)) {
        if board_at(a, shared)?.symmetry_to(&board_at(b, shared)?).is_none() {
            continue;
        }
        if shared < shorter && differ(a.row.winner(), b.row.winner()) {
            return Ok(false);
        }
        return Ok(shared >= TELLING || facts_agree(&GameEntry::of(a)?.info, &GameEntry::of(b)?.info));
    }
    Ok(false)
}

/// The board after a move of the main line, from 1.
fn board_at(game: StoredGame<'_>, number: u32) -> Result<Board> {
    let main_line = game.nodes()?.start..game.row.main_line().end;
    let has_only_moves = main_line.len() == game.row.moves() as usize + 1;
    if has_only_moves && !game.segment.move_record(main_line.start)?.has_move() {
        return Ok(game.segment.board(main_line.start + number)?);
    }
    let records = game.segment.move_records(main_line.clone())?.iter().zip(main_line);
    let mut moves = records.filter(|&(&record, _)| MoveRecord::from_bytes(record).has_move());
    let Some((_, node)) = moves.nth(number as usize - 1) else {
        return Err(game.damaged("a game has fewer moves than its row says").into());
    };
    Ok(game.segment.board(node)?)
}

/// Whether both are known, and they are not the same.
fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

fn facts_agree(a: &GameInfo, b: &GameInfo) -> bool {
    let parts = |date: Date| [Some(date.year()), date.month().map(u16::from), date.day().map(u16::from)];
    let [ours, theirs] = [a.date, b.date].map(|date| date.map(parts).unwrap_or_default());
    if ours.into_iter().zip(theirs).any(|(ours, theirs)| differ(ours, theirs)) {
        return false;
    }
    let both_name_the_day = ours[2].is_some() && theirs[2].is_some();
    both_name_the_day || (are_alike(&a.black, &b.black) && are_alike(&a.white, &b.white))
}

/// Whether two names may be one player's: one is unknown, or they have words that start alike.
fn are_alike(a: &Option<String>, b: &Option<String>) -> bool {
    let starts = |name: &str| -> HashSet<String> {
        let folded = fold(name);
        let words = folded.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(|word| word.chars().take(3).collect()).collect()
    };
    a.as_deref().zip(b.as_deref()).is_none_or(|(a, b)| a == b || !starts(a).is_disjoint(&starts(b)))
}
