//! How many solutions have each word. For exact cover a word is an option.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::count::Count;

/// By word. Those that are in no solution may be left off the end.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(crate) struct Marginals(pub Vec<Count>);

impl Marginals {
    pub fn add(&mut self, word: usize, solutions: &Count) {
        self.0.resize(self.0.len().max(word + 1), Count::default());
        self.0[word] += solutions;
    }

    pub fn merge(&mut self, other: &Self) {
        let used = other.0.iter().enumerate().rev().filter(|(_, solutions)| **solutions != 0);
        used.for_each(|(word, solutions)| self.add(word, solutions));
    }

    /// Gives each word the mean of its orbit. `leaders` has one word of each word's orbit, or is empty.
    ///
    /// A walk that lets one subtree stand for others finds the wrong words of an orbit, but the right number of them.
    pub fn spread_over(&self, leaders: &[u32]) -> Self {
        let mut orbits = vec![(Count::default(), 0_u32); leaders.len()];
        for (word, &leader) in leaders.iter().enumerate() {
            let (sum, size) = &mut orbits[leader as usize];
            self.0.get(word).inspect(|solutions| *sum += *solutions);
            *size += 1;
        }
        let mean = |&leader: &u32| Count(&orbits[leader as usize].0.0 / orbits[leader as usize].1);
        if leaders.is_empty() { self.clone() } else { Self(leaders.iter().map(mean).collect()) }
    }
}

/// The same while a job finds them, in small numbers that all count so many `times`.
#[derive(Default)]
pub(super) struct Uses {
    few: Vec<u64>,
    times: Option<Count>,
    settled: Marginals,
}

impl Uses {
    #[inline]
    pub fn add(&mut self, word: u32, solutions: u64) {
        if word as usize >= self.few.len() {
            self.few.resize(word as usize + 1, 0);
        }
        self.few[word as usize] += solutions;
    }

    pub fn weigh(&mut self, times: Option<&Count>) {
        if self.times.as_ref() != times {
            self.settle();
            self.times = times.cloned();
        }
    }

    fn settle(&mut self) {
        for (word, few) in self.few.drain(..).enumerate().rev().filter(|&(_, few)| few > 0) {
            let solutions = self.times.iter().fold(few.into(), |few, times| &few * times);
            self.settled.add(word, &solutions);
        }
    }

    pub fn finish(&mut self) -> Marginals {
        self.settle();
        std::mem::take(&mut self.settled)
    }
}
