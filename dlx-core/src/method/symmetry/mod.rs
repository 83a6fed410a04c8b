//! What is done with symmetries: quicker counts, invariant solutions, and classes.

pub(super) mod action;
mod burnside;
pub(crate) mod classes;
mod fold;
pub(crate) mod invariant;
pub(super) mod repeater;
mod settings;
