//! Runs a search: in the order of its tree and on many threads, or by random draws.

mod crew;
pub(super) mod goal;
pub(super) mod ordered;
mod outlet;
mod oversight;
mod queue;
pub(super) mod random;
mod ranks;
pub(super) mod samples;
