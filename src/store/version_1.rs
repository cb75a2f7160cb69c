//! What a segment of version 1 has otherwise. FORMAT.md lists it.
//!
//! The rest of the crate sees such a segment as any other: a dropped game as a removed one, a comment with an id, and a
//! player with a rank.

use super::{CommentId, Result, Segment, State, Store, cached};
use crate::comments::AddedComment;
use crate::engine;
use crate::games::{GameRow, MoveRecord, StoredGame};
use crate::go::{Rank, is_blank};

impl Segment {
    /// The games that were removed and then left out, in order. Each has kept a blank row.
    pub fn dropped_games(&self) -> engine::Result<Vec<u32>> {
        let mut dropped = Vec::new();
        for game in self.games().take_while(|_| self.meta.dropped_games > 0) {
            dropped.extend(Some(game?).filter(|game| game.is_dropped()).map(|game| game.number));
        }
        Ok(dropped)
    }

    /// The offsets of the comments in order, which gives them their ids. They come from the index, so that one damaged
    /// comment does not hide those after it.
    fn comment_offsets(&self) -> engine::Result<&[u32]> {
        let gather = || {
            let mut offsets = Vec::new();
            self.added_by_key.for_each(&self.file, |_, offset| {
                offsets.push(offset as u32);
                Ok(())
            })?;
            offsets.sort_unstable();
            Ok(offsets)
        };
        cached(&self.comment_offsets, gather).map(Vec::as_slice)
    }
}

impl StoredGame<'_> {
    /// Whether its row has no size, as that of a dropped game.
    pub fn is_dropped(self) -> bool {
        self.row.size().is_none()
    }

    /// Whether it has nothing but the ids of its nodes, as a dropped game should.
    pub fn is_blank(self) -> engine::Result<bool> {
        let moves = self.segment.move_records(self.nodes()?)?;
        let has_no_facts = self.row.0[8..GameRow::LEN].iter().all(|&byte| byte == 0);
        Ok(has_no_facts && moves.iter().all(|&record| record == MoveRecord::BLANK.to_bytes()))
    }

    /// The ranks of its row, with those of the players who have a title, which only its tree has.
    pub fn with_titles(self, mut ranks: [Option<Rank>; 2]) -> engine::Result<[Option<Rank>; 2]> {
        for (rank, name) in ranks.iter_mut().zip(["BR", "WR"]).filter(|(rank, _)| rank.is_none()) {
            let written = self.game_values(name)?.into_iter().find(|text| !is_blank(text));
            *rank = written.and_then(|text| Rank::of_player(text.trim()));
        }
        Ok(ranks)
    }
}

impl Store {
    /// The row at an offset of a segment, with the id that its place gives it if it has none.
    pub(crate) fn with_id<'a>(
        &self,
        number: usize,
        offset: usize,
        row: AddedComment<'a>,
    ) -> Result<AddedComment<'a>> {
        let segment = &self.segments()[number];
        if segment.has_comment_ids {
            return Ok(row);
        }
        match segment.comment_offsets()?.binary_search(&(offset as u32)) {
            Ok(place) => {
                Ok(AddedComment { id: CommentId(self.first_comment(number).0 + place as u64), ..row })
            }
            Err(_) => Err(segment.added_by_key.damaged(&segment.file, "an index lacks a comment").into()),
        }
    }

    /// The comment whose place in a segment gives it this id.
    pub(crate) fn row_in_order(&self, number: usize, id: CommentId) -> Result<Option<AddedComment<'_>>> {
        let offset =
            self.segments()[number].comment_offsets()?.get((id.0 - self.first_comment(number).0) as usize);
        offset.map(|&offset| self.comment_row(number, offset as usize)).transpose()
    }
}

impl State {
    /// Copies the values that lie in segments of games, from one segment on, before those are combined.
    pub(super) fn take_over_values(&mut self, from: usize) -> Result<()> {
        let segments = &self.view.segments()[from..];
        if segments.iter().any(|segment| !segment.values.is_empty()) {
            self.values.settled(|stack| stack.take_over(segments), |_| Ok(()))?;
        }
        Ok(())
    }
}
