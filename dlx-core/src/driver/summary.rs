//! How a search ended.

use std::fmt;

use crate::analysis::proof::Proof;
use crate::count::Count;
use crate::findings::{CostBounds, Findings};
use crate::tree::forest::Identity;
use crate::tree::shard::Shard;
use crate::tree::tally::Tally;

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Status {
    /// The whole tree, or the whole shard, was searched.
    Complete,
    /// The limit on solutions was reached, or the visitor asked to stop.
    Limit,
    /// The time limit ran out.
    Timeout,
    /// The cancel flag was raised.
    Interrupted,
    /// The solutions that had to be held outgrew the [memory](crate::Search::memory).
    Memory,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Complete => "complete",
            Self::Limit => "limit",
            Self::Timeout => "timeout",
            Self::Interrupted => "interrupted",
            Self::Memory => "memory",
        })
    }
}

/// The result of a search. With a checkpoint it covers all the runs so far.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Summary {
    /// The solutions found. It is the whole answer only if the status is `Complete`.
    pub count: Count,
    /// Why the search ended.
    pub status: Status,
    /// The estimated share of the whole search's time that is behind it, whatever the limit.
    pub fraction: f64,
    /// The nodes visited.
    pub nodes: Count,
    /// The time spent.
    pub seconds: f64,
    /// A few words on how it was done, such as `search` or `counter`. They are for people, and may
    /// change. Empty if no search was made.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "String::is_empty"))]
    pub method: String,
    /// Only after a search for the [cheapest](crate::Search::cheapest).
    #[cfg_attr(feature = "serde", serde(flatten, skip_deserializing))]
    pub costs: Option<CostBounds>,
    /// The number of symmetries, if solutions were sorted into [classes](crate::Search::unique).
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub group_order: Option<Count>,
    /// What shows that the givens leave no solution, if that ended the search.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub proof: Option<Proof>,
    /// How many solutions have each option, if the search was for [marginals](crate::Search::marginals) and is
    /// complete.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub marginals: Option<Vec<Count>>,
    /// The shard that was searched, if it was not the whole.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub shard: Option<Shard>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) part: Option<Part>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) tally: Tally,
}

impl Summary {
    pub(crate) fn with(self, Findings { costs, proof, group_order, .. }: Findings) -> Self {
        Self { costs, proof, group_order, ..self }
    }

    /// Every slot of the forest's tally, after its divisor. It is not serialised, except in the
    /// record of a shard, from which [`merge`](crate::merge) restores it.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// A result that was reached without the driver, such as by a formula.
    pub fn known(count: Count, status: Status, seconds: f64) -> Self {
        let fraction = if status == Status::Complete { 1.0 } else { 0.0 };
        let (nodes, tally) = (Count::default(), Tally(vec![count.clone()]));
        Self {
            count,
            status,
            fraction,
            nodes,
            seconds,
            method: String::new(),
            costs: None,
            group_order: None,
            proof: None,
            marginals: None,
            shard: None,
            part: None,
            tally,
        }
    }
}

/// What [`merge`](crate::merge) needs of a shard.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Part {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "known_format"))]
    pub format: u32,
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub identity: Identity,
    /// The hash of all shards' pieces, in hexadecimal. Equal plans never overlap or leave a gap.
    pub plan: String,
    pub divisor: std::num::NonZeroU32,
    /// The slot that is taken from the count. Format 1 has none.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub excess_slot: Option<usize>,
    /// Before the divisor.
    pub tally: Tally,
}

impl Part {
    /// The format of a count that was cut after its method had been chosen.
    pub const CUT_BY_METHOD: u32 = 3;

    /// A record has the oldest format that can hold it, so that an older release can merge it.
    pub fn format_for(excess_slot: Option<usize>, is_cut_by_method: bool) -> u32 {
        if is_cut_by_method { Self::CUT_BY_METHOD } else { 1 + u32::from(excess_slot.is_some()) }
    }
}

/// Refuses a later format by name, before its other fields can fail to parse.
#[cfg(feature = "serde")]
fn known_format<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match serde::Deserialize::deserialize(deserializer)? {
        format @ 1..=Part::CUT_BY_METHOD => Ok(format),
        format => Err(serde::de::Error::custom(format_args!(
            "it has format {format}, which needs a later version of dlx"
        ))),
    }
}
