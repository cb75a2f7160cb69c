//! A deck's bytes: one container with the sections `RULE` and `HAND`.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Hand, Order, Puzzle, Rules, Target};
use crate::engine::{
    Container, Kind, Map, Need, Result, SectionName, StorageError, StorageErrorKind, Vfs, write_atomically,
};

const DECK: Kind = Kind { number: 3, version: 1, name: "deck" };
const RULE: SectionName = SectionName(*b"RULE", Need::ToRead);
const HAND: SectionName = SectionName(*b"HAND", Need::ToRead);

/// A hand's code, little-endian.
pub(super) type Record = [u8; 2];

#[inline]
pub(super) fn hand_of(record: &Record) -> Hand {
    Hand::from_code(u16::from_le_bytes(*record))
}

/// What a deck's hands were chosen for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub puzzle: Puzzle,
    pub order: Order,
}

/// Checks every byte of a deck, and says where its records lie.
pub(super) fn read(bytes: &[u8], path: &Path) -> Result<(Header, Range<usize>)> {
    let file = Container::open(bytes, path.to_owned(), DECK)?;
    file.require_known(&[RULE, HAND], Need::ToRead)?;
    file.damaged_blocks().next().map_or(Ok(()), Err)?;
    let header = read_header(&file)?;

    let section = file.section(HAND);
    let (records @ [_, ..], []) = bytes[section.range()].as_chunks() else {
        return Err(file.damaged(section, 0, "the hands are missing, or the last is cut short"));
    };
    let mut previous = None;
    for (index, hand) in records.iter().map(hand_of).enumerate() {
        if previous >= Some(hand) || header.order.apply(hand) != hand {
            return Err(file.damaged(section, index * size_of::<Record>(), "a hand is out of order"));
        }
        previous = Some(hand);
    }
    Ok((header, section.range()))
}

fn read_header(file: &Container<&[u8]>) -> Result<Header> {
    let section = file.section(RULE);
    let (&[low, high], &[rules, order]) = file.whole(section)?.as_chunks() else {
        return Err(file.damaged(section, 0, "the rules are missing, or have the wrong length"));
    };
    let target = Target::any_of(i32::from_le_bytes(low)..=i32::from_le_bytes(high))
        .map_err(|_| file.damaged(section, 0, "the range of targets is empty"))?;
    let rules = Rules::ALL.into_iter().find(|&known| rules_number(known) == rules);
    let order = [Order::Sorted, Order::Kept].into_iter().find(|&known| order_number(known) == order);
    let (rules, order) = rules.zip(order).ok_or_else(|| {
        let cause = "the deck has rules that this release does not know; upgrade okonomi";
        StorageError::new(StorageErrorKind::NewerFormat, file.path(), cause)
    })?;
    Ok(Header { puzzle: Puzzle { target, rules }, order })
}

pub(super) fn rules_number(rules: Rules) -> u8 {
    match rules {
        Rules::Standard => 0,
        Rules::Whole => 1,
        Rules::LeftToRight => 2,
    }
}

fn order_number(order: Order) -> u8 {
    match order {
        Order::Sorted => 0,
        Order::Kept => 1,
    }
}

pub(super) fn map(vfs: &dyn Vfs, path: &Path) -> Result<Map> {
    vfs.map(path).map_err(|error| match error.kind() {
        ErrorKind::IsADirectory => {
            wrong_kind(path, "not a deck: it is a folder, and a deck is a single file")
        }
        _ => StorageError::io(path, "open", error),
    })
}

/// Writes a deck where there is none, or over another, however damaged, whose header says that it is one.
pub(super) fn write(vfs: &Arc<dyn Vfs>, path: &Path, header: Header, records: &[Record]) -> Result<()> {
    let is_free = match vfs.read(path, Kind::CLAIM_LEN as u64) {
        Ok(start) => DECK.is_claimed_by(&start),
        Err(error) if error.kind() == ErrorKind::NotFound => true,
        Err(error) if error.kind() == ErrorKind::IsADirectory => false,
        Err(error) => return Err(StorageError::io(path, "read", error)),
    };
    if !is_free {
        return Err(wrong_kind(path, "it exists and is not a deck, so it was left untouched"));
    }
    let targets = header.puzzle.target.range();
    write_atomically(vfs, path, DECK, |out| {
        out.write(&targets.start().to_le_bytes())?;
        out.write(&targets.end().to_le_bytes())?;
        out.section(RULE, &[rules_number(header.puzzle.rules), order_number(header.order)])?;
        out.section(HAND, records.as_flattened())
    })
    .map_err(|error| error.naming(path))
}

fn wrong_kind(path: &Path, cause: &str) -> StorageError {
    StorageError::new(StorageErrorKind::WrongKind, path, cause)
}
