//! How a run is to be made, whatever it searches.

use std::num::NonZero;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::store::checkpoint::Checkpoint;
use super::tree::clock::Clock;
use super::tree::job::Signals;
use super::tree::piece::Piece;
use super::tree::shard::Shard;

#[derive(Clone, Default)]
pub(crate) struct Settings<'a> {
    /// 0 for all cores.
    pub threads: usize,
    pub time_limit: Option<Duration>,
    pub cancel: Option<&'a AtomicBool>,
    pub limit: Option<u64>,
    pub pick: Pick,
    /// The part of the tree to search, if that is neither all of it nor a shard.
    pub pieces: Option<Vec<Piece>>,
    pub checkpoint: Option<Checkpoint>,
    pub shard: Option<Shard>,
    pub seed: u64,
    pub clock: Clock,
    /// The most nodes in one job. Tests make it tiny, so that every pause and split is exercised.
    pub job_nodes: Option<u64>,
}

/// Which solutions are listed, up to the limit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Pick {
    #[default]
    First,
    /// Different ones, each from a shuffled search.
    Shuffled,
    /// Independent and uniform ones.
    Uniform,
}

impl<'a> Settings<'a> {
    pub fn thread_count(&self) -> usize {
        if self.threads == 0 { cores() } else { self.threads }
    }

    /// Starts the time limit's clock.
    pub fn signals(&self) -> Signals<'a> {
        let deadline = self.time_limit.and_then(|limit| self.clock.now().checked_add(limit));
        Signals { clock: self.clock.clone(), cancel: self.cancel, deadline, ..Signals::default() }
    }
}

pub(crate) fn cores() -> usize {
    // Asking reads several files, which would be most of the time of a small search.
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}
