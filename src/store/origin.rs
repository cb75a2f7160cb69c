//! Where a game came from.

/// Where a game came from, for [`Writer::add_from`](crate::Writer::add_from).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin<'a> {
    /// The real path of the folder that `file` lies below, if it was imported from one.
    pub(crate) folder: Option<&'a str>,
    pub(crate) file: Option<&'a str>,
    pub(crate) index: u32,
    pub(crate) source: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// No file and no source.
    pub fn new() -> Self {
        Self::default()
    }

    /// The file that held the game, and its place there from 0.
    #[must_use]
    pub fn file(self, file: &'a str, index: u32) -> Self {
        Self { file: Some(file), index, ..self }
    }

    /// Who is credited with the game's comments. Without it that is the annotator, else the file.
    #[must_use]
    pub fn source(self, source: &'a str) -> Self {
        Self { source: Some(source), ..self }
    }
}
