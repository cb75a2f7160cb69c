//! The queries and replies of KataGo's analysis engine, which are JSON.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{Candidate, Evaluation, Situation};
use crate::go::{Move, Point, Size};

/// The most moves that are kept of an analysis, and the most in each one's line.
const MAX_MOVES: usize = 5;
const MAX_LINE: usize = 6;

/// Asks about a situation by its stones, not by the moves that led to it. So the answer holds for every game that has it,
/// and no illegal move in one can spoil it.
pub(super) fn query(situation: &Situation, id: u64, visits: u32, report_seconds: f64) -> Value {
    let size = situation.position.board.size();
    let pair = |played: Move| json!([played.color, played.name(size)]);
    let ko = before_ko(situation);
    let start = ko.map_or(*situation, |(start, _)| start);
    let stones = start.position.board.stones().map(|(point, color)| pair(Move::new(color, point)));
    let mut query = json!({
        "id": id.to_string(),
        "boardXSize": size.columns(),
        "boardYSize": size.rows(),
        "initialStones": Vec::from_iter(stones),
        "initialPlayer": start.position.to_play,
        "moves": Vec::from_iter(ko.map(|(_, capture)| pair(capture))),
        "rules": start.rules,
        "komi": start.komi.to_f64() + f64::from(start.white_bonus()),
        "whiteHandicapBonus": "0",
        "maxVisits": visits,
        "analysisPVLen": MAX_LINE,
        // These reports tell a long search from an engine that hangs.
        "reportDuringSearchEvery": report_seconds,
        // A search that the configuration cut short would be asked for again by every run.
        "overrideSettings": { "reportAnalysisWinratesAs": "BLACK", "maxPlayouts": u32::MAX, "maxTime": u32::MAX },
    });
    // A diagram can have a ko mark that no capture leads to.
    if let Some(point) = situation.position.board.ko().filter(|_| ko.is_none()) {
        let player = situation.position.to_play;
        query["avoidMoves"] = json!([{ "player": player, "moves": [point.name(size)], "untilDepth": 1 }]);
    }
    query
}

/// The situation before the capture that made a ko, and that capture. An engine learns of a ko only by seeing it taken.
fn before_ko(situation: &Situation) -> Option<(Situation, Move)> {
    let board = situation.position.board;
    let ko = board.ko()?;
    let taker = situation.position.to_play.opponent();
    board.stones().filter(|&(_, color)| color == taker).find_map(|(point, _)| {
        let mut before = situation.on_turn_of(taker);
        before.position.board.set_cell(ko, taker.opponent().cell());
        before.position.board.set_cell(point, 0);
        let capture = Move::new(taker, point);
        let after = before.after(capture);
        before.prisoners -= after.prisoners - situation.prisoners;
        (after.position == situation.position).then_some((before, capture))
    })
}

/// What any line from the engine may have.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Heading {
    pub id: String,
    pub error: Option<String>,
    warning: Option<IgnoredAny>,
    is_during_search: bool,
    pub models: Vec<Model>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Model {
    pub internal_name: String,
}

impl Heading {
    /// Whether nothing more will come for its query.
    pub fn is_final(&self) -> bool {
        self.warning.is_none() && !self.is_during_search
    }
}

/// What KataGo says of a position or of a move, from Black's point of view.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Info {
    #[serde(default, rename = "move")]
    pub point: String,
    #[serde(default)]
    pub order: usize,
    pub visits: u32,
    pub winrate: f64,
    pub score_lead: Option<f64>,
    #[serde(default)]
    pub pv: Vec<String>,
    pub is_symmetry_of: Option<IgnoredAny>,
}

/// The evaluation in a final reply, or why it has none.
pub(crate) fn read_reply(line: &str, engine: &str, situation: &Situation) -> Result<Evaluation, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Reply {
        root_info: Info,
        move_infos: Vec<Info>,
    }
    let reply: Reply = serde_json::from_str(line).map_err(|_| "the engine's reply cannot be read")?;
    evaluation(engine, situation, &reply.root_info, reply.move_infos)
}

/// Keeps the best few moves, and of those that mirror each other one.
pub(super) fn evaluation(
    engine: &str,
    situation: &Situation,
    root: &Info,
    mut moves: Vec<Info>,
) -> Result<Evaluation, String> {
    let size = situation.position.board.size();
    moves.retain(|info| info.is_symmetry_of.is_none());
    moves.sort_by_key(|info| info.order);
    let candidate = |info: &Info| {
        Some(Candidate {
            point: vertex(&info.point, size)?,
            visits: info.visits,
            black_winrate: info.winrate,
            black_lead: info.score_lead,
            line: info.pv.iter().take(MAX_LINE).map(|name| vertex(name, size)).collect::<Option<_>>()?,
        })
    };
    let moves = moves.iter().take(MAX_MOVES).map(candidate).collect::<Option<_>>();
    let evaluation = Evaluation {
        engine: engine.to_owned(),
        rules: situation.rules,
        komi: situation.komi.to_f64(),
        white_bonus: situation.white_bonus(),
        to_play: situation.position.to_play,
        visits: root.visits,
        black_winrate: root.winrate,
        black_lead: root.score_lead,
        moves: moves.ok_or("the analysis has a move that is not on the board")?,
    };
    evaluation.fault(size).map_or(Ok(evaluation), |cause| Err(cause.to_owned()))
}

/// Reads a point as GTP names it, or a pass.
pub(super) fn vertex(name: &str, size: Size) -> Option<Option<Point>> {
    if name.eq_ignore_ascii_case("pass") {
        return Some(None);
    }
    Point::parse(name, size).ok().filter(|_| name.ends_with(|last: char| last.is_ascii_digit())).map(Some)
}
