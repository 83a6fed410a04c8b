//! Numbers that are joined into sets.

/// Each number points to another of its set, and the set's leader, its least number, to itself.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn leader(&mut self, number: u32) -> u32 {
        let mut number = number as usize;
        while self.0[number] as usize != number {
            self.0[number] = self.0[self.0[number] as usize];
            number = self.0[number] as usize;
        }
        number as u32
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Joins each number to its image.
    pub fn join_along(&mut self, images: &[u32]) {
        (0..).zip(images).for_each(|(number, &image)| self.join(number, image));
    }

    /// The leader of each number.
    pub fn into_leaders(mut self) -> Vec<u32> {
        (0..self.0.len() as u32).map(|number| self.leader(number)).collect()
    }
}
