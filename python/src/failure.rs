//! The library's errors as the exceptions of `okonomi.errors`.

use std::fmt::Display;
use std::io;

use okonomi::go::{EditError, ParseError};
use okonomi::store::StorageErrorKind;
use okonomi::{ErrorKind, cards};
use pyo3::{PyErr, import_exception};

import_exception!(okonomi.errors, ClosedError);
import_exception!(okonomi.errors, CommitGoneError);
import_exception!(okonomi.errors, DamagedError);
import_exception!(okonomi.errors, InvalidError);
import_exception!(okonomi.errors, LockedError);
import_exception!(okonomi.errors, MissingError);
import_exception!(okonomi.errors, NotFoundError);
import_exception!(okonomi.errors, StorageError);
import_exception!(okonomi.errors, WrongTypeError);

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception. Unlike a `PyErr`, it can be made from the library's errors by `?`.
pub struct Failure(PyErr);

impl Failure {
    pub fn invalid(cause: impl Display) -> Self {
        Self(InvalidError::new_err(cause.to_string()))
    }

    pub fn closed(cause: &'static str) -> Self {
        Self(ClosedError::new_err(cause))
    }

    pub fn wrong_type(cause: String) -> Self {
        Self(WrongTypeError::new_err(cause))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<okonomi::store::StorageError> for Failure {
    fn from(error: okonomi::store::StorageError) -> Self {
        let is_missing = error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
        let text = error.to_string();
        Self(match error.kind() {
            StorageErrorKind::Damaged => DamagedError::new_err(text),
            StorageErrorKind::Locked => LockedError::new_err(text),
            _ if is_missing => MissingError::new_err(text),
            _ => StorageError::new_err(text),
        })
    }
}

impl From<okonomi::Error> for Failure {
    fn from(error: okonomi::Error) -> Self {
        let text = match error {
            okonomi::Error::Storage(error) => return error.into(),
            okonomi::Error::UnknownParameter(name) => {
                return Self::wrong_type(format!("unknown keyword {name:?}"));
            }
            _ => error.to_string(),
        };
        Self(match error.kind() {
            ErrorKind::UnknownId | ErrorKind::Removed => NotFoundError::new_err(text),
            ErrorKind::WriterFailed => ClosedError::new_err(text),
            ErrorKind::CommitGone => CommitGoneError::new_err(text),
            _ => InvalidError::new_err(text),
        })
    }
}

impl From<cards::Error> for Failure {
    fn from(error: cards::Error) -> Self {
        match error {
            cards::Error::Storage(error) => error.into(),
            error => Self::invalid(error),
        }
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        Self::invalid(error)
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        Self::invalid(error)
    }
}
