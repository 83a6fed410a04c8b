//! What can be learnt about a problem without searching it.

pub(crate) mod disjoint_sets;
pub(crate) mod elimination;
pub(crate) mod item_graph;
mod item_order;
pub(crate) mod parts;
pub(crate) mod pieces;
pub(crate) mod prices;
pub(crate) mod proof;
pub(crate) mod prover;
pub(crate) mod shortage;
pub(crate) mod symmetry;
pub(crate) mod weights;
