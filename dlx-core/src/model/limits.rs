//! The largest problem that can be built. The engines index with 32 bits.

/// The most items in a problem.
pub const MAX_ITEMS: usize = 50_000_000;
/// The most options in a problem.
pub const MAX_OPTIONS: usize = 100_000_000;
/// The most entries, summed over all options.
pub const MAX_ENTRIES: usize = 1_000_000_000;
