//! A run that draws exactly uniform solutions.
//!
//! Independent parts are drawn from one by one. Each goes by its structure if that is quick enough, and
//! otherwise is counted, and its solutions picked by rank. No clock has a say in which, so the draws
//! depend on the seed alone.

use std::time::Duration;

use super::goal::{Goal, open_outlet};
use super::oversight::{REPORT_INTERVAL, listen, stop_status};
use super::ranks::{Halt, Ranker};
use crate::driver::error::SearchError;
use crate::driver::progress::report::{Phase, Progress};
use crate::driver::progress::survey::survey;
use crate::driver::settings::Settings;
use crate::driver::summary::{Status, Summary};
use crate::driver::tree::census::Order;
use crate::driver::tree::dice::Dice;
use crate::driver::tree::forest::Forest;
use crate::driver::tree::job::Signals;
use crate::driver::tree::piece::Piece;
use crate::driver::tree::walker::Walker;
use crate::driver::watcher::Watcher;

/// So many are drawn at a time, and held in memory.
const BATCH: u64 = 1 << 17;
/// The effort that structure may take: a sum, and more for each node that the search would have.
const LEAST_EFFORT: f64 = 1e6;
const EFFORT_A_NODE: f64 = 4.0;
const SURVEY_WIDTH: usize = 32;

/// The limit of the settings is how many to draw.
pub(crate) fn run_samples<'r>(
    forest: &'r dyn Forest,
    settings: Settings<'_>,
    watcher: &mut dyn Watcher,
    goal: Goal<'r>,
) -> Result<Summary, SearchError> {
    let (signals, wanted) = (settings.signals(), settings.limit.unwrap_or(u64::MAX));
    watcher.phase(Phase::Preparing);
    let mut warnings = Vec::new();
    let (encoder, mut outlet) = open_outlet(goal, &settings, None, &mut warnings)?;
    warnings.iter().for_each(|warning| watcher.warning(warning));
    watcher.phase(Phase::Searching);
    let (mut encode, mut bytes) = (encoder.map(|new_encoder| new_encoder()), Vec::new());
    let started = signals.clock.now();
    let stage = Stage {
        watcher,
        signals: &signals,
        started,
        reported: started,
        drawn: 0,
        shown: 0.0,
        span: (0.0, 0.0),
    };
    let mut sampler = Sampler { settings: &settings, dice: Dice::new(settings.seed), stage };
    let status = loop {
        let drawn = sampler.stage.drawn;
        let batch = BATCH.min(wanted - drawn);
        if batch == 0 {
            break Status::Limit;
        }
        let span = (drawn as f64 / wanted as f64, batch as f64 / wanted as f64);
        let solutions = match sampler.draw(forest, batch as usize, span) {
            Ok(solutions) if solutions.is_empty() => break Status::Complete,
            Ok(solutions) => solutions,
            Err(Halt::Stopped) => break stop_status(&signals),
            Err(Halt::Failed(error)) => return Err(error),
        };
        let ends_with = |solution: &Vec<u32>| {
            bytes.clear();
            if let Some(encode) = &mut encode {
                encode(solution, &mut bytes);
            }
            sampler.stage.drawn += 1;
            outlet.deliver(&bytes).map(|flow| flow.is_break())
        };
        if solutions
            .iter()
            .map(ends_with)
            .find(|ends| !matches!(ends, Ok(false)))
            .transpose()?
            .is_some()
        {
            break Status::Limit;
        }
    };
    let mut stage = sampler.stage;
    if let Status::Complete | Status::Limit = status {
        stage.show(1.0, Some(0.0));
    }
    let summary =
        Summary::known(stage.drawn.into(), status, signals.clock.since(started).as_secs_f64());
    Ok(Summary { method: "uniform samples".to_owned(), ..summary })
}

/// Where a share of the run begins, and how large it is.
type Span = (f64, f64);

struct Sampler<'s> {
    settings: &'s Settings<'s>,
    dice: Dice,
    stage: Stage<'s>,
}

