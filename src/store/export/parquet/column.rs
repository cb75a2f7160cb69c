//! The values of one column, held until their row group is written.

use std::mem::take;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::schema::types::Type;

/// The SQL type of a column. Every column can hold nulls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Boolean,
    Integer,
    BigInt,
    Double,
    Text,
    Blob,
}

impl Kind {
    pub fn field(self, name: &str) -> Result<Type> {
        let physical = match self {
            Self::Boolean => Physical::BOOLEAN,
            Self::Integer => Physical::INT32,
            Self::BigInt => Physical::INT64,
            Self::Double => Physical::DOUBLE,
            Self::Text | Self::Blob => Physical::BYTE_ARRAY,
        };
        Type::primitive_type_builder(name, physical)
            .with_logical_type((self == Self::Text).then_some(LogicalType::String))
            .with_repetition(Repetition::OPTIONAL)
            .build()
    }
}

#[derive(Debug, Default)]
pub(super) struct Column {
    /// For each row, 1 if it has a value and 0 for null.
    present: Vec<i16>,
    /// For each value: the number, the bits of a double, or the length of its bytes.
    words: Vec<i64>,
    bytes: Vec<u8>,
}

impl Column {
    /// The bytes of text and blobs that it holds.
    pub fn byte_len(&self) -> usize {
        self.bytes.len()
    }

    /// Writes its values, and is empty again.
    pub fn drain_into(&mut self, writer: &mut ColumnWriter<'_>) -> Result<()> {
        let Self { present, words, bytes } = take(self);
        let present = Some(&present[..]);
        let each = words.iter().copied();
        match writer {
            ColumnWriter::BoolColumnWriter(writer) => {
                writer.write_batch(&Vec::from_iter(each.map(|word| word != 0)), present, None)
            }
            ColumnWriter::Int32ColumnWriter(writer) => {
                writer.write_batch(&Vec::from_iter(each.map(|word| word as i32)), present, None)
            }
            ColumnWriter::Int64ColumnWriter(writer) => writer.write_batch(&words, present, None),
            ColumnWriter::DoubleColumnWriter(writer) => writer.write_batch(
                &Vec::from_iter(each.map(|word| f64::from_bits(word as u64))),
                present,
                None,
            ),
            ColumnWriter::ByteArrayColumnWriter(writer) => {
                let bytes = ByteArray::from(bytes);
                let mut end = 0;
                let values = each.map(|len| {
                    end += len as usize;
                    bytes.slice(end - len as usize, len as usize)
                });
                writer.write_batch(&Vec::from_iter(values), present, None)
            }
            _ => unreachable!("`Kind::field` makes no other type of column"),
        }?;
        Ok(())
    }

    #[inline]
    fn push(&mut self, word: i64) {
        self.present.push(1);
        self.words.push(word);
    }
}

/// A value that goes into a column.
pub(super) trait Field {
    const KIND: Kind;

    fn append_to(&self, column: &mut Column);
}

macro_rules! numbers {
    ($($type:ty => $kind:ident),*) => {$(
        impl Field for $type {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn append_to(&self, column: &mut Column) {
                column.push(i64::from(*self));
            }
        }
    )*};
}

numbers!(bool => Boolean, u8 => Integer, i32 => Integer, u32 => BigInt, i64 => BigInt);

impl Field for f64 {
    const KIND: Kind = Kind::Double;

    fn append_to(&self, column: &mut Column) {
        column.push(self.to_bits() as i64);
    }
}

impl Field for &[u8] {
    const KIND: Kind = Kind::Blob;

    #[inline]
    fn append_to(&self, column: &mut Column) {
        column.push(self.len() as i64);
        column.bytes.extend_from_slice(self);
    }
}

impl Field for &str {
    const KIND: Kind = Kind::Text;

    #[inline]
    fn append_to(&self, column: &mut Column) {
        self.as_bytes().append_to(column);
    }
}

impl Field for String {
    const KIND: Kind = Kind::Text;

    fn append_to(&self, column: &mut Column) {
        self.as_bytes().append_to(column);
    }
}

impl<T: Field> Field for Option<T> {
    const KIND: Kind = T::KIND;

    #[inline]
    fn append_to(&self, column: &mut Column) {
        match self {
            Some(value) => value.append_to(column),
            None => column.present.push(0),
        }
    }
}
