//! A node of the exact-cover tree, on either data structure.

/// An item to branch on, and its number of moves. With none the node is a dead end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub item: u32,
    pub ways: u32,
}

/// What the methods need of an engine. It moves as a [`Cursor`](crate::driver::Cursor).
pub(crate) trait Position: Send {
    /// Where to branch, or `None` at a solution. A dead end adds to its item's weight.
    fn pick(&mut self) -> Option<Branch>;

    /// The item that a rule which learns nothing would pick, so it depends on the node alone.
    fn fixed_pick(&mut self) -> Option<u32>;

    /// Whether `item` is primary and has room for another option.
    fn is_open(&self, item: u32) -> bool;

    /// Opens a branch on an open item, appends at least the first `most` of its moves, and returns
    /// how many it has.
    fn enter(&mut self, item: u32, most: usize, moves: &mut Vec<u32>) -> usize;

    /// Makes a move. The moves before it are ruled out too, so each set of options is met once.
    fn advance(&mut self, option: u32);

    fn retreat(&mut self);

    fn leave(&mut self);

    /// The options chosen so far, after the required ones.
    fn chosen(&self) -> &[u32];

    /// The number of options that may still be chosen.
    fn live_count(&self) -> usize;

    /// Sets the bit of each open item in `bits`.
    fn mark_open_items(&self, bits: &mut [u32]);

    /// Appends each secondary item that has a live option, and the colour it has been given, if any.
    fn live_secondaries(&self, found: &mut Vec<(u32, u32)>);

    /// The work done in moves so far, in a unit that is about the time to unlink and relink a node.
    fn effort(&self) -> u64;
}
