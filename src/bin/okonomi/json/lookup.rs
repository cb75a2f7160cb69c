//! The question and the answer of `lookup`.

use okonomi::{Board, Color, CommentKind, GameId, Hit, NodeId, Position, Query, Result, Store, Symmetry};
use serde::{Deserialize, Serialize};

use super::{CommentLine, DEFAULT_LIMIT, PageSize, Pager, Spot};
use crate::shared::filters::{FilterArgs, Given};
use crate::shared::text::{Hex, Text, flag};

/// Everything that a lookup asks but the board.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Matching", about = None, long_about = None)]
#[serde(default)]
pub struct LookupOptions {
    /// Match this orientation alone
    #[arg(long)]
    #[serde(deserialize_with = "flag")]
    pub no_symmetry: bool,
    /// Ko marks must agree too
    #[arg(long)]
    #[serde(deserialize_with = "flag")]
    pub match_ko: bool,
    /// List only this colour's next moves and value
    #[arg(long, value_name = "B|W")]
    pub to_play: Option<Text<Color>>,
    /// List only text comments
    #[arg(long)]
    #[serde(deserialize_with = "flag")]
    pub text_only: bool,
    /// List only the data comments with this tag
    #[arg(long, conflicts_with = "text_only")]
    pub tag: Option<String>,
    /// List this many comments and this many matches [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<Text<usize>>,
    /// Pass over this many of each first [default: 0]
    #[arg(long, value_name = "N")]
    pub offset: Option<Text<usize>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filters: FilterArgs,
}

impl LookupOptions {
    pub fn limit(&self) -> usize {
        self.limit.map_or(DEFAULT_LIMIT, |limit| limit.0)
    }

    pub fn offset(&self) -> usize {
        self.offset.unwrap_or_default().0
    }

    fn query(&self) -> Query {
        let comments = match &self.tag {
            _ if self.text_only => CommentKind::Text,
            Some(tag) => CommentKind::Data(tag.clone()),
            None => CommentKind::All,
        };
        Query::new()
            .filter(self.filters.filter())
            .symmetry(!self.no_symmetry)
            .match_ko(self.match_ko)
            .comments(comments)
            .given(self.to_play, |query, color| query.to_play(color.0))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub games: u64,
    pub occurrences: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    pub moves: Vec<MoveLine>,
    pub values: Vec<ValueLine>,
    pub comments: Vec<CommentLine>,
    /// Whether a later page has comments.
    pub more_comments: bool,
    pub matches: Vec<MatchLine>,
    /// The board that was asked for, packed, in hexadecimal.
    pub packed: String,
    /// Where to go on from, if a list was cut short for its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveLine {
    pub color: Text<Color>,
    pub point: Text<Spot>,
    pub games: u64,
    pub black_wins: u64,
    pub white_wins: u64,
}

/// What an engine stored for the board with one player to move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueLine {
    pub to_play: Text<Color>,
    pub bytes: Text<Hex>,
    pub symmetry: u8,
}

/// A matching node, with enough of its game to recognise it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchLine {
    pub game: u64,
    pub node: u64,
    #[serde(rename = "move")]
    pub move_number: u32,
    pub symmetry: u8,
    pub black: Option<String>,
    pub white: Option<String>,
    pub date: Option<String>,
    pub result: Option<String>,
}

impl Lookup {
    pub fn of(store: &Store, board: &Board, options: &LookupOptions, size: PageSize) -> Result<Self> {
        let mut pager = Pager::new(options.offset(), options.limit(), size);
        let matches = store.lookup(board, &options.query())?;
        let summary = matches.summary()?;
        let moves = summary.moves.iter().map(|next| MoveLine {
            color: Text(next.played.color),
            point: Text(Spot(next.played.point)),
            games: next.games,
            black_wins: next.black_wins,
            white_wins: next.white_wins,
        });
        let (comments, more_comments) =
            pager.page_and_more(matches.comments(), |comment| Ok(comment.into()))?;
        let line = |hit: Hit| MatchLine::of(store, hit.game, hit.node, hit.move_number, hit.symmetry);
        let hits = pager.page(matches.hits(), line)?;
        Ok(Self {
            games: summary.games,
            occurrences: summary.occurrences,
            black_wins: summary.black_wins,
            white_wins: summary.white_wins,
            moves: moves.collect(),
            packed: Hex(board.packed().to_vec()).to_string(),
            values: values(store, board, options)?,
            more_comments,
            comments,
            matches: hits,
            next_offset: pager.next_offset,
        })
    }
}

fn values(store: &Store, board: &Board, options: &LookupOptions) -> Result<Vec<ValueLine>> {
    let mut values = Vec::new();
    for to_play in [Color::Black, Color::White] {
        if options.to_play.is_none_or(|wanted| wanted.0 == to_play)
            && let Some(value) = store.get(&Position { board: *board, to_play })?
            && (!options.no_symmetry || value.symmetry == Symmetry::IDENTITY)
        {
            let (bytes, symmetry) = (Text(Hex(value.bytes.into_owned())), value.symmetry.number());
            values.push(ValueLine { to_play: Text(to_play), bytes, symmetry });
        }
    }
    Ok(values)
}

impl MatchLine {
    pub fn of(
        store: &Store,
        game: GameId,
        node: NodeId,
        move_number: u32,
        symmetry: Symmetry,
    ) -> Result<Self> {
        let info = store.entry(game)?.info;
        Ok(Self {
            game: game.0,
            node: node.0,
            move_number,
            symmetry: symmetry.number(),
            black: info.black,
            white: info.white,
            date: info.date.map(|date| date.to_string()),
            result: info.outcome.map(|outcome| outcome.to_string()),
        })
    }
}

#[cfg(test)]
mod tests {
    use okonomi::Filter;
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn options_read_from_strings_numbers_and_booleans_and_write_back() {
        let fields = json!({"limit": "5", "offset": 7, "match_ko": "", "main_line": true, "komi": -6.5});
        let options: LookupOptions = from_value(fields).unwrap();
        let filter = Filter::new().main_line(true).komi("-6.5".parse().unwrap());
        for options in [from_value(to_value(&options).unwrap()).unwrap(), options] {
            assert_eq!(options.query(), Query::new().match_ko(true).filter(filter.clone()));
            assert_eq!((options.limit(), options.offset()), (5, 7));
        }
        assert!(from_value::<LookupOptions>(json!({"match_ko": "perhaps"})).is_err());
    }

    #[test]
    fn an_answer_reads_back_the_same() {
        let answer = json!({
            "packed": "00",
            "games": 1, "occurrences": 1, "black_wins": 0, "white_wins": 1, "more_comments": false, "matches": [],
            "moves": [{"color": "W", "point": "pass", "games": 1, "black_wins": 0, "white_wins": 1}],
            "values": [{"to_play": "B", "bytes": "00ff", "symmetry": 3}],
            "comments": [
                {"type": "data", "text": null, "tag": "eval", "bytes": "7f", "source": null, "game": null,
                    "node": null, "symmetry": 0, "marks": []},
                {"type": "text", "text": "Slow.", "source": "club", "game": 2, "node": 9, "symmetry": 1,
                    "marks": [{"type": "arrow", "point": "aa", "to": "bb"}]},
            ],
        });
        assert_eq!(to_value(from_value::<Lookup>(answer.clone()).unwrap()).unwrap(), answer);
    }
}
