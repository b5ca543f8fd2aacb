//! The size, the seeds and the tally of a run.

use std::collections::BTreeMap;

use crate::compare::{Agreement, Case, Verdict};
use crate::oracle::Oracle;

/// A run stops early after this many.
const MOST_FAILURES: usize = 200;
const FAILURES_SHOWN: usize = 12;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

/// Values for each kind and direction.
pub fn values_per_kind() -> u64 {
    setting("KUBEWIRE_VALUES", 10)
}

/// Inputs for each test of mutated payloads or of a text grammar.
pub fn inputs() -> u64 {
    setting("KUBEWIRE_INPUTS", 10_000)
}

/// In percent of a run's comparisons. A test gives those that it has, with a margin for other seeds.
#[derive(Clone, Copy)]
pub struct Shares {
    pub least_equal: u64,
    pub most_allowed: u64,
}

pub struct Run {
    pub oracle: Oracle,
    pub rng: fastrand::Rng,
    tally: BTreeMap<Agreement, u64>,
    failures: Vec<(Vec<u8>, String)>,
}

impl Run {
    pub fn start() -> Run {
        let rng = fastrand::Rng::with_seed(setting("KUBEWIRE_SEED", 0));
        Run { oracle: Oracle::start(), rng, tally: BTreeMap::new(), failures: Vec::new() }
    }

    pub fn check(&mut self, case: Case<'_>) {
        let verdict = case.compare(&mut self.oracle);
        self.record(case.input, verdict);
    }

    pub fn record(&mut self, input: &[u8], verdict: Verdict) {
        match verdict {
            Ok(agreement) => *self.tally.entry(agreement).or_default() += 1,
            Err(difference) => self.failures.push((input.to_vec(), difference)),
        }
        if self.failures.len() == MOST_FAILURES {
            self.fail();
        }
    }

    /// Prints the tally. Fails on any difference, if too few inputs got as far as equal outputs,
    /// and if too many needed an excuse.
    pub fn finish(mut self, Shares { least_equal, most_allowed }: Shares) {
        if !self.failures.is_empty() {
            self.fail();
        }
        let total: u64 = self.tally.values().sum();
        let test = std::thread::current();
        println!("{}: {total} comparisons, {:?}", test.name().unwrap_or_default(), self.tally);
        let count = |agreement| self.tally.get(&agreement).copied().unwrap_or(0);
        let equal = count(Agreement::Equal);
        let allowed = total - equal - count(Agreement::BothRefuse);
        assert!(equal > 0 && equal * 100 >= total * least_equal, "under {least_equal}% are equal");
        assert!(allowed * 100 <= total * most_allowed, "over {most_allowed}% are excused");
    }

    fn fail(&mut self) -> ! {
        self.failures.sort_by_key(|(input, _)| input.len());
        for (input, difference) in self.failures.iter().take(FAILURES_SHOWN) {
            println!("{difference}\n input: {}\n", input.escape_ascii());
        }
        panic!("{} differences from Go, beside {:?}", self.failures.len(), self.tally);
    }
}
