//! A cover or a marginal as a line of JSON.

use std::io::Write;
use std::sync::OnceLock;

use dlx_core::{Count, Cover, Problem};
use serde::Serialize;
use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

/// A line of --marginals.
#[derive(Serialize)]
pub struct Marginal<'c> {
    pub option: usize,
    pub count: &'c Count,
}

pub struct Printer<'p> {
    problem: &'p Problem,
    has_labels: bool,
    /// Each option's entries as JSON, made when first needed. Empty under --no-cover.
    entries: Vec<OnceLock<String>>,
    has_cover: bool,
    pub has_costs: bool,
}

impl<'p> Printer<'p> {
    pub fn new(problem: &'p Problem, has_cover: bool) -> Self {
        let options = 0..if has_cover { problem.option_count() } else { 0 };
        let has_labels = options.clone().any(|option| problem.label(option).is_some());
        Self {
            problem,
            has_labels,
            entries: options.map(|_| OnceLock::new()).collect(),
            has_cover,
            has_costs: problem.has_costs(),
        }
    }

    /// A checkpoint knows a problem by its shape alone, but the lines also hold its names and costs.
    pub fn style(&self) -> String {
        if !self.has_cover && !self.has_costs {
            return "json".to_owned();
        }
        let mut hasher = Xxh3::new();
        for option in 0..self.problem.option_count() {
            let names = json!([entries_of(self.problem, option), self.problem.label(option)]);
            hasher.update(names.to_string().as_bytes());
            if self.has_costs {
                hasher.update(self.problem.cost_of(&[option]).to_string().as_bytes());
            }
        }
        let contents = if self.has_cover { "covers" } else { "costs" };
        format!("json with {contents}, names={:016x}", hasher.digest())
    }

    pub fn print(&self, cover: &Cover, class_size: Option<u64>, text: &mut Vec<u8>) {
        text.extend_from_slice(b"{\"options\":");
        _ = serde_json::to_writer(&mut *text, cover.options());
        if self.has_costs {
            _ = write!(text, ",\"cost\":\"{}\"", self.problem.cost_of(cover.options()));
        }
        if let Some(size) = class_size {
            _ = write!(text, ",\"class_size\":\"{size}\"");
        }
        if self.has_cover {
            text.extend_from_slice(b",\"cover\":[");
            for (position, &option) in cover.options().iter().enumerate() {
                text.extend((position > 0).then_some(b','));
                text.extend_from_slice(self.entries(option).as_bytes());
            }
            text.push(b']');
        }
        if self.has_labels {
            let labels: Vec<_> =
                cover.options().iter().map(|&option| self.problem.label(option)).collect();
            _ = write!(text, ",\"labels\":{}", serde_json::Value::from(labels));
        }
        text.extend_from_slice(b"}\n");
    }

    fn entries(&self, option: usize) -> &str {
        self.entries[option].get_or_init(|| entries_of(self.problem, option).to_string())
    }
}

/// An option as `cover` shows it.
pub fn entries_of(problem: &Problem, option: usize) -> serde_json::Value {
    problem.option(option).map(|entry| entry.to_string()).collect()
}
