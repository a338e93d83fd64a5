//! JSON for programs, one value a line.

use std::io::{self, Write};

/// Writes a value and a line end. Beside what JSON must escape, it escapes whatever could drive a
/// terminal, or be taken for the end of a line.
pub(crate) fn write_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') {
            line.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            line.push(c);
        }
    }
    writeln!(out, "{line}")
}
