//! What a problem is: its names, its matrix of numbers, and the givens on it.

pub(crate) mod assembly;
pub(crate) mod builder;
pub(crate) mod cost;
pub(crate) mod givens;
pub(crate) mod index;
pub mod limits;
pub(crate) mod matrix;
pub(crate) mod problem;
pub(crate) mod subproblem;
