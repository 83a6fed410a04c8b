//! The time left of a run, and from that the share of it that is done.

use super::contest::Prospect;
use super::pace::{Effort, Pace};
use super::pool::Guess;
use super::scout::Sighting;
use super::survey::finite;

/// Beyond so many surveys, the two that are closest together become one.
const MOST_SIGHTINGS: usize = 24;
/// Nothing is known from fewer, or narrower in sum: they may all miss the bulk of the tree, and agree.
const LEAST_SIGHTINGS: usize = 3;
const LEAST_WIDTH: usize = 48;
/// After a change of method, the share lags until the surveys are well past this width in sum. With much
/// time behind it, one lucky guess would lift it for good.
const TRUSTED_WIDTH: f64 = 200.0;
/// The share goes by the time left plus so many standard errors.
const CAUTION: f64 = 0.5;
/// With this many solutions, their rate says when a limit will be reached.
const ENOUGH_SOLUTIONS: f64 = 20.0;
/// Only a finished search shows 1.
const HIGHEST_UNFINISHED: f64 = 0.9999;

/// Where a run stands. All but `earlier_seconds` is of this run alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub earlier_seconds: f64,
    pub seconds: f64,
    /// The part of `seconds` since the search began.
    pub searching_seconds: f64,
    pub done: Effort,
    /// The part of the nodes that a memo answered for.
    pub remembered_nodes: f64,
    pub solutions: f64,
    /// How many more solutions would reach the limit, if there is one.
    pub wanted: Option<f64>,
    /// Of a census, with its time left on all threads.
    pub prospect: Prospect,
}

/// The seconds that are left.
#[derive(Clone, Copy, Debug)]
struct Left {
    /// `None` if it is not known to within a factor of ten.
    likely: Option<f64>,
    /// What the share goes by. It errs high, since the share can never be taken back.
    cautious: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Meter {
    sightings: Vec<Sighting>,
    /// How many times the method has changed, and where the run stood at the last. The pace of
    /// what came before says nothing of what is left.
    changes: usize,
    origin: Standing,
    pub pace: Pace,
    /// The share of the whole search's time that is behind it, whatever the limit.
    pub of_search: f64,
    /// The same for the job, which may end at a limit.
    pub of_job: f64,
    pub seconds_left: Option<f64>,
}

impl Meter {
    pub fn note_changes(&mut self, changes: usize, now: Standing) {
        if changes != self.changes {
            self.sightings.clear();
            (self.changes, self.origin, self.pace) = (changes, now, Pace::after(now.done));
        }
    }

    pub fn add(&mut self, mut sighting: Sighting) {
        self.pace.add(std::mem::take(&mut sighting.left.timed));
        self.sightings.push(sighting);
        if self.sightings.len() > MOST_SIGHTINGS {
            let apart = |&later: &usize| {
                let (earlier, later) = (&self.sightings[later - 1], &self.sightings[later]);
                (later.done - earlier.done) / earlier.left.nodes.max(later.left.nodes).max(1.0)
            };
            let later =
                (1..MOST_SIGHTINGS).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(1);
            let absorbed = self.sightings.remove(later);
            self.sightings[later - 1].absorb(&absorbed);
        }
    }

    fn width(&self) -> usize {
        self.sightings.iter().map(|sighting| sighting.width).sum()
    }

    pub fn has_enough_sightings(&self) -> bool {
        self.sightings.len() >= LEAST_SIGHTINGS && self.width() >= LEAST_WIDTH
    }

    pub fn read(&mut self, now: &Standing) {
        let search =
            self.search_left(now).unwrap_or(Left { likely: None, cautious: f64::INFINITY });
        let search = match now.prospect {
            Prospect::Behind => search,
            Prospect::InDoubt => Left { likely: None, ..search },
            Prospect::InTheLead { seconds_left } => {
                Left { likely: Some(seconds_left), cautious: 1.2 * seconds_left }
            }
        };
        let job = now.wanted.map_or(search, |wanted| within_limit(search, wanted, now));
        let spent = now.earlier_seconds + now.seconds;
        // `max` passes over the NaN of no time at all.
        let share = |left: Left| (spent / (spent + left.cautious)).clamp(0.0, HIGHEST_UNFINISHED);
        self.of_search = self.of_search.max(share(search));
        self.of_job = self.of_job.max(share(job));
        self.seconds_left = job.likely;
    }

