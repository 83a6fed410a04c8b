//! The steps of a sweep along one tree of items, before they have their bits, and a guess at their cost.
//!
//! The sweep goes from the leaves to the root. At a fork it follows the widest subtree first, and keeps that layer
//! while it sweeps each of the others as a *branch* of its own and *joins* it on. An item is *open* in a branch from
//! the first step that has it. The step that has met all its options *closes* it.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::fields::Fields;
use crate::analysis::elimination::ItemTree;
use crate::effort::budget::Ticks;
use crate::model::matrix::{Cell, Matrix, NO_COLOUR};

/// A subtree of at most so many steps is not worth a branch: its steps are taken in the layer of another.
const MOST_INLINED: usize = 2;
/// The most bits of a key.
pub(super) const WIDEST: u32 = 256;
/// The weight of a step for each key, beside one for each of its options, and of a join for each pair of keys.
const STEP_WEIGHT: usize = 8;
const JOIN_WEIGHT: f64 = 30.0;
/// What a step costs with no key at all, and about the ticks of one unit of weight.
pub(super) const IDLE_WEIGHT: f64 = 300.0;
const TICKS_A_WEIGHT: f64 = 2.0;

pub(super) enum Action {
    /// Takes at most one of some options that exclude each other.
    Take { options: Vec<u32>, begins_branch: bool },
    /// Joins the latest branch to the one before it.
    Join,
}

pub(super) struct Stage {
    pub action: Action,
    /// The items that it opens, or that the latest branch brings to a join, and those that both branches have.
    pub opened: Vec<u32>,
    pub shared: Vec<u32>,
    pub closed: Vec<u32>,
    pub load: Load,
}

/// What a forecast knows of a step. A *width* is the guess at the logarithm of a layer's size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    /// Its time goes with its weight times the size of a layer of this width.
    pub weight: usize,
    pub width: usize,
    /// Of the layer that it makes.
    pub width_after: usize,
    /// Its weight for each key that takes it.
    pub weight_a_key: usize,
}

pub(super) struct Outline {
    pub stages: Vec<Stage>,
    pub cost: Ticks,
}

/// A branch while its steps are gone through.
#[derive(Default)]
struct Branch {
    /// How many options of each open item it has met.
    met: HashMap<u32, u32>,
    bits: u32,
    /// Two guesses at the logarithm of its layer's size: by its open items, and the lesser of that and what its steps
    /// can have made.
    entropy: f64,
    size: f64,
}

impl Branch {
    /// Counts some options of an item, and notes in `stage` if that opens or closes it.
    fn meet(&mut self, item: u32, options: u32, fields: &Fields, stage: &mut Stage) {
        let met = self.met.entry(item).or_insert_with(|| {
            stage.opened.push(item);
            self.bits += fields.width(item);
            0
        });
        self.entropy += fields.entropy(item, *met + options) - fields.entropy(item, *met);
        *met += options;
        stage.closed.extend((*met == fields.options(item)).then_some(item));
    }
}

impl Outline {
    /// `None` if a key would be too wide.
    pub fn new(matrix: &Matrix, fields: &Fields, tree: &ItemTree) -> Option<Self> {
        let (mut branches, mut stages, mut cost) = (Vec::<Branch>::new(), Vec::new(), 0.0);
        for action in actions(tree, steps_by_node(matrix, fields, tree)) {
            let (opened, shared, closed, load) = Default::default();
            let mut stage = Stage { action: Action::Join, opened, shared, closed, load };
            let (weight, work, most);
            if let Action::Take { options, begins_branch } = &action {
                branches.extend(begins_branch.then(Branch::default));
                let branch = branches.last_mut()?;
                let cells = options.iter().flat_map(|&option| matrix.option(option));
                for cell in cells.filter(|cell| fields.width(cell.item) > 0) {
                    branch.meet(cell.item, 1, fields, &mut stage);
                }
                (weight, work) = ((STEP_WEIGHT + options.len()) as f64, branch.size);
                // Most options clash with most keys, or lead to a key that is there already.
                most = branch.size + ((1 + options.len()) as f64).log2() / 2.0;
            } else {
                let (other, branch) = (branches.pop()?, branches.last_mut()?);
                let mut brought = Vec::from_iter(other.met);
                brought.sort_unstable();
                // The pairs that fit: all states of both, but for how far the shared items must agree.
                let mut pairs = branch.size + other.size;
                for (item, options) in brought {
                    if let Some(&met) = branch.met.get(&item) {
                        stage.shared.push(item);
                        pairs -= fields.agreement(item, [met, options]);
                    }
                    branch.meet(item, options, fields, &mut stage);
                }
                most = pairs.max(branch.size.min(other.size));
                (weight, work) = (JOIN_WEIGHT, most.max(branch.size.max(other.size) + 1.0));
            }
            let branch = branches.last_mut().filter(|branch| branch.bits <= WIDEST)?;
            for &item in &stage.closed {
                branch.met.remove(&item);
                branch.bits -= fields.width(item);
            }
            let weight_a_key = (weight * (work - branch.size).exp2()).min(1e6) as usize;
            branch.size = most.min(branch.entropy);
            let (width, width_after) = (work.round() as usize, branch.size.round() as usize);
            let load = Load { weight: weight as usize, width, width_after, weight_a_key };
            stages.push(Stage { action, load, ..stage });
            cost += IDLE_WEIGHT + weight * work.exp2();
        }
        Some(Self { stages, cost: Ticks(TICKS_A_WEIGHT * cost) })
    }
}

