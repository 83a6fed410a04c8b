//! `dlx solve`.

mod givens;
mod print;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::givens::GivenFlags;
use self::print::Printer;
pub use self::print::entries_of;

use crate::exit::Exit;
use crate::flags::{EngineFlags, ResultFlags, RunFlags};
use crate::input::{ProblemFlags, expect_piped, is_stdin};

use crate::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  printf 'a b c\\na b\\nc\\na\\nb c\\n' | dlx solve
  dlx solve shifts.csv --require early --count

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

    /// Print only the numbers of the options
    #[arg(long, conflicts_with = "count")]
    no_cover: bool,

    #[command(flatten)]
    results: ResultFlags,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    method: EngineFlags,
}

pub fn run(args: &Args) -> Result<Exit> {
    let memo = args.method.memo(args.results)?;
    if args.file.is_none() {
        expect_piped("a problem file, or a problem on stdin")?;
    }
    let path = args.file.as_deref().unwrap_or(Path::new("-"));
    args.run.protect(&[&[("the problem", path)], &args.givens.files()[..]].concat())?;
    args.run.check_seed(args.results.random.is_some());
    let is_typed = is_stdin(path) && io::stdin().is_terminal();
    let problem =
        args.input.read(path, (!is_typed).then(|| args.run.announce("reading the problem")))?;
    let [required, forbidden] = args.givens.options(&problem)?;
    let mut search = (problem.search())
        .require(required)
        .forbid(forbidden)
        .branching(args.method.branching.for_problem(&problem))
        .engine(args.method.engine().unwrap_or_default())
        .backend(args.run.backend())
        .memo(memo);
    if let Some(bytes) = args.method.memory {
        search = search.memory(bytes);
    }
    let obstacle = search.obstacle()?;
    let mut runner = Runner::new(&args.run, args.results)?;
    runner.reason = obstacle.map(|obstacle| obstacle.explain(&problem));
    let printer = Printer::new(&problem, !args.no_cover && !args.results.count);
    let style = if args.run.checkpoint.is_some() { printer.style() } else { String::new() };
    runner.run(search, &style, |cover, text| printer.print(cover, text))
}
