//! `dlx solve`.

mod costs;
mod explain;
mod givens;
mod print;
mod symmetry;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use dlx_core::{ExactCover, Problem, Search};

use self::costs::CostFlags;
pub use self::givens::GivenFlags;
use self::print::Printer;
pub use self::print::entries_of;
use self::symmetry::{SymmetryFlags, read_maps};
use crate::exit::{Exit, note, warn};
use crate::flags::{EngineFlags, ResultFlags, Rule, RunFlags};
use crate::input::{ProblemFlags, is_stdin, problem_path};
use crate::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  printf 'a b c\\na b\\nc\\na\\nb c\\n' | dlx solve
  dlx solve shifts.csv --require early --count
  dlx solve crews.csv --cost-column price --cheapest 3
  dlx solve puzzle.dlx --unique
  dlx solve puzzle.dlx --explain

In Knuth's format the first line names the items, and each other line is an option.";

/// List or count the solutions of an exact-cover problem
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

    /// Find any one solution, by shuffling the search and restarting it
    #[arg(long, conflicts_with_all = ["count", "limit", "random", "sample", "shard", "estimate", "checkpoint"])]
    one: bool,

    /// Print one record on why there is no solution, or that there is one
    #[arg(long, conflicts_with_all = ["count", "summary", "limit", "random", "sample", "one", "shard", "estimate", "checkpoint", "no_cover"])]
    explain: bool,

    /// Print only the numbers of the options
    #[arg(long, conflicts_with = "count")]
    no_cover: bool,

    #[command(flatten)]
    results: ResultFlags,

    #[command(flatten)]
    costs: CostFlags,

    #[command(flatten)]
    symmetry: SymmetryFlags,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    method: EngineFlags,

    /// Before each branch, rule out what clashes with all options of an item that has at most K
    #[arg(long, value_name = "K", conflicts_with_all = ["random", "one"], help_heading = "Method")]
    lookahead: Option<usize>,

    /// Pick the item afresh after each option that has been tried
    #[arg(long, conflicts_with_all = ["random", "one"], help_heading = "Method")]
    binary: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    // A mistake in the flags is reported before a large file is read.
    args.method.memo(args.results)?;
    let path = problem_path(args.file.as_deref())?;
    let inputs = [vec![("the problem", path)], args.givens.files(), args.symmetry.files()];
    args.run.protect(&inputs.concat())?;
    let results =
        ResultFlags { random: args.results.random.or(args.one.then_some(1)), ..args.results };
    args.run.check_seed(results.are_random() || args.explain);
    let is_typed = is_stdin(path) && io::stdin().is_terminal();
    let problem =
        args.input.read(path, (!is_typed).then(|| args.run.announce("reading the problem")))?;
    let givens = args.givens.options(&problem)?;
    let mut search = args.search(&problem, &givens)?;
    if let Some(path) = &args.symmetry.symmetries {
        search = search.with_symmetries(&read_maps(path, &problem)?)?;
        if !args.symmetry.unique && !results.count {
            warn("--symmetries changes nothing here; --unique lists one solution of each class");
        }
    }
    let maps = args.symmetry.invariant_under.as_deref().map(|path| read_maps(path, &problem));
    let maps = maps.transpose()?;
    let obstacle = search.obstacle()?;
    let mut runner = Runner::new(&args.run, results)?;
    if args.explain {
        return explain::run(&problem, search, &args.run, &mut runner);
    }
    runner.reason = obstacle.map(|obstacle| obstacle.explain(&problem));
    runner.recall_proof = Some(Box::new(|| {
        let weights = args.search(&problem, &givens).ok()?.proof().ok()??;
        let under =
            if givens.iter().all(Vec::is_empty) { "" } else { "in what the givens leave, " };
        Some(format!("{under}{}", weights.explain(&problem)))
    }));
    let mut printer = Printer::new(&problem, !args.no_cover && !results.count);
    if args.costs.are_used() && !std::mem::replace(&mut printer.has_costs, true) {
        note("the problem has no costs, so each option costs 1");
    }
    let style = if args.run.checkpoint.is_some() { printer.style() } else { String::new() };

    if let Some(maps) = maps {
        args.costs.run(search.invariant_under(&maps)?, &printer, &style, &mut runner)
    } else if args.symmetry.unique {
        let search = runner.prepare(search, "looking for symmetries", Search::unique)?;
        runner
            .run(search, &style, |class, text| printer.print(&class.cover, Some(class.size), text))
    } else {
        args.costs.run(search, &printer, &style, &mut runner)
    }
}

impl Args {
    fn search<'a>(
        &self,
        problem: &Problem,
        givens: &[Vec<usize>; 2],
    ) -> Result<Search<'a, ExactCover>> {
        let [required, forbidden] = givens.clone();
        let search = problem.search().require(required).forbid(forbidden);
        let mut search = search.backend(self.run.backend()).memo(self.method.memo(self.results)?);
        if let Some(rule) = self.method.branching {
            search = search.branching(rule.for_problem(problem));
        }
        let is_sharp = |name: &String| name.starts_with('#');
        if problem.primary_items().iter().any(is_sharp)
            && !problem.primary_items().iter().all(is_sharp)
        {
            search = search.also_try("sharp", Rule::Sharp.for_problem(problem));
            search = search.also_try("nonsharp", Rule::Nonsharp.for_problem(problem));
        }
        if let Some(options) = self.lookahead {
            search = search.lookahead(options);
        }
        if self.binary {
            search = search.binary();
        }
        if let Some(engine) = self.method.engine() {
            search = search.engine(engine);
        }
        if let Some(bytes) = self.method.memory {
            search = search.memory(bytes);
        }
        Ok(search)
    }
}
