//! The options that must or must not be chosen, as users name them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use dlx_core::{OptionIndex, Problem};

use crate::input::for_each_line;

#[derive(clap::Args)]
pub struct GivenFlags {
    /// This option must be chosen: its number, its label, or items:"a b x:red"; repeatable
    #[arg(long, value_name = "OPTION")]
    require: Vec<String>,

    /// This option must not be chosen; repeatable
    #[arg(long, value_name = "OPTION")]
    forbid: Vec<String>,

    /// The options in FILE, one a line, must be chosen; repeatable
    #[arg(long, value_name = "FILE")]
    require_file: Vec<PathBuf>,

    /// The options in FILE, one a line, must not be chosen; repeatable
    #[arg(long, value_name = "FILE")]
    forbid_file: Vec<PathBuf>,
}

impl GivenFlags {
    /// The files that are read, with their roles.
    pub fn files(&self) -> Vec<(&str, &Path)> {
        let required = self.require_file.iter().map(|path| ("--require-file", &**path));
        required.chain(self.forbid_file.iter().map(|path| ("--forbid-file", &**path))).collect()
    }

    /// The required options and the forbidden ones.
    pub fn options(&self, problem: &Problem) -> Result<[Vec<usize>; 2]> {
        let names = Names { index: OptionIndex::new(problem), count: problem.option_count() };
        Ok([
            names.all(&self.require, &self.require_file)?,
            names.all(&self.forbid, &self.forbid_file)?,
        ])
    }
}

struct Names<'p> {
    index: OptionIndex<'p, String>,
    count: usize,
}

impl Names<'_> {
    fn all(&self, names: &[String], files: &[PathBuf]) -> Result<Vec<usize>> {
        let mut options = names.iter().map(|name| self.find(name)).collect::<Result<Vec<_>>>()?;
        for path in files {
            for_each_line(path, |line| {
                let is_label = !self.index.with_label(line).is_empty();
                if is_label || !line.starts_with("# ") {
                    options.push(self.find(&if is_label {
                        line.to_owned()
                    } else {
                        unquoted(line)
                    })?);
                }
                Ok(())
            })?;
        }
        Ok(options)
    }

    /// The option that `name` stands for. `number:`, `label:` or `items:` settles which is meant.
    fn find(&self, name: &str) -> Result<usize> {
        let mut options = self.index.with_label(name).to_vec();
        match name.split_once(':') {
            _ if !options.is_empty() => {
                options.extend(name.parse::<usize>().ok().filter(|&k| k < self.count))
            }
            Some(("label", label)) => options.extend(self.index.with_label(label)),
            Some(("number", number)) => options.extend(number.parse::<usize>()),
            Some(("items", items)) => {
                options = self.index.with_entries(&Vec::from_iter(items.split_whitespace()));
                ensure!(
                    !options.is_empty(),
                    "no option has just the items `{items}`, with those colours"
                );
            }
            _ => options.extend(name.parse::<usize>()),
        }
        options.sort_unstable();
        options.dedup();
        match options[..] {
            [option] if option < self.count => Ok(option),
            [option] => {
                Err(dlx_core::SearchError::NoSuchOption { option, count: self.count }.into())
            }
            [] if name.contains(',') => {
                bail!(
                    "no option has the label `{name}`; repeat the flag for each option, or give it a line"
                )
            }
            [] => bail!("no option has the number or the label `{name}`"),
            [first, second, ..] => bail!(
                "`{name}` could be option {first} or option {second}; write number:{first} or number:{second}"
            ),
        }
    }
}

/// A line without the quotes that a spreadsheet adds, or that a shell would have taken off.
fn unquoted(line: &str) -> String {
    let (kind, rest) =
        line.strip_prefix("items:").map_or(("", line), |rest| ("items:", rest.trim()));
    let bare = rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    format!("{kind}{}", bare.unwrap_or(rest))
}
