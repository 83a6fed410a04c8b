//! `dlx verify`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dlx_core::verify::Verifier;
use dlx_core::{Cost, Problem};
use serde_json::{Value, json};

use super::solve::entries_of;
use crate::exit::{Exit, say, warn};
use crate::input::{ProblemFlags, expect_piped, is_stdin, records};
use crate::output::Output;

/// Check the solution lines on stdin against a problem
///
/// It names the first one that is wrong or repeated, and exits with 1. The check shares no code with
/// the search. It cannot tell whether a solution is missing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx solve puzzle.dlx | dlx verify puzzle.dlx")]
#[group(skip)]
pub struct Args {
    /// The problem
    file: PathBuf,

    #[command(flatten)]
    input: ProblemFlags,
}

pub fn run(args: &Args) -> Result<Exit> {
    ensure!(!is_stdin(&args.file), "the solutions come on stdin, so the problem must be a file");
    expect_piped("solution lines on stdin")?;
    let problem = args.input.read(&args.file, None)?;
    let mut verifier = Verifier::new(&problem);
    let mut seen: HashMap<Box<[u32]>, usize> = HashMap::new();
    for record in records(Path::new("-"))? {
        let record = record?;
        if record.is_summary() {
            continue;
        }
        ensure!(
            !record.fields.contains_key("queens"),
            "{}: this is a board, not a cover; `dlx inspect` checks boards",
            record.place
        );
        let options = record.numbers("options")?;
        let flaw = verifier.check(&options).err().map(|flaw| flaw.to_string()).or_else(|| {
            let expected =
                || options.iter().map(|&option| entries_of(&problem, option)).collect::<Value>();
            let is_wrong = record.fields.get("cover").is_some_and(|cover| *cover != expected());
            is_wrong.then(|| "its \"cover\" is not what its \"options\" hold".to_owned())
        });
        let flaw = flaw.or_else(|| wrong_cost(&problem, &options, record.fields.get("cost")?));
        let flaw = flaw.or_else(|| {
            let mut set: Box<[u32]> = options.iter().map(|&option| option as u32).collect();
            set.sort_unstable();
            seen.insert(set, record.line).map(|earlier| format!("it repeats line {earlier}"))
        });
        if let Some(flaw) = flaw {
            say(format_args!("error: {}: {flaw}", record.place));
            return Ok(Exit::Failed);
        }
    }
    if seen.is_empty() {
        warn("stdin held no solution lines");
    }
    Output::stdout().record(&json!({ "verified": seen.len().to_string() }))?;
    Ok(Exit::Finished)
}

fn wrong_cost(problem: &Problem, options: &[usize], stated: &Value) -> Option<String> {
    let text = stated.as_str().map_or_else(|| stated.to_string(), str::to_owned);
    let cost = problem.cost_of(options);
    (text.parse::<Cost>() != Ok(cost))
        .then(|| format!("its \"cost\" is {text}, but its options cost {cost}"))
}
