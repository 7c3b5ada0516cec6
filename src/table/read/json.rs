//! JSON Lines: an object on each line, whose keys are the headers.

use csv::StringRecord;
use itertools::Itertools;
use serde_json::{Map, Value};

use super::text::Text;
use super::words::is_remark;
use crate::error::Result;
use crate::number::is_digits;

type Object = Map<String, Value>;

fn lines(text: &Text) -> impl Iterator<Item = (usize, &str)> {
    text.lines().filter(|(_, line)| !is_remark(line))
}

/// The number and the keys of the first line that is an object. It may be the second, so that a fault in
/// the first is named as one.
pub(super) fn headers(text: &Text) -> Option<(usize, Vec<String>)> {
    let object = |(number, line)| Some((number, serde_json::from_str::<Object>(line).ok()?));
    let (number, object) = lines(text).take(2).find_map(object)?;
    Some((number, object.into_iter().map(|(key, _)| key).collect()))
}

/// Shows `visit` the cells of each object in the order of the headers, with the number of its line.
pub(super) fn for_each_record(
    text: &Text,
    headers: &[String],
    mut visit: impl FnMut(&StringRecord, usize) -> Result<()>,
) -> Result<()> {
    lines(text).try_for_each(|(number, line)| {
        let object: Object = serde_json::from_str(line).map_err(|cause| {
            text.error(number, format_args!("no JSON object, at character {}", cause.column()))
        })?;
        if object.len() != headers.len() || !headers.iter().all(|key| object.contains_key(key)) {
            return Err(text.error(number, "the object has other keys than the first"));
        }
        visit(&headers.iter().map(|key| cell(&object[key])).collect(), number)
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
