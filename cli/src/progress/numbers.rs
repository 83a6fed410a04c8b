//! Numbers and times, short enough to read at a glance.

use dlx_core::{Cost, CostBounds};

const YEAR: f64 = 365.25 * 86_400.0;

/// A number to about three digits: `92`, `14.8M`, `3.1e40`.
pub fn rounded(number: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(unit, _)| number >= unit) {
        _ if number >= 1e15 => format!("{number:.1e}"),
        Some((unit, name)) if number >= 1e4 => format!("{:.1}{name}", number / unit),
        _ => format!("{number:.0}"),
    }
}

/// A time in its two largest units: `0.25s`, `3m05s`, `2d07h`.
pub fn span(seconds: f64) -> String {
    let whole = seconds as u64;
    match seconds {
        ..1.0 => format!("{seconds:.3}s"),
        ..60.0 => format!("{seconds:.1}s"),
        ..3600.0 => format!("{}m{:02}s", whole / 60, whole % 60),
        ..86_400.0 => format!("{}h{:02}m", whole / 3600, whole / 60 % 60),
        _ if seconds < 2.0 * YEAR => format!("{}d{:02}h", whole / 86_400, whole / 3600 % 24),
        _ => format!("{} years", rounded(seconds / YEAR)),
    }
}

/// A guess at a time, in words and with no false precision: `40 seconds`, `2.5 hours`.
pub fn roughly(seconds: f64) -> String {
    let units = [(YEAR, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (unit, name) =
        units.into_iter().find(|(unit, _)| seconds >= 2.0 * unit).unwrap_or((1.0, "seconds"));
    match seconds / unit {
        ..0.1 => "0.1 seconds or less".to_owned(),
        amount @ ..9.95 => format!("{amount:.1} {name}"),
        amount => format!("{} {name}", rounded(amount)),
    }
}

/// Such as "best 12, bound 10.5".
pub fn cost_bounds(CostBounds { best, bound, .. }: CostBounds) -> String {
    let shown = |cost: Option<Cost>| cost.map_or("none".to_owned(), |cost| cost.to_string());
    format!("best {}, bound {}", shown(best), shown(bound))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_stay_short() {
        assert_eq!(
            [92.0, 9999.0, 14_772_512.0, 3.14e40].map(rounded),
            ["92", "9999", "14.8M", "3.1e40"]
        );
        let spans = [0.25, 12.34, 185.0, 7500.0, 200_000.0, 3.2e11].map(span);
        assert_eq!(spans, ["0.250s", "12.3s", "3m05s", "2h05m", "2d07h", "10.1k years"]);
        let guesses = [0.01, 90.0, 9000.0, 3.2e11].map(roughly);
        assert_eq!(guesses, ["0.1 seconds or less", "90 seconds", "2.5 hours", "10.1k years"]);
    }
}
