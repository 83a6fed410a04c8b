//! Finds the cheapest solutions, by two methods that share what they find. Whichever ends first has the proof.
//!
//! Branch and bound prices each node afresh, and wins where prices are strong. The plain search keeps the
//! prices of the root, and so is never much slower than a listing.

use std::sync::Arc;
use std::time::Duration;

use super::bounder::Bounder;
use super::budgeted::Budgeted;
use super::costed::Costed;
use super::explorer::Setting;
use super::shortlist::Shortlist;
use crate::analysis::prices::exact::{Prices, guess};
use crate::analysis::prices::remainder::Remainder;
use crate::count::Count;
use crate::driver::error::{SearchError, Warning};
use crate::driver::progress::report::{CostBounds, Phase, Progress};
use crate::driver::search::Search;
use crate::driver::settings::{Pick, Settings};
use crate::driver::summary::{Status, Summary};
use crate::driver::tree::census::{Census, Turn};
use crate::driver::tree::folds::Folds;
use crate::driver::tree::forest::{Counting, Cursor, Forest, Identity, Shortcuts};
use crate::driver::tree::job::Signals;
use crate::driver::tree::piece::Piece;
use crate::driver::watcher::Watcher;
use crate::engine::rules::Branching;
use crate::engine::tactic::Pruning;
use crate::method::candidate::SHORT_LOOKAHEAD;
use crate::method::choose::Method;
use crate::method::cover::Cover;
use crate::method::exact_cover::ExactCover;
use crate::model::cost::Cost;

/// Branch and bound has this long by itself, which is enough for most problems that it suits.
const HEAD_START: Duration = Duration::from_millis(10);
const HEAD_START_A_CELL: Duration = Duration::from_nanos(300);

/// The time for a bounder's searches before any pricing has earned them more.
const FIRST_SEARCH: Duration = Duration::from_millis(5);

/// The outcome of [`Search::cheapest`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cheapest {
    /// In rising order of cost. They are proved to be the cheapest only if the summary's status is `Complete`.
    pub covers: Vec<Cover>,
    /// How the search ended, with its [`costs`](Summary::costs).
    pub summary: Summary,
}

impl<F: Costed, W: Watcher> Search<'_, F, W> {
    /// Finds so many of the cheapest solutions, or all if there are fewer. Which of several equally cheap ones
    /// it finds may vary. In a problem with no costs each option costs 1. It takes no limit, shard or checkpoint.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b c\na b |3\nc |4\na |1\nb c |2.5".parse()?;
    /// let cheapest = problem.search().cheapest(1)?;
    /// assert_eq!(cheapest.covers[0].options(), [2, 3]);
    /// assert_eq!(problem.cost_of(cheapest.covers[0].options()).to_string(), "3.5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cheapest(self, solutions: usize) -> Result<Cheapest, SearchError> {
        self.cheapest_within(solutions, None)
    }

    /// The same, among the solutions that cost at most `max_cost`.
    pub fn cheapest_within(
        mut self,
        solutions: usize,
        max_cost: impl Into<Option<Cost>>,
    ) -> Result<Cheapest, SearchError> {
        self.validate()?;
        if solutions == 0 {
            return Err(SearchError::Settings(
                "a search for the cheapest must be for at least one",
            ));
        }
        let Settings { limit, pick, shard, ref checkpoint, .. } = self.settings;
        if limit.is_some() || pick != Pick::First || shard.is_some() || checkpoint.is_some() {
            return Err(SearchError::Settings(
                "a search for the cheapest takes no limit, random order, shard or checkpoint",
            ));
        }
        let (problem, began) = (self.forest.exact_cover(), self.settings.clock.now());
        let signals = self.settings.signals();
        let mut summary = Summary::known(Count::default(), Status::Complete, 0.0);
        (summary.costs, summary.method) = (Some(CostBounds::default()), "search".to_owned());
        let mut covers = Vec::new();
        if let Some(root) = problem.remainder() {
            let (bounder, guessed) =
                problem.bounder(root, solutions, max_cost.into(), FIRST_SEARCH);
            let mut referee = Referee { bounder: &bounder, watcher: &mut self.watcher, began: 0.0 };
            summary = referee.race(problem, guessed, self.settings.clone(), &signals)?;
            for (_, options) in bounder.setting.shortlist.take() {
                let mut cover = Cover::default();
                self.forest.decode(&options, &mut cover);
                covers.push(cover);
            }
        }
        summary.seconds = signals.clock.since(began).as_secs_f64();
        Ok(Cheapest { covers, summary })
    }
}

impl ExactCover {
    /// `None` if there is plainly no solution.
    pub(in crate::method) fn remainder(&self) -> Option<Remainder> {
        let mut root = Remainder::new(&self.matrix, self.valid_start()?, &self.givens.required);
        root.merge_followers(&self.matrix);
        Some(root)
    }

    /// With the first prices. Its searches have `first_search` before any pricing has earned them more.
    pub(in crate::method) fn bounder(
        &self,
        root: Remainder,
        wanted: usize,
        max_cost: Option<Cost>,
        first_search: Duration,
    ) -> (Arc<Bounder>, Prices) {
        let matrix = Arc::clone(&self.matrix);
        let guess = guess(&matrix, &root);
        let guessed = Prices::new(&matrix, &root, &guess);
        let shortlist = Shortlist::new(&matrix, &root, wanted, root.ceiling(&matrix, max_cost));
        let bound = shortlist.round_up(guessed.scale.least_cost(0));
        let mut method = Method { is_unordered: true, ..self.method.clone() };
        // Its searches are too brief for a trial. This tactic has done best on crew schedules.
        if !std::mem::replace(&mut method.is_explicit, true) {
            (method.branching, method.pruning) =
                (Branching::Weighted, Pruning::ahead(SHORT_LOOKAHEAD));
        }
        (
            Arc::new(Bounder::new(
                Setting { matrix, method, shortlist, first_search },
                root,
                &guess,
                bound,
            )),
            guessed,
        )
    }
}

