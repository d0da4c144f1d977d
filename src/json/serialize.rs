//! Hands the same JSON to any serde serializer.

use std::convert::Infallible;

use serde::ser::{Error, Serialize, SerializeMap, Serializer};

use super::value::{Json, Object, check_repeats};
use crate::{Tree, stack};

/// Gives the value that [`Tree::to_json`] writes, and fails where that does.
impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        check_repeats(self.root()).map_err(S::Error::custom)?;
        Object::Root(self.root()).serialize(serializer)
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Json::Bool(truth) => serializer.serialize_bool(truth),
            Json::Number(number) => serializer.serialize_i64(number),
            Json::Char(character) => serializer.serialize_char(character),
            Json::Name(text) | Json::Text(text) => serializer.serialize_str(text),
            Json::Array(items, object_of) => serializer
                .collect_seq(items.iter().map(|item| item.map_or(Object::Empty, object_of))),
            Json::Object(object) => object.serialize(serializer),
        }
    }
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Binary formats need the length first.
        let mut length = 0;
        let Ok(()) = self.for_each(|_, _| {
            length += 1;
            Ok::<(), Infallible>(())
        });
        stack::recurse(|| {
            let mut map = serializer.serialize_map(Some(length))?;
            self.for_each(|key, json| map.serialize_entry(key, &json))?;
            map.end()
        })
    }
}
