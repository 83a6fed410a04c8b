//! Counts along a tree, the last levels of a count, and marginals.

use std::path::Path;

use anyhow::Result;

use super::finding::peer_seconds;
use super::{at_least, at_most};
use crate::process::{Program, best_of};
use crate::suite::{Case, Workshop};

const TREES: [&str; 4] = [
    "tree_dimers 1000 4 70 1",
    "floor_plan 2 600 4 1",
    "cubic_matchings 120 1",
    "tree_independent 200 4 70 1",
];
const FLEET: &str = "fleet 10 5 4 3 3 2";
const PATHS: [&str; 2] = ["dominoes 20 20", "y_tiles 10 30"];
const SEARCHES: [&str; 3] = ["pentominoes 6 10", "blocked_queens 16 256 1", "latin 6"];

pub fn counts(workshop: &Workshop, converter: Option<&Path>, earlier: Option<&Path>) -> Result<()> {
    for family in TREES.into_iter().chain([FLEET]).chain(PATHS).chain(SEARCHES) {
        for name in [family.to_owned(), format!("{family} shuffled")] {
            let case = workshop.family(&name)?;
            let ours = marginals(&case)?;
            if family == FLEET {
                at_most(format!("{name}: seconds"), ours, 1.0);
            } else if TREES.contains(&family) {
                at_most(format!("{name}: seconds"), ours, 0.5);
                if let Some(converter) = converter {
                    let ganak = peer_seconds(converter, "ganak", &case)?;
                    at_least(
                        format!("{name}: times as fast as Ganak's {ganak:.2} s"),
                        ganak / ours,
                        5.0,
                    );
                }
            } else if let Some(earlier) = earlier.filter(|_| PATHS.contains(&family)) {
                let count = Program::dlx("solve --count --threads 1")?.path(&case.path);
                let [ours, theirs] =
                    best_of([&|| count.run(), &|| count.clone().built_at(earlier).run()])?;
                at_most(
                    format!("{name}: time over the earlier build's"),
                    ours.seconds / theirs.seconds,
                    1.1,
                );
            }
        }
    }
    Ok(())
}

/// Returns the seconds of a count.
pub fn marginals(case: &Case) -> Result<f64> {
    let solve = Program::dlx("solve --threads 1")?.path(&case.path);
    let (count, marginals) = (solve.clone().words("--count"), solve.words("--marginals --summary"));
    let [count, marginals] = best_of([&|| count.run(), &|| marginals.run()])?;
    let what =
        format!("{}: seconds for marginals, beside a count's {:.3}", case.name, count.seconds);
    at_most(what, marginals.with_count(count.field("count")?)?.seconds, 4.0 * count.seconds + 0.1);
    Ok(count.seconds)
}
