//! The `kubewire` command.

mod check;
mod convert;
mod explain;
mod failure;
mod flaws;
mod format;
mod generate;
mod inspect;
mod kinds;
mod output;
mod read;
mod snapshot;
mod source;
mod split;
mod spool;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::failure::{Failure, Result};
use crate::output::Output;

/// Converts, checks and inspects Kubernetes payloads in protobuf, JSON, YAML and CBOR
#[derive(Parser)]
#[command(name = "kubewire", version)]
#[command(
    after_help = "Exit status: 0 on success, 1 for bad input or a failed check, 2 for bad usage."
)]
enum Command {
    Convert(convert::Options),
    Check(check::Options),
    Inspect(inspect::Options),
    Explain(explain::Options),
    Generate(generate::Options),
    /// List the kinds that can be converted to and from protobuf
    Kinds,
    /// Print a shell's completion script
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Convert(options) => convert::run(&options),
        Command::Check(options) => check::run(options),
        Command::Inspect(options) => inspect::run(&options),
        Command::Explain(options) => explain::run(&options),
        Command::Generate(options) => generate::run(&options),
        Command::Kinds => kinds::run(),
        Command::Completions { shell } => completions(shell),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(failure) => {
            failure::tell("error", &failure);
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Result {
    let mut output = Output::stdout();
    clap_complete::generate(shell, &mut Command::command(), "kubewire", &mut output.buffer);
    output.commit()
}
