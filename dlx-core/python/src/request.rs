//! One search, in values that owe nothing to Python, so that any thread can run it.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use dlx_core::driver::Listing;
use dlx_core::{
    Class, Cost, Costed, Cover, ExactCover, OwnedSearch, Renaming, Search, SearchError, Summary,
    Watcher,
};

use crate::outcome::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Count,
    List,
    Random(u64),
    Sample(u64),
    Cheapest(usize),
    Explain,
    Symmetries,
}

/// A solution, with the size of its class if classes were asked for.
pub type Found = (Cover, Option<u64>);

pub struct Request {
    pub search: OwnedSearch<ExactCover>,
    pub plan: Plan,
}

pub struct Plan {
    pub goal: Goal,
    pub is_unique: bool,
    pub invariant_under: Option<Vec<Renaming>>,
    pub max_cost: Option<Cost>,
    /// The time limit, and when it began.
    pub time: Option<(Duration, Instant)>,
}

type Emit<'e> = &'e mut dyn FnMut(Found) -> ControlFlow<()>;

impl Request {
    pub fn run(
        self,
        watcher: impl Watcher,
        cancel: &AtomicBool,
        emit: Emit<'_>,
    ) -> Result<Outcome, SearchError> {
        let Self { search, plan } = self;
        let search = plan.timed(search.watched_by(watcher).cancel_on(cancel));
        let as_class = |class: &Class| (class.cover.clone(), Some(class.size));
        Ok(match (plan.goal, &plan.invariant_under) {
            (Goal::Explain, _) => Outcome::Explained(search.explanation()?),
            (Goal::Symmetries, _) => Outcome::Symmetries(search.symmetries()?),
            _ if plan.is_unique => {
                Outcome::Ended(plan.finish(search.unique()?, as_class, emit)?.into())
            }
            (_, Some(maps)) => {
                Outcome::Ended(plan.by_cost(search.invariant_under(maps)?, emit)?.into())
            }
            (_, None) => Outcome::Ended(plan.by_cost(search, emit)?.into()),
        })
    }
}

impl Plan {
    /// Whether all solutions are meant.
    pub fn is_plain(&self) -> bool {
        !self.is_unique && self.invariant_under.is_none() && self.max_cost.is_none()
    }

    fn timed<'s, F: Listing, W: Watcher>(&self, search: Search<'s, F, W>) -> Search<'s, F, W> {
        match self.time {
            Some((limit, began)) => search.time_limit(limit.saturating_sub(began.elapsed())),
            None => search,
        }
    }

    fn by_cost<F: Costed>(
        &self,
        search: Search<'_, F, impl Watcher>,
        emit: Emit<'_>,
    ) -> Result<Summary, SearchError> {
        let as_cover = |cover: &Cover| (cover.clone(), None);
        match (self.goal, self.max_cost) {
            (Goal::Cheapest(solutions), max_cost) => {
                let cheapest = self.timed(search).cheapest_within(solutions, max_cost)?;
                _ = cheapest.covers.into_iter().try_for_each(|cover| emit((cover, None)));
                Ok(cheapest.summary)
            }
            (_, Some(cost)) => self.finish(search.max_cost(cost)?, as_cover, emit),
            (_, None) => self.finish(search, as_cover, emit),
        }
    }

    fn finish<F: Listing>(
        &self,
        search: Search<'_, F, impl Watcher>,
        convert: impl Fn(&F::Solution) -> Found,
        emit: Emit<'_>,
    ) -> Result<Summary, SearchError> {
        let search = match (self.goal, self.timed(search)) {
            (Goal::Count, search) => return search.count(),
            (Goal::Random(solutions), search) => search.random(solutions),
            (Goal::Sample(draws), search) => search.sample(draws),
            (_, search) => search,
        };
        search.for_each(|solution| emit(convert(solution)))
    }
}
