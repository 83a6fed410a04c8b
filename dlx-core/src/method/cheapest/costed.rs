//! The searches whose solutions have costs.

use crate::driver::tree::forest::Listing;
use crate::method::cover::Cover;
use crate::method::exact_cover::ExactCover;
use crate::method::symmetry::invariant::Invariant;

/// A forest whose solutions have costs: [`ExactCover`] or [`Invariant`]. No other can implement it.
pub trait Costed: Listing<Solution = Cover> + OfOptions {}

impl Costed for ExactCover {}

impl Costed for Invariant {}

/// It is not exported, which seals [`Costed`].
pub trait OfOptions {
    /// The problem whose options are this forest's words.
    fn exact_cover(&self) -> &ExactCover;
}

impl OfOptions for ExactCover {
    fn exact_cover(&self) -> &ExactCover {
        self
    }
}

impl OfOptions for Invariant {
    fn exact_cover(&self) -> &ExactCover {
        &self.orbits
    }
}
