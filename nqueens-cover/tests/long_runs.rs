//! Estimates and checkpoints of every kind of search, on clocks that the tests set.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use dlx_core::driver::Forest;
use dlx_core::{Backend, Checkpoint, Engine, Search, Status};
use nqueens_cover::{ConflictTables, Equivalence, Queens, Symmetry};

/// A clock that gains `tick` each time that it is read.
fn ticking(tick: Duration) -> impl Fn() -> Duration + Send + Sync {
    let ticks = AtomicU64::new(0);
    move || tick * ticks.fetch_add(1, Relaxed) as u32
}

/// Counts under ever longer time limits, at least one of which must end a run midway.
fn count_in_stages<F: Forest>(search: impl Fn() -> Search<'static, F>) -> u128 {
    let (folder, mut has_stopped_midway) = (tempfile::tempdir().unwrap(), false);
    for stage in 0.. {
        let search = search().clock(ticking(Duration::from_millis(1))).threads(1 + stage % 3);
        let search = search.time_limit(Duration::from_millis(8 * (stage * stage) as u64));
        let summary =
            search.checkpoint(Checkpoint::new(folder.path().join("saved"))).count().unwrap();
        if summary.status == Status::Complete {
            assert!(has_stopped_midway);
            return summary.count.to_u128().unwrap();
        }
        has_stopped_midway |= summary.nodes != 0;
    }
    unreachable!()
}

#[test]
fn every_kind_of_count_resumes_from_the_middle() {
    for (queens, count) in [
        (Queens::new(13).engine(Engine::Bits), 73_712),
        (Queens::new(14).unique(Equivalence::Dihedral), 45_752),
        (Queens::new(22).symmetry(Symmetry::Half), 1_250_692),
        (Queens::new(44).symmetry(Symmetry::Quarter), 1_261_588_480),
        (Queens::new(19).torus(true), 820_496),
    ] {
        assert_eq!(count_in_stages(|| queens.search().unwrap()), count, "{queens:?}");
    }
    assert_eq!(count_in_stages(|| ConflictTables::search(13, Backend::Auto).unwrap()), 73_712);
}

#[test]
fn estimates_are_within_their_errors() {
    for (queens, truth) in [
        (Queens::new(12).engine(Engine::Bits), 14_200.0),
        (Queens::new(14), 365_596.0),
        (Queens::new(11).engine(Engine::Bits).unique(Equivalence::Dihedral), 341.0),
    ] {
        let search = queens.search().unwrap().clock(ticking(Duration::from_micros(30)));
        let estimate = search.estimate().unwrap();
        let error = estimate.solutions_error;
        assert!((estimate.solutions - truth).abs() < 5.0 * error && error < truth, "{estimate:?}");
    }
}
