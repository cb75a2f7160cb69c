//! Choosing and writing the packed boards of a segment.

use super::{Prepared, Settings};
use crate::engine::{ContainerWriter, IntervalsWriter, Result, Spool};
use crate::go::Size;
use crate::store::records::{Pointer, Run, sections};

/// Regular boards go straight into the open section of the file; the rest waits.
#[derive(Debug)]
pub(super) struct BoardsWriter {
    stride: u32,
    /// The size of the run's boards, and the node at which a game would continue it.
    run: Option<(Size, u32)>,
    runs: IntervalsWriter<{ Run::LEN }, { Run::STEP }>,
    extra_boards: Spool,
    extras: IntervalsWriter<{ Pointer::LEN }, { Pointer::STEP }>,
}

impl BoardsWriter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            stride: settings.stride.get().into(),
            run: None,
            runs: IntervalsWriter::new(settings.spool()),
            extra_boards: settings.spool(),
            extras: IntervalsWriter::new(settings.spool()),
        }
    }

    /// Adds a game whose root is the node `first_node`.
    pub fn add(&mut self, out: &mut ContainerWriter, game: &Prepared, first_node: u32) -> Result<()> {
        let size = game.bytes.size;
        let first_record = first_node.div_ceil(self.stride);
        if self.run.replace((size, first_node + game.node_count())) != Some((size, first_node)) {
            self.runs.push(&Run { first_node, first_record, offset: out.offset(), size }.encode())?;
        }
        for node in (first_record * self.stride - first_node..game.node_count()).step_by(self.stride as usize)
        {
            out.write(game.packed(node))?;
        }
        for &node in game.restarts.iter().filter(|&node| !(first_node + node).is_multiple_of(self.stride)) {
            self.extras
                .push(&Pointer { node: first_node + node, offset: self.extra_boards.len() }.encode())?;
            self.extra_boards.write(game.packed(node))?;
        }
        Ok(())
    }

    pub fn finish(self, out: &mut ContainerWriter, nodes: u32) -> Result<()> {
        out.end_section(sections::BOARDS);
        self.runs.finish(out, sections::RUNS, nodes)?;
        self.extra_boards.finish(out, sections::EXTRA_BOARDS)?;
        self.extras.finish(out, sections::EXTRAS, nodes)
    }
}
