//! An evaluation, and the value that it is stored as. FORMAT.md has the bytes.

use std::cmp::Ordering;

use byteorder::{ByteOrder, LittleEndian};

use super::Situation;
#[cfg(feature = "serde")]
use crate::api::PointOrPass;
use crate::engine::{Fields, Put};
use crate::go::{Board, Color, Point, Position, RuleSet, Size, Symmetry, Target};
use crate::store::{Error, ErrorKind, Result, Store, Writer};
use crate::values::{Context, Explored, Value};

/// The start of an evaluation's context. No text in UTF-8 starts so.
const TAG: &[u8] = b"\xffEV";
/// Stands in place of a lead that is not known.
const NO_LEAD: i32 = -1 << 23;
const PASS: [u8; 2] = [255; 2];

/// What an engine has made of a board.
///
/// It is stored as the [value](Store::get_in) of the position in a context of its engine, rules, komi and bonus, so symmetric
/// positions share it. Win rates are rounded to four decimals, and points to two.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Evaluation {
    /// The name of the network, or of the program that saved it, in at most 200 bytes.
    pub engine: String,
    /// The rules that it was scored by.
    pub rules: RuleSet,
    /// The komi.
    pub komi: f64,
    /// The [points that White had besides](Situation::white_bonus), which the board does not show.
    #[cfg_attr(feature = "serde", serde(default))]
    pub white_bonus: i32,
    /// Whose turn it is.
    pub to_play: Color,
    /// How far the engine searched. It is 0 if that is not known.
    pub visits: u32,
    /// Black's chance to win, from 0 to 1.
    pub black_winrate: f64,
    /// The points by which Black is ahead, if the engine says.
    pub black_lead: Option<f64>,
    /// The best few moves, the best first.
    #[cfg_attr(feature = "serde", serde(default))]
    pub moves: Vec<Candidate>,
}

/// A move that an engine has tried, and how things would stand after it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Candidate {
    /// Its point, or `None` for a pass.
    #[cfg_attr(
        feature = "serde",
        serde(serialize_with = "PointOrPass::write", deserialize_with = "PointOrPass::read")
    )]
    pub point: Option<Point>,
    /// The visits that went to it.
    pub visits: u32,
    /// Black's chance to win, from 0 to 1.
    pub black_winrate: f64,
    /// The points by which Black is ahead, if the engine says.
    pub black_lead: Option<f64>,
    /// The play that the engine expects, which starts with this move.
    #[cfg_attr(
        feature = "serde",
        serde(
            default,
            serialize_with = "PointOrPass::write_all",
            deserialize_with = "PointOrPass::read_all"
        )
    )]
    pub line: Vec<Option<Point>>,
}

impl Candidate {
    /// Itself and those that a board's own symmetry makes equal to it.
    pub fn equals(&self, board: &Board) -> impl Iterator<Item = Self> {
        let size = board.size();
        let own: Vec<Symmetry> = Target::new(board).exact_symmetries_from(board).collect();
        own.into_iter().map(move |turn| {
            let turned = |point: &Option<Point>| point.map(|point| turn.turn_point(point, size));
            Self { point: turned(&self.point), line: self.line.iter().map(turned).collect(), ..*self }
        })
    }
}

impl Evaluation {
    /// Whether it was made on the terms of a situation: its turn, rules, komi and bonus.
    pub fn suits(&self, situation: &Situation) -> bool {
        (self.to_play, self.rules, self.komi, self.white_bonus)
            == (situation.position.to_play, situation.rules, situation.komi.to_f64(), situation.white_bonus())
    }

    /// Whether another is by the same engine, on the same terms. A store keeps one of two such.
    pub fn rivals(&self, other: &Self) -> bool {
        self.to_play == other.to_play && self.context() == other.context()
    }

