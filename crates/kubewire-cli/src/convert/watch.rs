//! The body of a watch, event by event.

use std::iter::from_fn;

use kubewire::stream::{DocumentDecoder, Event, WatchDecoder, WatchEncoder};
use kubewire::{Format, Message, Object};

use super::{Converter, strict};
use crate::envelope::line_end_len;
use crate::failure::{Failure, Result};
use crate::source::Source;

impl Converter {
    pub(super) fn watch(&mut self, source: &mut Source, format: Format) -> Result {
        let (mut events, mut count) = (WatchDecoder::<Object>::new(format), 0);
        let mut again = DocumentDecoder::new(format).with_decoder(strict::decoder());
        let mut is_between = false;
        while self.wait_for_input(source)? {
            if std::mem::take(&mut is_between) && format != Format::Json {
                source.consume(line_end_len(source.at_hand()));
                continue;
            }
            let mut rest = source.at_hand();
            let event = events.decode(&mut rest);
            let mut taken = source.up_to(rest);
            let len = taken.len();
            self.losses.check_text(format, taken, source.offset(), &self.report)?;
            let problems = match format {
                Format::Protobuf => Vec::new(),
                _ => {
                    from_fn(|| again.decode(&mut taken)).flat_map(strict::event_problems).collect()
                }
            };
            source.consume(len);
            match event {
                None => continue,
                Some(Ok(event)) => {
                    let checked = self.losses.check_keys(problems, &self.report);
                    let converted = checked.and_then(|()| self.event(&event, format));
                    let place = |failure: Failure| failure.within(format_args!("event {count}"));
                    self.report.survive(converted.map_err(place))?;
                }
                Some(Err(error)) => self.stumble(error)?,
            }
            count += 1;
            is_between = true;
        }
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
        let start = self.output.buffer.len();
        WatchEncoder::new(self.encoder()).append(&mut self.output.buffer, event)?;
        match (event, object) {
            (Event::Error(status), _) => self.check_written(&**status, from, start)?,
            (_, Some(object)) => self.check_written(object, from, start)?,
            _ => {}
        }
        if self.format == Format::Yaml {
            self.end_document();
        }
        Ok(())
    }
}
