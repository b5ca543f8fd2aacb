//! `kubewire check`.

use kubewire::api::core::v1;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{Event, ListEncoder, ListHead};
use kubewire::{Format, Object, Release};

use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::read::{Consumer, Inputs, Reader, is_custom};
use crate::split::Value;

/// List the kinds and fields that a release of Kubernetes does not have
///
/// It reads whatever `convert` reads, and exits with 1 if it lists anything. Custom resources are
/// passed over.
#[derive(clap::Args)]
pub struct Options {
    #[arg(long, value_name = "RELEASE")]
    #[arg(help = format!("The release, from {} to {}", Release::OLDEST, Release::NEWEST))]
    kubernetes: Release,

    #[command(flatten)]
    inputs: Inputs,
}

type Checker = Reader<Check>;

struct Check {
    release: Release,
    has_findings: bool,
}

pub fn run(options: &Options) -> Result {
    let task = Check { release: options.kubernetes, has_findings: false };
    let mut checker = Checker::new(task, Output::stdout(), false);
    match checker.files(&options.inputs, false) {
        // Only findings are written, so `| head` must not turn them into success.
        Err(failure) if failure.is_closed_pipe() => Err(Failure::Reported),
        Ok(()) if checker.task.has_findings => Err(Failure::Reported),
        read => checker.report.outcome(read),
    }
}

impl Checker {
    fn check(&mut self, object: &Object, part: Option<String>) -> Result {
        let part = part.map_or_else(String::new, |part| part + ": ");
        for missing in object.missing_in(self.task.release)? {
            let line = format!("{}: {part}{missing}\n", self.report.place);
            self.output.buffer.extend_from_slice(line.as_bytes());
            self.task.has_findings = true;
        }
        self.output.flush_if_full()
    }

    fn check_item(&mut self, index: usize, item: kubewire::Result<Object>) -> Result {
        let part = format!("items[{index}]");
        let checked = item.map_err(Failure::from).and_then(|item| {
            self.flaws.check_kind(item.api_version(), item.kind(), &self.report);
            self.check(&item, Some(part.clone()))
        });
        checked.map_err(|failure| failure.within(part))
    }
}

impl Consumer for Checker {
    fn object(&mut self, object: Object, _: Format) -> Result {
        for item in object.downcast_ref::<v1::List>().iter().flat_map(|list| &list.items) {
            self.flaws.check_kind_of_json(item.raw.as_bytes(), &self.report);
        }
        self.check(&object, self.part.clone())
    }

    fn event(&mut self, event: &Event<Object>, _: Format) -> Result {
        event.object().map_or(Ok(()), |object| self.check(object, self.part.clone()))
    }

    fn list(&mut self, list: &Value, head: &ListHead) -> Result {
        let head = if is_custom(head) {
            self.items(list, head, |_, _, _: RawExtension| Ok(()))?
        } else if head.kind == "List" {
            self.items(list, head, |checker, index, item: RawExtension| {
                checker.check_item(index, item.to_object())
            })?
        } else {
            self.items(list, head, |checker, index, item| checker.check_item(index, Ok(item)))?
        };
        // What is left is the list's own kind and fields.
        let (mut encoder, mut empty) = (ListEncoder::new(list.format, head), Vec::new());
        encoder.append_start(&mut empty)?;
        encoder.append_end(&mut empty)?;
        self.check(&kubewire::from_slice(&empty)?, None)
    }
}
