//! What a running search tells its caller.

use crate::count::Count;
use crate::model::cost::Cost;

/// A report on a running search.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Progress {
    /// The share of the job's time that is behind it, with earlier runs and any limit taken into
    /// account. It never falls, is 1 only at the end, and errs low while `eta` is `None`.
    pub fraction: f64,
    /// The solutions so far.
    pub count: Count,
    /// The nodes so far.
    pub nodes: Count,
    /// The seconds so far, with those of the runs that this one resumes.
    pub elapsed: f64,
    /// The seconds left, if they are known to within a factor of ten.
    pub eta: Option<f64>,
    /// Only in a search for the [cheapest](crate::Search::cheapest).
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub costs: Option<CostBounds>,
}

/// What is known of the least cost of any solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CostBounds {
    /// That of the cheapest so far, if there is one.
    pub best: Option<Cost>,
    /// No solution costs less. `None` once it is known that there is none.
    pub bound: Option<Cost>,
}

/// What a run is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Opening the checkpoint and the output, and building the data structures.
    Preparing,
    /// Cutting the tree into shards.
    Splitting,
    /// Searching, with reports of [`Progress`].
    Searching,
    /// Finding prices for the items, before a search for the cheapest.
    Pricing,
}
