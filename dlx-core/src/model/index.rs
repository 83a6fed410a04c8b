//! Finds options by what they hold.

use std::cell::OnceCell;
use std::fmt::Display;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::problem::Problem;

/// Finds a problem's options by their labels or their items. Each kind of look-up goes through the
/// options once, when it is first used.
///
/// ```
/// let problem: dlx_core::Problem = "a b | x\na x:red\nb\na b".parse()?;
/// let index = dlx_core::OptionIndex::new(&problem);
/// assert_eq!(index.with_entries(&["x:red", "a"]), [0]);
/// assert!(index.with_entries(&["a"]).is_empty());
/// # Ok::<(), dlx_core::format::ReadError>(())
/// ```
#[derive(Debug)]
pub struct OptionIndex<'p, I> {
    problem: &'p Problem<I>,
    by_label: OnceCell<HashMap<&'p str, Vec<usize>>>,
    /// Each option after the digest of its entries, in order.
    by_entries: OnceCell<Vec<(u64, usize)>>,
}

impl<'p, I: Display> OptionIndex<'p, I> {
    /// An index of `problem`.
    pub fn new(problem: &'p Problem<I>) -> Self {
        Self { problem, by_label: OnceCell::new(), by_entries: OnceCell::new() }
    }

    /// The options with this label, ascending.
    pub fn with_label(&self, label: &str) -> &[usize] {
        let by_label = self.by_label.get_or_init(|| {
            let mut by_label = HashMap::<_, Vec<_>>::default();
            for (&option, label) in &self.problem.labels {
                by_label.entry(label.as_str()).or_default().push(option);
            }
            by_label
        });
        by_label.get(label).map_or(&[], Vec::as_slice)
    }

    /// The options that have just these entries, in any order, each as `item` or `item:colour`.
    pub fn with_entries(&self, entries: &[&str]) -> Vec<usize> {
        let by_entries = self.by_entries.get_or_init(|| {
            let digest = |option| (FixedState::default().hash_one(self.entries(option)), option);
            let mut digests: Vec<_> = (0..self.problem.option_count()).map(digest).collect();
            digests.sort_unstable();
            digests
        });
        let mut wanted = entries.to_vec();
        wanted.sort_unstable();
        let digest = FixedState::default().hash_one(&wanted);
        let alike = by_entries[by_entries.partition_point(|entry| entry.0 < digest)..].iter();
        let alike = alike.take_while(|entry| entry.0 == digest).map(|entry| entry.1);
        alike.filter(|&option| self.entries(option) == wanted).collect()
    }

    fn entries(&self, option: usize) -> Vec<String> {
        let mut entries: Vec<_> =
            self.problem.option(option).map(|entry| entry.to_string()).collect();
        entries.sort_unstable();
        entries
    }
}
