//! The general engine: threads, streams, large problems and the memo.

use anyhow::{Result, ensure};
use dlx_benches::problems;

use super::{at_least, at_most};
use crate::process::{Outcome, Program, best_of, paired_ratio};
use crate::suite::{Case, Workshop};

const QUEENS_15: u64 = 2_279_184;

pub fn threads() -> Result<()> {
    for (job, count) in [("15 --engine bits", QUEENS_15), ("31 --symmetry 180", 43_266_334_696)] {
        let on = |threads| Program::dlx(&format!("queens {job} --count --threads {threads}"));
        let [one, two, twins] = best_of([
            &|| on(1)?.run()?.with_count(count),
            &|| on(2)?.run()?.with_count(count),
            &|| on(1)?.within(r#""$@" > /dev/null & "$@"; wait"#).run()?.with_count(count),
        ])?;
        let two_processes = 2.0 * one.seconds / twins.seconds;
        let what =
            format!("queens {job}: two threads over one (two processes get {two_processes:.2})");
        at_least(what, one.seconds / two.seconds, f64::min(1.7, 0.9 * two_processes));
    }
    Ok(())
}

pub fn streams() -> Result<()> {
    let [listed, counted] =
        best_of([&|| Program::dlx("queens 15")?.discarding_output().run(), &|| {
            Program::dlx("queens 15 --count --engine bits")?.run()?.with_count(QUEENS_15)
        }])?;
    at_most("queens 15: time to list over time to count", listed.seconds / counted.seconds, 1.5);
    at_most("queens 15: MB to list", listed.peak_megabytes, 50.0);
    let slow = Program::dlx("queens 15")?.within(r#""$@" | { sleep 2; wc -l; }"#).run()?;
    at_most(
        "queens 15: MB to list to a slow reader",
        slow.mentioning(&QUEENS_15.to_string())?.peak_megabytes,
        50.0,
    );
    let [small] = best_of([&|| Program::dlx("queens 8")?.run()])?;
    ensure!(small.stdout.lines().count() == 92, "queens 8 has 92 solutions");
    at_most("queens 8: milliseconds", 1000.0 * small.seconds, 5.0);
    Ok(())
}

pub fn sizes(workshop: &Workshop) -> Result<()> {
    let pair = |name: &str, generate: fn(usize) -> String, count: u64| -> Result<[Outcome; 2]> {
        let small = workshop.case(&format!("small-{name}"), generate(100_000), None)?;
        let large = workshop.case(&format!("large-{name}"), generate(1_000_000), None)?;
        let solve = |case: &Case| {
            Program::dlx("solve --count --threads 1")?.path(&case.path).run()?.with_count(count)
        };
        best_of([&|| solve(&small), &|| solve(&large)])
    };
    let chain = pair("chain", problems::chain, 1)?;
    for (what, [small, large]) in
        [("loading", &pair("load", problems::unsolvable, 0)?), ("a forced cover", &chain)]
    {
        let sizes = format!(
            "{what}, 1,000,000 options ({:.2} s, {:.0} MB) over 100,000",
            large.seconds, large.peak_megabytes
        );
        at_most(format!("{sizes}: time"), large.seconds / small.seconds, 15.0);
        at_most(format!("{what}: memory"), large.peak_megabytes / small.peak_megabytes, 12.0);
    }
    let [small, large] = &chain;
    at_most(
        "a forced cover: the search alone",
        large.search_seconds()? / small.search_seconds()?,
        15.0,
    );
    let ladder = workshop.case("ladder", problems::ladder(100_000), None)?;
    let limit = 3_000_000;
    let first = |flags| {
        let program = Program::dlx(&format!("solve --count --threads 1 --limit {limit} {flags}"))?;
        program.path(&ladder.path).run()?.with_count(limit)
    };
    let [default, bits, links] =
        best_of([&|| first(""), &|| first("--memo off"), &|| first("--memo off --engine links")])?;
    at_most("100,000 sparse items: default over links", default.seconds / links.seconds, 1.0);
    at_most("100,000 sparse items: no memo over links", bits.seconds / links.seconds, 1.0);
    Ok(())
}

pub fn memo(case: &Case) -> Result<()> {
    let count =
        |memo| Program::dlx("solve --count --threads 1 --memo")?.words(memo).path(&case.path).run();
    let expected = case.count.clone().map_or_else(|| count("off")?.field("count"), Ok)?;
    let seconds = |memo| Ok(count(memo)?.with_count(&expected)?.seconds);
    let ratio = paired_ratio(|| seconds("auto"), || seconds("off"))?;
    at_most(format!("{}: --memo auto over off", case.name), ratio, 1.05);
    Ok(())
}
