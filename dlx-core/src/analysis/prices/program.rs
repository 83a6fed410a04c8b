//! A linear program with columns of zeros and ones: the cheapest values, each between two bounds, at which every row
//! adds up to 0.

/// Lists of numbers, end to end.
#[derive(Clone)]
pub(super) struct Lists {
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { starts: vec![0], members: Vec::new() }
    }
}

impl Lists {
    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.members.clear();
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.members.extend(list);
        self.starts.push(self.members.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The members of all lists together.
    pub fn size(&self) -> usize {
        self.members.len()
    }

    #[inline(always)]
    pub fn of(&self, list: u32) -> &[u32] {
        let list = list as usize;
        &self.members[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// The sum of the `weights` of a list's members.
    #[inline(always)]
    pub fn weigh(&self, list: u32, weights: &[f64]) -> f64 {
        self.of(list).iter().map(|&member| weights[member as usize]).sum()
    }

    /// Becomes, for each number below `count`, the list of those `lists` of `other` that have it.
    pub fn transpose(
        &mut self,
        other: &Self,
        lists: impl Iterator<Item = u32> + Clone,
        count: usize,
    ) {
        self.starts.clear();
        self.starts.resize(count + 2, 0);
        for list in lists.clone() {
            other.of(list).iter().for_each(|&member| self.starts[member as usize + 2] += 1);
        }
        (2..count + 2).for_each(|place| self.starts[place] += self.starts[place - 1]);
        self.members.resize(self.starts[count + 1] as usize, 0);
        for list in lists {
            for &member in other.of(list) {
                let next = &mut self.starts[member as usize + 1];
                self.members[*next as usize] = list;
                *next += 1;
            }
        }
        self.starts.pop();
    }
}

/// Its first variables are the *slacks*, one for each row, whose columns are those of the identity.
#[derive(Clone, Default)]
pub(super) struct Program {
    pub height: usize,
    /// The rows of each variable.
    pub columns: Lists,
    pub costs: Vec<f64>,
    pub bounds: Vec<[f64; 2]>,
}

impl Program {
    pub fn clear(&mut self) {
        self.columns.clear();
        self.costs.clear();
        self.bounds.clear();
        self.height = 0;
    }

    /// Adds a row whose other variables must add up to something within `span`. All rows come before those.
    pub fn add_row(&mut self, [least, most]: [f64; 2], slack_cost: f64) {
        self.add_variable([self.height as u32], slack_cost, [-most, -least]);
        self.height += 1;
    }

    pub fn add_variable(
        &mut self,
        rows: impl IntoIterator<Item = u32>,
        cost: f64,
        bounds: [f64; 2],
    ) {
        self.columns.push(rows);
        self.costs.push(cost);
        self.bounds.push(bounds);
    }
}