/// Runs the race, and tells the caller's watcher of its solutions and bounds.
struct Referee<'r> {
    bounder: &'r Arc<Bounder>,
    watcher: &'r mut dyn Watcher,
    /// The seconds before the plain search.
    began: f64,
}

impl Referee<'_> {
    fn race(
        &mut self,
        problem: &ExactCover,
        guessed: Prices,
        mut settings: Settings<'_>,
        signals: &Signals<'_>,
    ) -> Result<Summary, SearchError> {
        let (bounder, began) = (self.bounder, signals.clock.now());
        let Setting { matrix, shortlist, .. } = &bounder.setting;
        self.watcher.phase(Phase::Pricing);
        let time = HEAD_START + HEAD_START_A_CELL * matrix.cells.len() as u32;
        let head_start =
            signals.for_at_most(if settings.job_nodes.is_some() { Duration::ZERO } else { time });
        let mut turn = Turn::Going { seconds_left: 0.0 };
        let mut is_called_off = false;
        while matches!(turn, Turn::Going { .. }) && !head_start.should_stop() && !is_called_off {
            turn = bounder.work(head_start.time_left(), signals);
            is_called_off = self.watcher.should_stop();
        }
        self.began = signals.clock.since(began).as_secs_f64();
        let mut summary = if matches!(turn, Turn::Counted(_)) {
            let (count, nodes, eta) = (Count::default(), Count::default(), Some(0.0));
            self.phase(Phase::Searching);
            self.progress(&Progress {
                fraction: 1.0,
                count,
                nodes,
                elapsed: 0.0,
                eta,
                costs: None,
            });
            let method = bounder.method().to_owned();
            Summary { method, ..Summary::known(Count::default(), Status::Complete, 0.0) }
        } else if is_called_off {
            Summary::known(Count::default(), Status::Interrupted, 0.0)
        } else {
            let prices = bounder.root_prices().into_iter().fold(guessed, Prices::or);
            let method = Method { is_unordered: true, ..problem.method.clone() };
            let budget = prices.scale.above_floor(shortlist.ceiling());
            let budgeted = Budgeted::new(matrix, &bounder.root, &prices, budget, &method);
            shortlist.govern(&budgeted.allowance, prices.scale);
            settings.time_limit = settings.time_limit.map(|_| signals.time_left());
            let mut search = Search::new(Contenders { budgeted, bounder: Arc::clone(bounder) });
            search.settings = settings;
            search
                .watched_by(Referee { bounder, watcher: &mut *self.watcher, began: self.began })
                .count()?
        };
        (summary.count, summary.costs) = self.standing(summary.status == Status::Complete);
        summary.tally = Summary::known(summary.count.clone(), summary.status, 0.0).tally;
        summary.nodes += u128::from(bounder.nodes());
        Ok(summary)
    }

    fn standing(&self, is_complete: bool) -> (Count, Option<CostBounds>) {
        // The bound is read first, since a solution is offered before the bound passes it.
        let open = self.bounder.bound().filter(|_| !is_complete);
        let Setting { matrix, shortlist, .. } = &self.bounder.setting;
        let (count, best) = shortlist.standing();
        let [best, bound] = [best, open.into_iter().chain(best).min()]
            .map(|units| units.map(|units| matrix.costs.as_cost(units)));
        ((count as u64).into(), Some(CostBounds { best, bound }))
    }
}

impl Watcher for Referee<'_> {
    fn wants_progress(&self) -> bool {
        self.watcher.wants_progress()
    }

    fn progress(&mut self, progress: &Progress) {
        let mut progress = progress.clone();
        (progress.count, progress.costs) = self.standing(progress.fraction == 1.0);
        progress.nodes += u128::from(self.bounder.nodes());
        progress.elapsed += self.began;
        if self.wants_progress() {
            self.watcher.progress(&progress);
        }
    }

    fn phase(&mut self, phase: Phase) {
        self.watcher.phase(phase);
    }

    fn warning(&mut self, warning: &Warning) {
        self.watcher.warning(warning);
    }

    fn should_stop(&mut self) -> bool {
        self.watcher.should_stop()
    }
}

/// The plain search, with branch and bound as its census. Solutions go to the shortlist, so both count none.
struct Contenders {
    budgeted: Budgeted,
    bounder: Arc<Bounder>,
}

impl Forest for Contenders {
    fn identity(&self) -> Identity {
        self.budgeted.forest.identity()
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.budgeted.forest.cursor()
    }

    fn method(&self) -> &str {
        self.budgeted.forest.method()
    }

    fn shortcuts(&self) -> Shortcuts<'_> {
        Shortcuts { counting: Some(self), structure: None }
    }

    fn is_selective(&self) -> bool {
        true
    }

    fn keeps(&self, solution: &[u32]) -> bool {
        self.bounder.setting.shortlist.offer(self.budgeted.options(solution));
        false
    }
}

impl Counting for Contenders {
    fn census(&self, _: Vec<Piece>) -> Box<dyn Census> {
        Box::new(Arc::clone(&self.bounder))
    }

    fn folds(&self, _: &[Piece], _: &Signals<'_>) -> Folds {
        Folds::Never
    }
}
