//! Turns text into an expression tree, by a dialect's precedence.

use std::iter::Peekable;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::{Pair, Pairs};

use super::{Binary, Expr, ExprKind, Precision, Unary};
use crate::base::diagnostic::{Code, Origin, Report};
use crate::base::limits;
use crate::base::value::{Name, Value};

#[derive(pest_derive::Parser)]
#[grammar = "model/expr/expr.pest"]
struct Grammar;

/// The two languages that share the grammar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Cueline,
    Yarn,
}

impl Dialect {
    /// Levels of precedence, from 0, the loosest.
    const LEVELS: u8 = 6;

    fn level(self, operator: Binary) -> u8 {
        match (self, operator) {
            (Self::Cueline, Binary::Xor) => 1,
            (Self::Cueline, Binary::And) => 2,
            (_, operator) if operator.is_logical() => 0,
            (Self::Yarn, operator) if operator.is_equality() => 2,
            (_, operator) if operator.is_equality() || operator.is_ordering() => 3,
            (_, Binary::Add | Binary::Subtract) => 4,
            _ => 5,
        }
    }

    pub(crate) fn operator(self, symbol: &str) -> Option<Binary> {
        Some(match (self, Binary::spelt(symbol)?) {
            (Self::Yarn, Binary::And) => Binary::EagerAnd,
            (Self::Yarn, Binary::Or) => Binary::EagerOr,
            (Self::Yarn, Binary::Remainder) => Binary::WholeRemainder,
            (_, operator) => operator,
        })
    }

    fn call(self, name: &str, arguments: Vec<Expr>) -> ExprKind {
        let printed = |argument| Expr::unary(Unary::DotNetText, argument);
        match (self, name) {
            (Self::Yarn, "string") => {
                ExprKind::Call(name.into(), arguments.into_iter().map(printed).collect())
            }
            // Upstream draws whole steps here, despite the name.
            (Self::Yarn, "random_range_float") => {
                ExprKind::Call("random_range".into(), arguments.into())
            }
            _ => ExprKind::Call(name.into(), arguments.into()),
        }
    }

    pub(crate) fn precision(self) -> Precision {
        match self {
            Self::Cueline => Precision::Double,
            Self::Yarn => Precision::Single,
        }
    }
}

/// Parses all of `text`. On `None`, the report says why.
pub(crate) fn parse(
    text: &str,
    origin: Origin,
    dialect: Dialect,
    report: &mut Report<'_>,
) -> Option<Expr> {
    of_plain_words(text, origin, dialect).or_else(|| by_grammar(text, origin, dialect, report))
}

/// A shortcut for the commonest expressions by far: a name or a whole number, or two with a sign between.
fn of_plain_words(text: &str, origin: Origin, dialect: Dialect) -> Option<Expr> {
    let operand = |word: &str, start: usize| {
        let span = origin.span(start..start + word.len());
        if is_plain_name(word) && (dialect == Dialect::Cueline || word.starts_with('$')) {
            return Some(Expr::variable(word, span));
        }
        let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| Expr::literal(Value::from_word(word), span))
    };
    let Some((left, rest)) = text.split_once(' ') else { return operand(text, 0) };
    let (sign, right) = rest.split_once(' ')?;
    let is_sign = matches!(sign, "==" | "!=" | "<=" | ">=" | "<" | ">" | "+" | "-" | "*");
    let operator = dialect.operator(sign).filter(|_| is_sign)?;
    let (left, right) = (operand(left, 0)?, operand(right, text.len() - right.len())?);
    Some(Expr::binary(dialect.precision(), left, operator, right))
}

fn by_grammar(
    text: &str,
    origin: Origin,
    dialect: Dialect,
    report: &mut Report<'_>,
) -> Option<Expr> {
    if bracket_depth(text) > limits::DEPTH {
        let whole = origin.span(0..text.len());
        report.error(Code::Limit, whole, limits::too_deep("the expression is"));
        return None;
    }
    let mut pairs = match Grammar::parse(Rule::whole, text) {
        Ok(pairs) => pairs,
        Err(error) => {
            explain(&error, text, origin, report);
            return None;
        }
    };
    Builder { origin, dialect, report, depth: 0 }.expression(pairs.next()?)
}

