//! `dlx symmetries`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use dlx_core::{SearchError, SymmetryError};
use serde_json::{Map, Value, json};

use super::solve::GivenFlags;
use crate::exit::Exit;
use crate::flags::{RunFlags, parse_seconds};
use crate::input::{ProblemFlags, problem_path};
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  dlx symmetries puzzle.dlx
  dlx symmetries puzzle.dlx | head -1 > one.json; dlx solve puzzle.dlx --invariant-under one.json

Every symmetry is a product of the maps that are printed. The last line says how many there are.";

/// Find the symmetries of an exact-cover problem
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// The problem; - or nothing reads stdin
    file: Option<PathBuf>,

    #[command(flatten)]
    input: ProblemFlags,

    #[command(flatten)]
    givens: GivenFlags,

    /// Give up after this long (90, 5m, 2h), with exit status 124
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "10")]
    time_limit: Duration,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (path, flags) = (problem_path(args.file.as_deref())?, RunFlags::default());
    flags.protect(&[&[("the problem", path)], &args.givens.files()[..]].concat())?;
    let problem = args.input.read(path, None)?;
    let [required, forbidden] = args.givens.options(&problem)?;
    let search = problem.search().require(required).forbid(forbidden).time_limit(args.time_limit);
    let phase = flags.announce("looking for symmetries");
    let symmetries = search.symmetries()?;
    drop(phase);
    let mut output = Output::open(None)?;
    for symmetry in &symmetries.generators {
        let moves = symmetry.moves(&problem).map(|(item, image)| (item.clone(), json!(image)));
        output.record(&json!({ "map": Map::<String, Value>::from_iter(moves) }))?;
    }
    let order = symmetries.order.ok_or(SearchError::Symmetry(SymmetryError::GaveUp))?;
    output.record(&json!({ "order": order }))?;
    Ok(Exit::Finished)
}
