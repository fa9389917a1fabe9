//! JSON whose keys stay in the order in which they are written.

use serde::Serialize;
use serde_json::value::RawValue;

/// An object, written as the fields of a struct are. Unlike `json!`, it neither sorts its keys nor
/// copies its values into a tree.
macro_rules! object {
    ($($key:ident $(: $value:expr)?),* $(,)?) => {{
        #[allow(non_camel_case_types, non_snake_case)]
        let object = {
            #[derive(serde::Serialize)]
            struct Object<$($key),*> { $($key: $key),* }
            Object { $($key $(: $value)?),* }
        };
        object
    }};
}
pub(crate) use object;

/// A value that is already text. It takes a fraction of the memory, and has one type for all shapes.
pub type Json = Box<RawValue>;

pub fn written(value: impl Serialize) -> Json {
    serde_json::value::to_raw_value(&value).expect("all our keys are strings")
}
