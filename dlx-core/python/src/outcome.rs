//! How a search ended and how far it has got, as dicts. Counts and costs are decimal strings.

use dlx_core::{CostBounds, Count, Explanation, Progress, Status, Summary, Symmetries};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::problem::Problem;
use crate::puzzle::numbers_of;

pub enum Outcome {
    Ended(Box<Summary>),
    /// A plain listing has no summary.
    Listed,
    Explained(Explanation),
    Symmetries(Symmetries),
    /// The search for symmetries that had to come first gave up.
    GaveUp,
}

impl Outcome {
    /// `is_whole` says whether it is all that was asked for.
    pub fn to_dict<'py>(&self, py: Python<'py>, problem: &Problem) -> PyResult<Bound<'py, PyDict>> {
        let (dict, core) = (PyDict::new(py), &problem.core);
        let is_whole = match self {
            Self::Ended(summary) => {
                dict.set_item("is_out_of_memory", summary.status == Status::Memory)?;
                add_counts(&dict, &summary.count, summary.costs)?;
                add_marginals(&dict, summary, problem)?;
                matches!(summary.status, Status::Complete | Status::Limit)
            }
            Self::Explained(explanation) => {
                dict.set_item("text", explanation.explain(core))?;
                match problem.model.as_ref().and_then(|model| model.reason(explanation)) {
                    Some(reason) => {
                        dict.set_item(
                            "reason",
                            (reason.to_string(), reason.words(), reason.svg()),
                        )?;
                        true
                    }
                    None => add_explanation(&dict, explanation, problem)?,
                }
            }
            Self::Symmetries(Symmetries { generators, order, .. }) => {
                let maps = generators.iter().map(|map| {
                    map.moves(core).map(|(from, to)| (from.bind(py), to.bind(py))).into_py_dict(py)
                });
                dict.set_item("generators", maps.collect::<PyResult<Vec<_>>>()?)?;
                dict.set_item("order", order.as_ref().map(Count::to_string))?;
                order.is_some()
            }
            Self::Listed => true,
            Self::GaveUp => false,
        };
        dict.set_item("is_whole", is_whole)?;
        Ok(dict)
    }
}

pub fn progress_to_dict<'py>(py: Python<'py>, progress: &Progress) -> PyResult<Bound<'py, PyDict>> {
    let dict = [
        ("fraction", Some(progress.fraction)),
        ("elapsed", Some(progress.elapsed)),
        ("eta", progress.eta),
    ]
    .into_py_dict(py)?;
    add_counts(&dict, &progress.count, progress.costs)?;
    Ok(dict)
}

fn add_counts(dict: &Bound<'_, PyDict>, count: &Count, costs: Option<CostBounds>) -> PyResult<()> {
    let CostBounds { best, bound, .. } = costs.unwrap_or_default();
    dict.set_item("best", best.map(|cost| cost.to_string()))?;
    dict.set_item("bound", bound.map(|cost| cost.to_string()))?;
    dict.set_item("count", count.to_string())
}

/// Those of a puzzle are its cells, each with its pieces, and its heat map as text and SVG if that can be drawn.
fn add_marginals(dict: &Bound<'_, PyDict>, summary: &Summary, problem: &Problem) -> PyResult<()> {
    let Some(marginals) = &summary.marginals else { return Ok(()) };
    let Some((map, model)) =
        problem.model.as_ref().and_then(|it| it.heat_map(summary).zip(Some(it)))
    else {
        return dict.set_item("marginals", Vec::from_iter(marginals.iter().map(Count::to_string)));
    };
    let cells = map.cells().map(|cell| {
        let pieces = Vec::from_iter(cell.pieces().map(|(name, count)| (name, count.to_string())));
        (numbers_of(cell.cell(), model), pieces)
    });
    dict.set_item("marginals", Vec::from_iter(cells))?;
    dict.set_item("pictures", map.text(false).ok().zip(map.svg().ok()))
}

/// Returns whether it explains anything.
fn add_explanation(
    dict: &Bound<'_, PyDict>,
    explanation: &Explanation,
    problem: &Problem,
) -> PyResult<bool> {
    let items =
        Vec::from_iter(problem.core.primary_items().iter().chain(problem.core.secondary_items()));
    let item = |&item: &usize| items[item].bind(dict.py());
    let named = |weights: &[(usize, i64)]| {
        weights.iter().map(|(place, weight)| (item(place), weight)).into_py_dict(dict.py())
    };
    match explanation {
        Explanation::Solvable(cover) => dict.set_item("cover", cover.options())?,
        Explanation::Weights(proof) => {
            dict.set_item("weights", named(&proof.items)?)?;
            dict.set_item("modulus", proof.modulus)?;
        }
        Explanation::Shortage(proof) => dict.set_item("weights", named(&proof.items)?)?,
        Explanation::Conflict { items, required, minimal, .. } => {
            dict.set_item("items", Vec::from_iter(items.iter().map(item)))?;
            dict.set_item("required", required)?;
            dict.set_item("minimal", minimal)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}
