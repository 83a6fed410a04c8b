//! The symmetries of a matrix: finding them, checking them, and the groups that they generate.

pub(crate) mod error;
pub(crate) mod finder;
pub(crate) mod graph;
pub(crate) mod group;
pub(crate) mod map;
mod partition;
pub(crate) mod quotient;
pub(crate) mod renaming;
