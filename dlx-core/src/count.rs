//! Whole numbers of any size.

use std::iter::{Product, Sum};
use std::num::NonZeroU32;
use std::ops::{AddAssign, Mul, MulAssign};
use std::str::FromStr;
use std::{fmt, io};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// An exact count of any size. It prints, parses and serialises as a decimal string.
///
/// ```
/// use dlx_core::Count;
///
/// let mut count = Count::from(u128::MAX);
/// count += &Count::from(1_u64);
/// assert_eq!(count.to_string(), "340282366920938463463374607431768211456");
/// assert_eq!(count.to_u128(), None);
/// assert_eq!(&Count::from(4_u64) * &Count::from(23_u64), 92);
///
/// let square: Count = [&count, &count].into_iter().product();
/// assert_eq!(square.to_f64(), 2_f64.powi(256));
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

/// The text was not a whole number in decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a whole number")]
pub struct ParseCountError(String);

impl Count {
    /// The value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.0.to_u128()
    }

    /// The nearest float, or infinity.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::INFINITY)
    }

    /// What share it is of `whole`, however large both are. It is 0 of a whole of 0.
    pub fn share_of(&self, whole: &Self) -> f64 {
        let excess = whole.0.bits().saturating_sub(64);
        Self(&self.0 >> excess).to_f64() / Self(&whole.0 >> excess).to_f64().max(1.0)
    }

    /// The same as a whole percentage, for people. What would be rounded to none or to all is `<1` or `>99`.
    #[doc(hidden)]
    pub fn percent_of(&self, whole: &Self) -> String {
        match (100.0 * self.share_of(whole)).round() as u32 {
            0 if *self != 0 => "<1".to_owned(),
            100 if self != whole => ">99".to_owned(),
            percent => percent.to_string(),
        }
    }

    pub(crate) fn divided_by(&self, divisor: NonZeroU32) -> Self {
        Self(&self.0 / divisor.get())
    }
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

impl From<u128> for Count {
    fn from(value: u128) -> Self {
        Self(value.into())
    }
}

impl PartialEq<u128> for Count {
    fn eq(&self, other: &u128) -> bool {
        self.to_u128() == Some(*other)
    }
}

impl AddAssign<&Count> for Count {
    fn add_assign(&mut self, other: &Count) {
        self.0 += &other.0;
    }
}

impl AddAssign<u128> for Count {
    fn add_assign(&mut self, other: u128) {
        self.0 += other;
    }
}

impl<'a> Sum<&'a Count> for Count {
    fn sum<T: Iterator<Item = &'a Count>>(counts: T) -> Self {
        Self(counts.map(|count| &count.0).sum())
    }
}

impl MulAssign<&Count> for Count {
    fn mul_assign(&mut self, other: &Count) {
        self.0 *= &other.0;
    }
}

impl Mul for &Count {
    type Output = Count;

    fn mul(self, other: &Count) -> Count {
        Count(&self.0 * &other.0)
    }
}

impl<'a> Product<&'a Count> for Count {
    fn product<T: Iterator<Item = &'a Count>>(counts: T) -> Self {
        Self(counts.map(|count| &count.0).product())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, ParseCountError> {
        let digits_only = text.bytes().all(|byte| byte.is_ascii_digit());
        let value = text.parse().ok().filter(|_| digits_only);
        value.map(Self).ok_or_else(|| ParseCountError(text.to_owned()))
    }
}

#[doc(hidden)]
impl borsh::BorshSerialize for Count {
    fn serialize<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        self.0.to_bytes_le().serialize(writer)
    }
}

#[doc(hidden)]
impl borsh::BorshDeserialize for Count {
    fn deserialize_reader<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        Vec::deserialize_reader(reader).map(|bytes| Self(BigUint::from_bytes_le(&bytes)))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Count {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Count {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
