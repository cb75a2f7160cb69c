//! What a program can tell from an error.

use std::error::Error as _;
use std::io;

use okonomi::comments::CommentPlace;
use okonomi::store::{StorageError, StorageErrorKind};
use okonomi::{Board, ErrorKind, GameId, Options, Position, Size, Writer};

use super::scratch::Scratch;

#[test]
fn a_refused_argument_has_its_kind() {
    let Scratch { writer, .. } = &Scratch::new(Options::new());
    let too_long = writer.put(&Position::default(), &[0; 100_000]).unwrap_err();
    let blank = writer.add_comment(CommentPlace::Board(&Board::new(Size::STANDARD)), " ", "me").unwrap_err();
    assert_eq!([too_long.kind(), blank.kind()], [ErrorKind::OverLimit, ErrorKind::Blank]);
    assert_eq!(writer.remove(GameId(7)).unwrap_err().kind(), ErrorKind::UnknownId);
}

#[test]
fn the_sources_of_a_storage_error_lead_to_the_systems_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long".repeat(1000));
    let error = Writer::open(&path, Options::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Storage(StorageErrorKind::Io));
    let storage = error.source().unwrap().downcast_ref::<StorageError>().unwrap();
    let system = storage.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!(
        system.kind(),
        if cfg!(windows) {
            std::fs::create_dir(path).unwrap_err().kind()
        } else {
            io::ErrorKind::InvalidFilename
        }
    );
}
