//! Fills a message so that each field keeps its own rules. `relate` then makes them agree.

use super::dice::Dice;
use super::relate;
use crate::codec::arbitrary::fill::{is_in, unlimited};
use crate::codec::arbitrary::hints::{self, Hint, Hints};
use crate::codec::arbitrary::words::{CORES, COUNTS, NAMES, SIZES, Words};
use crate::context::Context;
use crate::reflect::{AnyMessage, Mut, indexes};
use crate::rules::validation::is_one_value;
use crate::schema::rules::{FieldRules, TextFormat};
use crate::schema::{FieldInfo, Form, INLINE, Label, MessageInfo, OMIT_EMPTY, Type};
use crate::{Duration, IntOrString, MicroTime, RawJson, Release, Str, Time};

/// How many of a hundred messages set a field that has no hint.
const USUAL_PERCENT: u8 = 22;
/// 2025-01-01, around which every time lies.
pub const EPOCH: i64 = 1_735_689_600;
const EVERYDAY: &[i64] = &[1, 2, 3, 5, 10, 30, 60, 100, 420, 600, 1000, 3600];
const PORTS: &[i64] = &[80, 443, 8080, 8443, 53, 5432, 9090];
const HAS_ROOM: &str = "there is no limit on memory";

pub struct Filler {
    cx: Context,
    release: Release,
}

/// What is known of the value at hand.
#[derive(Clone, Copy)]
struct Slot<'k> {
    rules: &'static FieldRules,
    hint: &'static Hint,
    /// The key of the entry that it is the value of.
    key: &'k str,
}

impl Filler {
    pub fn new(release: Release) -> Filler {
        Filler { cx: unlimited(), release }
    }

    pub fn message(&mut self, message: &mut dyn AnyMessage, mut dice: Dice<'_>) {
        let (info, hints) = (message.info(), hints::of(message.info().name));
        let members = match hints::is_union(info.name) {
            true => u64::MAX >> (64 - info.fields.len()),
            false => info.rules.one_of,
        };
        let chosen = self.member(info, members, hints, &mut dice);
        for (index, field) in info.fields.iter().enumerate() {
            let (hint, mut dice) = (hints.find(field), dice.at(field.number as usize));
            let is_wanted = match members >> index & 1 {
                0 => dice.chance(self.percent(info, field, hint)),
                _ => chosen == Some(index),
            };
            match message.field_mut(index) {
                _ if !is_wanted => {}
                // A struct of one value has its rules at each place that embeds it.
                Mut::Message(inner) if field.has(INLINE) && is_one_value(inner.info()) => {
                    self.value(inner.field_mut(0), Slot { rules: field.rules, hint, key: "" }, dice)
                }
                target => self.value(target, Slot { rules: field.rules, hint, key: "" }, dice),
            }
        }
        relate::fields(message, dice.named("relations"));
    }

    fn percent(&self, info: &MessageInfo, field: &FieldInfo, hint: &Hint) -> u8 {
        let is_message = matches!(field.type_, Type::Message(_));
        // Go writes what a client must give, even when it is empty.
        let is_needed = field.rules.is_required
            || info.form != Form::Object
            || info.name == "LocalObjectReference"
            || field.label == Label::Plain && (is_message || !field.has(OMIT_EMPTY))
            || field.label == Label::Repeated && !field.has(OMIT_EMPTY);
        match hint.percent {
            _ if !is_in(self.release.bit(), field) => 0,
            _ if info.kind.is_some() && field.json_name == "status" => 0,
            Some(percent) => percent,
            None if is_needed => 100,
            None => USUAL_PERCENT,
        }
    }

    /// One of the fields that exclude each other, each as likely as its hint says.
    fn member(
        &self,
        info: &MessageInfo,
        members: u64,
        hints: Hints,
        dice: &mut Dice<'_>,
    ) -> Option<usize> {
        let weight = |index: usize| {
            let field = &info.fields[index];
            usize::from(self.percent(info, field, hints.find(field)))
        };
        let mut left = dice.below(indexes(members).map(weight).sum());
        indexes(members)
            .find(|&index| left.checked_sub(weight(index)).map(|it| left = it).is_none())
    }

