//! kubewire beside Kubernetes' Go code, k8s-pb and k8s-openapi, in one run.
//!
//!     cargo bench -p kubewire-bench -- [FILTER] [--chart FILE]
//!
//! Prints a Markdown table. In brackets is each peer's figure as a multiple of ours.

#[path = "../../tests/support/counting.rs"]
mod counting;
#[path = "../../tests/support/mod.rs"]
mod support;

mod go;
mod objects;
mod other_types;
mod pods;
mod report;
mod streams;
mod timing;

use go::Go;
use report::Row;

/// The state of one run.
pub struct Run {
    go: Go,
    filter: String,
    rows: Vec<Row>,
}

impl Run {
    /// Measures a row unless the filter leaves it out. `measure` gives our figure and the peers',
    /// each for `count` objects.
    fn row(
        &mut self,
        name: impl Into<String>,
        (unit, count): (&'static str, usize),
        measure: impl FnOnce(&mut Go) -> (f64, [Option<f64>; 3]),
    ) {
        let name = name.into();
        if name.contains(&self.filter) {
            let (ours, peers) = measure(&mut self.go);
            let each = |figure: f64| figure / count as f64;
            let row = Row { name, unit, ours: each(ours), peers: peers.map(|peer| peer.map(each)) };
            row.print();
            self.rows.push(row);
        }
    }
}

fn main() {
    let (mut filter, mut chart) = (String::new(), None);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--bench" => {}
            "--chart" => chart = arguments.next(),
            _ => filter = argument,
        }
    }

    let mut run = Run { go: Go::start(), filter, rows: Vec::new() };
    report::print_heading();
    pods::list(&mut run);
    streams::conversion(&mut run);
    other_types::from_protobuf(&mut run);
    objects::single(&mut run);
    streams::watch(&mut run);
    pods::long_list(&mut run);
    streams::largest_cluster(&mut run);

    if let Some(file) = chart {
        let is_headline = |row: &&Row| {
            let work = row.name.strip_prefix("500 pods: ").unwrap_or("");
            work.ends_with("code") || work == "heap"
        };
        let rows: Vec<&Row> = run.rows.iter().filter(is_headline).collect();
        std::fs::write(support::root().join(file), report::chart(&rows))
            .expect("the chart is saved");
    }
}
