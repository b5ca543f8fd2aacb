//! Keeps which fields were [given](crate::reflect::given) beside protobuf, which cannot say.
//!
//! The marks are a varint for each message, in the order of a walk. They stand before the message,
//! after their length.

use prost::encoding::{decode_varint, encode_varint};

use crate::reflect::walk::for_each_message_mut;
use crate::reflect::{AnyMessage, Mut};
use crate::syntax::protobuf::wire;

/// A record of `object`, whose protobuf is `message`.
pub(super) fn join(object: &mut dyn AnyMessage, message: &[u8]) -> Vec<u8> {
    let (mut marks, mut record) = (Vec::new(), Vec::new());
    for_each_message_mut(Mut::Message(object), &mut |it| {
        encode_varint(it.unknown().given(), &mut marks)
    });
    encode_varint(marks.len() as u64, &mut record);
    [&record, &marks, message].concat()
}

/// The marks and the message of a record.
pub(super) fn split(record: &[u8]) -> (&[u8], &[u8]) {
    let (len, rest) = wire::length(record).expect("`join` wrote it");
    rest.split_at(len)
}

pub(super) fn restore(object: &mut dyn AnyMessage, mut marks: &[u8]) {
    for_each_message_mut(Mut::Message(object), &mut |message| {
        message.unknown_mut().give(decode_varint(&mut marks).unwrap_or_default());
    });
}
