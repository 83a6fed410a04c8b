//! Any search tree: how it is walked, paused, and cut into pieces and shards.

pub(crate) mod census;
pub(crate) mod clock;
pub(crate) mod dice;
pub(crate) mod draws;
pub(crate) mod folds;
pub(crate) mod forest;
pub(crate) mod job;
pub(crate) mod piece;
pub(crate) mod plan;
pub(crate) mod shard;
pub(crate) mod sink;
pub(crate) mod stack;
pub(crate) mod tally;
pub(crate) mod walker;
