//! The 24 Game. A hand arrives as text, and leaves as its four cards.

use std::path::PathBuf;

use okonomi::api;
use okonomi::cards::{self, Hand, Order};
use pyo3::prelude::*;
use serde_json::json;

use crate::failure::Result;
use crate::request::{json, parse};

type Cards = (u8, u8, u8, u8);

#[pyclass(frozen, module = "okonomi._native")]
pub struct Puzzle(cards::Puzzle);

#[pymethods]
impl Puzzle {
    #[new]
    fn new(target: &str, rules: &str) -> Result<Self> {
        Ok(Self(cards::Puzzle::new(parse::<cards::Target>("target", target)?, parse("rules", rules)?)))
    }

    fn solve(&self, py: Python<'_>, hand: &str) -> Result<String> {
        let hand = hand.parse()?;
        json(api::solved(&py.detach(|| self.0.solve(hand))))
    }

    fn check(&self, hand: &str, answer: &str) -> Result<String> {
        json(api::checked(&self.0.check(hand.parse()?, answer)))
    }

    fn difficulty(&self, hand: &str) -> Result<Option<f64>> {
        Ok(self.0.difficulty(hand.parse()?))
    }

    fn deck(&self, py: Python<'_>, low: &str, high: &str, ordered: bool) -> Result<Deck> {
        let order = if ordered { Order::Kept } else { Order::Sorted };
        let range = parse("low", low)?..=parse("high", high)?;
        Ok(Deck(py.detach(|| cards::Deck::build(self.0, order, range))?))
    }
}

#[pyclass(frozen, module = "okonomi._native")]
pub struct Deck(cards::Deck<'static>);

#[pymethods]
impl Deck {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| cards::Deck::open(path))?))
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.write(path))?)
    }

    /// Its target and its rules.
    fn puzzle(&self) -> (String, String) {
        (self.0.puzzle().target.to_string(), self.0.puzzle().rules.to_string())
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn get(&self, index: usize) -> Result<Cards> {
        Ok(self.0.get(index)?.cards().into())
    }

    fn contains(&self, hand: &str) -> Result<bool> {
        Ok(self.0.contains(hand.parse::<Hand>()?))
    }

    fn at_level(&self, py: Python<'_>, level: &str) -> Result<Self> {
        let level = parse("level", level)?;
        Ok(Self(py.detach(|| self.0.at_level(level))?))
    }

    fn play(&self, seed: u64) -> Result<Play> {
        Ok(Play(cards::Play::new(&self.0, seed)?))
    }

    fn deal(&self, seed: u64) -> Deal {
        Deal(self.0.deal(seed))
    }
}

#[pyclass(module = "okonomi._native")]
pub struct Deal(cards::Deal);

#[pymethods]
impl Deal {
    fn draw(&mut self) -> Cards {
        self.0.draw().cards().into()
    }
}

#[pyclass(module = "okonomi._native")]
pub struct Play(cards::Play);

#[pymethods]
impl Play {
    #[new]
    fn new(saved: &[u8]) -> Result<Self> {
        Ok(Self(cards::Play::restore(saved)?))
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    /// Its target, its rules and its seed.
    fn terms(&self) -> (String, String, u64) {
        (self.0.puzzle().target.to_string(), self.0.puzzle().rules.to_string(), self.0.seed())
    }

    fn hand(&self) -> Cards {
        self.0.hand().cards().into()
    }

    fn score(&self) -> (u64, u64, u64, u64) {
        let cards::Score { points, solved, played, mistakes, .. } = self.0.score();
        (points, solved, played, mistakes)
    }

    fn answer(&mut self, answer: &str) -> Result<String> {
        let mut reply = api::checked(&self.0.puzzle().check(self.0.hand(), answer));
        reply["points"] = self.0.answer(answer).unwrap_or(0).into();
        json(reply)
    }

    fn take_hint(&mut self) -> Result<String> {
        let hint = self.0.take_hint();
        json(json!({ "hint": hint.to_string(), "steps": Vec::from_iter(hint.steps()) }))
    }

    fn give_up(&mut self) -> Result<String> {
        let solution = self.0.give_up();
        json(
            json!({ "solution": solution.to_string(), "value": solution.value(), "steps": solution.steps() }),
        )
    }
}
