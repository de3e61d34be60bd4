//! How a value of several numbers is stored.
//!
//! In text it is one number where that says it all, as in `speed = 10`, and otherwise a table. A
//! binary format cannot tell the two apart, so it always holds the table.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Axes, Band, Outro, Phase, Varied};

/// How [`Phase::INSTANT`] is written.
const INSTANT: &str = "instant";
/// What catalogs call it, and so what their authors will type.
const INSTANT_ALIAS: &str = "max";

trait Shorthand: Copy + PartialEq + From<f32> {
    type Table: Serialize + DeserializeOwned;
    const EXPECTED: &str;
    const MAY_BE_INSTANT: bool = false;

    /// The number that converts to this value, if any does.
    fn leading_number(self) -> f32;
    fn to_table(self) -> Self::Table;
    fn from_table(table: Self::Table) -> Result<Self, &'static str>;
}

/// A number with variance, drawn once for each missile.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct VariedTable {
    /// The least value.
    base: f32,
    /// The most that chance adds to it.
    #[serde(default)]
    range: f32,
}

impl Shorthand for Varied {
    type Table = VariedTable;
    const EXPECTED: &str = "a number or { base, range }";

    fn leading_number(self) -> f32 {
        self.base
    }

    fn to_table(self) -> VariedTable {
        VariedTable { base: self.base, range: self.range }
    }

    fn from_table(table: VariedTable) -> Result<Self, &'static str> {
        Ok(Self::new(table.base, table.range))
    }
}

/// The value for one of [`Axes`].
#[derive(Clone, Copy, PartialEq)]
struct Rate(Varied);

impl From<f32> for Rate {
    fn from(base: f32) -> Self {
        Self(base.into())
    }
}

impl Shorthand for Rate {
    type Table = VariedTable;
    const EXPECTED: &str = "a number, \"instant\" or { base, range }";
    const MAY_BE_INSTANT: bool = true;

    fn leading_number(self) -> f32 {
        self.0.base
    }

    fn to_table(self) -> VariedTable {
        self.0.to_table()
    }

    fn from_table(table: VariedTable) -> Result<Self, &'static str> {
        Varied::from_table(table).map(Self)
    }
}

/// Either `yaw`, `pitch` and `roll`, or a `base` and a `range` for all three.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct AxesTable {
    yaw: Option<Rate>,
    pitch: Option<Rate>,
    roll: Option<Rate>,
    base: Option<f32>,
    range: Option<f32>,
}

impl Shorthand for Axes {
    type Table = AxesTable;
    const EXPECTED: &str = "a number, \"instant\", { base, range } or { yaw, pitch, roll }";
    const MAY_BE_INSTANT: bool = true;

    fn leading_number(self) -> f32 {
        self.yaw.base
    }

    fn to_table(self) -> AxesTable {
        if self == self.yaw.into() {
            let Varied { base, range } = self.yaw;
            return AxesTable { base: Some(base), range: Some(range), ..AxesTable::default() };
        }
        let [yaw, pitch, roll] = self.to_array().map(|axis| Some(Rate(axis)));
        AxesTable { yaw, pitch, roll, ..AxesTable::default() }
    }

    fn from_table(table: AxesTable) -> Result<Self, &'static str> {
        match (table.yaw, table.pitch, table.roll, table.base, table.range) {
            (Some(yaw), Some(pitch), Some(roll), None, None) => {
                Ok(Self::new(yaw.0, pitch.0, roll.0))
            }
            (None, None, None, Some(base), range) => Ok((base, range.unwrap_or(0.0)).into()),
            _ => Err("expected all of `yaw`, `pitch` and `roll`, or else `base` and `range`"),
        }
    }
}

/// Where a phase hands over: positive marks count from the launch, negative ones from the target.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct OutroTable {
    /// Where the next phase starts to blend in.
    blend_at: Varied,
    /// Where the blend ends. Without it there is no blend.
    stop_at: Option<Varied>,
}

impl Shorthand for Outro {
    type Table = OutroTable;
    const EXPECTED: &str = "a number or { blend_at, stop_at }";

    fn leading_number(self) -> f32 {
        self.blend_at.base
    }

    fn to_table(self) -> OutroTable {
        OutroTable { blend_at: self.blend_at, stop_at: self.stop_at }
    }

    fn from_table(table: OutroTable) -> Result<Self, &'static str> {
        Ok(Self { blend_at: table.blend_at, stop_at: table.stop_at })
    }
}

/// The angles, in degrees, by which a throw may be deflected.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct BandTable {
    /// The two ends of the band.
    between: [f32; 2],
    /// The two ends of a gap in it.
    except: Option<[f32; 2]>,
}

impl Shorthand for Band {
    type Table = BandTable;
    const EXPECTED: &str = "a number or { between, except }";

    fn leading_number(self) -> f32 {
        self.span[1]
    }

    fn to_table(self) -> BandTable {
        BandTable { between: self.span, except: self.gap }
    }

    fn from_table(table: BandTable) -> Result<Self, &'static str> {
        let band = Self::between(table.between[0], table.between[1]);
        Ok(table.except.map_or(band, |[one, other]| band.except(one, other)))
    }
}

fn serialize<T: Shorthand, S: Serializer>(value: T, serializer: S) -> Result<S::Ok, S::Error> {
    let number = value.leading_number();
    if !serializer.is_human_readable() || T::from(number) != value {
        value.to_table().serialize(serializer)
    } else if T::MAY_BE_INSTANT && number == Phase::INSTANT {
        serializer.serialize_str(INSTANT)
    } else {
        serializer.serialize_f32(number)
    }
}

fn deserialize<'de, T: Shorthand, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(EitherForm(PhantomData))
    } else {
        from_table(deserializer)
    }
}

fn from_table<'de, T: Shorthand, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::from_table(T::Table::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// Unlike an untagged enum, this keeps the error from inside a table.
struct EitherForm<T>(PhantomData<T>);

impl<'de, T: Shorthand> Visitor<'de> for EitherForm<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        Ok(T::from(number as f32))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        Ok(T::from(number as f32))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        Ok(T::from(number as f32))
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<T, E> {
        let is = |name: &str| word.trim().eq_ignore_ascii_case(name);
        if T::MAY_BE_INSTANT && (is(INSTANT) || is(INSTANT_ALIAS)) {
            return Ok(T::from(Phase::INSTANT));
        }
        Err(E::invalid_type(Unexpected::Str(word), &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
        from_table(MapAccessDeserializer::new(table))
    }
}

macro_rules! store_in_shorthand {
    ($($type:ident),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize(*self, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserialize(deserializer)
            }
        }

        #[cfg(test)]
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                use schemars::json_schema;

                let table = <Self as Shorthand>::Table::json_schema(generator);
                let mut forms = vec![json_schema!({ "type": "number" }), table];
                if Self::MAY_BE_INSTANT {
                    forms.push(json_schema!({ "enum": [INSTANT, INSTANT_ALIAS] }));
                }
                json_schema!({ "anyOf": forms })
            }
        }
    )*};
}

store_in_shorthand!(Varied, Rate, Axes, Outro, Band);
