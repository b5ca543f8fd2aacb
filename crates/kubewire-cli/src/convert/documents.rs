//! Objects and events, which are converted whole.

use kubewire::api::core::v1;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{Event, ListHead, WatchEncoder};
use kubewire::{Encoder, Format, Message, Object, RawJson};

use super::Converter;
use crate::failure::{Failure, Result};
use crate::read::Consumer;
use crate::split::{MAGIC, Value};

impl Consumer for Converter {
    fn object(&mut self, mut object: Object, value: &Value) -> Result {
        if let Some(list) = object.downcast_mut::<v1::List>() {
            list.items.iter_mut().try_for_each(|item| self.open_mixed_item(item))?;
        }
        self.check_object(&object, value.format)?;
        let (encoder, separator, start) =
            (self.encoder(), self.separator(), self.output.buffer.len());
        let buffer = &mut self.output.buffer;
        buffer.extend_from_slice(separator);
        encoder.append(buffer, &object).inspect_err(|_| buffer.truncate(start))?;
        self.check_written(&object, value, start)?;
        self.end_document();
        self.output.flush_if_full()
    }

    fn event(&mut self, event: &Event<Object>, value: &Value) -> Result {
        let object = match event {
            Event::Bookmark(bookmark) => bookmark.object(),
            Event::Error(status) => {
                self.check_lost(status.fields_lost_in(self.task.format))?;
                None
            }
            _ => event.object(),
        };
        if let Some(object) = object {
            self.check_object(object, value.format)?;
        }
        if std::mem::take(&mut self.task.is_inside_line) {
            self.output.buffer.push(b'\n');
        }
        let start = self.output.buffer.len();
        WatchEncoder::new(self.encoder()).append(&mut self.output.buffer, event)?;
        match (event, object) {
            (Event::Error(status), _) => self.check_written(&**status, value, start)?,
            (_, Some(object)) => self.check_written(object, value, start)?,
            _ => {}
        }
        if self.task.format == Format::Yaml {
            self.end_document();
        }
        Ok(())
    }

    fn list(&mut self, list: &Value, head: &ListHead) -> Result {
        self.write_list(list, head)
    }
}

impl Converter {
    /// An item of a `v1` List can be protobuf, which no other format can hold as it is.
    pub(super) fn open_mixed_item(&mut self, item: &mut RawExtension) -> Result {
        if self.task.format != Format::Protobuf && item.raw.as_bytes().starts_with(MAGIC) {
            let object: Object = kubewire::protobuf::from_slice(item.raw.as_bytes())
                .map_err(|error| Failure::input(format_args!("in an item of the List: {error}")))?;
            self.check_object(&object, Format::Protobuf)?;
            let json = Encoder::new(Format::Json).lossy(true).to_vec(&object)?;
            self.check_strings(&object, [Format::Protobuf, Format::Json], &json)?;
            item.raw = RawJson::from_wire(&json);
        }
        self.check_kind(TypeMeta::of(item));
        Ok(())
    }

    pub(super) fn check_kind(&mut self, name: Option<TypeMeta>) {
        if let Some(TypeMeta { api_version, kind }) = name {
            self.flaws.check_kind(&api_version, &kind, &self.report);
        }
    }
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TypeMeta {
    api_version: String,
    kind: String,
}

impl TypeMeta {
    pub(super) fn of(item: &RawExtension) -> Option<TypeMeta> {
        serde_json::from_slice(item.raw.as_bytes()).ok()
    }
}
