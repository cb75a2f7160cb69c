//! `okonomi.Board`, which users get as it is.

use okonomi::study::Figure;
use okonomi::{Color, Move, Position, Size, api};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arrays::{Boards, plane, shaped};
use crate::failure::{Failure, Result};
use crate::request::parse;

/// The stones on a board, its ko mark, and who plays next. A board never changes.
///
/// `Board()` is empty. `stones` may be a diagram with rows of X, O and dots, or a uint8 array of rows by columns with
/// 0 empty, 1 black, 2 white and 3 the ko mark. `size`, such as 9 or (9, 5), is that of an empty board. Black is
/// to play, unless `to_play` is "W" or `stones` is another `Board`.
#[pyclass(frozen, eq, hash, from_py_object, module = "okonomi")]
#[derive(Clone, PartialEq, Hash)]
pub struct Board(pub Position);

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (stones=None, to_play=None, *, size=None))]
    fn new(
        stones: Option<&Bound<'_, PyAny>>,
        to_play: Option<&str>,
        size: Option<&Bound<'_, PyAny>>,
    ) -> Result<Self> {
        let mut position = match (stones, size) {
            (None, None) => Position::default(),
            (None, Some(size)) => Position::new(read_size(size)?),
            (Some(stones), None) => read_position(stones)?,
            (Some(_), Some(_)) => return Err(Failure::invalid("give either stones or a size")),
        };
        if let Some(color) = to_play {
            position.to_play = parse("to_play", color)?;
        }
        Ok(Self(position))
    }

    /// Its columns and rows.
    #[getter]
    fn size(&self) -> (u8, u8) {
        (self.0.board.size().columns(), self.0.board.size().rows())
    }

    /// Who plays next: "B" or "W".
    #[getter]
    fn to_play(&self) -> String {
        self.0.to_play.to_string()
    }

    /// The board after moves such as "Q16 D4 pass", or after the move with an index. An illegal one is an error.
    fn play(&self, moves: &Bound<'_, PyAny>) -> Result<Self> {
        let names = match moves.extract::<i64>() {
            Ok(index) => self.move_name(index)?,
            Err(_) => moves.extract()?,
        };
        Ok(Self(api::play_moves(self.0, &names)?))
    }

    /// The same position under a symmetry from 0 to 7.
    fn turned(&self, symmetry: i64) -> Result<Self> {
        let size = self.0.board.size();
        match size.symmetries().iter().find(|known| i64::from(known.number()) == symmetry) {
            Some(&symmetry) => Ok(Self(self.0.turned(symmetry))),
            None => Err(Failure::invalid(format!("a {size} board has no symmetry {symmetry}"))),
        }
    }

    /// The name, such as "Q16" or "pass", of the move with this index. A point's index is `y * columns + x`, and the
    /// pass comes after the last point.
    fn move_name(&self, index: i64) -> Result<String> {
        let size = self.0.board.size();
        match usize::try_from(index) {
            Ok(index) if index <= size.area() => {
                Ok(Move { color: self.0.to_play, point: size.point_at(index) }.name(size))
            }
            _ => Err(Failure::invalid(format!("a {size} board has no move with the index {index}"))),
        }
    }

    /// For the index of each move, whether it is legal. Superko is not looked for.
    fn legal_moves<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let size = self.0.board.size();
        let legal = self.0.legal_moves();
        let flags = size.points().map(|point| legal.contains(point)).chain([true]);
        shaped(py, flags.collect(), &[size.area() + 1])
    }

    /// For each point, the liberties of the group on it, or 0 if it is empty.
    fn liberties<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        shaped(py, self.0.board.liberty_counts(), &plane(self.0.board.size()))
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(Failure::invalid("a board is packed, so its array is always a copy"));
        }
        let array = shaped(py, self.0.board.to_dense(), &plane(self.0.board.size()))?;
        match dtype {
            Some(dtype) => Ok(array.call_method1("astype", (dtype,))?),
            None => Ok(array),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, String)) {
        (py.get_type::<Self>(), (self.__str__(), self.to_play()))
    }

    fn __str__(&self) -> String {
        self.0.board.to_string()
    }

    fn __repr__(&self) -> String {
        let Position { board, to_play } = self.0;
        format!("<okonomi.Board {}, stones: {}, {to_play} to play>", board.size(), board.stones().count())
    }

    /// The picture that a notebook shows.
    fn _repr_svg_(&self) -> String {
        Figure::svg(&[Figure::new(&self.0.board)])
    }
}

fn read_size(size: &Bound<'_, PyAny>) -> Result<Size> {
    match size.extract::<(i64, i64)>() {
        Ok((columns, rows)) => parse("size", &format!("{columns}x{rows}")),
        Err(_) => parse("size", &size.to_string()),
    }
}

fn read_position(stones: &Bound<'_, PyAny>) -> Result<Position> {
    if let Ok(other) = stones.extract::<Board>() {
        return Ok(other.0);
    }
    if let Ok(diagram) = stones.extract::<&str>() {
        return parse("the diagram", diagram);
    }
    let boards = Boards::of(stones)?;
    if !boards.outer_shape().is_empty() {
        return Err(Failure::invalid("the shape of one board has only rows and columns"));
    }
    Ok(Position { board: okonomi::Board::from_dense(boards.size, boards.cells()?)?, to_play: Color::Black })
}