/// Whether `text` is one name, as a variable or function may have.
pub(crate) fn is_name(text: &str) -> bool {
    if is_plain_name(text) {
        return true;
    }
    let whole =
        Grammar::parse(Rule::name, text).is_ok_and(|name| name.as_str().len() == text.len());
    whole && !matches!(text, "not" | "true" | "false" | "null" | "$")
}

/// Whether `text` is a name at a glance: in ASCII, and longer than any operator that is a word.
fn is_plain_name(text: &str) -> bool {
    let letters = text.strip_prefix('$').unwrap_or(text);
    text.len() > "and".len()
        && letters.starts_with(|c: char| c.is_ascii_alphabetic())
        && letters.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !matches!(text, "true" | "false" | "null")
}

/// Variables are one namespace, in which `$gold` is `gold`.
pub(crate) fn variable_name(written: &str) -> Name {
    written.strip_prefix('$').unwrap_or(written).into()
}

/// The bytes of `text` that are outside quotes, with their offsets.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quote, mut escaped) = (None, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let outside = quote.is_none();
        match quote {
            Some(_) if escaped => escaped = false,
            Some(_) if byte == b'\\' => escaped = true,
            Some(open) if byte == open => quote = None,
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        outside
    })
}

/// Whether an expression that starts with `text` is inside a string where that ends.
pub(crate) fn is_in_string(text: &str) -> bool {
    unquoted(&format!("{text} ")).last().is_none_or(|(at, _)| at < text.len())
}

