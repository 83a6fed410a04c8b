//! The `dlx` program: exact cover and n-queens from the terminal.

mod commands;
mod exit;
mod flags;
mod help;
mod input;
mod output;
mod progress;
mod runner;
mod series;
mod signals;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{
    conflicts, inspect, manual, merge, necklaces, pack, queens, solve, symmetries, trace, verify,
};
use crate::exit::Exit;

/// Exact cover by dancing links, packing puzzles, and the n-queens problem.
///
/// Results go to stdout, one JSON object a line. Progress and warnings go to stderr. Rows, columns
/// and options count from 0.
#[derive(Parser)]
#[command(name = "dlx", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  dlx queens 12 --symmetry 90    The solutions that a quarter turn leaves unchanged
  dlx solve puzzle.dlx --count   The number of exact covers of your own problem
  dlx pack --board 6x10 --pieces pentominoes --one --format board

Exit status: 0 finished, 1 failed while running, 2 bad arguments or input, 124 out of time,
128 plus its number after a signal (130 for Ctrl-C).";

#[derive(Subcommand)]
enum Command {
    Queens(queens::Args),
    Solve(solve::Args),
    Pack(pack::Args),
    Symmetries(symmetries::Args),
    Verify(verify::Args),
    Merge(merge::Args),
    Trace(trace::Args),
    Conflicts(conflicts::Args),
    Inspect(inspect::Args),
    Necklaces(necklaces::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Queens(args) => queens::run(args),
        Command::Solve(args) => solve::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Symmetries(args) => symmetries::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Trace(args) => trace::run(&args),
        Command::Conflicts(args) => conflicts::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Necklaces(args) => necklaces::run(&args),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::man(&args),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| Exit::report(&error)).code())
}
