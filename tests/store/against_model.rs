//! Random sequences of operations, after which a store must answer as the naive model does.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::common::{INDEXES, Layout, Rng, STRIDES, Shape};
use crate::model::{Operation, Reached, Run, Setting};
use crate::simulated::Simulated;

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for a longer run or another one.
pub fn seeded_runner(seed: u64, cases: u32) -> TestRunner {
    let mut config =
        ProptestConfig { failure_persistence: None, max_shrink_iters: 300, ..Default::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(seed);
    }
    TestRunner::new(config)
}

/// Runs the cases, each with a random setting that `adjust` may change, and says what each reached.
fn run_cases(seed: u64, mix: &[Operation], adjust: impl Fn(Setting) -> Setting) -> Vec<Reached> {
    let mut runner = seeded_runner(seed, 20);
    let seed = || any::<u64>().no_shrink();
    let steps = prop::collection::vec((prop::sample::select(mix.to_vec()), seed()), 0..70);
    let reached = RefCell::new(Vec::new());
    let outcome = runner.run(&(seed(), steps), |(seed, steps)| {
        let rng = &mut Rng::new(seed);
        let setting = adjust(Setting::random(rng));
        let mut run = Run::new(Simulated::default().vfs(), "store".as_ref(), setting, rng);
        steps.into_iter().for_each(|(operation, seed)| run.apply(operation, &mut Rng::new(seed)));
        run.apply(Operation::Commit, rng);
        reached.borrow_mut().push(run.reached);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    reached.into_inner()
}

/// A run that never came to the hard places would prove little.
#[track_caller]
fn assert_thorough(runs: &[Reached]) {
    let total = |count: fn(&Reached) -> usize| runs.iter().map(count).sum::<usize>();
    let counts = [
        ("merges", total(|run| run.merges)),
        ("summaries", total(|run| run.summaries)),
        ("removals under summaries", total(|run| run.removals_under_summaries)),
        ("copies linked by an import", total(|run| run.copies as usize)),
        ("games replaced", total(|run| run.replaced as usize)),
        ("nodes of opening trees", total(|run| run.tree_nodes[0] as usize)),
        ("nodes of corner trees", total(|run| run.tree_nodes[1] as usize)),
        ("comments near patterns", total(|run| run.pattern_comments as usize)),
    ];
    assert!(counts.iter().all(|&(_, count)| count > 0), "{counts:?}");
    let layouts = || runs.iter().flat_map(|run| &run.layouts);
    assert!(STRIDES.iter().all(|&stride| layouts().any(|layout| layout.stride == stride)));
    assert!(INDEXES.iter().all(|&index| layouts().any(|layout| layout.index == index)));
}

#[test]
#[ignore = "long"]
fn in_every_layout_with_whole_keys_and_short_ones_and_games_that_crowd() {
    for (number, layout) in Layout::all(&STRIDES).into_iter().enumerate() {
        for key_bits in [40, 8] {
            let rng = &mut Rng::new(100 * number as u64 + u64::from(key_bits));
            let setting = Setting { key_bits, crowds: true, ..Setting::random(rng) };
            let mut run = Run::in_layout(Simulated::default().vfs(), "store".as_ref(), setting, layout, rng);
            use Operation::*;
            let first = [AddMany, Comment, Dedupe, Join, Commit];
            for operation in
                first.into_iter().chain([Import, Remove, Split, Edit, Alias, Merge, Commit, Compact])
            {
                run.apply(operation, rng);
            }
            assert!(run.reached.layouts.starts_with(&[layout; 3]));
        }
    }
}

#[test]
#[ignore = "long"]
fn with_the_default_options() {
    let roomy = |setting| Setting { key_bits: 40, memory: 512 << 20, max_nodes: u32::MAX, ..setting };
    assert_thorough(&run_cases(1, &Operation::MIX, roomy));
}

#[test]
#[ignore = "long"]
fn with_keys_that_collide_all_the_time() {
    assert_thorough(&run_cases(7, &Operation::MIX, |setting| Setting {
        key_bits: 8,
        max_nodes: u32::MAX,
        ..setting
    }));
}

#[test]
#[ignore = "long"]
fn with_a_budget_that_makes_everything_spill() {
    assert_thorough(&run_cases(3, &Operation::MIX, |setting| Setting {
        memory: 1 << 11,
        max_nodes: u32::MAX,
        ..setting
    }));
}

#[test]
#[ignore = "long"]
fn with_a_low_cap_on_segments() {
    let runs =
        run_cases(4, &Operation::MIX, |setting| Setting { max_nodes: setting.max_nodes.min(300), ..setting });
    assert!(runs.iter().any(|run| run.merges > 0));
}

#[test]
#[ignore = "long"]
fn with_many_corrections() {
    use Operation::*;
    #[rustfmt::skip]
    let mix = [
        Add, AddMany, Import, Import, Remove, Comment, Comment, Comment, EditComment, DeleteComment, Edit,
        EditMatching, EditMatching, Dedupe, Sync, Sync, Sync, Merge, Merge, Merge, Commit, Commit, Compact, Reopen,
        Alias, Alias,
    ];
    let runs = run_cases(11, &mix, |setting| setting);
    let total = |count: fn(&Reached) -> u64| runs.iter().map(count).sum::<u64>();
    let counts = [
        ("edits under summaries", total(|run| run.edits_under_summaries as u64)),
        ("comments handed over", total(|run| run.notes_handed_over as u64)),
        ("edits handed over", total(|run| run.edits_handed_over as u64)),
        ("copies linked by a dedupe", total(|run| run.deduped)),
        ("comments edited by a merge", total(|run| run.merged_corrections[0])),
        ("comments deleted by a merge", total(|run| run.merged_corrections[1])),
        ("games edited by a merge", total(|run| run.merged_corrections[2])),
        ("aliases from a merge", total(|run| run.merged_aliases)),
        ("files renamed", total(|run| run.renamed)),
        ("files unchanged", total(|run| run.unchanged)),
    ];
    assert!(counts.iter().all(|&(_, count)| count > 0), "{counts:?}");
}

#[test]
#[ignore = "long"]
fn with_many_copies() {
    use Operation::*;
    #[rustfmt::skip]
    let mix = [
        AddMany, Import, Import, Import, Sync, Merge, Dedupe, Join, Join, Split, Split, Remove, RemoveMatching, Edit,
        Edit, EditMatching, Comment, Commit, Commit, Commit, Compact, Reopen,
    ];
    let long_games = |setting: Setting| Setting { shape: Shape { length: 70, ..setting.shape }, ..setting };
    let runs = run_cases(8, &mix, long_games);
    let total = |count: fn(&Reached) -> u64| runs.iter().map(count).sum::<u64>();
    let counts = [
        ("copies linked by an import", total(|run| run.copies)),
        ("copies linked by a dedupe", total(|run| run.deduped)),
        ("splits", total(|run| run.splits)),
        ("copies under summaries", total(|run| run.copies_under_summaries as u64)),
    ];
    assert!(counts.iter().all(|&(_, count)| count > 10), "{counts:?}");
}

#[test]
#[ignore = "long"]
fn with_many_values() {
    use Operation::*;
    let mix = [
        Put, Put, Put, Update, Delete, Delete, Retain, Snapshot, Merge, Merge, Commit, Commit, Compact,
        Reopen,
    ];
    // Only one merge in three of another store combines values.
    let mix = [&mix[..], &[Put; 6], &[Merge; 6]].concat();
    let runs = run_cases(6, &mix, |setting| setting);
    assert!(runs.iter().any(|run| run.deleted_values > 10 && run.combined_values > 10));
}
