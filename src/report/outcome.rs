//! How each of many functions ended, and what that means for the whole run.

use std::path::Path;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use crate::{Error, ErrorKind, Result, io};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    Failed,
    /// The function is invalid, or passed a limit.
    Error,
    /// It cannot be evaluated.
    Skipped,
}

impl Status {
    pub fn of(error: &Error) -> Status {
        match error.kind() {
            ErrorKind::Mismatch => Status::Failed,
            ErrorKind::Unsupported => Status::Skipped,
            _ => Status::Error,
        }
    }

    /// A word for the start of a line, in the colour that suits it.
    pub fn label(self) -> &'static str {
        ["\x1b[32mok\x1b[0m     ", "\x1b[31mFAILED\x1b[0m ", "\x1b[31mERROR\x1b[0m  ", "\x1b[33mskipped\x1b[0m"]
            [self as usize]
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Outcome {
    pub file: String,
    pub name: String,
    pub status: Status,
    pub message: String,
}

impl Outcome {
    pub fn new(file: &str, name: &str, result: Result<&str, &Error>) -> Outcome {
        let (status, message) =
            result.map_or_else(|error| (Status::of(error), error.to_string()), |note| (Status::Passed, note.into()));
        Outcome { file: file.into(), name: name.into(), status, message }
    }

    /// The line above a function's figures, which says why if it has none.
    pub fn heading(&self) -> String {
        match self.status {
            Status::Passed => format!("@{}", self.name.escape_debug()),
            status => format!("{} @{}: {}", status.label(), self.name.escape_debug(), self.message),
        }
    }
}

pub(crate) struct Outcomes(pub Vec<Outcome>);

impl Outcomes {
    fn count(&self, status: Status) -> usize {
        self.0.iter().filter(|outcome| outcome.status == status).count()
    }

    /// 1 if results differ; else 2 for bad input; else 3 if nothing could run, or when `strict` if something could not.
    pub fn exit_status(&self, strict: bool) -> u8 {
        match [Status::Failed, Status::Error, Status::Skipped].map(|status| self.count(status)) {
            [(1..), _, _] => 1,
            [_, (1..), _] => 2,
            [_, _, skipped @ (1..)] if strict || skipped == self.0.len() => 3,
            _ => 0,
        }
    }

    pub fn summary(&self) -> String {
        let [passed, failed, errors, skipped] =
            [Status::Passed, Status::Failed, Status::Error, Status::Skipped].map(|status| self.count(status));
        format!(
            "{passed} passed, {failed} failed, {skipped} skipped{}",
            if errors > 0 { format!(", {}", super::count(errors, "error")) } else { String::new() }
        )
    }

    pub fn write_junit(&self, path: &Path) -> Result<()> {
        let mut report = Report::new("goldbit");
        for outcomes in self.0.chunk_by(|a, b| a.file == b.file) {
            let mut suite = TestSuite::new(&outcomes[0].file);
            for outcome in outcomes {
                let mut status = match outcome.status {
                    Status::Passed => TestCaseStatus::success(),
                    Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
                    Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
                    Status::Skipped => TestCaseStatus::skipped(),
                };
                status.set_message(&outcome.message);
                let mut case = TestCase::new(&outcome.name, status);
                case.set_classname(&outcome.file);
                suite.add_test_case(case);
            }
            report.add_test_suite(suite);
        }
        io::write(path, |out| report.serialize(out).map_err(Error::invalid))
    }
}