/// pest recurses for each bracket and each `?`, so this is checked before it runs.
fn bracket_depth(text: &str) -> usize {
    let depths = unquoted(text).scan(0usize, |depth, (_, byte)| {
        *depth = depth.saturating_add_signed(
            isize::from(matches!(byte, b'(' | b'?')) - isize::from(byte == b')'),
        );
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn explain(error: &pest::error::Error<Rule>, text: &str, origin: Origin, report: &mut Report<'_>) {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expects = |rule| matches!(&error.variant, ErrorVariant::ParsingError { positives, .. } if positives.contains(&rule));
    let rest = &text[at..];
    let found = rest.split_whitespace().next().unwrap_or_default();
    let wanted = match () {
        () if expects(Rule::otherwise) => "`:` and the other value",
        () if expects(Rule::infix) && expects(Rule::close) => "an operator or `)`",
        () if expects(Rule::infix) => "an operator",
        () => "a value",
    };
    let message = match found {
        "" => format!("expected {wanted}, but the expression ends"),
        _ => format!("expected {wanted}, found `{}`", found.chars().take(24).collect::<String>()),
    };
    let help = match rest.chars().next() {
        _ if expects(Rule::otherwise) => "write it like `rain ? \"wet\" : \"fine\"`",
        Some('=') => "to compare, write `==`",
        Some('"' | '\'') if !expects(Rule::infix) => "this quote is never closed",
        Some('“' | '”' | '‘' | '’') => "use straight quotes: \" or '",
        Some(',') => "write a fraction with a point, as in 0.75",
        Some('0'..='9' | '.') if !expects(Rule::infix) => {
            "a number is digits with an optional fraction, as in 0.5"
        }
        _ if matches!(found, "AND" | "OR" | "And" | "Or") => "operators are in lower case",
        _ if rest.contains(['“', '”', '„']) => "use straight quotes: \" or '",
        Some(c) if c.is_alphabetic() && expects(Rule::infix) => "text goes in quotes",
        _ => "an expression looks like `coins >= 3 and not rude`",
    };
    report.error(Code::Syntax, origin.span(at..at + found.len()), message).help(help);
}

struct Builder<'a, 'b> {
    origin: Origin,
    dialect: Dialect,
    report: &'a mut Report<'b>,
    depth: usize,
}

type Tokens<'a> = Peekable<Pairs<'a, Rule>>;

impl Builder<'_, '_> {
    fn expression(&mut self, pair: Pair<'_, Rule>) -> Option<Expr> {
        let mut tokens = pair.into_inner().peekable();
        let first = self.chain(&mut tokens, 0)?;
        let Some(arms) = tokens.next() else { return Some(first) };
        if self.dialect == Dialect::Yarn {
            self.report
                .error(Code::Syntax, self.origin.of(&arms), "Yarn has no `? :`")
                .help("pick words with `[select value={$rain} true=wet false=fine /]`");
            return None;
        }
        let mut arms = arms.into_inner();
        let (then, otherwise) = (self.expression(arms.next()?)?, self.expression(arms.nth(1)?)?);
        let span = first.span.to(otherwise.span);
        Some(Expr { kind: ExprKind::Conditional(Box::new([first, then, otherwise])), span })
    }

    /// Operands joined by operators of level `loosest` or tighter.
    fn chain(&mut self, tokens: &mut Tokens<'_>, loosest: u8) -> Option<Expr> {
        let mut has_prefix = tokens.peek().is_some_and(|token| token.as_rule() == Rule::prefix);
        let mut left = self.term(tokens)?;
        for level in (loosest..Dialect::LEVELS).rev() {
            let mut rest = Vec::new();
            while let Some(operator) = self.operator(tokens, level) {
                rest.push((operator, self.chain(tokens, level + 1)?));
            }
            if let Some((_, last)) = rest.last() {
                let span = left.span.to(last.span);
                if rest.iter().filter(|(operator, _)| operator.is_ordering()).count() > 1 {
                    let message = "the second comparison is of the first one's result";
                    self.report.warn(Code::NearMiss, span, message).help("write `a < b and b < c`");
                }
                if std::mem::take(&mut has_prefix) {
                    self.check_negation(&left, &rest);
                }
                self.check_alternatives(&rest);
                left = Expr {
                    kind: ExprKind::Chain(self.dialect.precision(), Box::new(left), rest.into()),
                    span,
                };
            }
        }
        Some(left)
    }

    /// Warns of `not a == b`, which negates `a` alone.
    fn check_negation(&mut self, left: &Expr, rest: &[(Binary, Expr)]) {
        let (ExprKind::Unary(Unary::Not, negated), [(operator, right)]) = (&left.kind, rest) else {
            return;
        };
        // With a truth value on the right, both readings agree.
        if !(operator.is_equality() || operator.is_ordering())
            || matches!(right.as_literal(), Some(Value::Bool(_)))
        {
            return;
        }
        let message = format!("this negates only `{negated}`, and then compares the result");
        let help =
            format!("put the comparison in brackets, as in `not (a {} b)`", operator.symbol());
        self.report.warn(Code::NearMiss, left.span.to(right.span), message).help(help);
        let comparison = negated.span.to(right.span);
        let written = self.report.source.text().get(comparison.range()).unwrap_or_default();
        // An operand's span leaves out its own brackets.
        let is_plain = !matches!(
            (&negated.kind, &right.kind),
            (ExprKind::Chain(..), _) | (_, ExprKind::Chain(..))
        );
        if matches!(self.origin, Origin::At(_))
            && is_plain
            && written.matches('(').count() == written.matches(')').count()
        {
            self.report.fix_last(comparison, &format!("({written})"));
        }
    }

    /// Warns of `mood == "sad" or "cross"`, whose second half is always true.
    fn check_alternatives(&mut self, rest: &[(Binary, Expr)]) {
        for (operator, operand) in rest {
            if operator.is_logical() && matches!(operand.as_literal(), Some(Value::Text(_))) {
                let help = "compare each time, as in `a == \"x\" or a == \"y\"`";
                self.report
                    .warn(Code::NearMiss, operand.span, "this text is compared with nothing")
                    .help(help);
            }
        }
    }

    fn operator(&self, tokens: &mut Tokens<'_>, level: u8) -> Option<Binary> {
        let operator = self
            .dialect
            .operator(tokens.peek()?.as_str())
            .filter(|it| self.dialect.level(*it) == level)?;
        tokens.next();
        Some(operator)
    }

    fn term(&mut self, tokens: &mut Tokens<'_>) -> Option<Expr> {
        let pair = tokens.next()?;
        let span = self.origin.of(&pair);
        if self.depth > limits::DEPTH {
            self.report.error(Code::Limit, span, limits::too_deep("the expression is"));
            return None;
        }
        self.depth += 1;
        let term = match pair.as_rule() {
            Rule::prefix => {
                let operand = self.term(tokens)?;
                let span = span.to(operand.span);
                match (Unary::spelt(pair.as_str())?, operand.as_literal()) {
                    (Unary::Negate, Some(Value::Number(number))) => Expr::literal(-number, span),
                    (operator, _) => Expr { span, ..Expr::unary(operator, operand) },
                }
            }
            Rule::expression => {
                tokens.next();
                self.expression(pair)?
            }
            _ => Expr { kind: self.operand(pair)?, span },
        };
        self.depth -= 1;
        Some(term)
    }

    fn operand(&mut self, pair: Pair<'_, Rule>) -> Option<ExprKind> {
        let (text, span) = (pair.as_str(), self.origin.of(&pair));
        let mut refuse = |message: String, help: String| {
            self.report.error(Code::Syntax, span, message).help(help);
            None
        };
        Some(match (pair.as_rule(), self.dialect) {
            (Rule::string, _) => ExprKind::Literal(Value::Text(unescape(&text[1..text.len() - 1]))),
            (Rule::call, _) => {
                let mut parts = pair.into_inner();
                let name = parts.next()?.as_str();
                let arguments = parts.filter(|part| part.as_rule() == Rule::expression);
                let arguments =
                    arguments.map(|argument| self.expression(argument)).collect::<Option<_>>()?;
                self.dialect.call(name, arguments)
            }
            (_, Dialect::Yarn) if text == "null" => {
                return refuse(
                    "Yarn has no `null`".into(),
                    "use 0, false or an empty string".into(),
                );
            }
            (rule, _) if rule == Rule::number || matches!(text, "true" | "false" | "null") => {
                ExprKind::Literal(Value::from_word(text))
            }
            (Rule::member, Dialect::Cueline) => {
                return refuse(
                    format!("`{text}` is no value"),
                    "text goes in quotes, and a case after its enum's name, as in `Mood.calm`"
                        .into(),
                );
            }
            (_, Dialect::Yarn) if !text.starts_with('$') && text.contains('.') => {
                ExprKind::Case(text.into())
            }
            (_, Dialect::Yarn) if !text.starts_with('$') => {
                return refuse(
                    format!("`{text}` is no value"),
                    format!("write `${text}` for a variable, or `\"{text}\"` for text"),
                );
            }
            _ => ExprKind::Variable(variable_name(text)),
        })
    }
}

fn unescape(quoted: &str) -> String {
    let mut chars = quoted.chars();
    let mut text = String::with_capacity(quoted.len());
    while let Some(c) = chars.next() {
        text.push(match if c == '\\' { chars.next() } else { None } {
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            escaped => escaped.unwrap_or(c),
        });
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::scan::testing::{config, text_of};
    use crate::base::source::Source;

    const OPERANDS: &[&str] = &["$gold", "gold", "not", "true", "$a", "1", "07", ".", "é", " "];
    const SIGNS: &[&str] = &["==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "=", "and"];

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn plain_words_are_what_the_grammar_says(left in text_of(OPERANDS, 2), sign in text_of(SIGNS, 1), right in text_of(OPERANDS, 2)) {
            for text in [format!("{left} {sign} {right}"), left] {
                let source = Source::new("", text);
                for dialect in [Dialect::Cueline, Dialect::Yarn] {
                    let Some(quick) = of_plain_words(source.text(), Origin::At(0), dialect) else { continue };
                    let mut report = Report::new(&source);
                    let full = by_grammar(source.text(), Origin::At(0), dialect, &mut report);
                    prop_assert_eq!(format!("{:?}", Some(quick)), format!("{full:?}"));
                    prop_assert_eq!(report.found, []);
                }
            }
        }
    }
}
