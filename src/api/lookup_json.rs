//! The JSON of a lookup's reply, in which each move has its years.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CommentLine, Counts, LookupReply, MatchLine, Names, RosterLine, ValueLine};
use crate::go::Move;
use crate::lookup::{NextMove, Year};

/// Its lists are borrowed for writing, and owned for reading.
#[derive(Serialize, Deserialize)]
struct LookupJson<Values, Comments, Matches> {
    #[serde(flatten)]
    counts: Counts,
    moves: Vec<MoveJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    years: Option<Vec<Year>>,
    values: Values,
    comments: Comments,
    more_comments: bool,
    matches: Matches,
    #[serde(with = "hex")]
    packed: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    #[serde(flatten)]
    names: Names,
    #[serde(skip_serializing_if = "Option::is_none")]
    roster: Option<Vec<RosterLine>>,
}

#[derive(Serialize, Deserialize)]
struct MoveJson {
    #[serde(flatten)]
    next: NextMove,
    #[serde(skip_serializing_if = "Option::is_none")]
    years: Option<Vec<Year>>,
}

fn with_years(moves: &[NextMove], years: &BTreeMap<Move, Vec<Year>>) -> Vec<MoveJson> {
    moves.iter().map(|&next| MoveJson { next, years: years.get(&next.played).cloned() }).collect()
}

impl Serialize for LookupReply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = LookupJson {
            counts: self.counts,
            moves: with_years(&self.moves, &self.move_years),
            years: self.years.clone(),
            values: &self.values,
            comments: &self.comments,
            more_comments: self.more_comments,
            matches: &self.matches,
            packed: self.packed.clone(),
            next_offset: self.next_offset,
            names: self.names.clone(),
            roster: self.roster.clone(),
        };
        json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for LookupReply {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = LookupJson::<Vec<ValueLine>, Vec<CommentLine>, Vec<MatchLine>>::deserialize(deserializer)?;
        Ok(Self {
            counts: json.counts,
            moves: json.moves.iter().map(|line| line.next).collect(),
            years: json.years,
            move_years: json
                .moves
                .into_iter()
                .filter_map(|line| Some((line.next.played, line.years?)))
                .collect(),
            values: json.values,
            comments: json.comments,
            more_comments: json.more_comments,
            matches: json.matches,
            packed: json.packed,
            next_offset: json.next_offset,
            names: json.names,
            roster: json.roster,
        })
    }
}
