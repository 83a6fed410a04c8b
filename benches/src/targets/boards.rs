//! Large boards: the first solutions, random ones, and estimates.

use anyhow::{Result, ensure};

use super::at_most;
use crate::process::{Program, best_of};

pub fn at_every_size() -> Result<()> {
    let random = Program::dlx("queens 100 --symmetry 90 --random 1000 --summary")?;
    let [random] = best_of([&|| random.run()?.with_count(1000)])?;
    at_most("1000 random quarter-turn solutions of 100 queens: seconds", random.seconds, 5.0);

    for flags in [
        "",
        "--unique",
        "--symmetry none",
        "--symmetry 180-only",
        "--symmetry 180",
        "--symmetry 90",
    ] {
        let (mut slowest, mut stalled) = (0.0_f64, Vec::new());
        for n in
            (29..=1000).rev().step_by(47).map(|n| if flags.ends_with("90") { n / 4 * 4 } else { n })
        {
            let first =
                Program::dlx(&format!("queens {n} {flags} --limit 5 --time-limit 10"))?.run()?;
            ensure!(first.is_capped || first.stdout.lines().count() == 5, "queens {n} {flags}");
            slowest = slowest.max(first.seconds);
            stalled.extend(first.is_capped.then_some(n));
        }
        at_most(
            format!("five solutions `{flags}`, slowest of 21 boards (stalled: {stalled:?})"),
            slowest,
            10.0,
        );
    }

    let mut slowest = 0.0_f64;
    for job in [
        "1000",
        "1000 --symmetry 90",
        "1000 --unique=similarity",
        "997 --torus",
        "32 --count",
        "61 --torus --count",
        "89 --symmetry 90 --count",
    ] {
        slowest = slowest.max(Program::dlx(&format!("queens {job} --estimate"))?.run()?.seconds);
    }
    at_most("the slowest estimate, on the largest boards: seconds", slowest, 3.0);
    Ok(())
}
