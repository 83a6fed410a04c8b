//! What is done with a position: listing and counting its solutions, and the choice of how.

mod attempt;
mod candidate;
pub(crate) mod cheapest;
pub(crate) mod choose;
pub(crate) mod cover;
pub(crate) mod exact_cover;
pub(crate) mod explain;
mod guide;
mod handover;
pub(crate) mod iterator;
pub(crate) mod memo;
pub(crate) mod observed;
mod order;
mod product;
mod refuter;
mod signs;
mod solver;
mod splitter;
mod standings;
mod structure;
mod sweep;
mod sweep_or_signs;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;
mod trial;
