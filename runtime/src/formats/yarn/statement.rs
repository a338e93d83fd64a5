//! Lowers the commands of one row: those of the language, and those for the game.

use std::collections::{HashMap, HashSet};

use super::rows::{Assignment, Case, CommandPart, Destination, Statement, StatementKind, is_title};
use super::{Lowering, Piece};
use crate::base::diagnostic::{Code, Origin, closest};
use crate::base::source::Span;
use crate::base::value::{Type, Value};
use crate::model::expr::{self, Dialect, Expr, ExprKind, Precision, variable_name};
use crate::model::script::claim::{Claim, Term};
use crate::model::script::{
    Action, CommandStep, Declaration, Initial, Invocation, Logic, Named, Set, Step, StepKind,
    Target, Word,
};

fn named_variable(piece: Piece<'_>) -> Named {
    Named::new(variable_name(piece.text), piece.span())
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn expression(&mut self, code: Piece<'_>) -> Option<Expr> {
        expr::parse(code.text, Origin::At(code.start), Dialect::Yarn, self.report)
    }

    pub(super) fn condition(&mut self, code: Piece<'_>) -> Option<Logic> {
        let condition = self.expression(code)?;
        self.require(Term::Known(Type::Bool), &condition);
        Some(Logic::Expr(condition))
    }

    /// Reports any code in a statement that takes none.
    pub(super) fn expect_nothing(&mut self, &Statement { keyword, code, kind }: &Statement<'_>) {
        if code.text.is_empty() {
            return;
        }
        let is_else_if = kind == StatementKind::Else && code.text.starts_with("if");
        let message = format!("this cannot follow `{}`", keyword.text);
        self.report.error(Code::Syntax, code.span(), message).help =
            is_else_if.then(|| "write `<<elseif …>>` as one word".to_owned());
        if is_else_if {
            self.report.fix_last((keyword.start..code.start + "if".len()).into(), "elseif");
        }
    }

    /// Lowers a statement that opens no block.
    pub(super) fn statement(
        &mut self,
        statement: &Statement<'a>,
        span: Span,
        steps: &mut Vec<Step>,
    ) {
        let (keyword, code) = (statement.keyword.text, statement.code);
        match statement.kind {
            StatementKind::Set(Some(set)) => steps.extend(self.set(set).map(Action::into_step)),
            StatementKind::Declare(Some(declaration)) => _ = self.declare(declaration, code),
            StatementKind::Set(None) | StatementKind::Declare(None) => self
                .report
                .error(
                    Code::Syntax,
                    code.span(),
                    format!("`{keyword}` needs a variable and a value"),
                )
                .help(format!("write `<<{keyword} $name = value>>`")),
            StatementKind::Call => steps.extend(self.call(code).map(Action::into_step)),
            StatementKind::Jump(Some(to)) => {
                steps.extend(self.target(to).into_iter().flat_map(|target| {
                    [StepKind::Unwind.at(span), StepKind::Jump(target.into()).at(span)]
                }));
            }
            StatementKind::Detour(Some(to)) => {
                steps.extend(self.target(to).map(|target| StepKind::Call(target.into()).at(span)));
            }
            StatementKind::Jump(None) | StatementKind::Detour(None) => self
                .report
                .error(Code::Syntax, code.span(), "this is no node's title")
                .help("write a title, or an expression in braces: `{$next}`"),
            StatementKind::Return => {
                self.expect_nothing(statement);
                steps.push(StepKind::Return.at(span));
            }
            StatementKind::Stop => {
                self.expect_nothing(statement);
                steps.push(StepKind::End.at(span));
            }
            _ => {
                let message = format!("`{keyword}` is reserved, and means nothing yet");
                self.report.error(Code::Syntax, span, message);
            }
        }
    }

    fn set(
        &mut self,
        Assignment { variable, operator, value, .. }: Assignment<'a>,
    ) -> Option<Action> {
        let (variable, operator) = (named_variable(variable), operator.text);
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

    fn declare(&mut self, declaration: Assignment<'a>, code: Piece<'a>) -> Option<()> {
        let Assignment { variable, operator, value, type_name } = declaration;
        let (variable, operator) = (named_variable(variable), operator.text);
        if !matches!(operator, "=" | "to") {
            self.report.error(
                Code::Syntax,
                code.span(),
                format!("a declaration takes `=`, not `{operator}`"),
            );
        }
        if let Some(name) = type_name {
            let kind = Type::named(name.text).map_or_else(|| Term::Enum(name.named()), Term::Known);
            self.head.claims.push(Claim::Same(
                kind,
                Term::Variable(variable.clone()),
                value.span().to(name.span()),
            ));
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

    fn target(&mut self, destination: Destination<'a>) -> Option<Target> {
        match destination {
            Destination::Title(title) => Some(Target::Named(title.named())),
            Destination::Computed(code) => {
                let name = self.expression(code)?;
                self.require_node_name(&name);
                Some(Target::Computed(Box::new(name)))
            }
        }
    }

    pub(super) fn declare_enum(&mut self, name: Piece<'a>, written: &[Case<'a>]) {
        let (mut cases, mut names, mut values) =
            (Vec::<(_, Value)>::new(), HashMap::new(), HashSet::new());
        let has_values = written.iter().any(|case| case.value.is_some());
        if !is_title(name.text) || written.is_empty() {
            self.report.error(
                Code::Syntax,
                name.span(),
                "an enum needs a name of letters, digits and `_`, and at least one `<<case>>`",
            );
        }
        for (index, &Case { whole, name: label, value: raw }) in written.iter().enumerate() {
            let has_value = raw.is_some();
            let Some(raw) =
                raw.map_or(Some(Expr::literal(index, whole.span())), |raw| self.expression(raw))
            else {
                continue;
            };
            let problem = match raw.as_literal() {
                _ if !is_title(label.text) => "a case's name is letters, digits and `_`",
                _ if let Some(earlier) = names.insert(label.text, label.span()) => {
                    self.report.error(
                        Code::BadValue,
                        whole.span(),
                        "the enum already has this case",
                    );
                    self.report.relate_last(earlier, "the earlier case");
                    continue;
                }
                _ if has_values && !has_value => "if one case has a value, all need one",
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
            self.report.error(Code::BadValue, whole.span(), problem);
        }
        self.head.claims.push(Claim::Enum(name.named(), cases));
    }

    /// A command for the game, which waits for as long as its handler says.
    pub(super) fn command(&mut self, text: Piece<'a>, parts: &[CommandPart<'a>]) -> Option<Step> {
        let mut words = Vec::with_capacity(parts.len());
        for part in parts {
            words.push(self.word(*part)?);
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
                .fix_word(command.name().map_or("", |name| name), meant)
                .help(format!("did you mean `{meant}`?")),
            None => {}
        }
        Some(Action::Command(command).into_step())
    }

    fn word(&mut self, part: CommandPart<'a>) -> Option<Word> {
        Some(match part {
            CommandPart::Gap(spaces) => Word::Gap(spaces.text.into()),
            CommandPart::Letters(letters) => Word::Text(letters.text.into(), letters.text.into()),
            CommandPart::Quote => Word::Quote,
            CommandPart::Quoted(Piece { text, .. }) => {
                Word::Text(text.into(), text.replace("\\\"", "\"").replace("\\\\", "\\").into())
            }
            CommandPart::Hole(code) => {
                let value = self.expression(code)?;
                self.use_value(&value);
                Word::Hole(value)
            }
        })
    }
}
