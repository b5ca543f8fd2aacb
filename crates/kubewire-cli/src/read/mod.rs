//! Reads objects, lists and watches of any format, for a command to consume.

mod documents;
mod flaws;
mod list;
mod shape;
mod strict;
mod watch;
mod yaml;

use std::path::{Path, PathBuf};

use kubewire::stream::{Event, ListHead};
use kubewire::{Format, Object};

pub use self::flaws::{Flaws, MOST_NAMED};
pub use self::list::{has_whole_head, is_custom, survey_head};
use self::shape::Shape;
pub use self::shape::is_known_list;
use crate::envelope::skip_to_value;
use crate::failure::{Failure, Report, Result};
use crate::output::Output;
use crate::source::{Source, input_name};

/// A command at work. `T` is what only that command needs.
pub struct Reader<T> {
    pub task: T,
    pub output: Output,
    pub report: Report,
    pub flaws: Flaws,
    /// Where in its file the object at hand is, if that can be said: a line, or an event.
    pub part: Option<String>,
}

/// What a command does with what is read.
pub trait Consumer {
    fn object(&mut self, object: Object, from: Format) -> Result;
    fn event(&mut self, event: &Event<Object>, from: Format) -> Result;
    /// A list that is too big to hold, and is still to be read. Its head may not be whole.
    fn list(&mut self, source: &mut Source, from: Format, head: ListHead) -> Result;
}

impl<T> Reader<T>
where
    Self: Consumer,
{
    pub fn new(task: T, output: Output, is_strict: bool) -> Reader<T> {
        Reader { task, output, report: Report::default(), flaws: Flaws::new(is_strict), part: None }
    }

    /// Reports bad input, and goes on after it.
    pub fn files(&mut self, paths: &[PathBuf]) -> Result {
        for path in paths {
            let consumed = self.file(path);
            self.report.survive(consumed)?;
            self.output.flush()?;
        }
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Result {
        self.report.place = input_name(path);
        self.flaws = Flaws::new(self.flaws.is_strict);
        let mut source = Source::open(path)?;
        if !skip_to_value(&mut source)? {
            return Err(Failure::input("the input is empty"));
        }
        while skip_to_value(&mut source)? {
            if source.offset() > 0 {
                self.report.place = format!("{}, from byte {}", input_name(path), source.offset());
            }
            match Shape::of(&mut source)? {
                Shape::ProtobufObject => self.protobuf_object(&mut source)?,
                Shape::Documents(Format::Yaml) => self.yaml(&mut source)?,
                Shape::Documents(format) => self.documents(&mut source, format)?,
                Shape::Watch(format) => self.watch(&mut source, format)?,
                Shape::BigList(format, head) => self.list(&mut source, format, *head)?,
            }
        }
        Ok(())
    }

    /// Runs `consume` on one part of a file, which its errors then name.
    fn within(&mut self, part: String, consume: impl FnOnce(&mut Self) -> Result) -> Result {
        self.part = Some(part.clone());
        let consumed = consume(self);
        self.part = None;
        consumed.map_err(|failure| failure.within(part))
    }

    /// Says whether input is left. The output so far is written before waiting for more.
    fn wait_for_input(&mut self, source: &mut Source) -> Result<bool> {
        if source.at_hand().is_empty() {
            self.output.flush()?;
        }
        Ok(!source.peek(1)?.is_empty())
    }

    /// Reports an error that a stream goes on after, and passes any other up.
    fn stumble(&mut self, error: kubewire::Error) -> Result {
        match error.item() {
            Some(_) => self.report.survive(Err(error.into())),
            None => Err(error.into()),
        }
    }
}
