//! The body of a watch, event by event.

use std::iter::from_fn;

use kubewire::stream::{DocumentDecoder, WatchDecoder};
use kubewire::{Format, Object};

use super::{Consumer, Reader, strict};
use crate::envelope::line_end_len;
use crate::failure::Result;
use crate::source::Source;

impl<T> Reader<T>
where
    Self: Consumer,
{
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
            self.flaws.check_text(format, taken, source.offset(), &self.report)?;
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
                    let consumed = self.within(format!("event {count}"), |reader| {
                        reader.flaws.check_keys(problems, &reader.report)?;
                        reader.event(&event, format)
                    });
                    self.report.survive(consumed)?;
                }
                Some(Err(error)) => self.stumble(error)?,
            }
            count += 1;
            is_between = true;
        }
        Ok(events.finish()?)
    }
}
