//! `select`, `plural` and `ordinal`: text that is picked by a value.

use super::{Numbers, TagPart};
use crate::base::value::{Fields, Value};
use crate::model::expr::dotnet_text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selector {
    /// By the value itself.
    Select,
    /// By the value's CLDR category as a count.
    Plural,
    /// By its category as a rank.
    Ordinal,
}

impl Selector {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "select" => Self::Select,
            "plural" => Self::Plural,
            "ordinal" => Self::Ordinal,
            _ => return None,
        })
    }

    /// Whether `tag` has a property that this selector could pick for `value`.
    pub(super) fn has_case(self, value: &Value, tag: &TagPart) -> bool {
        let own = dotnet_text(value);
        let cases: &[&str] = match self {
            Self::Select => &[&own, "other"],
            _ => &["zero", "one", "two", "few", "many", "other"],
        };
        let computed = tag.computed.iter().map(|(name, _)| name.as_str());
        let mut names = tag.properties.iter().map(|(name, _)| name).chain(computed);
        names.any(|name| cases.iter().any(|case| name.eq_ignore_ascii_case(case)))
    }

    /// The property that `value` picks, with each `%` in it replaced by the value.
    pub(super) fn pick(
        self,
        properties: &Fields,
        locale: &str,
        numbers: Numbers,
    ) -> Result<String, String> {
        let value = dotnet_text(properties.get("value").ok_or("this tag needs a `value`")?);
        let case = match self {
            Self::Select => value.as_str(),
            _ => self
                .category(&value, locale)
                .ok_or_else(|| format!("`{value}` is no number to count by"))?,
        };
        let find = |case: &str| {
            properties.iter().find(|(name, _)| *name != "value" && name.eq_ignore_ascii_case(case))
        };
        let (_, text) = find(case)
            .or_else(|| find("other"))
            .ok_or_else(|| format!("this tag has no text for `{case}`"))?;
        let is_number = matches!(properties.get("value"), Some(Value::Number(_)));
        let value = numbers.write(&value, locale).filter(|_| is_number).unwrap_or(value);
        let pieces: Vec<_> =
            text.to_string().split("\\%").map(|piece| piece.replace('%', &value)).collect();
        Ok(pieces.join("%"))
    }

    #[cfg(not(feature = "plurals"))]
    fn category(self, _: &str, _: &str) -> Option<&'static str> {
        Some("other")
    }

    /// The CLDR category of a number.
    #[cfg(feature = "plurals")]
    pub(crate) fn category(self, number: &str, locale: &str) -> Option<&'static str> {
        use icu_plurals::{PluralCategory, PluralOperands, PluralRules};

        // CLDR gives plural rules to a language whatever its script. Only Portuguese has regional ones.
        let mut locale = crate::model::locale::canonical(locale)
            .map_or(icu_locale::LanguageIdentifier::UNKNOWN, |it| it.id);
        locale.script = None;
        locale.region.take_if(|_| locale.language.as_str() != "pt");
        let rules = match self {
            Self::Ordinal => PluralRules::try_new_ordinal(locale.into()),
            _ => PluralRules::try_new_cardinal(locale.into()),
        };
        let operands = PluralOperands::from(&number.parse::<fixed_decimal::Decimal>().ok()?);
        Some(match rules.ok()?.category_for(operands) {
            PluralCategory::Zero => "zero",
            PluralCategory::One => "one",
            PluralCategory::Two => "two",
            PluralCategory::Few => "few",
            PluralCategory::Many => "many",
            PluralCategory::Other => "other",
        })
    }
}
