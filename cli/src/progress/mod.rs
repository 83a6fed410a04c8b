//! Progress on stderr: a bar, plain lines or JSON.

mod display;
mod numbers;
mod phase;
mod screen;

pub use display::Display;
pub use numbers::{cost_bounds, roughly, rounded, span};
pub use phase::PhaseLine;
pub use screen::ProgressStyle;
