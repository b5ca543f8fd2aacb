//! The unknown and duplicate fields that strict decoding reports.

use std::collections::BTreeSet;

use crate::error::{Error, FieldProblem, Path, Result, Segment};

/// As many as the apiserver reports.
pub(crate) const MOST_PROBLEMS: usize = 100;

/// What has been found so far. Paths grow at the front as the decoder leaves each value.
#[derive(Default)]
pub(crate) struct Findings(Vec<(Problem, Path)>);

type Problem = fn(String) -> FieldProblem;

impl Findings {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn unknown(&mut self) {
        self.add(FieldProblem::unknown);
    }

    pub(crate) fn duplicate(&mut self) {
        self.add(FieldProblem::duplicate);
    }

    #[cold]
    fn add(&mut self, problem: Problem) {
        if self.0.len() < MOST_PROBLEMS {
            self.0.push((problem, Path::default()));
        }
    }

    #[cold]
    pub(crate) fn prepend_since(&mut self, len: usize, segment: &Segment) {
        for (_, path) in &mut self.0[len..] {
            path.prepend(segment.clone());
        }
    }

    pub(crate) fn into_result(self) -> Result<()> {
        let mut problems = Vec::new();
        for problem in self.0.into_iter().map(|(problem, path)| problem(path.to_string())) {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::from_field_problems(problems)) }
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
