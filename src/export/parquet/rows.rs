//! The tables and their columns. docs/scaling-out.md says what each column means.

use super::table::{Column, Field, Kind};
use crate::go::Date;

/// The name of a table, and the name and type of each of its columns.
pub(super) type Schema = (&'static str, &'static [(&'static str, Kind)]);

/// A row of one of the tables.
pub(super) trait Row {
    /// Its table's place in [`SCHEMAS`].
    const TABLE: usize;

    fn append_to(&self, columns: &mut [Column]);
}

/// Makes a struct for each table's rows, and the list of schemas, so that the two cannot disagree.
macro_rules! tables {
    ($($table:ident $(<$life:lifetime>)? { $($name:literal $field:ident: $type:ty,)* })*) => {
        enum Place {
            $($table,)*
        }

        pub(super) const SCHEMAS: &[Schema] = &[$($table::SCHEMA,)*];

        $(
            pub(super) struct $table $(<$life>)? {
                $(pub $field: $type,)*
            }

            impl $(<$life>)? $table $(<$life>)? {
                const SCHEMA: Schema = (stringify!($table), &[$(($name, <$type>::KIND),)*]);
            }

            impl $(<$life>)? Row for $table $(<$life>)? {
                const TABLE: usize = Place::$table as usize;

                #[inline]
                fn append_to(&self, columns: &mut [Column]) {
                    if let [$($field,)*] = columns {
                        $(self.$field.append_to($field);)*
                    }
                }
            }
        )*
    };
}

tables! {
    BoardState<'a> {
        "UID" uid: i64,
        "state" state: &'a [u8],
        "width" width: u8,
        "height" height: u8,
    }
    Move<'a> {
        "UID" uid: i64,
        "x" x: Option<u8>,
        "y" y: Option<u8>,
        "color" color: &'a str,
        "initialStateID" initial_state: Option<i64>,
        "finalStateID" final_state: i64,
        "gameID" game: i64,
    }
    Node {
        "UID" uid: i64,
        "boardStateID" state: i64,
        "gameID" game: Option<i64>,
        "parentID" parent: Option<i64>,
        "moveNumber" move_number: Option<i32>,
        "mainLine" main_line: Option<bool>,
    }
    Comment<'a> {
        "UID" uid: i64,
        "nodeID" node: i64,
        "type" kind: &'a str,
        "valueID" value: i64,
        "source" source: Option<&'a str>,
    }
    TextComment<'a> {
        "UID" uid: i64,
        "text" text: &'a str,
    }
    DataComment<'a> {
        "UID" uid: i64,
        "tag" tag: &'a str,
        "data" data: &'a [u8],
    }
    GameTree {
        "UID" uid: i64,
        "move" played: i64,
        "lastMove" last_move: Option<i64>,
        "gameID" game: i64,
    }
    Game {
        "UID" uid: i64,
        "rootID" root: i64,
        "width" width: u8,
        "height" height: u8,
        "black" black: Option<String>,
        "white" white: Option<String>,
        "blackRank" black_rank: Option<String>,
        "whiteRank" white_rank: Option<String>,
        "event" event: Option<String>,
        "date" date: Option<String>,
        "winner" winner: Option<String>,
        "result" result: Option<String>,
        "margin" margin: Option<f64>,
        "komi" komi: Option<f64>,
        "handicap" handicap: Option<u8>,
        "moves" moves: i32,
        "file" file: Option<String>,
        "fileIndex" index: u32,
        "source" source: Option<String>,
        "day" day: Option<Date>,
    }
    PositionComment {
        "UID" uid: i64,
        "boardStateID" state: i64,
    }
    NodeData<'a> {
        "UID" uid: i64,
        "data" data: &'a [u8],
    }
    Policy {
        "nodeID" node: i64,
        "x" x: Option<u8>,
        "y" y: Option<u8>,
        "weight" weight: f64,
    }
    Evaluation<'a> {
        "UID" uid: i64,
        "boardStateID" board: Option<i64>,
        "state" state: &'a [u8],
        "width" width: u8,
        "height" height: u8,
        "toPlay" to_play: String,
        "engine" engine: &'a str,
        "rules" rules: String,
        "komi" komi: f64,
        "whiteBonus" white_bonus: i32,
        "visits" visits: u32,
        "blackWinrate" black_winrate: f64,
        "blackLead" black_lead: Option<f64>,
    }
    EvaluatedMove {
        "evaluationID" evaluation: i64,
        "rank" rank: i32,
        "x" x: Option<u8>,
        "y" y: Option<u8>,
        "visits" visits: u32,
        "blackWinrate" black_winrate: f64,
        "blackLead" black_lead: Option<f64>,
        "line" line: String,
    }
    ExploredPosition<'a> {
        "state" state: &'a [u8],
        "width" width: u8,
        "height" height: u8,
        "toPlay" to_play: String,
        "context" context: &'a [u8],
        "banned" banned: String,
        "value" value: &'a [u8],
    }
}
