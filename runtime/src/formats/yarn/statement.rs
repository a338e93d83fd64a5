//! Commands of one row: those of the language, and those for the game.

use std::collections::HashSet;

use pest::Parser;
use pest::iterators::Pair;

use super::header::is_title;
use super::{Grammar, Piece, Reader, Rule};
use crate::base::diagnostic::{Code, Origin, closest};
use crate::base::source::Span;
use crate::base::value::{Type, Value};
use crate::model::expr::{self, Dialect, Expr, ExprKind, Precision, variable_name};
use crate::model::script::claim::{Claim, Term};
use crate::model::script::{
    Action, CommandStep, Declaration, Initial, Invocation, Logic, Named, Set, Step, StepKind,
    Target, Word,
};

impl<'a> Reader<'a, '_> {
    pub(super) fn expression(&mut self, code: Piece<'_>) -> Option<Expr> {
        expr::parse(code.text, Origin::At(code.start), Dialect::Yarn, self.report)
    }

    pub(super) fn condition(&mut self, code: Piece<'_>) -> Option<Logic> {
        let condition = self.expression(code)?;
        self.require(Term::Known(Type::Bool), &condition);
        Some(Logic::Expr(condition))
    }

    pub(super) fn expect_nothing(&mut self, keyword: &str, code: Piece<'_>) {
        if !code.text.is_empty() {
            let help = (keyword == "else" && code.text.starts_with("if"))
                .then(|| "write `<<elseif …>>` as one word".to_owned());
            self.report
                .error(Code::Syntax, code.span(), format!("this cannot follow `{keyword}`"))
                .help = help;
        }
    }

    pub(super) fn statement(
        &mut self,
        keyword: &str,
        code: Piece<'a>,
        span: Span,
        steps: &mut Vec<Step>,
    ) {
        match keyword {
            "set" => steps.extend(self.set(code).map(Action::into_step)),
            "declare" => _ = self.declare(code),
            "call" => steps.extend(self.call(code).map(Action::into_step)),
            "jump" => {
                steps.extend(self.target(code).into_iter().flat_map(|target| {
                    [StepKind::Unwind.at(span), StepKind::Jump(target.into()).at(span)]
                }));
            }
            "detour" => {
                steps
                    .extend(self.target(code).map(|target| StepKind::Call(target.into()).at(span)));
            }
            "return" | "stop" => {
                self.expect_nothing(keyword, code);
                steps.push(
                    if keyword == "stop" { StepKind::End } else { StepKind::Return }.at(span),
                );
            }
            _ => {
                _ = self.report.error(
                    Code::Syntax,
                    span,
                    format!("`{keyword}` is reserved, and means nothing yet"),
                );
            }
        }
    }

    /// The variable, the operator and the value of a `set` or `declare`.
    fn assignment(
        &mut self,
        keyword: &str,
        code: Piece<'a>,
    ) -> Option<(Named, &'a str, Piece<'a>)> {
        let parts: Vec<_> = Grammar::parse(Rule::assignment, code.text)
            .into_iter()
            .flatten()
            .map(|part| code.part(&part))
            .collect();
        match parts[..] {
            [name, operator, value, ..] if expr::is_name(name.text) => {
                Some((Named::new(variable_name(name.text), name.span()), operator.text, value))
            }
            _ => {
                self.report
                    .error(
                        Code::Syntax,
                        code.span(),
                        format!("`{keyword}` needs a variable and a value"),
                    )
                    .help(format!("write `<<{keyword} $name = value>>`"));
                None
            }
        }
    }

    fn set(&mut self, code: Piece<'a>) -> Option<Action> {
        let (variable, operator, value) = self.assignment("set", code)?;
        let value = self.expression(value)?;
        let value = match Dialect::Yarn.operator(operator.trim_end_matches('=')) {
            Some(operator) => Expr::binary(
                Precision::Single,
                Expr::variable(&variable.name, variable.span),
                operator,
                value,
            ),
            None => value,
        };
        self.require(Term::Variable(variable.clone()), &value);
        Some(Action::Set(Set { variable, value }))
    }

    fn declare(&mut self, code: Piece<'a>) -> Option<()> {
        let (variable, operator, mut value) = self.assignment("declare", code)?;
        if !matches!(operator, "=" | "to") {
            self.report.error(
                Code::Syntax,
                code.span(),
                format!("a declaration takes `=`, not `{operator}`"),
            );
        }
        if let Some(at) =
            value.text.rfind(" as ").filter(|at| is_title(value.text[at + " as ".len()..].trim()))
        {
            let name = value.from(at + " as ".len()).trimmed();
            let kind = Type::named(name.text).map_or_else(|| Term::Enum(name.named()), Term::Known);
            self.head.claims.push(Claim::Same(
                kind,
                Term::Variable(variable.clone()),
                value.span(),
            ));
            value = value.slice(0..at);
        }
        let value = self.expression(value)?;
        self.require(Term::Variable(variable.clone()), &value);
        let initial = match value.kind {
            ExprKind::Literal(value) => Initial::Value(value),
            ExprKind::Case(name) => Initial::Case(Named::new(name, value.span)),
            _ => Initial::Computed(value),
        };
        self.head.declarations.push(Declaration { variable, initial });
        Some(())
    }

    fn call(&mut self, code: Piece<'a>) -> Option<Action> {
        let call = self.expression(code)?;
        if !matches!(call.kind, ExprKind::Call(..)) {
            self.report.error(
                Code::Syntax,
                call.span,
                "`call` takes a function and its arguments, as in `<<call ring(2)>>`",
            );
        }
        self.use_value(&call);
        Some(Action::Run(Logic::Expr(call)))
    }

    fn target(&mut self, code: Piece<'a>) -> Option<Target> {
        if code.text.starts_with('{') && code.text.ends_with('}') {
            let name = self.expression(code.slice(1..code.text.len() - 1))?;
            self.require_node_name(&name);
            return Some(Target::Computed(Box::new(name)));
        }
        if code.text.is_empty() || code.text.contains([' ', '\t', '"', '$']) {
            self.report
                .error(Code::Syntax, code.span(), "this is no node's title")
                .help("write a title, or an expression in braces: `{$next}`");
            return None;
        }
        Some(Target::Named(code.named()))
    }

    pub(super) fn declare_enum(&mut self, name: Piece<'a>, written: &[Piece<'a>]) {
        let (mut cases, mut names, mut values) =
            (Vec::<(_, Value)>::new(), HashSet::new(), HashSet::new());
        let has_values = written.iter().any(|case| case.text.contains('='));
        if !is_title(name.text) || written.is_empty() {
            self.report.error(
                Code::Syntax,
                name.span(),
                "an enum needs a name of letters, digits and `_`, and at least one `<<case>>`",
            );
        }
        for (index, case) in written.iter().enumerate() {
            let (label, raw) = case
                .text
                .find('=')
                .map_or((*case, None), |at| (case.slice(0..at).trimmed(), Some(case.from(at + 1))));
            let Some(raw) =
                raw.map_or(Some(Expr::literal(index, case.span())), |raw| self.expression(raw))
            else {
                continue;
            };
            let problem = match raw.as_literal() {
                _ if !is_title(label.text) => "a case's name is letters, digits and `_`",
                _ if !names.insert(label.text) => "the enum already has this case",
                _ if has_values && !case.text.contains('=') => {
                    "if one case has a value, all need one"
                }
                None | Some(Value::Bool(_)) => "a case's value is a plain number or string",
                Some(value)
                    if cases
                        .first()
                        .is_some_and(|(_, first)| first.type_of() != value.type_of()) =>
                {
                    "the values of an enum are all numbers or all strings"
                }
                Some(value) if !values.insert(value.to_string()) => {
                    "another case already has this value"
                }
                Some(value) => {
                    cases.push((label.text.into(), value.clone()));
                    continue;
                }
            };
            self.report.error(Code::BadValue, case.span(), problem);
        }
        self.head.claims.push(Claim::Enum(name.named(), cases));
    }

    /// A command for the game, which waits for as long as its handler says.
    pub(super) fn command(&mut self, text: Piece<'a>) -> Option<Step> {
        let mut words = Vec::new();
        for pair in Grammar::parse(Rule::spelling, text.text).into_iter().flatten() {
            self.spell(text, pair, &mut words)?;
        }
        let command = CommandStep {
            invocation: Invocation::Words(words),
            is_blocking: true,
            span: text.span(),
        };
        let meant = command.name().and_then(|name| {
            closest(name, ["declare", "detour", "elseif", "endif", "endonce", "jump", "return"])
                .or(closest(name, ["if", "set", "stop", "else", "once"])
                    .filter(|it| name != *it && name.eq_ignore_ascii_case(it)))
        });
        match meant {
            _ if text.text.is_empty() => {
                _ = self.report.error(Code::Syntax, text.span(), "this command is empty");
            }
            Some(meant) => self
                .report
                .warn(Code::NearMiss, text.span(), "this is a command for the game")
                .help(format!("did you mean `{meant}`?")),
            None => {}
        }
        Some(Action::Command(command).into_step())
    }

    fn spell(
        &mut self,
        text: Piece<'a>,
        pair: Pair<'a, Rule>,
        words: &mut Vec<Word>,
    ) -> Option<()> {
        let piece = text.part(&pair);
        match pair.as_rule() {
            Rule::space => words.push(Word::Gap(piece.text.into())),
            Rule::letters => words.push(Word::Text(piece.text.into(), piece.text.into())),
            Rule::inside => words.push(Word::Text(
                piece.text.into(),
                piece.text.replace("\\\"", "\"").replace("\\\\", "\\").into(),
            )),
            Rule::hole => {
                let value = self.expression(piece.slice(1..piece.text.len() - 1))?;
                self.use_value(&value);
                words.push(Word::Hole(value));
            }
            Rule::quoted => {
                words.push(Word::Quote);
                pair.into_inner().try_for_each(|part| self.spell(text, part, words))?;
                words.push(Word::Quote);
            }
            _ => {}
        }
        Some(())
    }
}
