//! The unknown and duplicate fields that strict decoding reports.

use std::collections::BTreeSet;

use crate::error::{Error, FieldProblem, Path, Result, Segment};

/// As many as the apiserver reports.
const MOST_PROBLEMS: usize = 100;

/// What has been found so far. Paths grow at the front as the decoder leaves each value.
#[derive(Default)]
pub(crate) struct Findings(Vec<Finding>);

#[derive(Default, PartialEq)]
struct Finding {
    is_duplicate: bool,
    /// That of the object or array at which the path starts.
    level: usize,
    path: Path,
}

impl Findings {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[cold]
    pub(crate) fn unknown(&mut self) {
        self.0.push(Finding::default());
    }

    #[cold]
    pub(crate) fn duplicate(&mut self) {
        self.0.push(Finding { is_duplicate: true, ..Finding::default() });
    }

    /// Takes what was found in a value up to the `level` of its holder. As in Go, a repeat does not
    /// count towards the most.
    #[cold]
    pub(crate) fn prepend_since(&mut self, len: usize, segment: &Segment, level: usize) {
        let start = len - self.0[..len].iter().rev().take_while(|it| it.level == level).count();
        for mut finding in self.0.split_off(len) {
            finding.level = level;
            finding.path.prepend(segment.clone());
            if self.0.len() - start < MOST_PROBLEMS && !self.0[start..len].contains(&finding) {
                self.0.push(finding);
            }
        }
    }

    pub(crate) fn into_result(self) -> Result<()> {
        let mut problems = Vec::new();
        for Finding { is_duplicate, path, .. } in self.0 {
            let new = if is_duplicate { FieldProblem::duplicate } else { FieldProblem::unknown };
            note(&mut problems, new(path.to_string()));
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::from_field_problems(problems)) }
    }
}

/// Adds a problem, unless it is a repeat or there are enough.
pub(crate) fn note(problems: &mut Vec<FieldProblem>, problem: FieldProblem) {
    if problems.len() < MOST_PROBLEMS && !problems.contains(&problem) {
        problems.push(problem);
    }
}

/// The keys of one object.
#[derive(Default)]
pub(crate) struct SeenKeys(Option<BTreeSet<Vec<u8>>>);

impl SeenKeys {
    #[cold]
    pub(crate) fn repeats(&mut self, key: &[u8]) -> bool {
        !self.0.get_or_insert_default().insert(key.to_vec())
    }
}
