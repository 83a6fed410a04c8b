//! The searches whose solutions have costs.

use crate::driver::tree::forest::Listing;
use crate::method::cover::Cover;
use crate::method::exact_cover::ExactCover;
use crate::method::symmetry::invariant::Invariant;

/// A forest whose solutions have costs: [`ExactCover`] or [`Invariant`].
pub trait Costed: Listing<Solution = Cover> {
    /// The problem whose options are this forest's words.
    #[doc(hidden)]
    fn exact_cover(&self) -> &ExactCover;
}

impl Costed for ExactCover {
    fn exact_cover(&self) -> &ExactCover {
        self
    }
}

impl Costed for Invariant {
    fn exact_cover(&self) -> &ExactCover {
        &self.orbits
    }
}
