//! Writing tables, each as a folder of Parquet files.

use std::fs::{self, File};
use std::io;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::rows::{Row, SCHEMAS, Schema};
use crate::engine::Staged;
use crate::go::Date;
use crate::store::Result;

/// A row group ends at this many rows or this many bytes of text and blobs. That bounds the memory.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: usize = 16 << 20;
/// The row groups in a part.
const PART_GROUPS: usize = 16;

/// All the tables of an export.
pub(super) struct Tables<'a> {
    staged: &'a Staged,
    tables: Vec<Table>,
}

impl<'a> Tables<'a> {
    /// Starts a folder for each table.
    pub fn create(staged: &'a Staged) -> Result<Self> {
        let tables = fs::create_dir(staged.path())
            .and_then(|()| SCHEMAS.iter().map(|&schema| Table::create(staged.path(), schema)).collect());
        Ok(Self { staged, tables: tables.map_err(|error| staged.fault(error))? })
    }

    #[inline]
    pub fn push<R: Row>(&mut self, row: R) -> Result<()> {
        let table = &mut self.tables[R::TABLE];
        row.append_to(&mut table.columns);
        table.rows += 1;
        table.waiting += 1;
        let bytes: usize = table.columns.iter().map(|column| column.bytes.len()).sum();
        if table.waiting < GROUP_ROWS && bytes < GROUP_BYTES {
            return Ok(());
        }
        Ok(table.write_group().map_err(|error| self.staged.fault(as_io(error)))?)
    }

    /// The rows so far in the table of `R`.
    pub fn rows<R: Row>(&self) -> u64 {
        self.tables[R::TABLE].rows
    }

    /// Writes what is waiting and closes every file. Gives the bytes in all of them.
    pub fn finish(mut self) -> Result<u64> {
        self.tables
            .iter_mut()
            .try_for_each(Table::finish)
            .map_err(|error| self.staged.fault(as_io(error)))?;
        Ok(self.tables.iter().map(|table| table.closed_bytes).sum())
    }
}

fn as_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    }
}

#[derive(Default)]
struct Table {
    folder: PathBuf,
    schema: Schema,
    columns: Vec<Column>,
    rows: u64,
    /// The rows in `columns`.
    waiting: usize,
    open_part: Option<SerializedFileWriter<File>>,
    closed_parts: usize,
    closed_bytes: u64,
}

impl Table {
    fn create(parent: &Path, schema: Schema) -> io::Result<Self> {
        let folder = parent.join(schema.0);
        fs::create_dir(&folder)?;
        let columns = schema.1.iter().map(|_| Column::default()).collect();
        Ok(Self { folder, schema, columns, ..Self::default() })
    }

    fn write_group(&mut self) -> ParquetResult<()> {
        let mut part = self.take_part()?;
        let mut group = part.next_row_group()?;
        for column in &mut self.columns {
            let Some(mut writer) = group.next_column()? else { break };
            column.drain_into(writer.untyped())?;
            writer.close()?;
        }
        group.close()?;
        self.waiting = 0;
        if part.flushed_row_groups().len() == PART_GROUPS {
            return self.close(part);
        }
        self.open_part = Some(part);
        Ok(())
    }

    fn finish(&mut self) -> ParquetResult<()> {
        if self.waiting > 0 {
            self.write_group()?;
        }
        // A table with no rows still needs a part, for readers to learn its columns from.
        if self.open_part.is_some() || self.closed_parts == 0 {
            let part = self.take_part()?;
            self.close(part)?;
        }
        Ok(())
    }

    /// The open part, or else a new one.
    fn take_part(&mut self) -> ParquetResult<SerializedFileWriter<File>> {
        if let Some(part) = self.open_part.take() {
            return Ok(part);
        }
        let (table, columns) = self.schema;
        let fields = columns.iter().map(|&(name, kind)| kind.field(name).map(Arc::new));
        let schema =
            Type::group_type_builder(table).with_fields(fields.collect::<ParquetResult<_>>()?).build()?;
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        for &(name, kind) in columns {
            properties = match kind {
                // Ids rise in small steps.
                Kind::BigInt => properties
                    .set_column_dictionary_enabled(name.into(), false)
                    .set_column_encoding(name.into(), Encoding::DELTA_BINARY_PACKED),
                // Blobs do not repeat, and their order says nothing.
                Kind::Blob => properties
                    .set_column_dictionary_enabled(name.into(), false)
                    .set_column_statistics_enabled(name.into(), EnabledStatistics::None),
                _ => properties,
            };
        }
        let file = File::create_new(self.folder.join(format!("part-{:05}.parquet", self.closed_parts)))?;
        SerializedFileWriter::new(file, schema.into(), properties.build().into())
    }

    fn close(&mut self, mut part: SerializedFileWriter<File>) -> ParquetResult<()> {
        part.finish()?;
        self.closed_bytes += part.bytes_written() as u64;
        self.closed_parts += 1;
        Ok(())
    }
}

/// The SQL type of a column. Every column can hold nulls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Boolean,
    Integer,
    BigInt,
    Double,
    Date,
    Text,
    Blob,
}

impl Kind {
    pub fn field(self, name: &str) -> ParquetResult<Type> {
        let physical = match self {
            Self::Boolean => Physical::BOOLEAN,
            Self::Integer | Self::Date => Physical::INT32,
            Self::BigInt => Physical::INT64,
            Self::Double => Physical::DOUBLE,
            Self::Text | Self::Blob => Physical::BYTE_ARRAY,
        };
        Type::primitive_type_builder(name, physical)
            .with_logical_type(match self {
                Self::Text => Some(LogicalType::String),
                Self::Date => Some(LogicalType::Date),
                _ => None,
            })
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
    /// Writes its values, and is empty again.
    pub fn drain_into(&mut self, writer: &mut ColumnWriter<'_>) -> ParquetResult<()> {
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

/// The days from 1970 to its first day.
impl Field for Date {
    const KIND: Kind = Kind::Date;

    fn append_to(&self, column: &mut Column) {
        // In a year that starts with March, the leap day comes last.
        let months = 12 * i64::from(self.year()) + i64::from(self.month().unwrap_or(1)) - 3;
        let year = months / 12;
        let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * (months % 12) + 2) / 5;
        column.push(days + i64::from(self.day().unwrap_or(1)) - 719_469);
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
