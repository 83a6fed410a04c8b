//! Runs `dlx` in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `dlx` with no files and no input.
pub fn dlx(words: &str) -> Ran {
    Folder::new().dlx(words)
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    /// Copies in the files of a folder under `tests/fixtures`.
    pub fn with_fixtures(self, folder: &str) -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder);
        let paths = fs::read_dir(source).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.is_file()) {
            fs::copy(&path, self.0.path().join(path.file_name().unwrap())).unwrap();
        }
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dlx"));
        command
            .args(words.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn dlx(&self, words: &str) -> Ran {
        self.pipe("", words)
    }

    pub fn pipe(&self, input: &str, words: &str) -> Ran {
        let output =
            assert_cmd::Command::from(self.command(words)).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "expected {words:?} in {:?}", self.stderr);
        self
    }

    /// Asserts status 2, no results, and a message with these words.
    #[track_caller]
    pub fn refuses(self, words: &str) {
        assert_eq!(self.exits(2).says(words).stdout, "");
    }

    /// The output of a run that finished.
    #[track_caller]
    pub fn text(self) -> String {
        self.exits(0).stdout
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn last(&self) -> Value {
        self.records().pop().unwrap_or_else(|| panic!("no record: {}", self.stderr))
    }

    /// The count of a complete run.
    #[track_caller]
    pub fn count(self) -> u128 {
        let summary = self.exits(0).last();
        assert_eq!(summary["status"], "complete");
        summary["count"].as_str().unwrap().parse().unwrap()
    }
}
