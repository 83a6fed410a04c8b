//! Runs with no flags: beside the best flags, beside an earlier build, and on awkward shapes.

use std::path::Path;

use anyhow::Result;
use dlx_benches::problems;

use super::{at_least, at_most};
use crate::process::{Outcome, Program, best_of};
use crate::suite::{Case, Workshop};

const CAP: f64 = 60.0;
/// The share of the files that must finish within the cap.
const FINISHED: f64 = 35.0 / 42.0;
/// A longer run is made only once, and no flags are tried on it.
const SHORT: f64 = 15.0;
const RULES: [&str; 5] = ["fewest", "weighted", "failure-rate", "sharp", "nonsharp"];
const PRUNINGS: [&str; 4] = ["", "--lookahead 32", "--lookahead 254", "--binary"];

pub fn counts(cases: &[Case], earlier: Option<&Path>) -> Result<()> {
    let mut finished = 0.0;
    for case in cases {
        let ours = beside_earlier(case, earlier)?;
        finished += f64::from(!ours.is_capped);
        if ours.seconds < SHORT {
            beside_flags(case, ours.seconds)?;
        }
    }
    at_least("files that finish in a minute", finished, FINISHED * cases.len() as f64);
    Ok(())
}

fn beside_earlier(case: &Case, earlier: Option<&Path>) -> Result<Outcome> {
    let solve = Program::dlx("solve")?;
    let first = case.count(solve.clone(), CAP)?;
    let is_short = first.seconds < SHORT;
    // The earlier build need only be seen to be slower, but a quick run can afford its whole ratio.
    let cap = if is_short { first.seconds.max(3.0) } else { first.seconds };
    let again = || if is_short { case.count(solve.clone(), CAP) } else { Ok(first.clone()) };
    let before = || earlier.map(|dlx| case.count(solve.clone().built_at(dlx), cap)).transpose();
    let [ours, theirs] = best_of([&again, &|| Ok(before()?.unwrap_or_default())])?;
    let (name, method) = (&case.name, ours.field("method").unwrap_or_default());
    let bound = if ours.is_capped { ">" } else { "" };
    let size = format!("{:.0} MB", ours.peak_megabytes);
    println!("| {name}: seconds ({method}; {size}) | {bound}{:.3} | | |", ours.seconds);
    if earlier.is_some() && !theirs.is_capped {
        let what = format!(
            "{name}: milliseconds, where the earlier build takes {:.0}",
            1e3 * theirs.seconds
        );
        at_most(what, 1e3 * ours.seconds, 1100.0 * theirs.seconds + 20.0);
    }
    Ok(ours)
}

fn beside_flags(case: &Case, seconds: f64) -> Result<()> {
    // Only flags that beat this could show a miss.
    let mut best = ((seconds - 0.1) / 2.0, None);
    for flags in
        RULES.map(|rule| PRUNINGS.map(|rest| format!("--branching {rule} {rest}"))).concat()
    {
        if best.0 > 0.0 {
            let outcome = case.count(Program::dlx("solve")?.words(&flags), best.0)?;
            if outcome.seconds < best.0 && !outcome.is_capped {
                best = (outcome.seconds, Some(flags));
            }
        }
    }
    if let (best, Some(flags)) = best {
        at_most(format!("{}: seconds, beside `{flags}`", case.name), seconds, 2.0 * best + 0.1);
    }
    Ok(())
}

pub fn listing(case: &Case) -> Result<()> {
    let list = Program::dlx("solve --threads 1")?.path(&case.path).discarding_output();
    let [listed, counted] = best_of([&|| list.run(), &|| case.count(Program::dlx("solve")?, CAP)])?;
    at_most(format!("{}: seconds to list", case.name), listed.seconds, 2.0 * counted.seconds + 0.1);
    Ok(())
}

pub fn cliffs(workshop: &Workshop) -> Result<()> {
    for (name, text, count) in [
        ("halves-18", problems::halves(18), 24_310),
        ("colours-100000", problems::colours(100_000), 100_000),
    ] {
        let case = workshop.case(name, text, Some(count))?;
        let [ours] = best_of([&|| case.count(Program::dlx("solve")?, CAP)])?;
        at_most(format!("{name}: seconds"), ours.seconds, 0.5);
    }
    Ok(())
}
