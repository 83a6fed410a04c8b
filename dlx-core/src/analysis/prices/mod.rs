//! Lower bounds on the cost of a cover, from a price for each item.
//!
//! An option's *surplus* is its cost less its items' prices. A cover that has each item exactly once costs
//! the sum of the prices, plus its options' surpluses. That holds for any prices at all, so floats may
//! suggest them, and whatever is concluded from them is worked out in integers.

pub(crate) mod cliques;
pub(crate) mod exact;
mod factors;
pub(crate) mod farkas;
mod markowitz;
mod program;
pub(crate) mod relaxation;
pub(crate) mod remainder;
mod simplex;
mod volume;
