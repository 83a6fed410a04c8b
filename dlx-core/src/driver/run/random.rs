//! A run that draws random solutions, on the caller's thread.

use std::ops::ControlFlow;

use super::goal::{Goal, open_outlet};
use super::oversight::{REPORT_INTERVAL, listen, stop_status};
use crate::driver::error::SearchError;
use crate::driver::progress::meter::{Meter, Standing};
use crate::driver::progress::report::{Phase, Progress};
use crate::driver::settings::Settings;
use crate::driver::summary::{Status, Summary};
use crate::driver::tree::draws::{Drawn, Draws};
use crate::driver::tree::forest::Forest;
use crate::driver::watcher::Watcher;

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
    watcher.phase(Phase::Searching);

    let (mut count, mut bytes) = (0, Vec::new());
    let (mut meter, mut reported) = (Meter::default(), clock.now());
    let report = |watcher: &mut dyn Watcher, fraction, eta, count: u64, nodes: u64| {
        let (count, nodes, elapsed) =
            (count.into(), nodes.into(), clock.since(started).as_secs_f64());
        if watcher.wants_progress() {
            watcher.progress(&Progress { fraction, count, nodes, elapsed, eta });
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
            Drawn::NotYet => {}
            Drawn::Solution(solution) => {
                count += 1;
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
    Ok(Summary { nodes: draws.nodes.into(), method: forest.method().to_owned(), ..summary })
}
