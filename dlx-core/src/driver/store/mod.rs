//! What a run keeps on disk.

pub(crate) mod checkpoint;
pub mod files;
pub(crate) mod snapshot;
