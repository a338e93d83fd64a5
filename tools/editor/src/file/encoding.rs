//! How a file's text is stored, so that saving keeps that.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Units {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Encoding {
    units: Units,
    has_mark: bool,
    has_crlf: bool,
}

impl Encoding {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let units = match bytes {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Units::Utf16Le,
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Units::Utf16Be,
            _ => Units::Utf8,
        };
        let plain = Self { units, ..Self::default() };
        let crlf = plain.encode("\r\n");
        Self {
            units,
            has_mark: bytes.starts_with(&plain.encode("\u{feff}")),
            has_crlf: bytes.windows(crlf.len()).any(|it| it == crlf),
        }
    }

    pub(super) fn encode(self, text: &str) -> Vec<u8> {
        let mut text = if self.has_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        if self.has_mark {
            text.insert(0, '\u{feff}');
        }
        match self.units {
            Units::Utf8 => text.into_bytes(),
            Units::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
