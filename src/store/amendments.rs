//! What later segments have done to the games of earlier ones: removed, edited or linked them.

use std::sync::{Arc, OnceLock};

use super::{Error, GameId, Result, Segment, Store, cached};
use crate::copies::Links;
use crate::edits::EditRow;
use crate::engine;
use crate::games::StoredGame;

// A game's fate is a number, so that a table of untouched games is zeroed memory and costs next to nothing.
const UNTOUCHED: u32 = 0;
const REMOVED: u32 = 1;
/// From here on, the place of the game's edit in the list.
const EDITED: u32 = 2;

/// The nodes that one bit stands for. A game has about three such stretches.
const STRETCH: u32 = 64;

/// The removals, the newest edits and the links of a segment's games, in one commit.
#[derive(Debug, Default)]
pub(crate) struct Amendments {
    /// By game. Empty if no game has been touched.
    fates: Vec<u32>,
    edits: Vec<Edit>,
    /// A bit for each game that has a fate. This stays in cache, which their table does not.
    marks: Vec<u64>,
    /// How many of the games have been removed.
    pub removed: usize,
    /// A bit for each stretch of nodes, set if a removed game has any of them. Made when a node is first asked about.
    removed_stretches: OnceLock<Vec<u8>>,
    /// The games that the segment's summaries count wrongly, in order: those removed, those with a new winner,
    /// copies, and the leads of copies that have nodes of their own.
    pub miscounted: Vec<u32>,
    /// The key and the number of each root that has gained a comment, in order.
    pub newly_commented: Vec<(u64, u32)>,
    pub links: Links,
}

#[derive(Clone, Copy, Debug)]
struct Edit {
    row: EditRow,
    /// The segment that has it, by its place in the store.
    home: u32,
    /// Its place among the edits of that segment.
    number: u32,
}

impl Amendments {
    pub fn remove(&mut self, segment: &Segment, game: u32) {
        *self.fate(segment, game) = REMOVED;
    }

    /// Takes an edit that is newer than those before it. `home` and `number` say where it lies.
    pub fn edit(&mut self, segment: &Segment, game: u32, row: EditRow, home: usize, number: usize) {
        let edited = EDITED + self.edits.len() as u32;
        let fate = self.fate(segment, game);
        if *fate != REMOVED {
            *fate = edited;
            self.edits.push(Edit { row, home: home as u32, number: number as u32 });
        }
    }

    /// Draws up the lists, given every game that has been removed or edited.
    pub fn finish(&mut self, segment: &Segment, mut touched: Vec<u32>, links: Links) -> engine::Result<()> {
        let dropped = segment.dropped_games()?;
        dropped.iter().for_each(|&game| self.remove(segment, game));
        touched.extend(&dropped);
        // Each later segment gave its games in order, and this sort makes use of that.
        touched.sort();
        touched.dedup();
        for &game in &touched {
            self.marks.resize(segment.meta.games.div_ceil(64) as usize, 0);
            self.marks[game as usize / 64] |= 1 << (game % 64);
        }
        for game in touched {
            let edit = self.edit_of(game).map(|edit| edit.row);
            self.removed += usize::from(edit.is_none());
            // No summary has counted a dropped game.
            if edit.is_none_or(|row| row.changes_winner) && dropped.binary_search(&game).is_err() {
                self.miscounted.push(game);
            }
            if edit.is_some_and(|row| row.adds_comment) {
                let root = segment.game(game)?.nodes()?.start;
                self.newly_commented.push((segment.board(root)?.key(), root));
            }
        }
        self.newly_commented.sort_unstable();
        let counted_apart = links.parts().iter().filter(|part| part.is_copy() || part.is_spread);
        self.miscounted.extend(counted_apart.map(|part| part.number));
        self.miscounted.sort();
        self.miscounted.dedup();
        self.links = links;
        Ok(())
    }

    /// Whether no game has been removed or edited.
    pub fn is_empty(&self) -> bool {
        self.fates.is_empty()
    }

