//! kubewire beside Kubernetes' Go code, k8s-pb and k8s-openapi, in one run.
//!
//!     cargo bench -p kubewire-bench -- [POD_LIST] [FILTER] [--passes N] [--chart FILE]
//!
//! `POD_LIST` is a file with a PodList, whose rows follow those of the 500 pods. `FILTER` keeps the
//! rows whose names contain it.
//!
//! Prints a Markdown table. In brackets is each peer's figure as a multiple of ours. Each
//! figure is the best of several passes, since a shared machine is slow for seconds at a time.

#[path = "../../tests/support/churn.rs"]
mod churn;
#[path = "../../tests/support/clusters.rs"]
mod clusters;
#[path = "../../tests/support/counting.rs"]
mod counting;
#[path = "../../tests/support/mod.rs"]
mod support;

mod cli;
mod controllers;
mod formats;
mod go;
mod input;
mod objects;
mod other_types;
mod packed;
mod pods;
mod report;
mod streams;
mod timing;
mod views;

use std::process::ExitCode;

use go::Go;
use input::Pods;
use report::Row;

/// The state of one run.
pub struct Run {
    go: Go,
    filter: String,
    rows: Vec<Row>,
}

impl Run {
    /// Measures a row unless the filter leaves it out. `measure` gives our figure and the peers',
    /// each for `count` objects. It does its own set-up, or shares a `LazyCell` with other rows.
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
            let [go, pb, openapi] = peers;
            let peers =
                [go, self.go.with_small_heap.take(), pb, openapi].map(|peer| peer.map(each));
            let row = Row { name, unit, ours: each(ours), peers };
            match self.rows.iter_mut().find(|earlier| earlier.name == row.name) {
                Some(earlier) => earlier.keep_best(&row),
                None => self.rows.push(row),
            }
        }
    }
}

fn main() -> ExitCode {
    let (mut filter, mut chart, mut passes) = (String::new(), None, 3);
    let mut lists = vec![Pods::captured()];
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let file = support::root().join(&argument);
        match argument.as_str() {
            "--bench" => {}
            "--chart" => chart = arguments.next(),
            "--passes" => passes = arguments.next().and_then(|n| n.parse().ok()).expect("a number"),
            _ if file.is_file() => match Pods::read(&file) {
                Ok(pods) => lists.push(pods),
                Err(error) => {
                    eprintln!("cannot read a PodList from {argument}: {error}");
                    return ExitCode::FAILURE;
                }
            },
            _ if argument.contains('/') || !filter.is_empty() => {
                eprintln!("there is no file {}", file.display());
                return ExitCode::FAILURE;
            }
            _ => filter = argument,
        }
    }

    let mut run = Run { go: Go::start(), filter, rows: Vec::new() };
    timing::warm_up_allocator();
    for pass in 1..=passes {
        eprintln!("pass {pass} of {passes}");
        for pods in &lists {
            pods::list(&mut run, pods);
            views::rows(&mut run, pods);
            packed::rows(&mut run, pods);
            packed::churn(&mut run, pods);
            streams::conversion(&mut run, pods);
            other_types::from_protobuf(&mut run, pods);
            formats::yaml_and_cbor(&mut run, pods);
            streams::watch(&mut run, pods);
        }
        objects::single(&mut run);
        pods::generated(&mut run);
        controllers::is_applied(&mut run);
        controllers::index(&mut run, &lists[0]);
        let own = lists.last().expect("the captured list is there");
        pods::long_list(&mut run, own);
        cli::rows(&mut run, own);
        streams::largest_cluster(&mut run, &lists[0]);
    }
    if run.rows.is_empty() {
        eprintln!("{:?} is neither a file nor a part of a row's name", run.filter);
        return ExitCode::FAILURE;
    }
    report::print_heading();
    run.rows.iter().for_each(Row::print);

    if let Some(file) = chart {
        let is_headline = |row: &&Row| {
            let work = row.name.strip_prefix("500 pods: ").unwrap_or("");
            let codec = work.strip_suffix(" decode").or(work.strip_suffix(" encode"));
            matches!(codec, Some("protobuf" | "JSON")) || work == "heap"
        };
        let rows: Vec<&Row> = run.rows.iter().filter(is_headline).collect();
        std::fs::write(support::root().join(file), report::chart(&rows))
            .expect("the chart is saved");
    }
    ExitCode::SUCCESS
}
