//! `dlx solve`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use dlx_core::{Cover, Problem};
use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

use crate::exit::Exit;
use crate::flags::{EngineFlags, ResultFlags, RunFlags};
use crate::input::{ProblemFlags, expect_piped};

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

    /// The option with this number or label must be chosen; repeatable
    #[arg(long, value_name = "K")]
    require: Vec<String>,

    /// The option with this number or label must not be chosen; repeatable
    #[arg(long, value_name = "K")]
    forbid: Vec<String>,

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
    args.run.protect(&[("the problem", path)])?;
    let problem = args.input.read(path)?;
    let find_all = |names: &[String]| {
        names.iter().map(|name| find(&problem, name)).collect::<Result<Vec<_>>>()
    };
    let mut search = (problem.search())
        .require(find_all(&args.require)?)
        .forbid(find_all(&args.forbid)?)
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
    let printer = Printer::new(&problem, args);
    let style = if args.run.checkpoint.is_some() { printer.style() } else { String::new() };
    runner.run(search, &style, |cover, text| printer.print(cover, text))
}

/// The option that `name` stands for. `number:` or `label:` before it settles which is meant.
fn find(problem: &Problem, name: &str) -> Result<usize> {
    let labelled = |label| {
        (0..problem.option_count()).filter(move |&option| problem.label(option) == Some(label))
    };
    let mut options: Vec<usize> = labelled(name).collect();
    match name.split_once(':') {
        _ if !options.is_empty() => {
            options.extend(name.parse::<usize>().ok().filter(|&k| k < problem.option_count()))
        }
        Some(("label", label)) => options.extend(labelled(label)),
        Some(("number", number)) => options.extend(number.parse::<usize>()),
        _ => options.extend(name.parse::<usize>()),
    }
    options.sort_unstable();
    options.dedup();
    match options[..] {
        [option] => Ok(option),
        [] if name.contains(',') => {
            bail!("no option has the label `{name}`; repeat the flag for each option")
        }
        [] => bail!("no option has the number or the label `{name}`"),
        [first, second, ..] => {
            bail!(
                "`{name}` could be option {first} or option {second}; write number:{first} or number:{second}"
            )
        }
    }
}

struct Printer<'p> {
    problem: &'p Problem,
    has_labels: bool,
    /// Each option's entries as JSON, made when first needed. Empty under --no-cover.
    entries: Vec<OnceLock<String>>,
    has_cover: bool,
}

impl<'p> Printer<'p> {
    fn new(problem: &'p Problem, args: &Args) -> Self {
        let has_cover = !args.no_cover && !args.results.count;
        let options = 0..if has_cover { problem.option_count() } else { 0 };
        let has_labels = options.clone().any(|option| problem.label(option).is_some());
        Self { problem, has_labels, entries: options.map(|_| OnceLock::new()).collect(), has_cover }
    }

    /// A checkpoint knows a problem by its shape alone, but the lines also hold its names.
    fn style(&self) -> String {
        if !self.has_cover {
            return "json".to_owned();
        }
        let mut hasher = Xxh3::new();
        for option in 0..self.problem.option_count() {
            let names = json!([entries_of(self.problem, option), self.problem.label(option)]);
            hasher.update(names.to_string().as_bytes());
        }
        format!("json with covers, names={:016x}", hasher.digest())
    }

    fn print(&self, cover: &Cover, text: &mut Vec<u8>) {
        text.extend_from_slice(b"{\"options\":");
        _ = serde_json::to_writer(&mut *text, cover.options());
        if self.has_cover {
            text.extend_from_slice(b",\"cover\":[");
            for (position, &option) in cover.options().iter().enumerate() {
                text.extend((position > 0).then_some(b','));
                text.extend_from_slice(self.entries(option).as_bytes());
            }
            text.push(b']');
        }
        if self.has_labels {
            let labels: Vec<_> =
                cover.options().iter().map(|&option| self.problem.label(option)).collect();
            _ = write!(text, ",\"labels\":{}", serde_json::Value::from(labels));
        }
        text.extend_from_slice(b"}\n");
    }

    fn entries(&self, option: usize) -> &str {
        self.entries[option].get_or_init(|| entries_of(self.problem, option).to_string())
    }
}

/// An option as `cover` shows it.
pub fn entries_of(problem: &Problem, option: usize) -> serde_json::Value {
    problem.option(option).map(|entry| entry.to_string()).collect()
}