    /// Whether a game has been removed or edited.
    #[inline(always)]
    pub fn is_marked(&self, game: u32) -> bool {
        self.marks.get(game as usize / 64).is_some_and(|bits| bits >> (game % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn is_removed(&self, game: u32) -> bool {
        self.fate_of(game) == REMOVED
    }

    /// Whether a node is known to be in no removed game. This stays in cache, which the games' rows do not.
    #[inline(always)]
    pub fn surely_spares(&self, node: u32) -> bool {
        let stretch = (node / STRETCH) as usize;
        let is_clear =
            |bits: &Vec<u8>| bits.get(stretch / 8).is_some_and(|byte| byte >> (stretch % 8) & 1 == 0);
        self.removed == 0 || self.removed_stretches.get().is_some_and(is_clear)
    }

    /// Lets [`Amendments::surely_spares`] know most nodes.
    pub fn map_removed(&self, segment: &Segment) -> engine::Result<()> {
        if self.removed_stretches.get().is_some() {
            return Ok(());
        }
        let mut bits = vec![0; segment.meta.nodes.div_ceil(8 * STRETCH) as usize];
        for game in (0..segment.meta.games).filter(|&game| self.is_marked(game) && self.is_removed(game)) {
            let nodes = segment.game(game)?.nodes()?;
            for stretch in nodes.start / STRETCH..nodes.end.div_ceil(STRETCH) {
                bits[stretch as usize / 8] |= 1 << (stretch % 8);
            }
        }
        self.removed_stretches.get_or_init(|| bits);
        Ok(())
    }

    fn fate(&mut self, segment: &Segment, game: u32) -> &mut u32 {
        if self.fates.is_empty() {
            self.fates = vec![UNTOUCHED; segment.meta.games as usize];
        }
        &mut self.fates[game as usize]
    }

    #[inline(always)]
    fn fate_of(&self, game: u32) -> u32 {
        self.fates.get(game as usize).copied().unwrap_or(UNTOUCHED)
    }

    #[inline(always)]
    fn edit_of(&self, game: u32) -> Option<&Edit> {
        self.edits.get(self.fate_of(game).checked_sub(EDITED)? as usize)
    }
}

/// A segment's amendments, with the segments that they lie in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amended<'a> {
    pub amendments: &'a Amendments,
    /// All those of the store.
    pub segments: &'a [Arc<Segment>],
}

impl<'a> Amended<'a> {
    /// A game of the segment as it is now, unless it is gone.
    #[inline(always)]
    pub fn current(self, mut game: StoredGame<'a>) -> engine::Result<Option<StoredGame<'a>>> {
        Ok(self.update(&mut game)?.then_some(game))
    }

    /// Gives a game its newest edit, and says whether it is still there.
    #[inline(always)]
    pub fn update(self, game: &mut StoredGame<'a>) -> engine::Result<bool> {
        if !self.amendments.is_marked(game.number) {
            return Ok(true);
        }
        if self.amendments.is_removed(game.number) {
            return Ok(false);
        }
        if let Some(edit) = self.amendments.edit_of(game.number) {
            *game = game.edited_by(&self.segments[edit.home as usize], edit.number as usize)?;
        }
        Ok(true)
    }

    /// The place in the store of the segment that has a game's edit, if it has one.
    #[inline(always)]
    pub fn home_of(self, game: u32) -> Option<usize> {
        let edit = self.amendments.is_marked(game).then(|| self.amendments.edit_of(game))?;
        edit.map(|edit| edit.home as usize)
    }
}

impl Store {
    /// What later segments have done to the games of one. That is gathered for all of them on first use.
    #[inline]
    pub(crate) fn amended(&self, segment: usize) -> Result<Amended<'_>> {
        let all = cached(&self.0.amendments, || self.gather_amendments())?;
        Ok(Amended { amendments: &all[segment], segments: self.segments() })
    }

    #[cold]
    fn gather_amendments(&self) -> Result<Vec<Amendments>> {
        let segments = self.segments();
        let mut all: Vec<_> = segments.iter().map(|_| Amendments::default()).collect();
        let mut touched = vec![Vec::new(); segments.len()];
        for (home, later) in segments.iter().enumerate() {
            for id in later.removals()? {
                let (number, game) = self.amended_by(later, id)?;
                all[number].remove(&segments[number], game);
                touched[number].push(game);
            }
            for (edit, row) in later.edits()?.enumerate() {
                let (number, game) = self.amended_by(later, row.game)?;
                all[number].edit(&segments[number], game, row, home, edit);
                touched[number].push(game);
            }
        }
        let links = Links::gather(self, &all)?;
        for (number, (touched, links)) in touched.into_iter().zip(links).enumerate() {
            all[number].finish(&segments[number], touched, links)?;
        }
        Ok(all)
    }

    /// The segment and the number of a game that a later segment names.
    #[inline]
    pub(crate) fn amended_by(&self, later: &Segment, id: GameId) -> Result<(usize, u32)> {
        if id < later.meta.first_game {
            let number = self.segment_of(id)?;
            if let Some(game) = self.segments()[number].game_number(id) {
                return Ok((number, game));
            }
        }
        Err(later.damaged("it removes or edits a game that does not come before it").into())
    }

    /// A game as its own segment has it, unless its id lies in a gap.
    pub(crate) fn unamended_game(&self, id: GameId) -> Result<Option<StoredGame<'_>>> {
        let segment = &self.segments()[self.segment_of(id)?];
        Ok(segment.game_number(id).map(|game| segment.game(game)).transpose()?)
    }

    /// A game as it is now, unless it is gone.
    pub(crate) fn current_game(&self, id: GameId) -> Result<Option<StoredGame<'_>>> {
        let Some(game) = self.unamended_game(id)? else { return Ok(None) };
        Ok(self.amended(self.segment_of(id)?)?.current(game)?)
    }

    /// A game that is still there.
    pub(crate) fn live_game(&self, id: GameId) -> Result<StoredGame<'_>> {
        self.current_game(id)?.ok_or(Error::Removed(id))
    }

    /// The game of a node, if that game is gone.
    #[inline(never)]
    pub(crate) fn removed_game_of(&self, number: usize, node: u32) -> Result<Option<GameId>> {
        let segment = &self.segments()[number];
        let amendments = self.amended(number)?.amendments;
        if amendments.surely_spares(node) {
            return Ok(None);
        }
        amendments.map_removed(segment)?;
        let game = segment.game_of(node)?;
        Ok(amendments.is_removed(game.number).then(|| game.id()))
    }
}
