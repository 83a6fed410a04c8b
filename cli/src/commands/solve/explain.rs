//! `dlx solve --explain`.

use anyhow::Result;
use dlx_core::{ExactCover, Explanation, Problem, Search};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::exit::{Exit, note, warn};
use crate::flags::RunFlags;
use crate::progress::PhaseLine;
use crate::runner::Runner;

#[derive(Serialize)]
#[serde(tag = "reason", rename_all = "lowercase")]
enum Record<'a> {
    Weights { modulus: Option<String>, weights: Map<String, Value> },
    Conflict { items: Vec<&'a str>, required: &'a [usize], minimal: bool },
    Solvable { options: &'a [usize] },
}

pub fn run(
    problem: &Problem,
    search: Search<'_, ExactCover>,
    flags: &RunFlags,
    runner: &mut Runner<'_>,
) -> Result<Exit> {
    let phase =
        PhaseLine::new(flags.progress.unwrap_or_default(), "looking for a reason".to_owned());
    let explanation = runner.limit(search).explanation()?;
    drop(phase);
    let name = |item: usize| problem.primary_items()[item].as_str();
    let record = match &explanation {
        Explanation::Solvable(cover) => Record::Solvable { options: cover.options() },
        Explanation::Weights(proof) => Record::Weights {
            modulus: proof.modulus.map(|modulus| modulus.to_string()),
            weights: proof
                .items
                .iter()
                .map(|&(k, w)| (name(k).into(), w.to_string().into()))
                .collect(),
        },
        Explanation::Conflict { items, required, minimal, .. } => Record::Conflict {
            items: items.iter().map(|&item| name(item)).collect(),
            required,
            minimal: *minimal,
        },
        _ => {
            warn(explanation.explain(problem));
            return Ok(Exit::OutOfTime.unless_signalled());
        }
    };
    runner.output.record(&record)?;
    note(explanation.explain(problem));
    Ok(Exit::Finished.unless_signalled())
}
