//! The caller's JSON Pointers as a tree, so that each member costs one lookup.

use std::cell::Cell;
use std::collections::HashMap;

use crate::error::{Error, Result, quote};

pub(super) struct Pointers<'p> {
    /// The root is the first. They are flat, so that a long pointer takes no stack to drop.
    nodes: Vec<Node>,
    /// Each pointer and its last node, unless it is malformed.
    ends: Vec<(&'p str, Option<usize>)>,
}

#[derive(Default)]
struct Node {
    children: HashMap<String, usize>,
    is_reached: Cell<bool>,
}

/// A value that some pointer leads to or through.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    nodes: &'a [Node],
    node: &'a Node,
}

impl<'p> Pointers<'p> {
    pub(super) fn new(pointers: &'p [impl AsRef<str>]) -> Pointers<'p> {
        let mut tree = Pointers { nodes: vec![Node::default()], ends: Vec::new() };
        for pointer in pointers.iter().map(AsRef::as_ref) {
            let mut tokens = pointer.split('/');
            let is_rooted = tokens.next() == Some("");
            let end = is_rooted.then(|| tokens.fold(0, |parent, token| tree.add(parent, token)));
            tree.ends.push((pointer, end));
        }
        tree
    }

    #[inline]
    fn add(&mut self, parent: usize, token: &str) -> usize {
        let (name, fresh) = (token.replace("~1", "/").replace("~0", "~"), self.nodes.len());
        let child = *self.nodes[parent].children.entry(name).or_insert(fresh);
        if child == fresh {
            self.nodes.push(Node::default());
        }
        child
    }

    pub(super) fn root(&self) -> Place<'_> {
        Place::reach(&self.nodes, 0)
    }

    /// Fails on the first pointer whose end has not been visited.
    #[inline]
    pub(super) fn check_reached(&self, type_name: &str) -> Result<()> {
        let is_reached = |end: Option<usize>| end.is_some_and(|it| self.nodes[it].is_reached.get());
        match self.ends.iter().find(|(_, end)| !is_reached(*end)) {
            Some((pointer, _)) => Err(Error::invalid_value(format_args!(
                "the JSON Pointer {} does not lead to a value of this {type_name}",
                quote(pointer.as_bytes()),
            ))),
            None => Ok(()),
        }
    }
}

impl<'a> Place<'a> {
    fn reach(nodes: &'a [Node], index: usize) -> Place<'a> {
        nodes[index].is_reached.set(true);
        Place { nodes, node: &nodes[index] }
    }

    /// Visits a member that the value has.
    #[inline]
    pub(super) fn member(self, name: &str) -> Option<Place<'a>> {
        self.node.children.get(name).map(|&index| Place::reach(self.nodes, index))
    }

    /// Visits an item that the value has.
    #[inline]
    pub(super) fn item(self, index: usize) -> Option<Place<'a>> {
        self.member(itoa::Buffer::new().format(index))
    }

    pub(super) fn leads_on(self) -> bool {
        !self.node.children.is_empty()
    }
}
