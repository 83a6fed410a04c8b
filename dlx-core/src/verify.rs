//! Checks a solution, with no code shared with the search.
//!
//! The verifier sees a problem only as any caller does, through its names, so a fault in the
//! engines' tables cannot hide here too.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::model::problem::Problem;

/// Why a set of options is not a solution. Items are shown as their `Debug` form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant and fields")]
pub enum Flaw {
    #[error("there is no option {option}; the problem has {count}, numbered from 0")]
    UnknownOption { option: usize, count: usize },
    #[error("option {option} is listed twice")]
    RepeatedOption { option: usize },
    #[error("option {option} has no primary item, so it is in no solution")]
    NoPrimaryItem { option: usize },
    #[error("item {item} is covered {}, but must be covered at least {}", times(*covered), times(*min))]
    TooFew { item: String, covered: u32, min: u32 },
    #[error("item {item} may be covered only {}, but option {option} covers it again", times(*max))]
    TooMany { item: String, option: usize, max: u32 },
    #[error(
        "options {first} and {second} share the secondary item {item} without agreeing on a colour"
    )]
    Clash { item: String, first: usize, second: usize },
}

fn times(count: u32) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}

/// Checks solutions of one problem, each in time proportional to its own size.
///
/// ```
/// use dlx_core::{Problem, verify::Verifier};
///
/// let problem: Problem = "a b\n a\n b\n a b".parse()?;
/// let mut verifier = Verifier::new(&problem);
/// assert_eq!(verifier.check(&[0, 1]), Ok(()));
/// let flaw = verifier.check(&[0, 2]).unwrap_err();
/// assert_eq!(flaw.to_string(), r#"item "a" may be covered only once, but option 2 covers it again"#);
/// # Ok::<(), dlx_core::format::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Verifier<'a, I> {
    problem: &'a Problem<I>,
    items: HashMap<&'a I, Usage<'a>>,
    /// How many primary items must be covered at least once.
    required_items: usize,
    /// Counts the checks. Whatever bears an earlier number is stale, so nothing needs clearing.
    round: u64,
    /// The last round in which each option was listed.
    listed_in: Vec<u64>,
}

/// How the options seen so far in `round` use an item.
#[derive(Clone, Debug, Default)]
struct Usage<'a> {
    /// `None` for a secondary item.
    multiplicity: Option<RangeInclusive<u32>>,
    round: u64,
    covered: u32,
    first_option: usize,
    first_colour: Option<&'a str>,
}

impl<'a, I: Eq + Hash + Debug> Verifier<'a, I> {
    /// Prepares to check solutions of `problem`.
    pub fn new(problem: &'a Problem<I>) -> Self {
        let primary = problem.primary_items().iter().zip(problem.multiplicities().map(Some));
        let secondary = problem.secondary_items().iter().map(|item| (item, None));
        let items = (primary.chain(secondary))
            .map(|(item, multiplicity)| (item, Usage { multiplicity, ..Usage::default() }))
            .collect();
        let required_items = problem.multiplicities().filter(|range| *range.start() > 0).count();
        Self {
            problem,
            items,
            required_items,
            round: 0,
            listed_in: vec![0; problem.option_count()],
        }
    }

    /// Returns the first flaw of a set of options, which may be listed in any order.
    pub fn check(&mut self, options: &[usize]) -> Result<(), Flaw> {
        self.round += 1;
        let mut satisfied_items = 0;
        for &option in options {
            self.list(option)?;
            satisfied_items += self.cover(option)?;
        }
        if satisfied_items == self.required_items {
            return Ok(());
        }
        self.problem.primary_items().iter().try_for_each(|item| self.check_enough(item))
    }

    fn list(&mut self, option: usize) -> Result<(), Flaw> {
        let count = self.problem.option_count();
        let round = self.listed_in.get_mut(option).ok_or(Flaw::UnknownOption { option, count })?;
        if std::mem::replace(round, self.round) == self.round {
            return Err(Flaw::RepeatedOption { option });
        }
        Ok(())
    }

    /// Records an option's entries, and returns how many items it brings up to their minimum.
    fn cover(&mut self, option: usize) -> Result<usize, Flaw> {
        let (mut satisfied_items, mut has_primary_item) = (0, false);
        for entry in self.problem.option(option) {
            let usage = self.items.entry(entry.item).or_default();
            if std::mem::replace(&mut usage.round, self.round) != self.round {
                (usage.covered, usage.first_option, usage.first_colour) = (0, option, entry.colour);
            }
            usage.covered += 1;
            let item = || format!("{:?}", entry.item);
            if let Some(multiplicity) = &usage.multiplicity {
                if usage.covered > *multiplicity.end() {
                    return Err(Flaw::TooMany { item: item(), option, max: *multiplicity.end() });
                }
                satisfied_items += usize::from(usage.covered == *multiplicity.start());
                has_primary_item = true;
            } else if usage.covered > 1
                && (entry.colour.is_none() || entry.colour != usage.first_colour)
            {
                return Err(Flaw::Clash {
                    item: item(),
                    first: usage.first_option,
                    second: option,
                });
            }
        }
        if has_primary_item { Ok(satisfied_items) } else { Err(Flaw::NoPrimaryItem { option }) }
    }

    fn check_enough(&self, item: &I) -> Result<(), Flaw> {
        let usage = &self.items[item];
        let covered = if usage.round == self.round { usage.covered } else { 0 };
        let min = usage.multiplicity.as_ref().map_or(0, |range| *range.start());
        if covered < min {
            return Err(Flaw::TooFew { item: format!("{item:?}"), covered, min });
        }
        Ok(())
    }
}
