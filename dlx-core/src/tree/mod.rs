//! Any search tree: how it is walked, paused, sampled, and cut into pieces and shards.

pub(crate) mod cursor;
pub(crate) mod dice;
pub(crate) mod forest;
pub(crate) mod job;
pub(crate) mod marginals;
pub(crate) mod method;
pub(crate) mod piece;
pub(crate) mod plan;
pub(crate) mod shard;
pub(crate) mod sink;
pub(crate) mod stack;
pub(crate) mod survey;
pub(crate) mod tally;
pub(crate) mod toolkit;
pub(crate) mod walker;
