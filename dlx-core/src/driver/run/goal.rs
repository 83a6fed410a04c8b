//! What a run is for, and how a checkpoint is matched to that.

use std::path::Path;

use super::outlet::{Consumer, Outlet, OutputFile};
use crate::driver::error::{Refusal, SearchError, Warning};
use crate::driver::settings::Settings;
use crate::driver::store::snapshot::{Signature, Snapshot};
use crate::driver::tree::forest::Forest;
use crate::driver::tree::sink::NewEncoder;

/// What a run does with its solutions.
pub(crate) enum Goal<'a> {
    Count,
    Consume(&'a NewEncoder<'a>, &'a mut Consumer<'a>),
    WriteFile(&'a NewEncoder<'a>, &'a Path),
}

pub(crate) fn signature(
    forest: &dyn Forest,
    settings: &Settings<'_>,
    goal: &Goal<'_>,
) -> Signature {
    let identity = forest.identity();
    let style = settings.checkpoint.as_ref().map_or("", |checkpoint| &checkpoint.style);
    let goal =
        if matches!(goal, Goal::Count) { "count".to_owned() } else { format!("list {style}") };
    [
        ("goal", goal.trim_end().to_owned()),
        ("problem", identity.problem),
        ("split", identity.split),
        ("shard", settings.shard.map_or("none".to_owned(), |shard| shard.to_string())),
        ("limit", settings.limit.map_or("none".to_owned(), |limit| limit.to_string())),
    ]
}

/// Opens the goal's output, and continues it if a run is being resumed.
pub(crate) fn open_outlet<'r>(
    goal: Goal<'r>,
    settings: &Settings<'_>,
    saved: Option<&Snapshot>,
    warnings: &mut Vec<Warning>,
) -> Result<(Option<&'r NewEncoder<'r>>, Outlet<'r>), SearchError> {
    Ok(match goal {
        Goal::Count => (None, Outlet::Nowhere),
        Goal::Consume(encoder, consumer) => (Some(encoder), Outlet::Consumer(consumer)),
        Goal::WriteFile(encoder, output) => {
            let checkpoint = settings.checkpoint.as_ref();
            let mark = checkpoint.map(|_| saved.map(|saved| saved.output).unwrap_or_default());
            let file = OutputFile::open(output, mark, warnings)?.ok_or_else(|| {
                let (output, length) = (output.to_owned(), mark.unwrap_or_default().length);
                let path = checkpoint.map(|checkpoint| checkpoint.path.clone()).unwrap_or_default();
                SearchError::Checkpoint { path, reason: Refusal::OutputChanged { output, length } }
            })?;
            (Some(encoder), Outlet::File(file))
        }
    })
}
