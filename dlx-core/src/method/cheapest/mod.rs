//! The cheapest solutions, and those within a budget. `docs/costs.md` describes the method.

pub(crate) mod affordable;
mod bounder;
mod budgeted;
pub(crate) mod costed;
mod cut;
mod explorer;
pub(crate) mod race;
mod shortlist;
