//! Exact decimal costs.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// An exact decimal number of up to 38 digits. It prints, parses and serialises as a decimal string.
///
/// ```
/// use dlx_core::Cost;
///
/// let cost: Cost = "-1.2500e1".parse()?;
/// assert_eq!(cost.to_string(), "-12.5");
/// assert!(cost < Cost::from(-12));
/// # Ok::<(), dlx_core::ParseCostError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cost {
    /// It ends in 0 only if there are no decimals, so equal costs are the same.
    units: i128,
    decimals: u32,
}

/// The text was not a decimal number, or was too long.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant")]
pub enum ParseCostError {
    #[error("expected a number such as 5, -3 or 0.25")]
    NotANumber,
    #[error("it has more than {} digits", Cost::MOST_DIGITS)]
    TooLong,
}

impl Cost {
    const MOST_DIGITS: u32 = 38;

    /// `units` over 10 to the power `decimals`.
    pub(crate) fn new(mut units: i128, mut decimals: u32) -> Self {
        while decimals > 0 && units % 10 == 0 {
            (units, decimals) = (units / 10, decimals - 1);
        }
        Self { units, decimals }
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// The sum, unless it is too long.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let decimals = self.decimals.max(other.decimals);
        Some(Self::new(self.units_at(decimals)?.checked_add(other.units_at(decimals)?)?, decimals))
    }

    /// The number of digits before the point, and after it.
    pub(crate) fn digits(self) -> (u32, u32) {
        let all = self.units.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
        (all.saturating_sub(self.decimals), self.decimals)
    }

    /// In units with so many decimals, rounded down. `None` if that does not fit.
    pub(crate) fn units_at(self, decimals: u32) -> Option<i128> {
        let factor = 10_i128.pow(decimals.abs_diff(self.decimals));
        if decimals < self.decimals {
            Some(self.units.div_euclid(factor))
        } else {
            self.units.checked_mul(factor)
        }
    }
}

macro_rules! from_whole_numbers {
    ($($whole:ty),*) => {$(
        impl From<$whole> for Cost {
            fn from(value: $whole) -> Self {
                Self::new(value.into(), 0)
            }
        }
    )*};
}

from_whole_numbers!(i8, i16, i32, i64, u8, u16, u32, u64);

impl Ord for Cost {
    fn cmp(&self, other: &Self) -> Ordering {
        let decimals = self.decimals.max(other.decimals);
        // Only the coarser one is scaled, and if it overflows it is the further from 0.
        let [a, b] = [self, other].map(|cost| {
            cost.units_at(decimals).unwrap_or(if cost.units < 0 { i128::MIN } else { i128::MAX })
        });
        a.cmp(&b)
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = self.decimals as usize;
        let mut digits = format!("{:0width$}", self.units.unsigned_abs(), width = decimals + 1);
        if decimals > 0 {
            digits.insert(digits.len() - decimals, '.');
        }
        f.pad_integral(self.units >= 0, "", &digits)
    }
}

impl fmt::Debug for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Takes a sign, a point and an exponent, as in `-1.5e3`.
impl FromStr for Cost {
    type Err = ParseCostError;

    fn from_str(text: &str) -> Result<Self, ParseCostError> {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        let exponent: i32 = exponent.parse().or(Err(ParseCostError::NotANumber))?;
        if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
            return Err(ParseCostError::NotANumber);
        }
        let zeros = digits().rev().take_while(|&digit| digit == b'0').count();
        let mut significant = digits().take(whole.len() + fraction.len() - zeros);
        let units = significant
            .try_fold(0_i128, |units, digit| {
                units.checked_mul(10)?.checked_add((digit - b'0').into())
            })
            .ok_or(ParseCostError::TooLong)?;
        let power =
            if units == 0 { 0 } else { i64::from(exponent) + zeros as i64 - fraction.len() as i64 };
        let scale = Some(power.unsigned_abs()).filter(|&scale| scale <= Self::MOST_DIGITS.into());
        let cost = scale.map(|scale| scale as u32).and_then(|scale| match power {
            ..0 => Some(Self::new(units, scale)),
            _ => Some(Self::new(units.checked_mul(10_i128.pow(scale))?, 0)),
        });
        let cost = cost.filter(|cost| cost.units < 10_i128.pow(Self::MOST_DIGITS));
        let Self { units, decimals } = cost.ok_or(ParseCostError::TooLong)?;
        Ok(Self { units: if number.starts_with('-') { -units } else { units }, decimals })
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Cost {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The costs of a matrix's options, all with the same number of decimals. The limit on their digits keeps
/// every sum far from overflow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Costs {
    /// Empty if the problem has no costs.
    pub units: Vec<i128>,
    pub decimals: u32,
}

impl Costs {
    /// With no costs, each option costs 1.
    pub fn of(&self, option: u32) -> i128 {
        self.units.get(option as usize).copied().unwrap_or(1)
    }

    pub fn sum(&self, options: impl IntoIterator<Item = u32>) -> i128 {
        options.into_iter().map(|option| self.of(option)).sum()
    }

    pub fn as_cost(&self, units: i128) -> Cost {
        Cost::new(units, self.decimals)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_are_read_exactly_and_written_plainly() {
        let long = "99999999999999999999.999999999999999999";
        for (text, plain) in [
            ("007", "7"),
            ("+1200", "1200"),
            ("-0.0", "0"),
            ("0e999", "0"),
            ("-.050", "-0.05"),
            ("5.", "5"),
            ("1.000000000000000000e+02", "100"),
            ("25E-4", "0.0025"),
            (long, long),
        ] {
            assert_eq!(text.parse::<Cost>().unwrap().to_string(), plain);
        }
        for text in ["", "-", ".", "1e", "e1", "1.2.3", "--1", "1,5", "inf", "nan", "1 ", "0x1"] {
            assert_eq!(text.parse::<Cost>(), Err(ParseCostError::NotANumber), "{text}");
        }
        for text in ["1e38", "1e-39", "1e2000000000", &"9".repeat(39)] {
            assert_eq!(text.parse::<Cost>(), Err(ParseCostError::TooLong), "{text}");
        }
    }

    #[test]
    fn costs_of_any_scales_compare_and_add() {
        let rising = ["-9e37", "-1.5", "-1e-38", "0", "1e-38", "0.1", "0.11", "1", "9e37"];
        let rising = rising.map(|text| text.parse::<Cost>().unwrap());
        for (a, b) in (0..81).map(|k| (k / 9, k % 9)) {
            assert_eq!(rising[a].cmp(&rising[b]), a.cmp(&b));
        }
        assert_eq!(rising[1].checked_add(rising[6]).unwrap().to_string(), "-1.39");
        assert_eq!(rising[4].checked_add(rising[8]), None);
    }
}