/// The options of each step at each node of the tree.
fn steps_by_node(matrix: &Matrix, fields: &Fields, tree: &ItemTree) -> Vec<Vec<Vec<u32>>> {
    let mut places = vec![usize::MAX; matrix.item_count];
    tree.0.iter().enumerate().for_each(|(place, node)| places[node.item as usize] = place);
    let takes_one = |cell: &Cell| match matrix.bounds.get(cell.item as usize) {
        Some(bounds) => bounds.max == 1,
        None => cell.colour == NO_COLOUR,
    };
    // An option goes to the first of its items that has a field. A path lacks the secondary items, and there it
    // waits for one that takes only one option, since it can share that item's step.
    let is_path = tree.0.iter().all(|node| node.width == 0);
    let is_put_off = |cell| if is_path { !takes_one(cell) } else { fields.width(cell.item) == 0 };
    let slot = |option: u32| {
        let cells = matrix.option(option).iter().filter(|c| places[c.item as usize] != usize::MAX);
        let home = cells.clone().map(|c| (is_put_off(c), places[c.item as usize])).min();
        let sharer = cells.filter(|cell| takes_one(cell)).map(|c| places[c.item as usize]).min();
        (home.unwrap_or_default().1, sharer.ok_or(option), option)
    };
    let mut slots = Vec::from_iter((0..matrix.option_count() as u32).map(slot));
    slots.sort_unstable();
    let mut steps = vec![Vec::new(); tree.0.len()];
    for step in slots.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        steps[step[0].0].push(step.iter().map(|slot| slot.2).collect());
    }
    steps
}

/// All steps in the order in which they are taken, with the joins between them.
fn actions(tree: &ItemTree, mut steps: Vec<Vec<Vec<u32>>>) -> Vec<Action> {
    enum Todo {
        Subtree { node: usize, is_branch: bool },
        Steps(usize),
        Join,
    }
    let (mut sizes, mut children) =
        (Vec::from_iter(steps.iter().map(Vec::len)), vec![Vec::new(); steps.len()]);
    for (place, node) in tree.0.iter().enumerate() {
        if node.parent != place && sizes[place] > 0 {
            sizes[node.parent] += sizes[place];
            children[node.parent].push(place);
        }
    }
    let root = steps.len().checked_sub(1).map(|node| Todo::Subtree { node, is_branch: false });
    let (mut todo, mut actions, mut begins) = (Vec::from_iter(root), Vec::new(), true);
    while let Some(next) = todo.pop() {
        match next {
            Todo::Subtree { node, is_branch } => {
                begins |= is_branch;
                todo.push(Todo::Steps(node));
                children[node].sort_by_key(|&child| Reverse((tree.0[child].width, sizes[child])));
                for (earlier, &node) in children[node].iter().enumerate().rev() {
                    let is_branch = earlier > 0 && sizes[node] > MOST_INLINED;
                    todo.extend(is_branch.then_some(Todo::Join));
                    todo.push(Todo::Subtree { node, is_branch });
                }
            }
            Todo::Steps(node) => actions.extend(steps[node].drain(..).map(|options| {
                Action::Take { options, begins_branch: std::mem::take(&mut begins) }
            })),
            Todo::Join => actions.push(Action::Join),
        }
    }
    actions.extend(begins.then_some(Action::Take { options: Vec::new(), begins_branch: true }));
    actions
}
