//! The arguments of `dlx queens`.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use nqueens_cover::{Equivalence, Queens, Square, Symmetry};

use crate::flags::{EngineFlags, ResultFlags, RunFlags};

const EXAMPLES: &str = "\
Examples:
  dlx queens 12 --symmetry 90                  The solutions that a quarter turn leaves unchanged
  dlx queens 4..12 --count                     One count for each board
  dlx queens 8 --unique --format board         One board of each class, drawn
  dlx queens 32 --symmetry 180 --count --checkpoint run.ckpt";

/// The flags that choose or steer a full search.
const SEARCH_FLAGS: [&str; 15] = [
    "count",
    "summary",
    "limit",
    "unique",
    "threads",
    "progress",
    "estimate",
    "checkpoint",
    "shard",
    "portable",
    "engine",
    "branching",
    "memo",
    "memory",
    "emit_problem",
];

/// List or count the solutions of the n-queens problem
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// The board's size, or a range of sizes with both ends, such as 4..12
    #[arg(value_name = "N", value_parser = parse_sizes)]
    pub sizes: RangeInclusive<usize>,

    /// Only solutions that this turn leaves unchanged
    #[arg(long, value_name = "TURN", default_value = "any")]
    symmetry: Turn,

    /// Let diagonals wrap around the edges
    #[arg(long)]
    torus: bool,

    /// One solution for each class, with the class's size
    #[arg(long, value_name = "GROUP", num_args = 0..=1, require_equals = true, default_missing_value = "dihedral")]
    pub unique: Option<Group>,

    /// What follows a bare --unique, caught so that the error can say what was meant.
    #[arg(hide = true)]
    stray: Option<String>,

    /// A queen must stand in row R and column C; repeatable
    #[arg(long, value_name = "R,C", value_parser = parse_square)]
    place: Vec<Square>,

    /// No queen may stand in row R and column C; repeatable
    #[arg(long, value_name = "R,C", value_parser = parse_square)]
    block: Vec<Square>,

    /// Find one solution as fast as possible, on boards of up to 10,000,000 rows
    #[arg(long, conflicts_with_all = SEARCH_FLAGS)]
    pub one: bool,

    /// Add the chosen options to each solution
    #[arg(long, conflicts_with_all = ["count", "emit_problem"])]
    pub cover: bool,

    /// How to print the solutions
    #[arg(long, default_value = "json", conflicts_with_all = ["count", "estimate", "emit_problem"])]
    pub format: Format,

    /// Print the exact-cover problem in Knuth's format instead of solving it
    #[arg(long, conflicts_with_all = &SEARCH_FLAGS[..14], conflicts_with_all = ["time_limit", "seed"])]
    pub emit_problem: bool,

    #[command(flatten)]
    pub results: ResultFlags,

    #[command(flatten)]
    pub run: RunFlags,

    #[command(flatten)]
    method: EngineFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Turn {
    /// Every solution
    Any,
    /// The half turn; these include the quarter-turn solutions
    #[value(name = "180", alias = "half")]
    Half,
    /// The quarter turn
    #[value(name = "90", alias = "quarter")]
    Quarter,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Group {
    /// Rotations and reflections
    Dihedral,
    /// Those, and shifts of the torus
    Congruence,
    /// Those, and scaling
    Similarity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// One object a line
    Json,
    /// Text, with a letter for each orbit of queens
    Board,
    /// One sheet of pictures
    Svg,
}

impl Args {
    /// Refuses the combinations that depend on a flag's value.
    pub fn validate(&self) -> Result<()> {
        match &self.stray {
            Some(word) if self.unique.is_some() => {
                bail!("unexpected argument `{word}`; did you mean --unique={word}?")
            }
            Some(word) => bail!("unexpected argument `{word}`; a range of sizes is written A..B"),
            None => {}
        }
        let needs_one_board =
            self.run.shard.is_some() || self.run.checkpoint.is_some() || self.emit_problem;
        ensure!(
            !needs_one_board || self.sizes.start() == self.sizes.end(),
            "--shard, --checkpoint and --emit-problem take one board, not a range"
        );
        ensure!(!self.cover || self.format == Format::Json, "--cover needs --format json");
        ensure!(
            self.format != Format::Svg || (!self.results.summary && self.run.checkpoint.is_none()),
            "--format svg makes one picture, so it takes neither --summary nor --checkpoint"
        );
        Ok(())
    }

    pub fn queens(&self, n: usize) -> Result<Queens> {
        let symmetry = match self.symmetry {
            Turn::Any => Symmetry::Any,
            Turn::Half => Symmetry::Half,
            Turn::Quarter => Symmetry::Quarter,
        };
        let unique = self.unique.map(|group| match group {
            Group::Dihedral => Equivalence::Dihedral,
            Group::Congruence => Equivalence::Congruence,
            Group::Similarity => Equivalence::Similarity,
        });
        let queens = Queens::new(n)
            .symmetry(symmetry)
            .torus(self.torus)
            .place(self.place.iter().copied())
            .block(self.block.iter().copied())
            .unique(unique)
            .engine(self.method.engine())
            .branching(self.method.branching.for_queens()?)
            .backend(self.run.backend())
            .memo(self.method.memo(self.results)?);
        Ok(match self.method.memory {
            Some(bytes) => queens.memory(bytes),
            None => queens,
        })
    }
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let (Ok(first), Ok(last)) = (first.parse(), last.parse()) else {
        return Err("expected a size such as 8, or a range such as 4..12".to_owned());
    };
    if first <= last {
        Ok(first..=last)
    } else {
        Err(format!("the range is reversed; did you mean {last}..{first}?"))
    }
}

fn parse_square(text: &str) -> Result<Square, &'static str> {
    let square = |(row, column): (&str, &str)| {
        Some(Square::new(row.trim().parse().ok()?, column.trim().parse().ok()?))
    };
    text.split_once(',').and_then(square).ok_or("expected a row and a column from 0, such as 2,5")
}