    fn value(&mut self, target: Mut<'_>, slot: Slot<'_>, mut dice: Dice<'_>) {
        let seconds = |dice: &mut Dice<'_>| EPOCH + 60 * dice.below(60_000) as i64;
        match target {
            Mut::Bool(it) => *it = !dice.chance(35),
            Mut::Int32(it) => *it = number(slot, i32::MAX.into(), &mut dice) as i32,
            Mut::Int64(it) => *it = number(slot, i64::MAX, &mut dice),
            Mut::Double(it) => *it = *dice.pick(EVERYDAY) as f64,
            Mut::String(it) => *it = self.text(slot, &mut dice),
            Mut::Bytes(it) => *it = (*dice.pick(&[&b"a"[..], b"s3cr3t\n", b"\0\xff", b""])).into(),
            Mut::RawJson(it) => *it = RawJson::from_wire(br#"{"kind":"Settings","shared":true}"#),
            Mut::Time(it) => *it = Time::from_unix_seconds(seconds(&mut dice)),
            Mut::MicroTime(it) => *it = MicroTime::from_unix_micros(seconds(&mut dice) * 1_000_000),
            Mut::Duration(it) => *it = Duration::from_nanos(dice.pick(EVERYDAY) * 1_000_000_000),
            Mut::Quantity(it) => *it = dice.pick(amounts(slot)).parse().expect("it is a quantity"),
            Mut::IntOrString(it) if dice.chance(40) => {
                *it = IntOrString::String(self.text(slot, &mut dice))
            }
            Mut::IntOrString(it) => {
                *it = IntOrString::Int(number(slot, i32::MAX.into(), &mut dice) as i32)
            }
            Mut::Message(message) => self.message(message, dice.at(0)),
            Mut::Optional(option) => {
                let content = option.fill(&mut self.cx).expect(HAS_ROOM);
                self.value(content, slot, dice);
            }
            Mut::List(list) => {
                let len = length(slot, &mut dice);
                list.prepare(len, &mut self.cx).expect(HAS_ROOM);
                for index in 0..len {
                    let item = list.item_mut(index, &mut self.cx).expect(HAS_ROOM);
                    self.value(item, slot, dice.at(index));
                }
            }
            Mut::Map(map) => {
                let keys = Some(slot.hint.keys_or(slot.rules)).filter(|it| !it.is_empty());
                for index in 0..length(slot, &mut dice) + usize::from(!slot.rules.keys.is_empty()) {
                    let mut dice = dice.at(index);
                    let key = *dice.pick(keys.unwrap_or(NAMES));
                    let value = map.insert(key.into(), &mut self.cx).expect(HAS_ROOM);
                    self.value(value, Slot { key, ..slot }, dice);
                }
            }
        }
    }

    fn text(&self, Slot { rules, hint, .. }: Slot<'_>, dice: &mut Dice<'_>) -> Str {
        let texts = hint.texts_or(rules);
        if !texts.is_empty() {
            return (*dice.pick(texts)).into();
        }
        // A value that is newer than the oldest judge may be behind a feature gate.
        let releases = self.release.bit() | Release::OLDEST_JUDGE.min(self.release).bit();
        let constants = rules.values.iter().filter(|(text, _)| {
            !text.is_empty() && (rules.allowed.is_empty() || rules.allowed.contains(text))
        });
        let settled = constants.clone().filter(|(_, mask)| mask & releases == releases);
        let constant = dice.choose(settled).or_else(|| dice.choose(constants)).map(|it| it.0);
        let others = if rules.allowed.is_empty() { NAMES } else { rules.allowed };
        constant.unwrap_or_else(|| *dice.pick(others)).into()
    }
}

fn length(slot: Slot<'_>, dice: &mut Dice<'_>) -> usize {
    let len = *dice.pick(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4]);
    len.min(slot.hint.most_items.unwrap_or(slot.rules.max_items))
}

fn number(Slot { rules, hint, .. }: Slot<'_>, widest: i64, dice: &mut Dice<'_>) -> i64 {
    let (least, most) = hint.range.unwrap_or(match rules.format {
        Some(TextFormat::Port) => (1, u16::MAX.into()),
        _ => (rules.minimum.max(rules.is_required.into()), rules.maximum.min(widest)),
    });
    match dice.below(12) {
        10 => least,
        11 => most,
        _ if most == i64::from(u16::MAX) => *dice.pick(PORTS),
        _ => {
            let within = EVERYDAY.iter().filter(|it| (least..=most).contains(it));
            let everyday = dice.choose(within).copied();
            everyday
                .unwrap_or_else(|| least + dice.below((most - least).min(60_000) as usize) as i64)
        }
    }
}

fn amounts(slot: Slot<'_>) -> Words {
    match (slot.hint.texts_or(slot.rules), slot.key) {
        ([], "cpu") => CORES,
        ([], "hugepages-2Mi") => &["2Mi", "1Gi"],
        ([], key) if key.contains('/') => COUNTS,
        ([], _) => SIZES,
        (texts, _) => texts,
    }
}
