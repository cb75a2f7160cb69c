//! Between NumPy's arrays and the library's boards and batches.

use numpy::{IntoPyArray, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use okonomi::Size;
use okonomi::training::BatchArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{Failure, Result};

/// Any number of boards of one size, as an array whose last two axes are rows and columns.
pub struct Boards<'py> {
    array: PyReadonlyArrayDyn<'py, u8>,
    pub size: Size,
}

impl<'py> Boards<'py> {
    /// Takes whatever NumPy makes an array of bytes from. It is copied only if its cells do not lie in order.
    pub fn of(boards: &Bound<'py, PyAny>) -> Result<Self> {
        let array = boards.py().import("numpy")?.call_method1("ascontiguousarray", (boards,))?;
        let Ok(array) = array.cast::<PyArrayDyn<u8>>() else {
            return Err(Failure::wrong_type(format!(
                "boards must be uint8, not {}",
                array.getattr("dtype")?
            )));
        };
        let side = |len: usize| u8::try_from(len).ok();
        let size =
            array.shape().last_chunk().and_then(|&[rows, columns]| Size::new(side(columns)?, side(rows)?));
        let Some(size) = size else {
            let shape = array.shape();
            return Err(Failure::invalid(format!(
                "the shape {shape:?} does not end in rows and columns of 1 to 25"
            )));
        };
        Ok(Self { array: array.try_readonly().map_err(Failure::invalid)?, size })
    }

    pub fn cells(&self) -> Result<&[u8]> {
        self.array.as_slice().map_err(Failure::invalid)
    }

    /// The axes before the rows.
    pub fn outer_shape(&self) -> &[usize] {
        &self.array.shape()[..self.array.ndim() - 2]
    }
}

/// An array of this shape, which takes over the items.
pub fn shaped<'py, T: numpy::Element>(
    py: Python<'py>,
    items: Vec<T>,
    shape: &[usize],
) -> Result<Bound<'py, PyAny>> {
    Ok(items.into_pyarray(py).call_method1("reshape", (shape,))?)
}

/// The shape of one board.
pub fn plane(size: Size) -> [usize; 2] {
    [size.rows().into(), size.columns().into()]
}

pub fn by_name(py: Python<'_>, arrays: Vec<BatchArray>) -> Result<Bound<'_, PyDict>> {
    let batch = PyDict::new(py);
    for BatchArray { name, kind, shape, bytes, .. } in arrays {
        let items = bytes.into_pyarray(py).call_method1("view", (kind,))?;
        batch.set_item(name, items.call_method1("reshape", (shape,))?)?;
    }
    Ok(batch)
}
