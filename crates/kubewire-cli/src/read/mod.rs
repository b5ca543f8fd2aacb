//! Reads objects, lists and watches of any format, for a command to consume.

mod flaws;
mod hints;
mod list;
mod whole;

use std::path::PathBuf;

use kubewire::stream::Event;
use kubewire::{Format, Object};

pub use self::flaws::{Flaws, MOST_NAMED};
pub use self::list::List;
use crate::failure::{Failure, Report, Result};
use crate::format::FormatName;
use crate::output::Output;
use crate::source::Source;
use crate::split::{self, Piece, Pieces};

#[derive(clap::Args)]
pub struct Inputs {
    /// The format to read, in place of finding it out
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    from: Option<FormatName>,

    /// The inputs; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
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
    has_list_ended: bool,
}

/// What a command does with what is read.
pub trait Consumer {
    fn object(&mut self, object: Object, from: Format) -> Result;
    fn event(&mut self, event: &Event<Object>, from: Format) -> Result;
    /// A list that is too big to hold, and is still to be [read](Reader::items).
    fn list(&mut self, source: &mut Source, list: &List) -> Result;

    /// Whether `list` needs even the fields that follow the items, besides kind and metadata.
    fn needs_whole_head(&self) -> bool {
        false
    }
}

impl<T> Reader<T>
where
    Self: Consumer,
{
    pub fn new(task: T, output: Output, is_strict: bool) -> Reader<T> {
        let (report, flaws) = (Report::default(), Flaws::new(is_strict));
        Reader {
            task,
            output,
            report,
            flaws,
            part: None,
            is_in_watch: false,
            has_list_ended: false,
        }
    }

    /// Reports bad input, and goes on after it.
    pub fn files(&mut self, inputs: &Inputs) -> Result {
        inputs.files.iter().try_for_each(|path| {
            (self.flaws, self.is_in_watch) = (Flaws::new(self.flaws.is_strict), false);
            split::file(path, inputs.from.map(Format::from), self)
        })
    }
}

impl<T> Pieces for Reader<T>
where
    Self: Consumer,
{
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }

    fn output(&mut self) -> &mut Output {
        &mut self.output
    }

    fn whole(&mut self, piece: Piece<'_>) -> Result {
        self.read_whole(piece)
    }

    fn big(&mut self, source: &mut Source, format: Format, may_be_yaml: bool) -> Result<bool> {
        let Some(list) = self.find_list(source, format, may_be_yaml)? else { return Ok(false) };
        self.flaws.check_kind(&list.head.api_version, &list.head.kind, &self.report);
        self.has_list_ended = false;
        match self.list(source, &list) {
            Err(failure) if self.has_list_ended => {
                self.report.survive(Err(failure)).and(Err(Failure::Reported))
            }
            consumed => consumed.map(|()| true),
        }
    }
}
