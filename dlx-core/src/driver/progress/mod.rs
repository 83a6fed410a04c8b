//! How large a search is, and how much of it is left.

pub(crate) mod estimate;
pub(crate) mod meter;
pub(crate) mod probe;
pub(crate) mod report;
