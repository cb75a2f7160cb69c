//! Batches for training. No call changes a sampler, so threads and forked processes can share one.

use okonomi::Batch;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::by_name;
use crate::failure::{Failure, Result};

#[pyclass(frozen, module = "okonomi._native")]
pub struct Sampler(pub okonomi::Sampler);

#[pymethods]
impl Sampler {
    fn positions(&self) -> u64 {
        self.0.positions()
    }

    fn side(&self, py: Python<'_>, test_share: f64, held_out: bool) -> Result<Self> {
        let side = if held_out { okonomi::Sampler::test_set } else { okonomi::Sampler::training_set };
        Ok(Self(py.detach(|| side(&self.0, test_share))?))
    }

    fn styled(
        &self,
        seed: u64,
        history: usize,
        features: Vec<String>,
        random_symmetry: bool,
        data_names_no_points: bool,
    ) -> Result<Self> {
        let sampler = self.0.clone().seed(seed).history(history).random_symmetry(random_symmetry);
        let mut sampler = sampler.data_names_no_points(data_names_no_points);
        for feature in features {
            sampler = match feature.as_str() {
                "liberties" => sampler.liberties(true),
                "legal" => sampler.legal_moves(true),
                "policy" => sampler.policy(true),
                "evaluation" => sampler.evaluation(true),
                "facts" => sampler.facts(true),
                "data" => sampler.data(true),
                _ => {
                    return Err(Failure::invalid(format!(
                        "{feature:?} is no feature: liberties, legal, policy, evaluation, facts or data"
                    )));
                }
            };
        }
        // An empty batch is refused for the same reasons as any other.
        sampler.fill_batch_at(&mut Batch::default(), &[])?;
        Ok(Self(sampler))
    }

    fn take<'py>(&self, py: Python<'py>, numbers: Vec<u64>) -> Result<Bound<'py, PyDict>> {
        filled(py, |batch| self.0.fill_batch_at(batch, &numbers))
    }

    fn shard_len(&self, shard: (u64, u64)) -> Result<u64> {
        let mut epoch = self.0.epoch(0).shard(shard.0, shard.1)?;
        // An empty batch is refused for the same reasons as any other.
        epoch.fill_batch(&mut Batch::default(), 0)?;
        Ok(epoch.positions())
    }

    fn batch<'py>(
        &self,
        py: Python<'py>,
        epoch: u64,
        shard: (u64, u64),
        start: u64,
        count: usize,
    ) -> Result<Bound<'py, PyDict>> {
        filled(py, |batch| {
            self.0.epoch(epoch).shard(shard.0, shard.1)?.starting_at(start).fill_batch(batch, count)
        })
    }
}

fn filled<T>(
    py: Python<'_>,
    fill: impl FnOnce(&mut Batch) -> okonomi::Result<T> + Send,
) -> Result<Bound<'_, PyDict>> {
    let arrays = py.detach(|| {
        let mut batch = Batch::default();
        fill(&mut batch).map(|_| batch.into_arrays())
    });
    by_name(py, arrays?)
}
