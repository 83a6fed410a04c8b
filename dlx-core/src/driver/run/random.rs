//! A run that draws random solutions, on the caller's thread.

use std::ops::ControlFlow;
use std::time::Duration;

use super::goal::{Goal, open_outlet};
use super::oversight::{REPORT_INTERVAL, listen, stop_status};
use crate::driver::error::SearchError;
use crate::driver::progress::meter::{Meter, Standing};
use crate::driver::progress::report::{Phase, Progress};
use crate::driver::progress::sliced::Sliced;
use crate::driver::settings::Settings;
use crate::driver::summary::{Status, Summary};
use crate::driver::tree::census::Turn;
use crate::driver::tree::draws::{Drawn, Draws};
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::Signals;
use crate::driver::watcher::Watcher;

/// Until there is a first solution, a count gets this share of the time, less the head start.
const DOUBT_SHARE: f64 = 0.25;
const HEAD_START: Duration = Duration::from_millis(3);

/// A count beside the draws, since only a count has every method of showing that there is no solution.
/// It has a forest of its own and ends no other run, so the clock has no say in what is drawn.
struct Doubt<'f> {
    forest: &'f dyn Forest,
    count: Sliced<'f>,
    spent: Duration,
}

impl Doubt<'_> {
    /// Takes the time that is due at this age. Returns whether there is a solution, if that is known.
    fn work(&mut self, age: Duration, signals: &Signals<'_>) -> Option<bool> {
        if HEAD_START + self.spent > age.mul_f64(DOUBT_SHARE) {
            return None;
        }
        let (forest, began) = (self.forest, signals.clock.now());
        let turn = self.count.advance(forest, || forest.cursor(), None, signals);
        self.spent += signals.clock.since(began);
        match turn {
            Turn::Counted(count) => Some(count != 0),
            _ => self.count.has_found_any().then_some(true),
        }
    }
}

/// The limit of the settings is how many to draw.
pub(crate) fn run_random<'r>(
    forest: &'r dyn Forest,
    settings: Settings<'_>,
    watcher: &mut dyn Watcher,
    goal: Goal<'r>,
) -> Result<Summary, SearchError> {
    let (clock, signals) = (&settings.clock, settings.signals());
    let (started, wanted) = (clock.now(), settings.limit.unwrap_or(u64::MAX));
    watcher.phase(Phase::Preparing);
    let mut warnings = Vec::new();
    let (encoder, mut outlet) = open_outlet(goal, &settings, None, &mut warnings)?;
    warnings.iter().for_each(|warning| watcher.warning(warning));
    let mut encode = encoder.map(|new_encoder| new_encoder());
    let mut draws = Draws::new(forest, wanted, settings.seed);
    let twin = forest.shortcuts().structure.map(|structure| structure.twin());
    let mut doubt = twin.as_deref().map(|forest| Doubt {
        forest,
        count: Sliced::new(forest, false),
        spent: Duration::ZERO,
    });
    let mut refuted_by = None;
    watcher.phase(Phase::Searching);

    let (mut count, mut bytes) = (0, Vec::new());
    let (mut meter, mut reported) = (Meter::default(), clock.now());
    let report = |watcher: &mut dyn Watcher, fraction, eta, count: u64, nodes: u64| {
        let (count, nodes, elapsed) =
            (count.into(), nodes.into(), clock.since(started).as_secs_f64());
        if watcher.wants_progress() {
            watcher.progress(&Progress { fraction, count, nodes, elapsed, eta, costs: None });
        }
    };
    let status = loop {
        if count == wanted {
            break Status::Limit;
        }
        listen(watcher, &signals);
        let drawn = draws.step(&signals)?;
        if signals.should_stop() {
            break stop_status(&signals);
        }
        match drawn {
            Drawn::NoMore => break Status::Complete,
            Drawn::NotYet => {
                match doubt.as_mut().and_then(|doubt| doubt.work(clock.since(started), &signals)) {
                    Some(true) => doubt = None,
                    Some(false) => {
                        refuted_by = doubt.map(|doubt| doubt.count.method(doubt.forest));
                        break Status::Complete;
                    }
                    None => {}
                }
            }
            Drawn::Solution(solution) => {
                (count, doubt) = (count + 1, None);
                bytes.clear();
                if let Some(encode) = &mut encode {
                    encode(&solution, &mut bytes);
                }
                if let ControlFlow::Break(_) = outlet.deliver(&bytes)? {
                    break Status::Limit;
                }
            }
        }
        if clock.since(reported) >= REPORT_INTERVAL {
            reported = clock.now();
            let seconds = clock.since(started).as_secs_f64();
            meter.read(&Standing {
                seconds,
                searching_seconds: seconds,
                solutions: count as f64,
                wanted: Some((wanted - count) as f64),
                ..Standing::default()
            });
            report(watcher, meter.of_job, meter.seconds_left, count, draws.nodes);
        }
    };
    if let Status::Complete | Status::Limit = status {
        report(watcher, 1.0, Some(0.0), count, draws.nodes);
    }
    let summary = Summary::known(count.into(), status, clock.since(started).as_secs_f64());
    let method = refuted_by.unwrap_or(forest.method()).to_owned();
    Ok(Summary { nodes: draws.nodes.into(), method, ..summary })
}
