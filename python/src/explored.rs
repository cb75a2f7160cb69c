//! Explored positions.

use std::sync::{Mutex, PoisonError};

use okonomi::go::Point;
use okonomi::values::Explored;
use okonomi::{Context, Position, Value};
use pyo3::prelude::*;

use crate::board::Board;
use crate::failure::Result;

/// How many are read for each time that the GIL is released.
const CHUNK: usize = 256;

/// A position, and the bytes and banned points of its context.
#[derive(FromPyObject, IntoPyObject)]
pub struct Key(Board, Vec<u8>, Vec<String>);

impl Key {
    pub fn of(explored: &Explored<'_>) -> Self {
        let size = explored.position.board.size();
        let banned = explored.context.banned().iter().map(|point| point.name(size));
        Self(Board(explored.position), explored.context.bytes().to_vec(), banned.collect())
    }

    pub fn position(&self) -> Position {
        self.0.0
    }

    pub fn context(&self) -> Result<Context<'_>> {
        let banned = self.2.iter().map(|name| Point::parse(name, self.position().board.size()));
        Ok(Context::new(&self.1).banning(banned.collect::<std::result::Result<Vec<_>, _>>()?))
    }
}

/// The bytes of a value, and its symmetry.
pub type FoundValue = (Vec<u8>, u8);

pub fn found(value: Value<'_>) -> FoundValue {
    (value.bytes.into_owned(), value.symmetry.number())
}

type Walk<'a> = Box<dyn Iterator<Item = okonomi::Result<Explored<'a>>> + Send + 'a>;

self_cell::self_cell!(
    /// A walk, and the store that it borrows from.
    struct OwnedWalk {
        owner: okonomi::Store,
        #[not_covariant]
        dependent: Walk,
    }
);

#[pyclass(frozen, module = "okonomi._native")]
pub struct ExploredPositions(Mutex<OwnedWalk>);

impl ExploredPositions {
    pub fn of(store: okonomi::Store) -> Self {
        Self(Mutex::new(OwnedWalk::new(store, |store| Box::new(store.explored()))))
    }
}

#[pymethods]
impl ExploredPositions {
    /// The next few with their values. None come at the end.
    fn more(&self, py: Python<'_>) -> Result<Vec<(Key, Vec<u8>)>> {
        py.detach(|| {
            let mut walk = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let owned = |explored: Explored<'_>| (Key::of(&explored), explored.value.to_vec());
            walk.with_dependent_mut(|_, walk| walk.take(CHUNK).map(|explored| Ok(owned(explored?))).collect())
        })
    }
}
