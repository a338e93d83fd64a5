//! Turns expressions into claims about types.

use super::Lowering;
use crate::base::value::Type;
use crate::model::expr::{Binary, Expr, ExprKind, Unary};
use crate::model::script::Named;
use crate::model::script::claim::{Claim, Term};

impl Lowering<'_, '_> {
    /// `expr` has the same type as `wanted`.
    pub(super) fn require(&mut self, wanted: Term, expr: &Expr) {
        let term = self.term(expr);
        self.same(wanted, term, expr);
    }

    /// `expr` is a string, or an enum of strings, as the argument of `visited` is.
    pub(super) fn require_node_name(&mut self, expr: &Expr) {
        let term = self.term(expr);
        self.head
            .claims
            .push(Claim::Call(Named::new("visited", expr.span), vec![(term, expr.span)]));
    }

    /// `expr` may have any type.
    pub(super) fn use_value(&mut self, expr: &Expr) {
        let term = self.term(expr);
        self.use_term(term);
    }

    fn use_term(&mut self, term: Term) {
        match term {
            Term::Known(_) | Term::Result(_) => {}
            Term::Variable(it) if !self.used.insert(it.name.clone()) => {}
            term => self.head.claims.push(Claim::Used(term)),
        }
    }

    fn same(&mut self, wanted: Term, term: Term, expr: &Expr) {
        match (&wanted, &term) {
            (Term::Known(one), Term::Known(other)) if one == other => {}
            (Term::Variable(one), Term::Variable(other)) if one.name == other.name => {
                self.use_term(wanted);
            }
            _ => self.head.claims.push(Claim::Same(wanted, term, expr.span)),
        }
    }

    fn term(&mut self, expr: &Expr) -> Term {
        match &expr.kind {
            ExprKind::Literal(value) => Term::Known(value.type_of()),
            ExprKind::Variable(name) => Term::Variable(Named::new(name, expr.span)),
            ExprKind::Case(name) => Term::Case(Named::new(name, expr.span)),
            ExprKind::Call(name, arguments) => {
                let arguments =
                    arguments.iter().map(|argument| (self.term(argument), argument.span)).collect();
                self.head.claims.push(Claim::Call(Named::new(name, expr.span), arguments));
                Term::Result(name.clone())
            }
            ExprKind::Unary(Unary::DotNetText, operand) => {
                self.use_value(operand);
                Term::Known(Type::String)
            }
            ExprKind::Unary(operator, operand) => {
                let kind = if *operator == Unary::Not { Type::Bool } else { Type::Number };
                self.require(Term::Known(kind), operand);
                Term::Known(kind)
            }
            // Parsing refuses one in Yarn.
            ExprKind::Conditional(_) => Term::Known(Type::Any),
            ExprKind::Chain(_, first, rest) => {
                let start = self.term(first);
                rest.iter().fold(start, |left, (operator, right)| {
                    self.operation(left, first, *operator, right)
                })
            }
        }
    }

    /// The term of `left`, which starts at `first`, joined to `right`.
    fn operation(&mut self, left: Term, first: &Expr, operator: Binary, right: &Expr) -> Term {
        if operator == Binary::Add {
            self.require(left.clone(), right);
            if !matches!(left, Term::Known(Type::Number | Type::String)) {
                self.head.claims.push(Claim::Addable(left.clone(), first.span));
            }
            return left;
        }
        if operator.is_equality() {
            self.require(left, right);
            return Term::Known(Type::Bool);
        }
        let operands = if operator.is_logical() { Type::Bool } else { Type::Number };
        self.same(Term::Known(operands), left, first);
        self.require(Term::Known(operands), right);
        Term::Known(if operator.is_ordering() { Type::Bool } else { operands })
    }
}
