//! One solution for each class of those that symmetries take to each other.

use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::burnside::Burnside;
use crate::analysis::symmetry::error::SymmetryError;
use crate::analysis::symmetry::group::Group;
use crate::analysis::symmetry::map::{Map, orbits};
use crate::count::Count;
use crate::driver::error::SearchError;
use crate::driver::search::Search;
use crate::driver::tree::forest::{Cursor, Forest, Identity, Listing};
use crate::driver::watcher::Watcher;
use crate::method::cover::Cover;
use crate::method::exact_cover::ExactCover;
use crate::model::givens::add_to;
use crate::model::limits::MAX_SYMMETRIES;

/// The search tree of [`Search::unique`].
pub struct Classes {
    whole: ExactCover,
    /// The same, less some options that no least solution has.
    narrowed: ExactCover,
    generators: Arc<[Map]>,
    order: usize,
    /// The least option of each option's orbit.
    leaders: Vec<u32>,
    counter: OnceLock<Option<Burnside>>,
}

/// The solutions that symmetries take to each other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// The one with the least options.
    pub cover: Cover,
    /// How many there are.
    pub size: u64,
}

impl<'a, W: Watcher> Search<'a, ExactCover, W> {
    /// Lists or counts the classes of solutions, under the problem's [symmetries](Self::symmetries) or those
    /// [given](Self::with_symmetries). It fails if they are not all found, or are more than
    /// [`MAX_SYMMETRIES`]. Set the givens and the method first.
    ///
    /// ```
    /// let problem: dlx_core::Problem = "a b c\na\nb\nc\na b\nb c".parse()?;
    /// let mut classes = Vec::new();
    /// problem.search().unique()?.for_each(|class| {
    ///     classes.push((class.cover.options().to_vec(), class.size));
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(classes, [(vec![0, 1, 2], 1), (vec![0, 4], 2)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unique(self) -> Result<Search<'a, Classes, W>, SearchError> {
        self.forest.validate()?;
        let (generators, order) = match self.forest.method.symmetries.clone() {
            Some(maps) => {
                let group = Group::list(&maps, self.forest.matrix.item_count, MAX_SYMMETRIES);
                let order = group.map(|group| group.order());
                (maps, order)
            }
            None => {
                let few =
                    |order: &Count| order.to_u64().filter(|&order| order <= MAX_SYMMETRIES as u64);
                let found = self.find_symmetries(|order| few(order).is_some())?;
                let order = few(&found.least_order).map(|order| order as usize);
                if found.order.is_none() && order.is_some() {
                    return Err(SymmetryError::GaveUp.into());
                }
                (found.generators.into(), order)
            }
        };

        let order = order.ok_or(SymmetryError::TooMany { limit: MAX_SYMMETRIES })?;
        let classes = Classes::new(&self.forest, generators, order);
        Ok(self.map_forest(|_| classes))
    }
}

impl Classes {
    fn new(whole: &ExactCover, generators: Arc<[Map]>, order: usize) -> Self {
        let leaders = orbits(whole.matrix.option_count(), generators.iter().map(|m| &*m.options));
        let [whole, mut narrowed] = [(); 2].map(|()| whole.afresh_by(whole.method.clone()));
        narrowed.method.symmetries = None;
        add_to(&mut narrowed.givens.forbidden, never_least(&whole, &leaders));
        Self { whole, narrowed, generators, order, leaders, counter: OnceLock::new() }
    }

    fn group(&self) -> Option<Group<'_>> {
        Group::list(&self.generators, self.whole.matrix.item_count, self.order)
    }

    /// The size of a solution's class, or `None` if that has a lesser member. One that is not the least soon
    /// meets one that is less, so a whole class costs little more than its least.
    fn size_if_least(&self, solution: &[u32]) -> Option<u64> {
        let first = solution.iter().min();
        if solution.iter().map(|&option| &self.leaders[option as usize]).min() < first {
            return None;
        }
        let mut class = IndexSet::<_, FixedState>::from_iter([sorted(solution.iter().copied())]);
        let mut done = 0;
        while done < class.len() {
            for map in &*self.generators {
                let image = sorted(class[done].iter().map(|&option| map.options[option as usize]));
                if image < class[0] {
                    return None;
                }
                class.insert(image);
            }
            done += 1;
        }
        Some(class.len() as u64)
    }
}

fn sorted(options: impl Iterator<Item = u32>) -> Box<[u32]> {
    let mut options = Box::from_iter(options);
    options.sort_unstable();
    options
}

/// Take an item with room for one option that the first few options all have. A solution that gives it any
/// other than the least of an orbit among those has an image that begins earlier.
fn never_least(whole: &ExactCover, leaders: &[u32]) -> Vec<usize> {
    let (matrix, Some(start)) = (&whole.matrix, whole.valid_start()) else { return Vec::new() };
    let room =
        |item: u32| matrix.bounds.get(item as usize).map(|b| b.max - start.taken[item as usize]);
    let first = start.live_options().next().map_or(&[][..], |option| matrix.option(option));
    let single = first.iter().map(|cell| cell.item).filter(|&item| room(item) == Some(1));
    let run_of = |item| {
        (start.live_options().take_while(|&option| matrix.has_item(option, item)).last(), item)
    };
    let Some((Some(last), item)) = single.map(run_of).max() else { return Vec::new() };
    let is_beaten = |&option: &u32| {
        let leader = leaders[option as usize];
        leader < option && leader <= last && matrix.has_item(option, item)
    };
    start.live_options().filter(is_beaten).map(|option| option as usize).collect()
}

impl Forest for Classes {
    fn identity(&self) -> Identity {
        let (whole, group) = (self.whole.identity(), self.group().map_or(0, |g| g.fingerprint()));
        let problem = format!("{} group={group:032x}", whole.problem);
        Identity::new(format!("classes/1 {}", whole.split), problem)
    }

    fn cursor(&self) -> Box<dyn Cursor + '_> {
        self.narrowed.cursor()
    }

    fn method(&self) -> &str {
        self.narrowed.method()
    }

    fn adapts(&self) -> bool {
        self.narrowed.adapts()
    }

    fn is_repeatable(&self) -> bool {
        self.narrowed.is_repeatable()
    }

    fn counter(&self) -> Option<&dyn Forest> {
        let burnside = || {
            let is_worth_listing = Burnside::can_take(self.order, &self.whole);
            Burnside::new(&self.whole, &is_worth_listing.then(|| self.group())??)
        };
        self.counter.get_or_init(burnside).as_ref().map(|counter| counter as &dyn Forest)
    }

    fn is_selective(&self) -> bool {
        true
    }

    fn keeps(&self, solution: &[u32]) -> bool {
        self.size_if_least(solution).is_some()
    }
}

impl Listing for Classes {
    type Solution = Class;

    fn decode(&self, words: &[u32], class: &mut Class) {
        self.narrowed.decode(words, &mut class.cover);
        class.size = self.size_if_least(words).unwrap_or_default();
    }
}
