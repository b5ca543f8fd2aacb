//! etcd's replies to `get`, `watch` and `del`, as `etcdctl -w json` and `-w protobuf` print them.

use base64::prelude::{BASE64_STANDARD, Engine};
use kubewire::Format;
use kubewire::stream::Boundary;
use prost::Message;
use prost::encoding::decode_varint;
use serde::{Deserialize, Deserializer};

use super::Splitter;
use crate::failure::{Failure, Result};

/// Far more than etcd takes in one request.
const LONGEST_RECORD: usize = 256 << 20;
const LIMITED: &str = "etcd has more keys than the --limit of this reply";

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct KeyValue {
    #[prost(bytes = "vec", tag = "1")]
    #[serde(deserialize_with = "base64")]
    pub key: Vec<u8>,
    #[prost(bytes = "vec", tag = "5")]
    #[serde(deserialize_with = "base64")]
    pub value: Vec<u8>,
}

#[derive(Message, Deserialize)]
struct Event {
    #[prost(message, optional, tag = "2")]
    kv: Option<KeyValue>,
    #[prost(message, optional, tag = "3")]
    prev_kv: Option<KeyValue>,
}

/// What a reply's JSON has outside its arrays.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    #[serde(rename = "Canceled")]
    is_canceled: bool,
    #[serde(rename = "CompactRevision")]
    compact_revision: u64,
    more: bool,
    prev_kv: Option<KeyValue>,
}

fn base64<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(input)?).map_err(serde::de::Error::custom)
}

fn canceled(compact_revision: u64) -> Failure {
    Failure::Input(match compact_revision {
        0 => "etcd cancelled the watch".to_owned(),
        _ => format!(
            "etcd cancelled the watch: the revisions before {compact_revision} are compacted"
        ),
    })
}

impl Splitter<'_> {
    /// A reply starts with its header, whose first field is a number.
    pub(super) fn starts_protobuf_reply(&mut self) -> bool {
        self.source.has(0, b"\n") && matches!(self.source.byte(2), Some(0x08 | 0x10 | 0x18))
    }

    /// As etcdctl writes it, or indented and with sorted keys.
    pub(super) fn starts_json_reply(&mut self) -> bool {
        let starts =
            r#"{"header":{"clu {"header":{"rev {"Header":{"clu {"count":,"head {"Canceled":"#;
        starts.split(' ').any(|start| {
            let text = (0..256).map_while(|at| self.source.byte(at));
            let mut text =
                text.filter(|byte| !byte.is_ascii_whitespace() && !byte.is_ascii_digit());
            start.bytes().all(|byte| text.next() == Some(byte))
        })
    }

    /// The earlier value comes first. A deletion has no other.
    fn event(&mut self, Event { kv, prev_kv }: Event) -> Result {
        let kv = kv.filter(|kv| prev_kv.is_none() || !kv.value.is_empty());
        prev_kv.into_iter().chain(kv).try_for_each(|pair| self.pair(pair))
    }

    pub(super) fn protobuf_replies(&mut self) -> Result {
        let mut lacks_count = false;
        while self.source.byte(0).is_some() {
            let start = self.source.place;
            // Nothing says which request was answered, but the replies' fields do not clash.
            let read = self.protobuf_field().and_then(|(key, number, bytes)| {
                lacks_count = key == 0x12 || key == 0x18 && lacks_count;
                if key == 0x18 && lacks_count {
                    self.values.report().warn(LIMITED);
                }
                Some(match key {
                    0x12 | 0x1a => KeyValue::decode(&*bytes).ok().map(|pair| self.pair(pair))?,
                    0x5a => Event::decode(&*bytes).ok().map(|event| self.event(event))?,
                    0x28 => self.settle(Err(canceled(number))),
                    _ => Ok(()),
                })
            });
            match read {
                Some(read) => read?,
                None => {
                    return self
                        .stop(start, Failure::input("etcd's reply is truncated or damaged"));
                }
            }
        }
        if lacks_count {
            Err(Failure::input("truncated: etcd's reply ends before its count"))
        } else {
            Ok(())
        }
    }

    /// The key of the next field, its number or its length, and its bytes.
    fn protobuf_field(&mut self) -> Option<(u8, u64, Vec<u8>)> {
        let key = self.source.byte(0).filter(|key| (8..0x60).contains(key) && key & 5 == 0)?;
        let len = 2 + self.source.span(1, |byte| byte >= 0x80);
        let number = decode_varint(&mut self.source.peek(len).get(1..len)?).ok()?;
        let size = usize::try_from(if key & 2 == 0 { 0 } else { number }).ok();
        let size = size.filter(|size| {
            *size <= LONGEST_RECORD && self.source.peek(len + size).len() >= len + size
        })?;
        Some((key, number, self.source.skip(len + size)[len..].to_vec()))
    }

    /// Every array of a reply holds records or events, and so is read one object at a time.
    pub(super) fn json_replies(&mut self) -> Result {
        let (mut outline, mut boundary, mut is_in_array) =
            (Vec::new(), Boundary::new(Format::Json), false);
        let damage = || Failure::input("etcd's reply is truncated or damaged");
        while let Some(byte) = self.source.byte(0) {
            let start = self.source.place;
            if outline.is_empty() && self.skip_remark() {
                continue;
            } else if is_in_array && byte == b'{' {
                let (record, _) = self.cut_binary(Format::Json)?;
                let json = record.bytes.whole()?;
                match (serde_json::from_slice(&json), serde_json::from_slice::<KeyValue>(&json)) {
                    (Ok(event @ Event { kv: Some(_), .. }), _) => self.event(event)?,
                    (_, Ok(pair)) if !pair.key.is_empty() => self.pair(pair)?,
                    _ => return self.stop(start, damage()),
                }
                continue;
            }
            self.source.skip(1);
            if byte.is_ascii_whitespace() || is_in_array && byte == b',' {
                continue;
            }
            is_in_array = byte == b'[';
            outline.push(byte);
            match boundary
                .find(&[byte])
                .map(|end| end.map(|_| serde_json::from_slice::<Outline>(&outline)))
            {
                Ok(None) if outline.len() < LONGEST_RECORD => {}
                Ok(Some(Ok(reply))) if reply.is_canceled => {
                    return Err(canceled(reply.compact_revision));
                }
                Ok(Some(Ok(reply))) => {
                    outline.clear();
                    if reply.more {
                        self.values.report().warn(LIMITED);
                    }
                    self.event(Event { kv: None, prev_kv: reply.prev_kv })?;
                }
                _ => return self.stop(start, damage()),
            }
        }
        if outline.is_empty() { Ok(()) } else { Err(damage()) }
    }
}