    fn search_left(&self, now: &Standing) -> Option<Left> {
        let done = now.done.since(self.origin.done);
        if done.nodes <= 0.0 || !self.has_enough_sightings() {
            return None;
        }
        let left = pooled(&self.sightings, now.done.nodes)?;
        let taken =
            (now.searching_seconds - self.origin.searching_seconds) * self.pace.slowdown(done);
        let seconds = |nodes: f64| finite(taken * (nodes / done.nodes));
        // A memo gets faster as it fills, so its pace so far says nothing of the time left.
        let is_remembered =
            2.0 * (now.remembered_nodes - self.origin.remembered_nodes) > done.nodes;
        Some(if left.is_reliable() {
            let likely = (!is_remembered).then(|| seconds(left.value));
            let doubt = if self.changes > 0 { TRUSTED_WIDTH / self.width() as f64 } else { 0.0 };
            let nodes = (left.value + CAUTION * left.error) * (1.0 + doubt.powi(2));
            Left { likely, cautious: seconds(nodes) }
        } else {
            Left { likely: None, cautious: seconds(10.0 * (left.value + left.error)) }
        })
    }
}

/// The nodes left now. A survey's error goes with what was left then, so the older count for less,
/// and far less once the end is near.
fn pooled(sightings: &[Sighting], done: f64) -> Option<Guess> {
    let latest = sightings.last()?.left.nodes.max(1.0);
    let mut left = Guess { value: latest, error: 0.0 };
    for _ in 0..3 {
        let guess = Guess::pool(sightings.iter().map(|sighting| {
            let since = (done - sighting.done).max(0.0);
            let nearness = (left.value / (left.value + since)).powi(2).max(1e-12);
            (sighting.left.nodes - since, sighting.width as f64 * nearness)
        }));
        // The run has outlasted the guess, or is about to.
        left = Guess { value: guess.value.max(guess.error).max(latest / 1e3), ..guess };
    }
    Some(left)
}

/// The time until the search ends or `wanted` more solutions are found.
fn within_limit(search: Left, wanted: f64, now: &Standing) -> Left {
    let at_this_rate = |solutions: f64| now.searching_seconds * wanted / solutions;
    if now.solutions >= ENOUGH_SOLUTIONS {
        let limit = at_this_rate(now.solutions);
        // Where the search's end is not known, it may yet be the nearer one.
        let is_nearer = search.cautious >= 10.0 * limit;
        let likely = search.likely.map(|search| search.min(limit)).or(is_nearer.then_some(limit));
        return Left { likely, cautious: search.cautious.min(limit) };
    }
    // The limit may come at any moment, unless it is far off even at a lucky rate.
    let soonest = at_this_rate(now.solutions + 3.0);
    Left { likely: search.likely.filter(|&search| search <= 3.0 * soonest), ..search }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::progress::survey::Survey;

    /// Ten seconds into a run of a thousand nodes a second.
    fn standing() -> Standing {
        let done = Effort { nodes: 1e4, seconds: 10.0 };
        Standing { seconds: 10.0, searching_seconds: 10.0, done, ..Standing::default() }
    }

    fn sighting(done: f64, nodes: f64) -> Sighting {
        Sighting { done, left: Survey { nodes, ..Survey::default() }, width: 16, changes: 0 }
    }

    /// Reads a meter whose surveys, all just made, saw so many nodes left.
    fn read(lefts: &[f64], now: Standing) -> Meter {
        let mut meter = Meter::default();
        for &nodes in lefts {
            meter.add(sighting(now.done.nodes, nodes));
        }
        meter.read(&now);
        meter
    }

    #[test]
    fn surveys_that_agree_give_the_time_left_and_earlier_runs_count() {
        let meter = read(&[3e4; 4], standing());
        assert_eq!((meter.seconds_left, meter.of_job), (Some(30.0), 0.25));
        assert_eq!(read(&[3e4; 4], Standing { earlier_seconds: 20.0, ..standing() }).of_job, 0.5);
    }

    #[test]
    fn too_few_surveys_or_wild_ones_give_no_time_and_a_low_share() {
        for lefts in [&[][..], &[3e4], &[3e4, 3e4], &[1e2, 1e3, 1e5, 1e2]] {
            let meter = read(lefts, standing());
            assert!(meter.seconds_left.is_none() && meter.of_job < 0.05, "{lefts:?}: {meter:?}");
        }
        assert_eq!(read(&[0.0; 4], Standing::default()).of_job, 0.0);
    }

    #[test]
    fn a_limit_moves_the_share_of_the_job_and_not_that_of_the_search() {
        let with = |solutions, wanted| Standing { solutions, wanted: Some(wanted), ..standing() };
        for lefts in [&[][..], &[1e30; 4]] {
            let meter = read(lefts, with(500.0, 500.0));
            assert_eq!((meter.seconds_left, meter.of_job), (Some(10.0), 0.5));
            assert!(meter.of_search < 1e-9);
            assert_eq!(read(lefts, with(0.0, 1.0)).seconds_left, None);
        }
        assert_eq!(read(&[3e4; 4], with(2.0, 1e6)).seconds_left, Some(30.0));
    }

    #[test]
    fn no_survey_of_a_long_run_is_forgotten() {
        let lefts = [[2e4; 500], [4e4; 500]].concat();
        let meter = read(&lefts, standing());
        assert!(
            meter.sightings.len() == MOST_SIGHTINGS
                && (meter.seconds_left.unwrap() - 30.0).abs() < 1e-6
        );
    }

    #[test]
    fn a_new_method_is_measured_by_its_own_surveys_and_pace() {
        let mut meter = read(&[1e12; 4], standing());
        meter.note_changes(1, standing());
        let done = Effort { nodes: 1e4 + 20.0, seconds: 12.0 };
        let later = Standing { seconds: 12.0, searching_seconds: 12.0, done, ..standing() };
        meter.read(&later);
        assert_eq!(meter.seconds_left, None);
        (0..4).for_each(|_| meter.add(sighting(done.nodes, 120.0)));
        meter.read(&later);
        // So few surveys give a time, but the share waits for more.
        assert!(meter.seconds_left == Some(12.0) && meter.of_job < 0.1);
        (0..400).for_each(|_| meter.add(sighting(done.nodes, 120.0)));
        meter.read(&later);
        assert!((meter.of_job - 0.5).abs() < 1e-3);
    }

    #[test]
    fn a_late_survey_outweighs_early_ones() {
        let mut meter = Meter::default();
        for (done, nodes) in [(0.0, 1.2e4), (10.0, 1.3e4), (9.9e3, 200.0), (1e4, 100.0)] {
            meter.add(sighting(done, nodes));
        }
        meter.read(&standing());
        assert!(meter.seconds_left.is_some_and(|left| (0.1..0.11).contains(&left)), "{meter:?}");
    }
}
