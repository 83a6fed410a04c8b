//! What is asked, and of which solutions. The one table of what combines is here too.

use std::fmt;

use crate::analysis::symmetry::renaming::Renaming;
use crate::model::cost::Cost;

/// What is wanted of the solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Each of them, in the order of the tree.
    #[default]
    List,
    /// Their number.
    Count,
    /// Their number, and how many of them have each option.
    Marginals,
    /// Any one, by whichever method finds it first, less the options that it does not need.
    One,
    /// So many different ones, varied but not uniform.
    Random(u64),
    /// So many independent and exactly uniform draws.
    Sample(u64),
    /// So many of the cheapest, in rising order of cost.
    Cheapest(u64),
}

/// A whole question, for a program that puts one together from its own input. The methods of
/// [`Search`](crate::Search) each set one part of it.
///
/// ```
/// use dlx_core::{Goal, Problem, Question};
///
/// let problem: Problem = "a b\na |1\nb |1\na b |3".parse()?;
/// let mut question = Question::new(Goal::Count);
/// (question.unique, question.max_cost) = (true, Some(2.into()));
/// assert_eq!(problem.search().ask(question).write(std::io::sink(), |_, _| {})?.count, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Question {
    /// What is wanted.
    pub goal: Goal,
    /// A listing or a count stops at so many solutions.
    pub limit: Option<u64>,
    /// Whether one solution stands for each class of those that symmetries exchange.
    pub unique: bool,
    /// Only the solutions that each of these leaves unchanged.
    pub invariant_under: Option<Vec<Renaming>>,
    /// Only the solutions that cost at most this much.
    pub max_cost: Option<Cost>,
}

impl Question {
    /// A question about all solutions.
    pub fn new(goal: Goal) -> Self {
        Self { goal, ..Self::default() }
    }

    /// Its parts, for [`Term::check`].
    pub fn terms(&self) -> Vec<Term> {
        let goal = match self.goal {
            Goal::List => None,
            Goal::Count => Some(Term::Count),
            Goal::Marginals => Some(Term::Marginals),
            Goal::One => Some(Term::One),
            Goal::Random(_) => Some(Term::Random),
            Goal::Sample(_) => Some(Term::Sample),
            Goal::Cheapest(_) => Some(Term::Cheapest),
        };
        let terms = [
            goal,
            self.limit.map(|_| Term::Limit),
            self.unique.then_some(Term::Unique),
            self.invariant_under.as_ref().map(|_| Term::InvariantUnder),
            self.max_cost.map(|_| Term::MaxCost),
        ];
        terms.into_iter().flatten().collect()
    }

    /// The most solutions that an answer has.
    pub(crate) fn most_solutions(&self) -> Option<u64> {
        match self.goal {
            Goal::List | Goal::Count => self.limit,
            Goal::One => Some(1),
            Goal::Random(solutions) | Goal::Sample(solutions) => Some(solutions),
            Goal::Marginals | Goal::Cheapest(_) => None,
        }
    }

    /// Whether it is about costs or symmetries, which only an exact-cover problem has.
    pub(crate) fn needs_a_problem(&self) -> bool {
        let is_filtered = self.unique || self.invariant_under.is_some() || self.max_cost.is_some();
        is_filtered || matches!(self.goal, Goal::Cheapest(_))
    }
}

/// A part of a question, or a way to run it. It prints as its name in the libraries, such as `max_cost`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after a method of `Search`")]
pub enum Term {
    Count,
    Marginals,
    One,
    Random,
    Sample,
    Cheapest,
    Explain,
    Limit,
    Unique,
    InvariantUnder,
    MaxCost,
    Estimate,
    Shard,
    Checkpoint,
}

/// No term of the first list combines with another of the second, for the reason given. All others do.
const CONFLICTS: &[(&[Term], &[Term], &str)] = {
    use Term::*;
    const GOALS: &[Term] = &[Count, Marginals, One, Random, Sample, Cheapest, Explain];
    const PICKS: &[Term] = &[Marginals, One, Random, Sample, Cheapest, Explain];
    &[
        (GOALS, GOALS, "they ask for different things"),
        (PICKS, &[Limit], "only a listing or a count stops at a limit"),
        (PICKS, &[Estimate, Shard], "that is only for a listing or a count"),
        (
            &[One, Random, Sample, Explain],
            &[Checkpoint],
            "only a listing, a count, marginals or a search for the cheapest is saved",
        ),
        (&[Explain], &[Unique, InvariantUnder, MaxCost], "a reason is about all solutions"),
        (&[Marginals], &[Unique], "the members of a class have different options"),
        (&[Estimate], &[Limit, Shard, Checkpoint], "an estimate is of a whole run"),
        (&[Shard], &[Limit], "the parts would not add up"),
    ]
};

/// Two terms that make no sense together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} cannot be used with {}: {reason}", terms[0], terms[1])]
#[non_exhaustive]
pub struct Conflict {
    /// The two.
    pub terms: [Term; 2],
    /// Why not.
    pub reason: &'static str,
}

impl Term {
    /// Refuses the first two of `terms` that do not combine. Every search does so before it runs.
    pub fn check(terms: &[Self]) -> Result<(), Conflict> {
        for &(firsts, seconds, reason) in CONFLICTS {
            for first in terms.iter().filter(|term| firsts.contains(term)) {
                if let Some(&second) =
                    terms.iter().find(|term| *term != first && seconds.contains(term))
                {
                    return Err(Conflict { terms: [*first, second], reason });
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Count => "count",
            Self::Marginals => "marginals",
            Self::One => "one",
            Self::Random => "random",
            Self::Sample => "sample",
            Self::Cheapest => "cheapest",
            Self::Explain => "explain",
            Self::Limit => "limit",
            Self::Unique => "unique",
            Self::InvariantUnder => "invariant_under",
            Self::MaxCost => "max_cost",
            Self::Estimate => "estimate",
            Self::Shard => "shard",
            Self::Checkpoint => "checkpoint",
        })
    }
}
