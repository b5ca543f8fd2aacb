//! `kubewire convert`, from a file to a file.

use std::cell::LazyCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use kubewire::{Encoder, Format};

use crate::Run;
use crate::input::Pods;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// The program in `KUBEWIRE_CLI`, or else a release build.
fn program() -> PathBuf {
    std::env::var_os("KUBEWIRE_CLI").map(PathBuf::from).unwrap_or_else(|| {
        let target = Path::new(SCRATCH).parent().expect("it is in the target directory");
        let mut build = Command::new(env!("CARGO"));
        build.args(["build", "--release", "-p", "kubewire-cli", "--target-dir"]).arg(target);
        assert!(build.status().expect("cargo runs").success());
        target.join("release/kubewire")
    })
}

/// The seconds on the clock and of the CPU, from the best of three runs.
fn convert(program: &Path, pods: &Pods, count: usize, from: Format, to: Format) -> [f64; 2] {
    let [input, output] = ["input", "output"].map(|name| Path::new(SCRATCH).join(name));
    Encoder::new(from).to_writer(File::create(&input).unwrap(), &pods.repeated(count)).unwrap();
    let once = |_| {
        let mut timed = Command::new("bash");
        timed.args(["-c", r#"TIMEFORMAT="%R %U %S"; time "$@""#, "bash"]).arg(program);
        timed.args(["convert", "--to", &to.to_string()]).arg(&input);
        let ended = timed.stdout(File::create(&output).unwrap()).output().unwrap();
        let told = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.success(), "{told}");
        let times = Vec::from_iter(told.split_whitespace().map(|it| it.parse::<f64>().unwrap()));
        [times[0], times[1] + times[2]]
    };
    let best = (0..3).map(once).min_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
    [input, output].into_iter().for_each(|file| std::fs::remove_file(file).unwrap());
    best
}

pub fn rows(run: &mut Run, pods: &Pods) {
    let program = LazyCell::new(program);
    let cpu = |from: Format| convert(&program, pods, 2000, from, Format::Json)[1];
    for from in [Format::Yaml, Format::Cbor] {
        run.row(
            format!("CLI, 2,000 pods: CPU time from {from}, against JSON"),
            ("times", 1),
            |_| (cpu(from) / cpu(Format::Json), [None; 3]),
        );
    }
    for (from, to) in [(Format::Protobuf, Format::Json), (Format::Json, Format::Protobuf)] {
        let times = LazyCell::new(|| convert(&program, pods, 50_000, from, to));
        let name = format!("CLI, 50,000 pods: {from} to {to}");
        run.row(&name, ("s", 1), |_| (times[0], [None; 3]));
        run.row(name + ", against its CPU time", ("times", 1), |_| {
            (times[0] / times[1], [None; 3])
        });
    }
}
