//! Writing a segment's names, most of them once.

use std::collections::HashMap;

use super::Settings;
use crate::engine::{ContainerWriter, Result, Spool};
use crate::store::records::{NameId, sections};

/// What the map spends on a name, beyond its text.
const OVERHEAD: usize = 80;

#[derive(Debug)]
pub(super) struct NamesWriter {
    text: Spool,
    bounds: Spool,
    count: u32,
    /// Forgotten when it is full, so a name may be stored more than once.
    known: HashMap<Box<str>, NameId>,
    held: usize,
    limit: usize,
}

impl NamesWriter {
    pub fn new(settings: &Settings) -> Self {
        let text = settings.spool();
        let bounds = settings.spool();
        let limit = settings.memory / 32;
        Self { text, bounds, count: 0, known: HashMap::new(), held: 0, limit }
    }

    pub fn id(&mut self, name: Option<&str>) -> Result<NameId> {
        let Some(name) = name else { return Ok(NameId(0)) };
        if let Some(&id) = self.known.get(name) {
            return Ok(id);
        }
        if self.count == 0 {
            self.bounds.write(&0_u64.to_le_bytes())?;
        }
        self.text.write(name.as_bytes())?;
        self.bounds.write(&(self.text.len() as u64).to_le_bytes())?;
        self.count += 1;
        if self.held > self.limit {
            self.known.clear();
            self.held = 0;
        }
        self.known.insert(name.into(), NameId(self.count));
        self.held += name.len() + OVERHEAD;
        Ok(NameId(self.count))
    }

    pub fn finish(self, out: &mut ContainerWriter) -> Result<()> {
        self.text.finish(out, sections::NAME_TEXT)?;
        self.bounds.finish(out, sections::NAME_BOUNDS)
    }
}
