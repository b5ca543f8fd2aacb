//! The body of a watch, event by event.

use kubewire::stream::{Event, WatchDecoder, WatchEncoder};
use kubewire::{Format, Message, Object};

use super::Converter;
use crate::failure::{Failure, Result};
use crate::source::Source;

impl Converter {
    pub(super) fn watch(&mut self, source: &mut Source, format: Format) -> Result {
        let (mut events, mut count) = (WatchDecoder::<Object>::new(format), 0);
        self.feed(source, format, |converter, chunk| {
            match events.decode(chunk) {
                None => return Ok(false),
                Some(Ok(event)) => {
                    let converted = converter.event(&event, format);
                    let place = |failure: Failure| failure.within(format_args!("event {count}"));
                    converter.report.survive(converted.map_err(place))?;
                }
                Some(Err(error)) => converter.stumble(error)?,
            }
            count += 1;
            Ok(true)
        })?;
        Ok(events.finish()?)
    }

    fn event(&mut self, event: &Event<Object>, from: Format) -> Result {
        let object = match event {
            Event::Bookmark(bookmark) => bookmark.object(),
            Event::Error(status) => {
                self.losses.check(status.fields_lost_in(self.format), &self.report)?;
                None
            }
            _ => event.object(),
        };
        if let Some(object) = object {
            self.losses.check_object(object, from, &self.report)?;
        }
        if std::mem::take(&mut self.is_inside_line) {
            self.output.buffer.push(b'\n');
        }
        WatchEncoder::new(self.format)
            .pretty(self.pretty)
            .append(&mut self.output.buffer, event)?;
        if self.format == Format::Yaml {
            self.end_document();
        }
        Ok(())
    }
}
