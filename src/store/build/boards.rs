//! Writing the packed boards of a segment.

use super::Settings;
use super::derived::Derived;
use crate::engine::{ContainerWriter, IntervalsWriter, Result, Spool};
use crate::go::Size;
use crate::store::records::{Pointer, Run, sections};

/// Regular boards go straight into the open section of the file; the rest waits.
#[derive(Debug)]
pub(super) struct BoardsWriter {
    stride: u32,
    /// The size of the run's boards.
    run: Option<Size>,
    runs: IntervalsWriter<{ Run::LEN }, { Run::STEP }>,
    extra_boards: Spool,
    extras: IntervalsWriter<{ Pointer::LEN }, { Pointer::STEP }>,
}

impl BoardsWriter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            stride: settings.layout.stride.get().into(),
            run: None,
            runs: IntervalsWriter::new(settings.spool()),
            extra_boards: settings.spool(),
            extras: IntervalsWriter::new(settings.spool()),
        }
    }

    pub fn add(&mut self, out: &mut ContainerWriter, game: &Derived) -> Result<()> {
        let size = game.size;
        let first_node = game.nodes.start;
        if self.run.replace(size) != Some(size) {
            let first_record = first_node.div_ceil(self.stride);
            self.runs.push(&Run { first_node, first_record, offset: out.offset(), size }.encode())?;
        }
        for (&node, packed) in game.extra_nodes.iter().zip(game.extra_boards.chunks(size.packed_len())) {
            self.extras.push(&Pointer { node, offset: self.extra_boards.len() }.encode())?;
            self.extra_boards.write(packed)?;
        }
        out.write(&game.boards)
    }

    pub fn finish(self, out: &mut ContainerWriter, nodes: u32) -> Result<()> {
        out.end_section(sections::BOARDS);
        self.runs.finish(out, sections::RUNS, nodes)?;
        self.extra_boards.finish(out, sections::EXTRA_BOARDS)?;
        self.extras.finish(out, sections::EXTRAS, nodes)
    }
}
