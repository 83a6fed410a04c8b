//! The flags about costs.

use anyhow::Result;
use dlx_core::{Cost, Costed, Cover, Search};

use super::print::Printer;
use crate::exit::Exit;
use crate::runner::Runner;

#[derive(clap::Args)]
#[command(next_help_heading = "Costs")]
pub struct CostFlags {
    /// The K cheapest solutions, in rising order of cost; with no costs, each option costs 1
    #[arg(long, value_name = "K", conflicts_with_all = ["count", "limit", "random", "sample", "one", "explain", "unique", "estimate", "checkpoint", "shard"])]
    cheapest: Option<usize>,

    /// Only the solutions that cost at most C
    #[arg(long, value_name = "C", allow_hyphen_values = true, conflicts_with_all = ["explain", "unique", "checkpoint", "shard"])]
    max_cost: Option<Cost>,
}

impl CostFlags {
    pub fn are_used(&self) -> bool {
        self.cheapest.is_some() || self.max_cost.is_some()
    }

    /// Runs a search, with these flags if any are given.
    pub fn run<F: Costed>(
        &self,
        search: Search<'_, F>,
        printer: &Printer<'_>,
        style: &str,
        runner: &mut Runner<'_>,
    ) -> Result<Exit> {
        let print = |cover: &Cover, text: &mut Vec<u8>| printer.print(cover, None, text);
        runner.scope =
            self.max_cost.map(|cost| format!(" that costs at most {cost}")).unwrap_or_default();
        match (self.cheapest, self.max_cost) {
            (Some(solutions), max_cost) => runner.cheapest(search, solutions, max_cost, print),
            (None, Some(cost)) => {
                let search =
                    runner.prepare(search, "pricing the items", |search| search.max_cost(cost))?;
                runner.run(search, style, print)
            }
            (None, None) => runner.run(search, style, print),
        }
    }
}
