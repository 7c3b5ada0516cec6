//! JSON Lines: an object on each line, whose keys are the headers.

use std::fmt;

use csv::StringRecord;
use itertools::Itertools;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::text::Text;
use super::words::is_remark;
use crate::Result;
use crate::number::is_digits;

/// Unlike a map, it keeps a key that is repeated.
struct Object(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
        source.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).try_collect().map(Self)
    }
}

fn lines(text: &Text) -> impl Iterator<Item = (usize, &str)> {
    text.lines().filter(|(_, line)| !is_remark(line))
}

/// The number and the sorted keys of the first line that is an object. It may be the second, so that a fault in
/// the first is named as one.
pub(super) fn headers(text: &Text) -> Option<(usize, Vec<String>)> {
    let object = |(number, line)| Some((number, serde_json::from_str::<Object>(line).ok()?));
    let (number, object) = lines(text).take(2).find_map(object)?;
    Some((number, object.0.into_iter().map(|(key, _)| key).sorted().collect()))
}

/// Shows `visit` the cells of each object in the order of the headers, with the number of its line.
pub(super) fn for_each_record(
    text: &Text,
    headers: &[String],
    mut visit: impl FnMut(&StringRecord, usize) -> Result<()>,
) -> Result<()> {
    lines(text).try_for_each(|(number, line)| {
        let Object(mut object) = serde_json::from_str(line).map_err(|cause| {
            text.error(number, format_args!("no JSON object, at character {}", cause.column()))
        })?;
        object.sort_by(|a, b| a.0.cmp(&b.0));
        if !object.iter().map(|(key, _)| key).eq(headers) {
            return Err(text.error(number, "the object has other keys than the first"));
        }
        visit(&object.iter().map(|(_, value)| cell(value)).collect(), number)
    })
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(item).join(" "),
        other => other.to_string(),
    }
}

/// A number in a list, which is a string if it is large. Anything else keeps its quotes, and so is refused.
fn item(value: &Value) -> String {
    value.as_str().filter(|text| is_digits(text)).map_or_else(|| value.to_string(), str::to_owned)
}
