//! What a run does with its solutions, and how a checkpoint is matched to that.

use std::path::Path;

use super::outlet::{Consumer, Outlet, OutputFile};
use crate::driver::settings::Settings;
use crate::driver::store::snapshot::{Signature, Snapshot};
use crate::error::{Refusal, SearchError, Warning};
use crate::question::Goal;
use crate::tree::forest::Forest;
use crate::tree::sink::NewEncoder;

pub(crate) enum Output<'a> {
    /// They are only counted.
    None,
    Consume(&'a NewEncoder<'a>, &'a mut Consumer<'a>),
    WriteFile(&'a NewEncoder<'a>, &'a Path),
}

pub(crate) fn signature(
    forest: &dyn Forest,
    settings: &Settings<'_>,
    output: &Output<'_>,
) -> Signature {
    let identity = forest.identity();
    let style = settings.checkpoint.as_ref().map_or("", |checkpoint| &checkpoint.style);
    let mut goal = match (settings.question.goal, output) {
        (Goal::Cheapest(wanted), _) => format!("cheapest {wanted}"),
        (Goal::Marginals, _) => "marginals".to_owned(),
        (_, Output::None) => "count".to_owned(),
        _ => format!("list {style}"),
    };
    goal.extend(
        settings
            .checkpoint
            .iter()
            .flat_map(|checkpoint| &checkpoint.stage)
            .map(|stage| format!(" for {}", stage.series)),
    );
    [
        ("goal", goal.trim_end().to_owned()),
        ("problem", identity.problem),
        ("split", identity.split),
        ("shard", settings.shard.map_or("none".to_owned(), |shard| shard.to_string())),
        ("limit", settings.question.limit.map_or("none".to_owned(), |limit| limit.to_string())),
    ]
}

/// Opens the output, and continues it if a run is being resumed.
pub(crate) fn open_outlet<'r>(
    output: Output<'r>,
    settings: &Settings<'_>,
    saved: Option<&Snapshot>,
    warnings: &mut Vec<Warning>,
) -> Result<(Option<&'r NewEncoder<'r>>, Outlet<'r>), SearchError> {
    Ok(match output {
        Output::None => (None, Outlet::Nowhere),
        Output::Consume(encoder, consumer) => (Some(encoder), Outlet::Consumer(consumer)),
        Output::WriteFile(encoder, output) => {
            let checkpoint = settings.checkpoint.as_ref();
            let mark = checkpoint.map(|_| saved.map(|saved| saved.output).unwrap_or_default());
            let appends = saved.is_none()
                && checkpoint
                    .and_then(|it| it.stage.as_ref())
                    .is_some_and(|stage| stage.number > 0);
            let file = OutputFile::open(output, mark, appends, warnings)?.ok_or_else(|| {
                let (output, length) = (output.to_owned(), mark.unwrap_or_default().length);
                let path = checkpoint.map(|checkpoint| checkpoint.path.clone()).unwrap_or_default();
                SearchError::Checkpoint { path, reason: Refusal::OutputChanged { output, length } }
            })?;
            (Some(encoder), Outlet::File(file))
        }
    })
}
