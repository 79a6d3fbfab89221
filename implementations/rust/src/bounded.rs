//! An integer argument whose bounds are both advertised and enforced.
//! The SDK only deserializes arguments, so `#[schemars(range)]` would check nothing.

use std::borrow::Cow;

use rmcp::schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

#[derive(Clone, Copy, Serialize)]
pub struct Bounded<const MIN: usize, const MAX: usize, const DEFAULT: usize = MIN>(pub usize);

impl<const MIN: usize, const MAX: usize, const DEFAULT: usize> Default
    for Bounded<MIN, MAX, DEFAULT>
{
    fn default() -> Self {
        Self(DEFAULT)
    }
}

impl<'de, const MIN: usize, const MAX: usize, const DEFAULT: usize> Deserialize<'de>
    for Bounded<MIN, MAX, DEFAULT>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // JSON Schema counts 2.0 as an integer.
        let value = f64::deserialize(deserializer)?;
        if value.fract() == 0.0 && (MIN as f64..=MAX as f64).contains(&value) {
            Ok(Self(value as usize))
        } else {
            Err(D::Error::custom(format!(
                "invalid value: {value}, expected an integer from {MIN} to {MAX}"
            )))
        }
    }
}

impl<const MIN: usize, const MAX: usize, const DEFAULT: usize> JsonSchema
    for Bounded<MIN, MAX, DEFAULT>
{
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Integer{MIN}To{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": MIN, "maximum": MAX })
    }
}