    /// Those with more visits come first.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        other
            .visits
            .cmp(&self.visits)
            .then_with(|| (self.to_play, self.context()).cmp(&(other.to_play, other.context())))
    }

    /// What keeps it from being the evaluation of a board of this size, if anything.
    pub(crate) fn fault(&self, size: Size) -> Option<&'static str> {
        let scores = self.moves.iter().map(|it| (it.black_winrate, it.black_lead));
        let mut scores = scores.chain([(self.black_winrate, self.black_lead), (0.0, Some(self.komi))]);
        let is_score = |(winrate, points): (f64, Option<f64>)| {
            (0.0..=1e4).contains(&(winrate * 1e4).round()) && points.is_none_or(|it| it.abs() <= 1e4)
        };
        let mut points = self.moves.iter().flat_map(|it| it.line.iter().chain([&it.point])).flatten();
        let faults = [
            (!(1..=200).contains(&self.engine.len()), "an engine's name must have 1 to 200 bytes"),
            (!scores.all(is_score), "a win rate must be from 0 to 1, and a lead or a komi at most 10,000"),
            (!points.all(|&point| size.contains(point)), "a point is off the board"),
            (self.white_bonus.unsigned_abs() >= 1 << 23, "the bonus is too large"),
        ];
        faults.into_iter().find_map(|(is_so, cause)| is_so.then_some(cause))
    }

    /// The evaluation that a value is, turned to the position that was asked for. `None` for any other value.
    pub(crate) fn read(size: Size, to_play: Color, context: &Context<'_>, value: &Value<'_>) -> Option<Self> {
        let mut terms = Fields(context.bytes().strip_prefix(TAG).filter(|_| context.banned().is_empty())?);
        let rules = RuleSet::from_number(terms.u8()?)?;
        let komi = f64::from(take_i24(&mut terms)?) / 100.0;
        let white_bonus = take_i24(&mut terms)?;
        let engine = str::from_utf8(terms.0).ok()?.to_owned();

        let turned = |&[x, y]: &[u8; 2]| Point::new(x, y).map(|point| value.symmetry.turn_point(point, size));
        let mut fields = Fields(&value.bytes);
        let (visits, black_winrate, black_lead) = take_score(&mut fields)?;
        let mut moves = Vec::with_capacity(value.bytes.len() / 20);
        while !fields.is_empty() {
            let point = turned(fields.take(2)?.first_chunk()?);
            let (visits, black_winrate, black_lead) = take_score(&mut fields)?;
            let line = fields.rows()?.iter().map(turned).collect();
            moves.push(Candidate { point, visits, black_winrate, black_lead, line });
        }

        Some(Self { engine, rules, komi, white_bonus, to_play, visits, black_winrate, black_lead, moves })
            .filter(|evaluation| evaluation.fault(size).is_none())
    }

    fn context(&self) -> Vec<u8> {
        let [komi, bonus] = [hundredths(self.komi), self.white_bonus].map(i32::to_le_bytes);
        [TAG, &[self.rules as u8], &komi[..3], &bonus[..3], self.engine.as_bytes()].concat()
    }

    fn value(&self) -> Vec<u8> {
        let pair = |point: &Option<Point>| point.map_or(PASS, |point| [point.x(), point.y()]);
        let mut bytes = Vec::new();
        put_score(&mut bytes, self.visits, self.black_winrate, self.black_lead);
        for Candidate { point, visits, black_winrate, black_lead, line } in &self.moves {
            bytes.extend(pair(point));
            put_score(&mut bytes, *visits, *black_winrate, *black_lead);
            bytes.put_count(line.len());
            bytes.extend(line.iter().flat_map(pair));
        }
        bytes
    }
}

fn hundredths(points: f64) -> i32 {
    (points * 100.0).round() as i32
}

fn put_score(bytes: &mut Vec<u8>, visits: u32, winrate: f64, lead: Option<f64>) {
    bytes.put_count(visits as usize);
    bytes.put_u16((winrate * 1e4).round() as u16);
    bytes.extend(&lead.map_or(NO_LEAD, hundredths).to_le_bytes()[..3]);
}

fn take_score(fields: &mut Fields<'_>) -> Option<(u32, f64, Option<f64>)> {
    let visits = fields.count()?.try_into().ok()?;
    let winrate = f64::from(fields.u16()?) / 1e4;
    let lead = take_i24(fields)?;
    Some((visits, winrate, (lead != NO_LEAD).then(|| f64::from(lead) / 100.0)))
}

fn take_i24(fields: &mut Fields<'_>) -> Option<i32> {
    fields.take(3).map(LittleEndian::read_i24)
}

impl Explored<'_> {
    /// Its value as an evaluation, if it is one.
    pub fn evaluation(&self) -> Option<Evaluation> {
        let value = Value { bytes: self.value.into(), symmetry: Symmetry::IDENTITY };
        Evaluation::read(self.position.board.size(), self.position.to_play, &self.context, &value)
    }
}

impl Store {
    /// The evaluations of a position on any terms, turned as it is given, those with the most visits first.
    pub fn evaluations(&self, position: &Position) -> Result<Vec<Evaluation>> {
        let mut evaluations = Vec::new();
        self.visit_values(&position.board, &[position.to_play], |to_play, context, value| {
            evaluations.extend(Evaluation::read(position.board.size(), to_play, &context, &value));
        })?;
        evaluations.sort_by(Evaluation::order);
        Ok(evaluations)
    }

    /// Those of them that [suit](Evaluation::suits) a situation.
    pub fn evaluations_for(&self, situation: &Situation) -> Result<Vec<Evaluation>> {
        let mut evaluations = self.evaluations(&situation.position)?;
        evaluations.retain(|evaluation| evaluation.suits(situation));
        Ok(evaluations)
    }
}

impl Writer {
    /// Stores the evaluation of a board, unless the same engine has one on the same terms with as many visits.
    /// It says whether it did.
    pub fn put_evaluation(&self, board: &Board, evaluation: &Evaluation) -> Result<bool> {
        if let Some(cause) = evaluation.fault(board.size()) {
            return Err(Error::invalid(ErrorKind::OutOfRange, format_args!("the evaluation: {cause}")));
        }
        let position = Position { board: *board, to_play: evaluation.to_play };
        let context = evaluation.context();
        let context = Context::new(&context);
        let mut is_better = false;
        self.update_in(&position, &context, |known| {
            let known =
                known.and_then(|known| Evaluation::read(board.size(), position.to_play, &context, &known));
            is_better = known.is_none_or(|known| known.visits < evaluation.visits);
            is_better.then(|| evaluation.value())
        })?;
        Ok(is_better)
    }
}
