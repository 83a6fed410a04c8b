//! Runs a program, and measures it.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;

/// The status of `timeout` when the time ran out.
const TIMED_OUT: i32 = 124;
/// Runs are repeated, for the best time, until there have been this many or they took this long.
const MOST_ROUNDS: usize = 7;
const ROUNDS_SECONDS: f64 = 8.0;
const LEAST_PAIRS: usize = 5;
const MOST_PAIRS: usize = 41;
const PAIRS_TIME: Duration = Duration::from_secs(8);

#[derive(Clone, Default)]
pub struct Program {
    words: Vec<String>,
    input: Option<std::path::PathBuf>,
    discards_output: bool,
}

#[derive(Clone, Default)]
pub struct Outcome {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
    pub is_capped: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// The `dlx` beside this program, with these words.
    pub fn dlx(words: &str) -> Result<Self> {
        let path = std::env::current_exe()?.with_file_name("dlx");
        ensure!(path.exists(), "{} is missing; run `cargo build --release`", path.display());
        Ok(Self::default().path(&path).words(words))
    }

    /// The same command, on another build of the program.
    pub fn built_at(mut self, path: &Path) -> Self {
        self.words[0] = path.display().to_string();
        self
    }

    pub fn rival(file: &Path) -> Result<Self> {
        Ok(Self::default().path(&std::env::current_exe()?).words("rival").path(file))
    }

    pub fn shell(command: &str) -> Self {
        Self { words: ["sh", "-c", command].map(str::to_owned).into(), ..Self::default() }
    }

    pub fn words(mut self, words: &str) -> Self {
        self.words.extend(words.split_whitespace().map(str::to_owned));
        self
    }

    pub fn path(mut self, path: &Path) -> Self {
        self.words.push(path.display().to_string());
        self
    }

    pub fn reading(self, file: &Path) -> Self {
        Self { input: Some(file.to_owned()), ..self }
    }

    pub fn discarding_output(self) -> Self {
        Self { discards_output: true, ..self }
    }

    /// Runs it through a shell script in which `"$@"` stands for it.
    pub fn within(self, script: &str) -> Self {
        Self { words: [Self::shell(script).words("sh").words, self.words].concat(), ..self }
    }

    pub fn capped(self, seconds: f64) -> Self {
        Self {
            words: [vec!["timeout".to_owned(), seconds.to_string()], self.words].concat(),
            ..self
        }
    }

    pub fn run(&self) -> Result<Outcome> {
        let folder = tempfile::tempdir()?;
        let (stdout, stderr) = (folder.path().join("out"), folder.path().join("err"));
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .stdout(File::create(&stdout)?)
            .stderr(File::create(&stderr)?);
        command.stdin(
            self.input.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from),
        );
        if self.discards_output {
            command.stdout(Stdio::null());
        }
        // On Linux a child starts with its parent's peak memory, unless that is reset.
        _ = fs::write("/proc/self/clear_refs", "5");
        let started = Instant::now();
        let usage = command.spawn()?.wait4()?;
        let outcome = Outcome {
            seconds: started.elapsed().as_secs_f64(),
            cpu_seconds: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
            peak_megabytes: usage.rusage.maxrss as f64 / 1e6,
            is_capped: usage.status.code() == Some(TIMED_OUT),
            stdout: fs::read_to_string(stdout)?,
            stderr: fs::read_to_string(stderr)?,
        };
        ensure!(
            usage.status.success() || outcome.is_capped,
            "{:?} failed: {}",
            self.words,
            outcome.stderr
        );
        Ok(outcome)
    }
}

/// Runs the jobs in turn, several times, and keeps each one's best. Noise only ever adds time.
pub fn best_of<const N: usize>(jobs: [&dyn Fn() -> Result<Outcome>; N]) -> Result<[Outcome; N]> {
    let mut runs: [Vec<Outcome>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..MOST_ROUNDS {
        for (job, runs) in jobs.iter().zip(&mut runs) {
            if runs.iter().map(|run| run.seconds).sum::<f64>() < ROUNDS_SECONDS {
                runs.push(job()?);
            }
        }
    }
    Ok(runs.map(|runs| {
        runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap_or_default()
    }))
}

/// The median of `first` over `second`, in many runs back to back. A ratio within a few percent of
/// 1 needs this: best times differ by more than that when the machine's speed drifts.
pub fn paired_ratio(
    first: impl Fn() -> Result<f64>,
    second: impl Fn() -> Result<f64>,
) -> Result<f64> {
    let (started, mut ratios) = (Instant::now(), Vec::new());
    while ratios.len() < MOST_PAIRS
        && (ratios.len() < LEAST_PAIRS || started.elapsed() < PAIRS_TIME)
    {
        ratios.push(first()? / second()?);
    }
    ratios.sort_by(f64::total_cmp);
    Ok(ratios[ratios.len() / 2])
}

impl Outcome {
    fn last_record(&self) -> Result<Value> {
        Ok(serde_json::from_str(self.stdout.lines().last().unwrap_or_default())?)
    }

    /// The time that the last record reports, which leaves out reading.
    pub fn search_seconds(&self) -> Result<f64> {
        self.last_record()?["seconds"].as_f64().context("the record has no seconds")
    }

    /// A field of the last record on stdout that holds a decimal string.
    pub fn field(&self, name: &str) -> Result<String> {
        let record = self.last_record()?;
        Ok(record[name].as_str().with_context(|| format!("no {name} in {record}"))?.to_owned())
    }

    /// Fails unless the record has this count.
    pub fn with_count(self, count: impl ToString) -> Result<Self> {
        let (found, count) = (self.field("count")?, count.to_string());
        ensure!(found == count, "the count is {found}, not {count}");
        Ok(self)
    }

    /// Fails unless the program printed this number somewhere, which is all that can be asked of a peer.
    pub fn mentioning(self, count: &str) -> Result<Self> {
        let text = [&self.stdout[..], &self.stderr].join("\n");
        ensure!(
            text.split(|c: char| !c.is_ascii_digit()).any(|word| word == count),
            "no {count} in: {text}"
        );
        Ok(self)
    }
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
