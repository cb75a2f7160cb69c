//! Taking the values of another store.

use std::collections::BTreeMap;

use super::{Explored, Value};
use crate::analysis::Evaluation;
use crate::engine;
use crate::filter::Filter;
use crate::go::{Size, Symmetry, mix};
use crate::store::{MergeReport, Result, Segment, State, Store, Writer, sections};

/// What becomes of a value here when the source of a merge has one too.
pub(crate) enum Clash<'a> {
    Keep,
    Replace,
    Combine(&'a mut dyn FnMut(&Explored<'_>, Value<'_>) -> Vec<u8>),
}

impl Segment {
    /// The [marks](mark) of the merges whose values have been taken.
    pub fn merged(&self) -> engine::Result<&[u8]> {
        self.file.whole(self.file.section(sections::MERGED))
    }
}

impl State {
    pub fn add_merged(&mut self, marks: &[u8]) -> Result<()> {
        if marks.is_empty() { Ok(()) } else { Ok(self.builder()?.merged.write(marks)?) }
    }
}

/// Stands for the values of one size that a commit has. Its segments never change, and their ids are random.
fn mark(source: &Store, size: Size) -> [u8; 8] {
    let start = u64::from(size.columns()) << 8 | u64::from(size.rows());
    source.value_layers().0.iter().fold(start, |hash, layer| mix(hash ^ layer.file.id())).to_le_bytes()
}

impl Writer {
    /// `ours` must have the marks of all earlier merges.
    pub(crate) fn merge_values(
        &self,
        ours: &Store,
        source: &Store,
        filter: &Filter,
        mut clash: Clash<'_>,
        report: &mut MergeReport,
    ) -> Result<()> {
        let marks =
            ours.segments().iter().map(|segment| segment.merged()).collect::<engine::Result<Vec<_>>>()?;
        // For each size that has come, whether it had in an earlier merge.
        let mut sizes = BTreeMap::new();
        for theirs in source.explored() {
            let theirs = theirs?;
            let size = theirs.position.board.size();
            if !filter.keeps_positions_of(size) {
                report.values_left_out += 1;
                continue;
            }
            let is_repeated = *sizes.entry(size).or_insert_with(|| {
                let own = mark(source, size);
                marks.iter().any(|marks| marks.as_chunks().0.contains(&own))
            });
            self.update_in(&theirs.position, &theirs.context, |ours| {
                let is_taken = !is_repeated || matches!(clash, Clash::Replace);
                let Some(ours) = ours else {
                    report.values += u64::from(is_taken);
                    return is_taken.then(|| theirs.value.to_vec());
                };
                // Two evaluations are no conflict, whatever the caller says of other values.
                if let Some(offered) = theirs.evaluation()
                    && let Some(known) =
                        Evaluation::read(size, theirs.position.to_play, &theirs.context, &ours)
                {
                    let is_better = offered.visits > known.visits;
                    report.values_changed += u64::from(is_better);
                    return is_better.then(|| theirs.value.to_vec());
                }
                let differs = ours.bytes != theirs.value;
                report.value_conflicts += u64::from(differs);
                let new = match &mut clash {
                    Clash::Replace if differs || ours.symmetry != Symmetry::IDENTITY => {
                        Some(theirs.value.to_vec())
                    }
                    Clash::Combine(combine) if is_taken => Some(combine(&theirs, ours)),
                    _ => None,
                };
                report.values_changed += u64::from(new.is_some());
                new
            })?;
        }
        let new = sizes
            .into_iter()
            .filter(|&(_, is_repeated)| !is_repeated)
            .flat_map(|(size, _)| mark(source, size));
        let new: Vec<u8> = new.collect();
        self.change(|state| state.add_merged(&new))
    }
}
