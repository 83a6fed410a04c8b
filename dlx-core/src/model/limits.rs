//! The largest problem that can be built, and the largest group. The engines index with 32 bits.

/// The most items in a problem.
pub const MAX_ITEMS: usize = 50_000_000;
/// The most options in a problem.
pub const MAX_OPTIONS: usize = 100_000_000;
/// The most entries, summed over all options.
pub const MAX_ENTRIES: usize = 1_000_000_000;
/// The most digits in the cost of an option, when it is written with as many decimals as the finest has.
pub const MAX_COST_DIGITS: usize = 28;
/// The most symmetries by which solutions can be sorted into classes.
pub const MAX_SYMMETRIES: usize = 500_000;
