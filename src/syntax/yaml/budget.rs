//! Bounds what a document may cost, above all through aliases.

use super::fault::Fault;
use super::tree::VALUE_SIZE;
use crate::{ErrorKind, Limits};

/// The extent of a value with every alias in it expanded.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub(super) nodes: usize,
    pub(super) text_bytes: usize,
    pub(super) depth: usize,
}

impl Extent {
    pub(super) fn add_child(&mut self, child: Self) {
        self.nodes = self.nodes.saturating_add(child.nodes);
        self.text_bytes = self.text_bytes.saturating_add(child.text_bytes);
        self.depth = self.depth.max(child.depth + 1);
    }
}

#[derive(Clone)]
pub(super) struct Budget {
    pub(super) depth_limit: usize,
    pub(super) memory_limit: usize,
    /// Counted over the whole file, or many small documents could each expand to the limit.
    expanded_bytes: usize,
    document_bytes: usize,
    nodes: usize,
    aliased_nodes: usize,
}

impl Budget {
    pub(super) fn new(limits: &Limits, input_len: usize) -> Self {
        Self {
            depth_limit: limits.depth(),
            memory_limit: limits.memory(input_len),
            expanded_bytes: 0,
            document_bytes: 0,
            nodes: 0,
            aliased_nodes: 0,
        }
    }

    pub(super) fn start_document(&mut self) {
        (self.document_bytes, self.nodes, self.aliased_nodes) = (0, 0, 0);
    }

    /// Starts on a further part of one document, which has earned it a higher limit.
    pub(super) fn start_part(&mut self, memory_limit: usize) {
        (self.document_bytes, self.memory_limit) = (0, memory_limit);
    }

    pub(super) fn check_depth(&self, depth: usize, offset: usize) -> Result<(), Fault> {
        if depth > self.depth_limit {
            let message = format!("nesting exceeds the depth limit of {}", self.depth_limit);
            return Err(Fault::new(ErrorKind::Limit, message, offset));
        }
        Ok(())
    }

    pub(super) fn charge_memory(&mut self, bytes: usize, offset: usize) -> Result<(), Fault> {
        self.document_bytes = self.document_bytes.saturating_add(bytes);
        if self.document_bytes > self.memory_limit {
            return Err(Fault::over_memory("the document", self.memory_limit, offset));
        }
        Ok(())
    }

    /// Whether a tree of this many values and bytes of text would be within the limit.
    pub(super) fn has_room_for(&self, nodes: usize, text_bytes: usize) -> bool {
        nodes.saturating_mul(VALUE_SIZE).saturating_add(text_bytes) <= self.memory_limit
    }

    pub(super) fn count_nodes(&mut self, count: usize) {
        self.nodes += count;
    }

    pub(super) fn charge_alias(&mut self, target: Extent, offset: usize) -> Result<(), Fault> {
        self.nodes += 1 + target.nodes;
        self.aliased_nodes += target.nodes;
        let share = allowed_alias_share(self.nodes);
        if self.nodes > 1000 && self.aliased_nodes as f64 / self.nodes as f64 > share {
            let percent = share * 100.0;
            let message =
                format!("aliases exceed the alias limit of {percent:.0}% of a document's values");
            return Err(Fault::new(ErrorKind::Limit, message, offset));
        }
        self.charge_expansion(target.text_bytes.saturating_add(target.nodes), offset)
    }

    pub(super) fn charge_expansion(&mut self, bytes: usize, offset: usize) -> Result<(), Fault> {
        self.expanded_bytes = self.expanded_bytes.saturating_add(bytes);
        if self.expanded_bytes > self.memory_limit {
            return Err(Fault::over_memory("expanding aliases", self.memory_limit, offset));
        }
        Ok(())
    }
}

/// Go's rule: 99% of up to 400,000 values, falling evenly to 10% of 4,000,000 or more.
fn allowed_alias_share(nodes: usize) -> f64 {
    let progress = (nodes as f64 - 400_000.0) / 3_600_000.0;
    0.99 - 0.89 * progress.clamp(0.0, 1.0)
}
