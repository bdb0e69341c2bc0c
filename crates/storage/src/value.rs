use std::time::Duration;

use crate::Error;

/// A parameter or a column.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
    Blob(Vec<u8>),
    /// Only a parameter, for `= ANY($1)`.
    List(Vec<Value>),
}

/// The parameters of a statement: `params![id, 5]`.
#[macro_export]
macro_rules! params {
    ($($value:expr),* $(,)?) => { vec![$($crate::Value::from($value)),*] };
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

macro_rules! into_value {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}
into_value!(i64 => Integer, i32 => Integer, u32 => Integer, bool => Integer, f64 => Real);
into_value!(String => Text, &str => Text, Vec<u8> => Blob, &[u8] => Blob);

/// Stored as milliseconds.
impl From<Duration> for Value {
    fn from(duration: Duration) -> Self {
        Self::Integer(duration.as_millis().try_into().unwrap_or(i64::MAX))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, Into::into)
    }
}

/// A type that a column can be read as.
pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($target:ty: $variant:ident($inner:ident) => $convert:expr),* $(,)?) => {$(
        impl FromValue for $target {
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant($inner) => $convert,
                    _ => None,
                }
            }
        }
    )*};
}
from_value! {
    i64: Integer(number) => Some(*number),
    i32: Integer(number) => (*number).try_into().ok(),
    bool: Integer(number) => Some(*number != 0),
    Duration: Integer(millis) => (*millis).try_into().ok().map(Duration::from_millis),
    f64: Real(number) => Some(*number),
    String: Text(text) => Some(text.clone()),
    Vec<u8>: Blob(bytes) => Some(bytes.clone()),
}

impl FromValue for Value {
    fn from_value(value: &Value) -> Option<Self> {
        Some(value.clone())
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            present => T::from_value(present).map(Some),
        }
    }
}

/// One row of a result, read from left to right.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub(crate) values: Vec<Value>,
    read: usize,
}

impl Row {
    pub(crate) fn new(values: Vec<Value>) -> Self {
        Self { values, read: 0 }
    }

    /// The next column. A service reads through [`row!`](crate::row) instead.
    pub fn take<T: FromValue>(&mut self) -> Result<T, Error> {
        self.read += 1;
        self.values
            .get(self.read - 1)
            .and_then(T::from_value)
            .ok_or_else(|| {
                Error::Fault(format!(
                    "column {} is no {}",
                    self.read,
                    std::any::type_name::<T>()
                ))
            })
    }
}