impl Sampler<'_> {
    /// So many solutions, or none if there are none.
    fn draw(
        &mut self,
        forest: &dyn Forest,
        wanted: usize,
        span: Span,
    ) -> Result<Vec<Vec<u32>>, Halt> {
        let Some(factors) = forest.shortcuts().structure.and_then(|structure| structure.factors())
        else {
            return self.draw_connected(forest, wanted, span);
        };
        let (mut solutions, each) = (vec![Vec::new(); wanted], span.1 / factors.len() as f64);
        for ((factor, names), before) in factors.into_iter().zip(0..) {
            let drawn =
                self.draw_connected(&factor, wanted, (span.0 + each * f64::from(before), each))?;
            if drawn.is_empty() {
                return Ok(drawn);
            }
            for (solution, words) in solutions.iter_mut().zip(drawn) {
                solution.extend(words.into_iter().map(|word| names[word as usize]));
            }
        }
        Ok(solutions)
    }

    fn draw_connected(
        &mut self,
        forest: &dyn Forest,
        wanted: usize,
        span: Span,
    ) -> Result<Vec<Vec<u32>>, Halt> {
        let Self { settings, dice, stage } = self;
        let signals = stage.signals;
        if let Some(structure) = forest.shortcuts().structure {
            stage.span = span;
            let mut walker = Walker::new(structure.fixed_cursor());
            let tree = survey(
                forest,
                &mut walker,
                [&Piece::default()],
                SURVEY_WIDTH,
                &mut Dice::new(0),
                signals,
            );
            let most_effort = LEAST_EFFORT + EFFORT_A_NODE * tree.nodes;
            // A sweep that gives up will have got nowhere, so its first pass is not shown.
            let goes_on = &mut |share| {
                stage.report(if share < 0.4 { 0.0 } else { share }, None);
                !stage.should_stop() && !signals.should_stop()
            };
            if let Some(drawn) =
                structure.draw(&mut Order { solutions: wanted, dice, most_effort, goes_on })
            {
                return Ok(drawn);
            }
        }
        stage.span = (span.0, span.1 / 2.0);
        let total = Ranker { forest, settings, signals, watcher: stage }.count_all()?;
        if total == 0 {
            return Ok(Vec::new());
        }
        let ranks = (0..wanted).map(|place| (dice.below_count(&total), place)).collect();
        // The runs from here on are many, and of unknown shares.
        stage.span = (span.0 + span.1 / 2.0, 0.0);
        Ranker { forest, settings, signals, watcher: stage }.find(&total, ranks)
    }
}

/// Shows the progress of one stage as that of the whole run.
struct Stage<'s> {
    watcher: &'s mut dyn Watcher,
    signals: &'s Signals<'s>,
    started: Duration,
    reported: Duration,
    drawn: u64,
    shown: f64,
    span: Span,
}

impl Stage<'_> {
    /// `seconds_left` is for the stage.
    fn report(&mut self, share: f64, seconds_left: Option<f64>) {
        if self.signals.clock.since(self.reported) >= REPORT_INTERVAL {
            let (fraction, rest) = (self.span.0 + share * self.span.1, (1.0 - share) * self.span.1);
            let eta =
                seconds_left.filter(|_| rest > 0.0).map(|left| left * (1.0 - fraction) / rest);
            self.show(fraction.min(0.9999), eta);
        }
    }

    fn show(&mut self, fraction: f64, eta: Option<f64>) {
        (self.reported, self.shown) = (self.signals.clock.now(), self.shown.max(fraction));
        let (count, elapsed) =
            (self.drawn.into(), self.signals.clock.since(self.started).as_secs_f64());
        if self.watcher.wants_progress() {
            self.watcher.progress(&Progress {
                fraction: self.shown,
                count,
                nodes: 0_u64.into(),
                elapsed,
                eta,
                costs: None,
            });
        }
    }
}

impl Watcher for Stage<'_> {
    fn wants_progress(&self) -> bool {
        self.watcher.wants_progress()
    }

    fn progress(&mut self, progress: &Progress) {
        self.report(progress.fraction, progress.eta);
    }

    fn should_stop(&mut self) -> bool {
        listen(self.watcher, self.signals);
        self.signals.is_interrupted()
    }
}
