//! The pieces of a run in the tree's order, and the results that wait for earlier ones.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::driver::tree::job::Work;
use crate::driver::tree::piece::{Piece, Ticket};

/// The results of one job.
#[derive(Debug, Default)]
pub(crate) struct Chunk {
    pub work: Work,
    /// The solutions, encoded.
    pub bytes: Vec<u8>,
    /// Where each solution ends in `bytes`. Filled only if a limit may cut the chunk.
    pub ends: Vec<usize>,
}

impl Chunk {
    fn memory(&self) -> usize {
        size_of::<Slot>() + self.bytes.capacity() + size_of_val(&self.ends[..])
    }
}

#[derive(Debug)]
enum State {
    Waiting,
    Running,
    Held(Chunk),
}

#[derive(Debug)]
struct Slot {
    ticket: Ticket,
    state: State,
    /// How many held slots this one is a remainder of. Until a held slot is released, it stands for
    /// its whole piece, and its remainders for nothing.
    nesting: usize,
}

#[derive(Debug)]
pub(crate) struct Queue {
    slots: VecDeque<Slot>,
    next_id: u64,
    /// The memory that held chunks may take. `None` if order does not matter and none are held.
    room: Option<usize>,
    held: usize,
    /// The work of finished jobs, when order does not matter.
    banked: Work,
    /// The size of the tree that is no longer [`pending`](Self::pending).
    pub done: f64,
}

impl Queue {
    pub fn new(pieces: Vec<Piece>, room: Option<usize>) -> Self {
        let mut queue = Self {
            slots: VecDeque::new(),
            next_id: 0,
            room,
            held: 0,
            banked: Work::default(),
            done: 0.0,
        };
        queue.insert(0, 0, pieces);
        queue
    }

    fn insert(&mut self, at: usize, nesting: usize, pieces: Vec<Piece>) {
        for (offset, piece) in pieces.into_iter().enumerate() {
            let ticket = Ticket { id: self.next_id, piece: Arc::new(piece) };
            self.slots.insert(at + offset, Slot { ticket, state: State::Waiting, nesting });
            self.next_id += 1;
        }
    }

    /// Hands out the earliest waiting piece. With no room left only the very first may start, since
    /// only it lets anything be released.
    pub fn take(&mut self) -> Option<Ticket> {
        let is_full = self.room.is_some_and(|room| self.held >= room);
        let mut eligible = self.slots.iter_mut().take(if is_full { 1 } else { usize::MAX });
        let slot = eligible.find(|slot| matches!(slot.state, State::Waiting))?;
        slot.state = State::Running;
        Some(slot.ticket.clone())
    }

    /// Records a job's results, and puts what is left of its piece in its place.
    pub fn finish(&mut self, id: u64, chunk: Chunk, rest: Vec<Piece>) {
        let Some(at) = self.slots.iter().position(|slot| slot.ticket.id == id) else { return };
        if self.room.is_some() {
            self.held += chunk.memory();
            self.slots[at].state = State::Held(chunk);
            self.insert(at + 1, self.slots[at].nesting + 1, rest);
        } else {
            self.banked.merge(&chunk.work);
            self.done += chunk.work.tree_size();
            self.slots.remove(at);
            self.insert(at, 0, rest);
        }
    }

    /// Drops all pieces, and the results that have not been released.
    pub fn abandon(&mut self) {
        self.slots.clear();
    }

    /// Drops all pieces and solutions of a count, for these pieces.
    pub fn begin_again(&mut self, pieces: Vec<Piece>) {
        self.abandon();
        self.banked.tally = Default::default();
        self.insert(0, 0, pieces);
    }

    /// Takes every result that no unfinished piece comes before.
    pub fn release(&mut self) -> Vec<Chunk> {
        let mut chunks = vec![Chunk { work: std::mem::take(&mut self.banked), ..Chunk::default() }];
        while self.has_output() {
            if let Some(Slot { state: State::Held(chunk), .. }) = self.slots.pop_front() {
                self.held -= chunk.memory();
                self.done += chunk.work.tree_size();
                chunks.push(chunk);
            }
            let remainders = self.slots.iter_mut().take_while(|slot| slot.nesting > 0);
            remainders.for_each(|slot| slot.nesting -= 1);
        }
        chunks
    }

    /// The pieces that hold exactly the work that has not been released.
    pub fn pending(&self) -> Vec<Ticket> {
        self.slots.iter().filter(|slot| slot.nesting == 0).map(|slot| slot.ticket.clone()).collect()
    }

    pub fn has_output(&self) -> bool {
        self.slots.front().is_some_and(|slot| matches!(slot.state, State::Held(_)))
    }

    pub fn has_waiting(&self) -> bool {
        self.slots.iter().any(|slot| matches!(slot.state, State::Waiting))
    }

    /// Whether no piece is waiting or running.
    pub fn is_searched(&self) -> bool {
        self.slots.iter().all(|slot| matches!(slot.state, State::Held(_)))
    }
}
