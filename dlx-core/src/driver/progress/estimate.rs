//! How large a search is, before it is run.

use std::time::Duration;

use super::probe::{Prober, finite};
use crate::driver::error::SearchError;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::{Budget, Job, Signals, Sink, Taken};
use crate::driver::tree::piece::Piece;
use crate::driver::tree::sink::{NewEncoder, counting_sink};

/// The number of probes doubles until it reaches this, or has taken `PROBING_TIME`.
const MOST_PROBES: usize = 16_384;
const PROBING_TIME: Duration = Duration::from_millis(600);
/// The speed is measured on this many stretches of the real search, each this long.
const TRIALS: usize = 16;
const TRIAL_TIME: Duration = Duration::from_millis(20);
/// Once the estimate has taken this long, two stretches will do.
const WHOLE_TIME: Duration = Duration::from_millis(1500);

/// A guess at a whole search, from random probes. Each `_error` is a standard error.
///
/// Probes miss what is rare, so a tree with few solutions may show none, and a very uneven tree
/// tends to look smaller than it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
#[allow(missing_docs, reason = "the type's own comment covers the errors")]
pub struct Estimate {
    /// The number of solutions.
    pub solutions: f64,
    pub solutions_error: f64,
    /// The number of nodes, without a memo.
    pub nodes: f64,
    pub nodes_error: f64,
    /// The time on this machine, with `threads` threads.
    pub seconds: f64,
    pub seconds_error: f64,
    /// The threads that `seconds` assumes.
    pub threads: usize,
    /// How many probes were made. The same seed and number give the same solutions and nodes.
    pub probes: usize,
}

impl Estimate {
    /// The number at which guesses stop growing, so that they stay finite.
    pub const LARGEST: f64 = super::probe::LARGEST;
}

pub(crate) fn estimate(
    forest: &dyn Forest,
    encoder: Option<&NewEncoder<'_>>,
    seed: u64,
    threads: usize,
    signals: &Signals<'_>,
) -> Result<Estimate, SearchError> {
    let (started, mut prober) = (signals.clock.now(), Prober::new(forest, seed));
    let mut samples = Vec::new();
    while let Some(sample) = prober.probe(&Piece::default(), signals) {
        samples.push(sample);
        let is_round = samples.len() > 1 && samples.len().is_power_of_two();
        if is_round
            && (samples.len() == MOST_PROBES || signals.clock.since(started) >= PROBING_TIME)
        {
            break;
        }
    }
    let trials: Vec<(f64, f64)> = (0..TRIALS)
        .take_while(|&made| made < 2 || signals.clock.since(started) < WHOLE_TIME)
        .map_while(|_| time_trial(forest, encoder, &mut prober, signals))
        .collect();
    if samples.len() < 2 || trials.len() < 2 {
        return Err(SearchError::NoSample);
    }
    let divisor = f64::from(forest.divisor().max(1));
    let (solutions, solutions_error) = mean(samples.iter().map(|s| s.solutions / divisor));
    let (nodes, nodes_error) = mean(samples.iter().map(|sample| sample.nodes));
    // A ratio of sums, so that a stretch that ended early has little say.
    let pace = mean(trials.iter().map(|trial| trial.0)).0 / mean(trials.iter().map(|t| t.1)).0;
    let spread = mean(trials.iter().map(|(seconds, nodes)| seconds - pace * nodes)).1;
    let pace_error = spread / mean(trials.iter().map(|trial| trial.1)).0;
    Ok(Estimate {
        solutions,
        solutions_error,
        nodes,
        nodes_error,
        seconds: nodes * pace / threads as f64,
        seconds_error: (nodes_error * pace).hypot(nodes * pace_error) / threads as f64,
        threads,
        probes: samples.len(),
    })
}

/// The seconds and nodes of a short stretch of the search, from a random place.
fn time_trial(
    forest: &dyn Forest,
    encoder: Option<&NewEncoder<'_>>,
    prober: &mut Prober<'_>,
    signals: &Signals<'_>,
) -> Option<(f64, f64)> {
    let piece = prober.random_start(signals)?;
    let sink = encoder.map(|new_encoder| {
        let (mut encode, mut bytes) = (new_encoder(), Vec::new());
        Box::new(move |solution: &[u32]| {
            if forest.keeps(solution) {
                bytes.clear();
                encode(solution, &mut bytes);
            }
            Taken::Kept
        }) as Box<Sink<'_>>
    });
    let budget = Budget { time: TRIAL_TIME, ..Budget::UNLIMITED };
    let mut job = Job::new(signals, budget, sink.or_else(|| counting_sink(forest)));
    let started = signals.clock.now();
    prober.walker.as_mut()?.search(&piece, &mut job).ok()?;
    Some((signals.clock.since(started).as_secs_f64(), finite(job.finish().tree_size()).max(1.0)))
}

/// The mean of at least two values, and its standard error.
fn mean(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    let deviation = values.fold(0.0, |norm, value| (value - mean).hypot(norm));
    (mean, deviation / (count * (count - 1.0)).sqrt())
}
