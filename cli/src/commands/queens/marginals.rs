//! `dlx queens --marginals`.

use anyhow::Result;
use dlx_core::{Count, Search};
use nqueens_cover::BoardTree;
use serde::Serialize;

use super::Args;
use crate::exit::Exit;
use crate::flags::Format;
use crate::output::OnBoard;
use crate::runner::Runner;

#[derive(Serialize)]
struct Record<'c> {
    count: &'c Count,
    squares: Vec<&'c [Count]>,
}

/// Prints those of one board, or adds them to the `heat_maps`.
pub fn run(
    args: &Args,
    n: usize,
    search: Search<'_, BoardTree>,
    runner: &mut Runner<'_>,
    heat_maps: &mut Vec<(Count, Vec<Count>)>,
) -> Result<Exit> {
    let summary = runner.marginals(search)?;
    match (&summary.marginals, args.format) {
        (Some(squares), Format::Json) => {
            let record =
                Record { count: &summary.count, squares: squares.chunks(n.max(1)).collect() };
            runner.print_record(&OnBoard { n: Some(n), piece: args.piece_name(), record })?;
        }
        (Some(squares), Format::Board) => runner.print_result(grid(squares, n))?,
        (Some(squares), Format::Svg) => heat_maps.push((summary.count.clone(), squares.clone())),
        (None, _) => {}
    }
    runner.print_summary(&summary)
}

/// A square that never has a queen is a dot.
fn grid(squares: &[Count], n: usize) -> String {
    let width = squares.iter().max().map_or(1, |most| most.to_string().len());
    let label = |count: &Count| {
        if *count == 0 { format!("{:>width$}", ".") } else { format!("{count:>width$}") }
    };
    let rows =
        squares.chunks(n.max(1)).map(|row| Vec::from_iter(row.iter().map(label)).join(" ") + "\n");
    String::from_iter(rows) + "\n"
}
