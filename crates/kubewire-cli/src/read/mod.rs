//! Reads objects, lists and watches of any format, for a command to consume.

mod hints;
mod list;
mod whole;

use std::path::PathBuf;

use kubewire::stream::{Event, ListHead};
use kubewire::{Format, Object};

pub use self::list::is_custom;
use crate::failure::{Report, Result};
use crate::flaws::Flaws;
use crate::format::FormatName;
use crate::output::Output;
use crate::split::{self, Value, Values};

#[derive(clap::Args)]
pub struct Inputs {
    /// The format to read, in place of finding it out
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    from: Option<FormatName>,

    /// Read only the keys of etcd that start with this
    #[arg(long, value_name = "PREFIX")]
    key: Option<String>,

    /// The inputs; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
}

/// A command at work. `T` is what only that command needs.
pub struct Reader<T> {
    pub task: T,
    pub output: Output,
    pub report: Report,
    pub flaws: Flaws,
    /// Where in its file the object at hand is, if that needs saying: a line, a byte or an event.
    pub part: Option<String>,
    /// Whether the last value was a watch event, as the next is then likely to be.
    is_in_watch: bool,
}

/// What a command does with what is read.
pub trait Consumer {
    fn object(&mut self, object: Object, value: &Value) -> Result;
    fn event(&mut self, event: &Event<Object>, value: &Value) -> Result;
    /// A list that is too big to hold, and is still to be [read](Reader::items). `head` has its
    /// apiVersion and kind.
    fn list(&mut self, list: &Value, head: &ListHead) -> Result;
}

impl<T> Reader<T>
where
    Self: Consumer,
{
    pub fn new(task: T, output: Output, is_strict: bool) -> Reader<T> {
        let (report, flaws) = (Report::default(), Flaws::new(is_strict));
        Reader { task, output, report, flaws, part: None, is_in_watch: false }
    }

    /// Reports bad input, and goes on after it.
    pub fn files(&mut self, inputs: &Inputs, is_lossy: bool) -> Result {
        let (from, key_prefix) = (inputs.from.map(Format::from), inputs.key.as_deref());
        inputs.files.iter().try_for_each(|path| {
            (self.flaws, self.is_in_watch) = (Flaws::new(self.flaws.is_strict), false);
            split::file(path, split::Options { from, key_prefix, is_lossy }, self)
        })
    }
}

impl<T> Values for Reader<T>
where
    Self: Consumer,
{
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }

    fn output(&mut self) -> &mut Output {
        &mut self.output
    }

    fn value(&mut self, value: &Value) -> Result {
        match value.bytes.is_big().then(|| self.find_list(value)).transpose()?.flatten() {
            Some(head) => self.list(value, &head),
            None => self.read_whole(value),
        }
    }
}
