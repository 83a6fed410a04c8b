//! What is done with a position: listing and counting its solutions, and the choice of how.

pub(crate) mod choose;
pub(crate) mod cover;
pub(crate) mod exact_cover;
pub(crate) mod explain;
mod handover;
pub(crate) mod iterator;
pub(crate) mod memo;
pub(crate) mod observed;
mod refuter;
#[cfg(test)]
mod tests;
