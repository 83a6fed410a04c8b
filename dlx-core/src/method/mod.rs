//! The methods that compete with the walk of an exact-cover tree, or help it. `list.rs` names them all.

pub(crate) mod cheapest;
pub(crate) mod combination;
pub(crate) mod deferred;
mod existence;
pub(crate) mod finding;
pub(crate) mod fold;
mod forest;
pub(crate) mod list;
pub(crate) mod nested;
mod parts;
mod proofs;
mod requiring;
pub(crate) mod signs;
pub(crate) mod subject;
mod subtrees;
mod sweep;
mod trial;
