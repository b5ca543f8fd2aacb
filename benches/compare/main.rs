//! kubewire beside Kubernetes' Go code, k8s-pb and k8s-openapi, in one run.
//!
//!     cargo bench -p kubewire-bench -- [FILTER] [--passes N] [--chart FILE]
//!
//! Prints a Markdown table. In brackets is each peer's figure as a multiple of ours. Each
//! figure is the best of several passes, since a shared machine is slow for seconds at a time.

#[path = "../../tests/support/counting.rs"]
mod counting;
#[path = "../../tests/support/mod.rs"]
mod support;

mod go;
mod objects;
mod other_types;
mod packed;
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
            match self.rows.iter_mut().find(|earlier| earlier.name == row.name) {
                Some(earlier) => earlier.keep_best(&row),
                None => self.rows.push(row),
            }
        }
    }
}

fn main() {
    let (mut filter, mut chart, mut passes) = (String::new(), None, 3);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--bench" => {}
            "--chart" => chart = arguments.next(),
            "--passes" => passes = arguments.next().and_then(|n| n.parse().ok()).expect("a number"),
            _ => filter = argument,
        }
    }

    let mut run = Run { go: Go::start(), filter, rows: Vec::new() };
    timing::warm_up_allocator();
    for pass in 1..=passes {
        eprintln!("pass {pass} of {passes}");
        pods::list(&mut run);
        packed::rows(&mut run, "500 pods", &support::capture("pods-500.pb"));
        streams::conversion(&mut run);
        other_types::from_protobuf(&mut run);
        objects::single(&mut run);
        streams::watch(&mut run);
        pods::long_list(&mut run);
        streams::largest_cluster(&mut run);
    }
    report::print_heading();
    run.rows.iter().for_each(Row::print);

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
