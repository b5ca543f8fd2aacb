//! A generator as a strategy of proptest.

use proptest::prelude::{Strategy, any};
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::TestRunner;

use super::shrink::Shrinker;
use super::subject::Subject;
use super::{Case, Generator};

/// Needs the feature `proptest`.
impl<T: Subject> Strategy for Generator<T> {
    type Tree = Tree<T>;
    type Value = Case<T>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        // Short enough to type.
        let seed = any::<u32>().new_tree(runner)?.current().into();
        Ok(Tree { shrinker: Shrinker::new(self.seeded(seed), self.is_valid), seed })
    }
}

pub struct Tree<T> {
    shrinker: Shrinker<T>,
    seed: u64,
}

impl<T: Subject> ValueTree for Tree<T> {
    type Value = Case<T>;

    fn current(&self) -> Case<T> {
        Case { object: self.shrinker.current().clone(), seed: Some(self.seed) }
    }

    fn simplify(&mut self) -> bool {
        self.shrinker.accept();
        self.shrinker.propose().is_some()
    }

    /// With nothing left to try, it goes back to the last failure once, and then says that it is done.
    fn complicate(&mut self) -> bool {
        let was_trying = self.shrinker.is_trying();
        self.shrinker.propose().is_some() || was_trying
    }
}
