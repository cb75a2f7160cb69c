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
    /// The name of each folder that a game's row can have the number of.
    folders: Vec<NameId>,
    folder_numbers: HashMap<Box<str>, u16>,
}

impl NamesWriter {
    pub fn new(settings: &Settings) -> Self {
        let text = settings.spool();
        let bounds = settings.spool();
        let limit = settings.memory / 32;
        Self {
            text,
            bounds,
            count: 0,
            known: HashMap::new(),
            held: 0,
            limit,
            folders: Vec::new(),
            folder_numbers: HashMap::new(),
        }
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

    /// A folder's number, from 1. Once the numbers have run out a game gets none, and no sync removes it.
    pub fn folder(&mut self, folder: Option<&str>) -> Result<u16> {
        let Some(folder) = folder else { return Ok(0) };
        if let Some(&number) = self.folder_numbers.get(folder) {
            return Ok(number);
        }
        let Ok(number) = u16::try_from(self.folders.len() + 1) else { return Ok(0) };
        let name = self.id(Some(folder))?;
        self.folders.push(name);
        self.folder_numbers.insert(folder.into(), number);
        Ok(number)
    }

    pub fn finish(self, out: &mut ContainerWriter) -> Result<()> {
        self.folders.iter().try_for_each(|name| out.write(&name.0.to_le_bytes()))?;
        out.end_section(sections::FOLDERS);
        self.text.finish(out, sections::NAME_TEXT)?;
        self.bounds.finish(out, sections::NAME_BOUNDS)
    }
}
