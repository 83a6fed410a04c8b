//! A solution.

/// A solution: a set of options.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cover {
    options: Vec<usize>,
}

impl Cover {
    /// The numbers of the options, ascending, with the required ones.
    pub fn options(&self) -> &[usize] {
        &self.options
    }

    pub(crate) fn fill(&mut self, required: &[usize], chosen: &[u32]) {
        self.options.clear();
        self.options.reserve_exact(required.len() + chosen.len());
        self.options.extend_from_slice(required);
        self.options.extend(chosen.iter().map(|&option| option as usize));
        self.options.sort_unstable();
    }
}
