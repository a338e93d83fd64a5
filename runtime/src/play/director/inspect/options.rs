//! Why each option of an open menu is offered, disabled or hidden.

use std::any::Any;
use std::collections::HashSet;

use super::Place;
use crate::base::key::Key;
use crate::base::value::Value;
use crate::host::{Host, Variables};
use crate::model::controls::Stage;
use crate::model::expr::{Expr, ExprKind};
use crate::model::line::Menu;
use crate::model::script::{Gate, Logic, Once, Otherwise, Role};
use crate::play::director::Director;
use crate::play::runner::follow;
use crate::story::{OpKind, Position};

/// One option as its script has it, whether or not the menu does.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The source of its label, or else the name of the node that it stands for.
    pub label: String,
    /// Where it is written.
    pub place: Place,
    /// Its row in the menu, enabled or not. `None` if it is hidden.
    pub row: Option<usize>,
    /// Why.
    pub standing: Standing,
}

/// What keeps an option from being chosen, going by the state as it is now.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Standing {
    /// Nothing.
    Open,
    /// It may be chosen once in a conversation, and has been.
    SpentHere,
    /// It may be chosen once ever, and has been.
    SpentForGood,
    /// Its condition is false.
    Unmet {
        /// The condition.
        condition: String,
        /// The value of each part of it. For Rhai and Lua, these are the variables that it names.
        parts: Vec<(String, Value)>,
    },
    /// Nothing of its own: another has a higher priority, or the state has changed since the menu opened.
    PassedOver,
}

/// Every option of the menu that is open on a stage, the hidden ones too, in source order.
///
/// Their conditions run again on a copy of the state, so the game's functions are called.
pub fn options<G: Any>(director: &mut Director<G>, stage: Stage, game: &mut G) -> Vec<Verdict> {
    let Some((view, (menu, _))) = director.view(stage).and_then(|it| Some((it, it.menu()?))) else {
        return Vec::new();
    };
    let (id, menu, runner) = (view.id(), menu.clone(), view.conversation.runner.clone());
    director.core.rehearse(Some(id), game, |playback| {
        let host = &mut playback.host;
        let (mut verdicts, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = branches(runner.at, host);
        while let Some(branch) = pending.pop() {
            let Some((at, gate)) = follow(branch, host.story).filter(|(at, _)| seen.insert(*at))
            else {
                continue;
            };
            let verdict = judge(at, gate, &menu, &runner.spent, host);
            let leads_on = match verdict.standing {
                Standing::Unmet { .. } => matches!(gate.otherwise, Otherwise::PassThrough),
                Standing::PassedOver => gate.role == Role::Group,
                _ => false,
            };
            if leads_on {
                let node = host.story.node_op(at).ops.clone();
                pending.extend(node.flat_map(|op| branches(at.with(op), host)));
            }
            if !(leads_on && verdict.standing == Standing::PassedOver) {
                verdicts.push(verdict);
            }
        }
        verdicts
    })
}

/// The branches of a fork, with the first one last.
fn branches(fork: Position, host: &Host<'_>) -> Vec<Position> {
    match &host.story.op(fork).kind {
        OpKind::Fork(op) => op.branches.iter().rev().map(|branch| fork.with(*branch)).collect(),
        _ => Vec::new(),
    }
}

fn judge(at: Position, gate: &Gate, menu: &Menu, spent: &[Key], host: &mut Host<'_>) -> Verdict {
    let (key, place) = (host.story.op(at).key, Place::of(at, host.story));
    let row = menu.options.iter().position(|choice| choice.id.key == key);
    let was_taken = host.services.state.counts(key).displayed > 0;
    let standing = match (gate.once, &gate.condition) {
        _ if row.is_some_and(|row| menu.options[row].enabled) => Standing::Open,
        (Some(Once::PerConversation), _) if spent.contains(&key) => Standing::SpentHere,
        (Some(Once::Ever | Once::AsCondition), _) if was_taken => Standing::SpentForGood,
        (_, Some(condition)) if !host.holds(at, condition) => {
            Standing::Unmet { condition: condition.to_string(), parts: parts(at, condition, host) }
        }
        _ => Standing::PassedOver,
    };
    let label = gate.label.as_ref().map(|label| label.source.to_string());
    let label = label.filter(|label| !label.is_empty()).unwrap_or_else(|| place.node.clone());
    Verdict { label, place, row, standing }
}

fn parts(at: Position, condition: &Logic, host: &mut Host<'_>) -> Vec<(String, Value)> {
    let Logic::Expr(whole) = condition else {
        let (source, all) = (condition.to_string(), Variables::new(Some(host.reborrow())).all());
        return all.into_iter().filter(|(name, _)| names(&source, name)).collect();
    };
    let mut parts: Vec<(String, Value)> = Vec::new();
    whole.walk(&mut |part: &Expr| {
        let is_telling = match part.kind {
            ExprKind::Literal(_) | ExprKind::Case(_) => false,
            ExprKind::Variable(_) | ExprKind::Call(..) => true,
            ExprKind::Unary(..) | ExprKind::Chain(..) | ExprKind::Conditional(_) => {
                !std::ptr::eq(part, whole)
            }
        };
        let source = part.to_string();
        if is_telling && parts.iter().all(|(known, _)| *known != source) {
            parts.push((source, host.value(at.unit, part)));
        }
    });
    parts
}

/// Whether `source` has `name` as a whole word.
fn names(source: &str, name: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    source.match_indices(name).any(|(at, _)| {
        !source[..at].ends_with(is_letter) && !source[at + name.len()..].starts_with(is_letter)
    })
}
