//! Prints values as .NET does, for Yarn and for the `format` function.

use super::Fault;
use crate::base::limits;
use crate::base::value::Value;

/// `True` and `False`, and numbers in single precision.
pub(crate) fn dotnet_text(value: &Value) -> String {
    match value {
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Number(number) if number.is_finite() => {
            let number = *number as f32 + 0.0;
            if number == f32::from(number as i16) {
                (number as i16).to_string()
            } else if (1e-4..1e15).contains(&number.abs()) {
                number.to_string()
            } else {
                exponent(&format!("{number:E}"), 2)
            }
        }
        other => other.to_string(),
    }
}

/// Gives Rust's `1.5E7` a sign and at least `digits` digits in its exponent.
fn exponent(number: &str, digits: usize) -> String {
    let Some((mantissa, power)) = number.split_once('E') else { return number.to_owned() };
    let (sign, power) = power.strip_prefix('-').map_or(('+', power), |power| ('-', power));
    format!("{mantissa}E{sign}{power:0>digits$}")
}

/// Fills each `{0}`, `{0,width}` and `{0:spec}` in `pattern` with `value`.
pub(super) fn composite(pattern: &str, value: &Value) -> Result<String, Fault> {
    let bad = || Fault::new(format!("`{pattern}` is no format: write it like \"{{0:F2}}\""));
    let (mut text, mut rest) = (String::new(), pattern);
    while let Some(at) = rest.find(['{', '}']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let (item, after) =
            rest.strip_prefix("{0").and_then(|rest| rest.split_once('}')).ok_or_else(bad)?;
        let (width, spec) = item.split_once(':').unwrap_or((item, ""));
        let width: i8 = if width.is_empty() {
            0
        } else {
            width.strip_prefix(',').and_then(|w| w.trim().parse().ok()).ok_or_else(bad)?
        };
        let shown = match value {
            Value::Number(number) if number.is_finite() && !spec.is_empty() => {
                self::number(*number, spec).ok_or_else(bad)?
            }
            other => dotnet_text(other),
        };
        let pad = usize::from(width.unsigned_abs());
        text.push_str(&if width < 0 { format!("{shown:<pad$}") } else { format!("{shown:>pad$}") });
        if text.len() > limits::STRING_BYTES {
            return Err(Fault::limit(limits::string_too_long()));
        }
        rest = after;
    }
    Ok(text + rest)
}

fn number(number: f64, spec: &str) -> Option<String> {
    let mut chars = spec.chars();
    let letter = chars.next()?.to_ascii_uppercase();
    let digits = chars.as_str().parse::<u8>().ok().map(usize::from);
    if !letter.is_ascii_alphabetic() || (digits.is_none() && spec.len() > 1) {
        return sections(number, spec);
    }
    let places = digits.unwrap_or(2);
    let fixed =
        |number, grouped| Digits { whole: 1, least: places, most: places, grouped }.print(number);
    Some(match letter {
        'F' => fixed(number, false),
        'N' => fixed(number, true),
        'P' => fixed(number * 100.0, true) + " %",
        'D' => {
            Digits { whole: digits.unwrap_or(1), least: 0, most: 0, grouped: false }.print(number)
        }
        'E' => exponent(&format!("{number:.*E}", digits.unwrap_or(6)), 3),
        'C' => format!("¤{}", fixed(number, true)),
        'X' | 'B' if number.fract() == 0.0 => {
            // A negative number shows as the 32 bits of an `int`.
            let bits = if number < 0.0 { u64::from(number as i32 as u32) } else { number as u64 };
            let width = digits.unwrap_or(0);
            match spec.as_bytes()[0] {
                b'X' => format!("{bits:0width$X}"),
                b'x' => format!("{bits:0width$x}"),
                _ => format!("{bits:0width$b}"),
            }
        }
        'G' | 'R' => dotnet_text(&Value::Number(number)),
        _ => return None,
    })
}

/// Up to three pictures, parted by `;`: for positive numbers, for negative ones, and for zero.
fn sections(number: f64, spec: &str) -> Option<String> {
    let section = |index| spec.split(';').nth(index).filter(|it| !it.is_empty());
    let (number, picture) = match (section(1), section(2)) {
        (Some(negative), _) if number < 0.0 => (-number, negative),
        (_, Some(zero)) if number == 0.0 => (number, zero),
        _ => (number, section(0)?),
    };
    let text =
        custom(number, picture).or_else(|| spec.contains(';').then(|| picture.to_owned()))?;
    Some(text.replace(['\'', '"'], ""))
}

/// A picture of the number, such as `#,##0.0#`, with any text around it.
fn custom(number: f64, spec: &str) -> Option<String> {
    let (start, end) = (spec.find(['0', '#'])?, spec.rfind(['0', '#'])? + 1);
    let picture = &spec[start..end];
    let (whole, part) = picture.split_once('.').unwrap_or((picture, ""));
    let zeros = |picture: &str| picture.matches('0').count().min(99);
    let digits = Digits {
        whole: zeros(whole),
        least: zeros(part),
        most: part.len().min(99),
        grouped: whole.contains(','),
    };
    let scale = if spec.contains('%') { 100.0 } else { 1.0 };
    Some(format!("{}{}{}", &spec[..start], digits.print(number * scale), &spec[end..]))
}

/// How many digits to print on each side of the point.
struct Digits {
    whole: usize,
    least: usize,
    most: usize,
    grouped: bool,
}

impl Digits {
    fn print(&self, number: f64) -> String {
        // .NET rounds halves away from zero here, and Rust to even.
        let scale = 10f64.powi(self.most.min(15) as i32);
        let rounded = Some((number.abs() * scale).round() / scale)
            .filter(|it| it.is_finite())
            .unwrap_or(number.abs());
        let plain = format!("{rounded:.*}", self.most);
        let (whole, part) = plain.split_once('.').unwrap_or((&plain, ""));
        let whole = format!("{:0>1$}", whole.trim_start_matches('0'), self.whole);
        let part = &part[..part.trim_end_matches('0').len().max(self.least)];
        let mut text = String::from(if number < 0.0 && rounded != 0.0 { "-" } else { "" });
        for (index, digit) in whole.chars().enumerate() {
            if self.grouped && index > 0 && (whole.len() - index).is_multiple_of(3) {
                text.push(',');
            }
            text.push(digit);
        }
        if part.is_empty() { text } else { format!("{text}.{part}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_follow_dotnet() {
        let cases = [
            ("{0:F2}", 2.0, "2.00"),
            ("{0:F0}", 2.5, "3"),
            ("{0:N1} km", -1234567.25, "-1,234,567.3 km"),
            ("{0:P0}", 0.256, "26 %"),
            ("{0:D3}", 7.0, "007"),
            ("{0:E2}", 1234.0, "1.23E+003"),
            ("{0:#,##0.0#}", 1234.5, "1,234.5"),
            ("{0:00}h", 9.0, "09h"),
            ("{{{0,4}|{0,-4}}}", 1.5, "{ 1.5|1.5 }"),
            ("{0:X} {0:x4} {0:B}", 171.0, "AB 00ab 10101011"),
            ("{0:0;(0)} {0:+0;-0;none}", -5.0, "(5) -5"),
            ("{0:+0;-0;none}", 0.0, "none"),
            ("{0}", 1e20, "1E+20"),
        ];
        for (pattern, number, shown) in cases {
            assert_eq!(composite(pattern, &number.into()).unwrap(), shown, "{pattern}");
        }
        assert!(composite("{1}", &Value::Null).is_err());
    }
}
