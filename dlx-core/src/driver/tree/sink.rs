//! Where a job puts the solutions that it finds.

use super::forest::Forest;
use super::job::{Sink, Taken};

/// Appends one solution to a chunk.
pub(crate) type Encoder<'a> = Box<dyn FnMut(&[u32], &mut Vec<u8>) + 'a>;
/// Makes an [`Encoder`] for each job, so that it can keep scratch space.
pub(crate) type NewEncoder<'a> = dyn Fn() -> Encoder<'a> + Sync + 'a;

/// The sink that a count needs: none, unless the forest must see each solution.
pub(crate) fn counting_sink(forest: &dyn Forest) -> Option<Box<Sink<'_>>> {
    let judge =
        |solution: &[u32]| if forest.keeps(solution) { Taken::Kept } else { Taken::Refused };
    forest.is_selective().then(|| Box::new(judge) as Box<Sink<'_>>)
}

/// A sink that takes as long as that of a listing through `encoder`, or of a count, and keeps nothing.
pub(crate) fn discarding_sink<'s>(
    forest: &'s dyn Forest,
    encoder: Option<&'s NewEncoder<'_>>,
) -> Option<Box<Sink<'s>>> {
    let Some(new_encoder) = encoder else { return counting_sink(forest) };
    let (mut encode, mut bytes) = (new_encoder(), Vec::new());
    Some(Box::new(move |solution: &[u32]| {
        if !forest.keeps(solution) {
            return Taken::Refused;
        }
        bytes.clear();
        encode(solution, &mut bytes);
        Taken::Kept
    }))
}
