//! Counts by the sweep and by independent parts, and uniform samples.

use anyhow::{Result, ensure};
use dlx_benches::problems::{holes, shuffled, tiles};

use super::{at_least, at_most};
use crate::process::{Program, best_of};
use crate::suite::{Case, Workshop};

const CAP: f64 = 60.0;
/// OEIS A004003.
const DOMINOES_20: &str = "1269984011256235834242602753102293934298576249856";

pub fn sweeps(workshop: &Workshop) -> Result<()> {
    for (name, text, count, seconds) in [
        ("dominoes-20x20", tiles("##", 20, 20), DOMINOES_20, 3.0),
        ("y-tiles-10x30", tiles("####/.#", 10, 30), "179340480", 0.5),
        ("holes-8-2", holes(8, 2), "1773326576", 0.5),
    ] {
        for (name, text) in [(format!("shuffled-{name}"), shuffled(&text)), (name.into(), text)] {
            let case = Case { count: Some(count.into()), ..workshop.case(&name, text, None)? };
            let [ours] = best_of([&|| case.count(Program::dlx("solve")?, CAP)])?;
            at_most(format!("{name}: seconds"), ours.seconds, seconds);
            at_most(format!("{name}: MB"), ours.peak_megabytes, 200.0);
        }
    }
    samples(workshop)?;
    threads(workshop)
}

fn samples(workshop: &Workshop) -> Result<()> {
    let case = workshop.case("samples", tiles("##", 16, 16), None)?;
    let program = Program::dlx("solve --sample 10000 --threads 1")?.path(&case.path);
    let [drawn] = best_of([&|| program.run()])?;
    ensure!(drawn.stdout.lines().count() == 10_000, "there are not 10,000 samples");
    at_most("dominoes-16x16: seconds for 10,000 samples", drawn.seconds, 2.0);
    Ok(())
}

fn threads(workshop: &Workshop) -> Result<()> {
    let case = workshop.case("threads", tiles("##", 22, 40), None)?;
    let on =
        |threads| Program::dlx("solve --count --threads")?.words(threads).path(&case.path).run();
    let [one, two] = best_of([&|| on("1"), &|| on("2")])?;
    let what = format!("dominoes-22x40: two threads over one, which takes {:.1} s", one.seconds);
    at_least(what, one.seconds / two.with_count(one.field("count")?)?.seconds, 1.6);
    Ok(())
}

pub fn parts(case: &Case) -> Result<()> {
    let [ours] = best_of([&|| case.count(Program::dlx("solve")?, CAP)])?;
    at_most(format!("{}: milliseconds", case.name), 1e3 * ours.seconds, 50.0);
    Ok(())
}
