//! A writer's calls for explored positions.

use std::cell::RefCell;

use super::{Context, Explored, Stack, Subject, Turn, Value};
use crate::go::{Position, Symmetry};
use crate::store::{Error, Result, Writer};

impl Writer {
    /// Stores a value of up to 64 KiB for a position, in place of any earlier one.
    ///
    /// The ko mark and who plays next are part of a position, and symmetric positions are one. The position
    /// belongs to no game, so `find` and `lookup` do not see it.
    ///
    /// ```
    /// use okonomi::{Options, Position, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let memory = Writer::open(&folder, Options::new())?;
    /// memory.put(&Position::default(), &0.47_f32.to_le_bytes())?;
    /// assert_eq!(*memory.get(&Position::default())?.unwrap().bytes, 0.47_f32.to_le_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn put(&self, position: &Position, value: &[u8]) -> Result<()> {
        let subject = &Subject::new(position);
        self.set(self.turn(subject)?, subject, Some(value))
    }

    /// As [`Writer::put`], in a [`Context`].
    pub fn put_in(&self, position: &Position, context: &Context<'_>, value: &[u8]) -> Result<()> {
        let subject = &Subject::checked(position, context)?;
        self.set(self.turn(subject)?, subject, Some(value))
    }

    /// The newest value of a position, committed or not. It never waits for a segment to be written.
    pub fn get(&self, position: &Position) -> Result<Option<Value<'static>>> {
        self.current(&Subject::new(position))
    }

    /// As [`Writer::get`], in a [`Context`].
    pub fn get_in(&self, position: &Position, context: &Context<'_>) -> Result<Option<Value<'static>>> {
        self.current(&Subject::checked(position, context)?)
    }

    /// Reads, changes and writes the value of a position, with no other thread's write in between.
    ///
    /// `change` is given the current value, and returns the new one or `None` to leave things as they are.
    /// The new value belongs to the position as it is given here. `change` may read any value of this writer, and
    /// every attempt to write one is an [`Error::WriteInUpdate`].
    ///
    /// ```
    /// use okonomi::{Options, Position, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let parent = Position::default();
    /// let child = parent.after_either("B[pd]".parse()?)?;
    /// writer.put(&child, &[7])?;
    ///
    /// // Back the child's value up the tree.
    /// writer.update(&parent, |_| Some(writer.get(&child).ok()??.bytes))?;
    /// assert_eq!(*writer.get(&parent)?.unwrap().bytes, [7]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn update<V: AsRef<[u8]>>(
        &self,
        position: &Position,
        change: impl FnOnce(Option<Value<'_>>) -> Option<V>,
    ) -> Result<()> {
        self.update_subject(&Subject::new(position), change)
    }

    /// As [`Writer::update`], in a [`Context`].
    pub fn update_in<V: AsRef<[u8]>>(
        &self,
        position: &Position,
        context: &Context<'_>,
        change: impl FnOnce(Option<Value<'_>>) -> Option<V>,
    ) -> Result<()> {
        self.update_subject(&Subject::checked(position, context)?, change)
    }

    /// Deletes the value of a position, and says whether it had one. Its space comes back as segments are
    /// combined, and at the latest with [`Writer::compact`].
    pub fn delete(&self, position: &Position) -> Result<bool> {
        self.delete_in(position, &Context::EMPTY)
    }

    /// As [`Writer::delete`], in a [`Context`].
    pub fn delete_in(&self, position: &Position, context: &Context<'_>) -> Result<bool> {
        self.delete_if(position, context, |_| true)
    }

    /// Deletes the value of a position in a context if `is_due` accepts it, with no other thread's write in between,
    /// and says whether it did. `is_due` runs as the closure of [`Writer::update`] does.
    pub fn delete_if(
        &self,
        position: &Position,
        context: &Context<'_>,
        is_due: impl FnOnce(Value<'_>) -> bool,
    ) -> Result<bool> {
        let subject = &Subject::checked(position, context)?;
        let turn = self.turn(subject)?;
        let is_deleted = self.current(subject)?.is_some_and(|value| {
            let _updating = Updating::start(self);
            is_due(value)
        });
        if is_deleted {
            self.set(turn, subject, None)?;
        }
        Ok(is_deleted)
    }

    /// Deletes the explored positions, of every context, that `keep` does not accept, and gives their number.
    ///
    /// `keep` sees the values as they were when the call began. It runs under no lock, so it may use the writer, and
    /// so may other threads. A value that has changed in the meantime stays.
    ///
    /// ```
    /// use okonomi::{Context, Options, Position, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// writer.put_in(&Position::default(), &Context::new(b"net 1"), b"51%")?;
    /// writer.put_in(&Position::default(), &Context::new(b"net 2"), b"47%")?;
    /// assert_eq!(writer.retain(|explored| explored.context.bytes() == b"net 2")?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn retain(&self, mut keep: impl FnMut(&Explored<'_>) -> bool) -> Result<u64> {
        self.require_writable()?;
        let layers = self.values.settled(Stack::combine, Ok).inspect_err(|_| self.fail())?;
        let mut deleted = 0;
        for entry in layers.newest()? {
            let Some(seen) = Explored::of(entry?).filter(|seen| !keep(seen)) else { continue };
            let is_unchanged = |now: Value<'_>| now.symmetry == Symmetry::IDENTITY && now.bytes == seen.value;
            deleted += u64::from(self.delete_if(&seen.position, &seen.context, is_unchanged)?);
        }
        Ok(deleted)
    }

    /// Refuses to go on if values may not be written now.
    #[inline]
    pub(crate) fn require_writable(&self) -> Result<()> {
        self.require_sound()?;
        Updating::refuse(self)
    }

    #[inline]
    fn current(&self, subject: &Subject<'_>) -> Result<Option<Value<'static>>> {
        self.require_sound()?;
        self.values.stack.get(subject)
    }

    #[inline]
    fn update_subject<V: AsRef<[u8]>>(
        &self,
        subject: &Subject<'_>,
        change: impl FnOnce(Option<Value<'_>>) -> Option<V>,
    ) -> Result<()> {
        let turn = self.turn(subject)?;
        let current = self.current(subject)?;
        let updating = Updating::start(self);
        let changed = change(current);
        drop(updating);
        changed.map_or(Ok(()), |value| self.set(turn, subject, Some(value.as_ref())))
    }

    #[inline]
    fn turn(&self, subject: &Subject<'_>) -> Result<Turn<'_>> {
        self.require_writable()?;
        Ok(self.values.stack.memtable.turn(subject))
    }

    #[inline]
    fn set(&self, turn: Turn<'_>, subject: &Subject<'_>, value: Option<&[u8]>) -> Result<()> {
        Error::limit("the value", value.map_or(0, <[u8]>::len), Value::MAX_BYTES)?;
        let is_full = self.values.stack.memtable.set(turn, subject, value);
        if is_full { self.values.make_room(subject).inspect_err(|_| self.fail()) } else { Ok(()) }
    }
}

thread_local! {
    static WRITERS: RefCell<Vec<*const Writer>> = const { RefCell::new(Vec::new()) };
}

/// Marks a writer on this thread until it is dropped.
///
/// A thread that is ending may have lost its list. Nothing is then marked or refused.
pub(super) struct Updating(());

impl Updating {
    #[inline]
    pub fn start(writer: &Writer) -> Self {
        let _ = WRITERS.try_with(|writers| writers.borrow_mut().push(writer));
        Self(())
    }

    #[inline]
    pub fn refuse(writer: &Writer) -> Result<()> {
        match WRITERS.try_with(|writers| writers.borrow().contains(&std::ptr::from_ref(writer))) {
            Ok(true) => Err(Error::WriteInUpdate),
            _ => Ok(()),
        }
    }
}

impl Drop for Updating {
    #[inline]
    fn drop(&mut self) {
        let _ = WRITERS.try_with(|writers| writers.borrow_mut().pop());
    }
}
