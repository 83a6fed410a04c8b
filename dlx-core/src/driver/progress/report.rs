//! What a running search tells its caller.

use crate::count::Count;

/// A report on a running search.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Progress {
    /// The estimated share of the work that is done. It never falls, and is 1 only at the end.
    pub fraction: f64,
    /// The solutions so far.
    pub count: Count,
    /// The nodes so far.
    pub nodes: Count,
    /// The seconds so far, with those of the runs that this one resumes.
    pub elapsed: f64,
    /// The estimated seconds left, once there is anything to go by.
    pub eta: Option<f64>,
}
