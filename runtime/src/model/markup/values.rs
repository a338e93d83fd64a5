//! How a project has its `{values}` written: numbers the locale's way, and markup inside text.

use super::{Template, parse};
use crate::base::diagnostic::{Origin, Report, Severity};
use crate::base::source::Source;
use crate::base::value::Name;
use crate::model::expr::{Expr, ExprKind, Unary};

/// The manifest's `[values]`.
#[derive(Debug, Clone, Default)]
pub(crate) struct ValueRules {
    pub(crate) numbers: Numbers,
    pub(crate) markup: MarkupIn,
}

/// How a number in a text is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Numbers {
    /// `1234.5` in every locale.
    #[default]
    Plain,
    /// With the separators and digits that CLDR has for the text's locale.
    Locale,
}

/// The values whose text is read as markup.
#[derive(Debug, Clone, Default)]
pub(crate) enum MarkupIn {
    #[default]
    None,
    /// Those of these variables and functions.
    Named(Vec<Name>),
    All,
}

impl ValueRules {
    pub(crate) const PLAIN: &Self = &Self { numbers: Numbers::Plain, markup: MarkupIn::None };
}

impl Expr {
    /// What a hole of Yarn's prints as .NET would. `None` for any other expression.
    pub(crate) fn printed_as_dotnet(&self) -> Option<&Self> {
        if let ExprKind::Unary(Unary::DotNetText, inner) = &self.kind { Some(inner) } else { None }
    }
}

impl MarkupIn {
    /// Whether the value of a hole with this expression is read as markup.
    pub(crate) fn has(&self, expr: &Expr) -> bool {
        match (self, &expr.printed_as_dotnet().unwrap_or(expr).kind) {
            (Self::All, _) => true,
            (Self::Named(names), ExprKind::Variable(name) | ExprKind::Call(name, _)) => {
                names.contains(name)
            }
            _ => false,
        }
    }
}

/// The tags of a value. Its braces stay text, so that a value can never run an expression.
pub(crate) fn parse_value(text: &str) -> Template {
    let (mut escaped, mut is_escaped) = (String::with_capacity(text.len()), false);
    for letter in text.chars() {
        escaped.extend((letter == '{' && !is_escaped).then_some('\\'));
        escaped.push(letter);
        is_escaped = letter == '\\' && !is_escaped;
    }
    let source = Source::new("", escaped);
    parse(source.text(), Origin::At(0), Severity::Note, &mut Report::new(&source))
}

impl Numbers {
    /// A number such as `-1234.5`, written for `locale`. `None` if it is to stay as it is.
    #[cfg(feature = "plurals")]
    pub(super) fn write(self, number: &str, locale: &str) -> Option<String> {
        if self == Self::Plain {
            return None;
        }
        let locale = crate::model::locale::canonical(locale)?;
        let writer = icu_decimal::DecimalFormatter::try_new(locale.into(), Default::default());
        Some(writer.ok()?.format(&number.parse().ok()?).to_string())
    }

    #[cfg(not(feature = "plurals"))]
    pub(super) fn write(self, _: &str, _: &str) -> Option<String> {
        None
    }
}
