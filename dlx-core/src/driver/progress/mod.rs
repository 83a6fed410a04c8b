//! How large a search is, and how much of it is left.

pub(crate) mod contest;
pub(crate) mod estimate;
pub(crate) mod meter;
pub(crate) mod pace;
pub(crate) mod pool;
pub(crate) mod refold;
pub(crate) mod report;
pub(crate) mod scout;
pub(crate) mod sliced;
pub(crate) mod survey;
