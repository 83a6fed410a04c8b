//! The cheapest covers: beside HiGHS and Knuth's DLX5, and beside a listing where prices are weak.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dlx_benches::problems::{pentominoes, with_random_costs};
use dlx_core::Problem;
use dlx_core::format::Reader;

use super::{at_least, at_most};
use crate::process::{Outcome, Program, best_of, geometric_mean, paired_ratio};
use crate::suite::{Case, Workshop};

const CAP: f64 = 60.0;

#[derive(clap::Args)]
pub struct Peers {
    /// For `costs`: the program of HiGHS
    #[arg(long, value_name = "PROGRAM")]
    highs: Option<PathBuf>,

    /// For `costs`: Knuth's DLX5
    #[arg(long, value_name = "PROGRAM")]
    dlx5: Option<PathBuf>,
}

pub fn weak_prices(workshop: &Workshop) -> Result<()> {
    let case = workshop.case("weak", with_random_costs(&pentominoes(6, 10)), None)?;
    let solve = Program::dlx("solve --threads 1 --no-cover")?.path(&case.path).discarding_output();
    let cheapest = solve.clone().words("--cheapest 1");
    let ratio = paired_ratio(|| Ok(cheapest.run()?.seconds), || Ok(solve.run()?.seconds))?;
    at_most("pentominoes-6x10 with random costs: time of the cheapest over a listing", ratio, 1.0);
    Ok(())
}

/// A peer is stopped once it has lost by so much that more would not matter, so each ratio is a lower bound.
pub fn schedules(workshop: &Workshop, cases: &[Case], peers: &Peers) -> Result<()> {
    let mut ratios = Vec::new();
    for case in cases.iter().filter(|case| case.path.extension().is_some_and(|end| end == "dlx")) {
        let solve = Program::dlx("solve --cheapest 1 --threads 1 --no-cover")?.path(&case.path);

        let [ours] = best_of([&|| solve.clone().capped(CAP).run()])?;
        ensure!(!ours.is_capped, "{} is not proved in {CAP} s", case.name);
        let (name, optimum) = (&case.name, ours.field("cost")?);
        at_most(format!("{name}: milliseconds to prove {optimum}"), 1e3 * ours.seconds, 2000.0);
        let beside = |program: Program, cap: f64| -> Result<f64> {
            let [theirs] = best_of([&|| program.clone().capped(cap).run()])?;
            ensure!(
                theirs.is_capped || mentions(&theirs, &optimum),
                "{name}: a peer has another optimum"
            );
            Ok(theirs.seconds / ours.seconds)
        };
        if let Some(highs) = &peers.highs {
            let cap = (200.0 * ours.seconds).clamp(5.0, 2.0 * CAP);
            let ratio = beside(highs_on(highs, case, workshop)?, cap)?;
            at_least(format!("{name}: times as fast as HiGHS, stopped at {cap:.0} s"), ratio, 1.0);
            ratios.push(ratio);
        }
        if let Some(dlx5) = peers.dlx5.as_ref().filter(|_| ours.seconds >= 0.02) {
            let ratio =
                beside(Program::default().path(dlx5).reading(&case.path), ours.seconds.max(2.0))?;
            at_least(format!("{name}: times as fast as DLX5, stopped at 2 s"), ratio, 1.0);
        }
    }
    if !ratios.is_empty() {
        at_least("times as fast as HiGHS, by geometric mean", geometric_mean(&ratios), 20.0);
    }
    Ok(())
}

fn mentions(outcome: &Outcome, number: &str) -> bool {
    let text = format!("{}{}", outcome.stdout, outcome.stderr);
    text.split(|c: char| !c.is_ascii_digit()).any(|word| word == number)
}

/// Writes the problem for HiGHS, which by default would use all cores and stop short of a proof.
fn highs_on(highs: &Path, case: &Case, workshop: &Workshop) -> Result<Program> {
    let (model, settings) = (workshop.path("model.lp"), workshop.path("highs.txt"));
    fs::write(&model, set_partitioning(&Reader::new().read_path(&case.path)?.problem)?)?;
    fs::write(&settings, "threads = 1\nmip_rel_gap = 0\nlog_file = /dev/null\n")?;
    Ok(Program::default().path(highs).words("--options_file").path(&settings).path(&model))
}

/// In the LP format of CPLEX.
fn set_partitioning(problem: &Problem) -> Result<String> {
    ensure!(problem.multiplicities().all(|times| times == (1..=1)), "an item is not exact");
    let mut rows: HashMap<_, _> =
        problem.primary_items().iter().map(|item| (item, String::new())).collect();
    let (mut text, mut names) = ("min\n".to_owned(), String::new());
    for option in 0..problem.option_count() {
        writeln!(text, " {:+} x{option}", problem.cost_of(&[option]))?;
        writeln!(names, " x{option}")?;
        for entry in problem.option(option) {
            writeln!(rows.get_mut(entry.item).context("an item is secondary")?, " + x{option}")?;
        }
    }
    text += "st\n";
    problem.primary_items().iter().try_for_each(|item| writeln!(text, "{} = 1", rows[item]))?;
    Ok(format!("{text}bin\n{names}end\n"))
}
