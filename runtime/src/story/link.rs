//! Joins units into a story, and checks the names that cross between them. No unit is changed.

use std::collections::{btree_map, hash_map};
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Declared, Position, Shared, Story, Unit, Use, UseKind, Variable};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::{Name, Type, Value};
use crate::model::expr::builtins;
use crate::model::script::{Initial, Named, Scope, Speakers, Starts, Typing};
use crate::story::GameInterface;

/// Links `units` in their order, and adds what is wrong between them to `found`.
pub(crate) fn link(
    units: Vec<Arc<Unit>>,
    locale: &str,
    game: &GameInterface,
    found: &mut Vec<Diagnostic>,
) -> Story {
    let mut story = Story { units: units.clone(), locale: locale.into(), ..Story::default() };
    story.default_start = game.start.as_ref().map(|start| start.name.clone());
    story.add_cast(game.cast.as_ref());
    // Gather what each unit exports.
    for (unit, index) in units.iter().zip(0..) {
        story.add_script(unit, index, found);
        story.add_shared_nodes(unit, index, found);
        story.add_speakers(unit, index);
        story.add_variables(unit, index, found);
    }
    story.rhai_overrides.clone_from(&game.rhai_overrides);
    super::enums::resolve(&mut story, game, found);
    // Give types to what is not declared.
    super::infer::infer(&mut story, game, found);
    // Check what each unit needs.
    for (unit, index) in units.iter().zip(0..) {
        found.extend(story.check_start(unit, index));
        found.extend(unit.uses.iter().filter_map(|used| story.check_use(unit, index, used, game)));
        found.extend(
            unit.operands.iter().filter_map(|(variable, wanted)| {
                story.check_operand(unit, variable, *wanted, game)
            }),
        );
    }
    for entry in game.starts() {
        if let Err(unknown) = story.start(&entry.name) {
            found.push(entry.error(unknown.code, unknown.message).with_any_help(unknown.help));
        }
    }
    story
}

impl Story {
    fn add_script(&mut self, unit: &Unit, index: u32, found: &mut Vec<Diagnostic>) {
        // macOS stores the accents in a file's name apart from their letters, and nobody types them so.
        if !is_nfc(unit.id()) {
            self.scripts.entry(unit.id().nfc().collect()).or_insert(index);
        }
        match self.scripts.entry(unit.id().clone()) {
            hash_map::Entry::Vacant(place) => drop(place.insert(index)),
            hash_map::Entry::Occupied(mut earlier) => {
                let other = &self.units[*earlier.get() as usize];
                match (other.head.rules.scope, unit.head.rules.scope) {
                    // Their nodes would share keys, and so counts and once flags.
                    (Scope::Script, Scope::Script) => {
                        let message = format!(
                            "the script id `{}` is already taken, by {}",
                            unit.id(),
                            other.source.path()
                        );
                        let help = "give one of them another id or file name".to_owned();
                        found.push(
                            unit.diagnostic(
                                Severity::Error,
                                Code::Duplicate,
                                unit.head.id.span,
                                message,
                            )
                            .with_help(help)
                            .with_related(
                                other.location(other.head.id.span),
                                "the first script with this id",
                            ),
                        );
                    }
                    (Scope::Project, Scope::Script) => drop(earlier.insert(index)),
                    (_, Scope::Project) => {}
                }
            }
        }
    }

    fn add_shared_nodes(&mut self, unit: &Unit, index: u32, found: &mut Vec<Diagnostic>) {
        for op in unit.entrances.iter().filter(|_| unit.head.rules.scope == Scope::Project) {
            let (at, node) = (Position { unit: index, op: *op }, &unit.node(*op).head);
            let names = [
                Some((&node.id.name, Shared::Node(at))),
                node.group.as_ref().map(|group| (group, Shared::Group(vec![at]))),
            ];
            for (name, meaning) in names.into_iter().flatten() {
                let earlier = match (self.shared.entry(name.clone()), meaning) {
                    (hash_map::Entry::Vacant(place), meaning) => {
                        place.insert(meaning);
                        continue;
                    }
                    (hash_map::Entry::Occupied(earlier), meaning) => {
                        match (earlier.into_mut(), meaning) {
                            (Shared::Group(members), Shared::Group(_)) => {
                                members.push(at);
                                continue;
                            }
                            // Compiling reports a name that one file has twice.
                            (Shared::Node(earlier), Shared::Node(_)) if earlier.unit == index => {
                                continue;
                            }
                            (Shared::Node(earlier), _) => *earlier,
                            (Shared::Group(members), _) => members[0],
                        }
                    }
                };
                let message = format!(
                    "the node `{name}` is already defined, at {}",
                    self.unit(earlier).place(self.op(earlier).span)
                );
                let help = "nodes that share a title each need a `when:` header".to_owned();
                found.push(
                    unit.diagnostic(Severity::Error, Code::Duplicate, node.id.span, message)
                        .with_help(help)
                        .with_related(
                            self.unit(earlier).location(self.op(earlier).span),
                            "the first definition",
                        ),
                );
            }
        }
    }

    fn add_variables(&mut self, unit: &Unit, index: u32, found: &mut Vec<Diagnostic>) {
        let rules = &unit.head.rules;
        for declaration in &unit.head.declarations {
            let Named { name, span } = &declaration.variable;
            let value = match &declaration.initial {
                Initial::Value(value) => Declared::Default(value.clone()),
                Initial::Computed(expr) => Declared::Computed(expr.clone()),
                // Inference finds the case, and fills this in.
                Initial::Case(_) => Declared::Default(Value::Null),
            };
            let variable = Variable { value, unit: index, span: *span };
            let earlier = match self.variables.entry(name.clone()) {
                btree_map::Entry::Vacant(place) => {
                    place.insert(variable);
                    continue;
                }
                btree_map::Entry::Occupied(earlier) => earlier.into_mut(),
            };
            let other = &self.units[earlier.unit as usize];
            let conflict = rules.conflict.min(other.head.rules.conflict);
            let (severity, code, problem) = match (&earlier.value, &variable.value) {
                _ if rules.declared_once.is_none() && earlier.unit == index => {
                    *earlier = variable;
                    continue;
                }
                (Declared::Default(old), Declared::Default(new))
                    if !old.type_of().agrees_with(new.type_of()) =>
                {
                    (conflict, Code::Type, format!("is declared as a {}", old.type_of()))
                }
                (Declared::Default(old), Declared::Default(new))
                    if earlier.unit != index
                        && [rules.declared_once, other.head.rules.declared_once]
                            != [Some(Scope::Project); 2] =>
                {
                    if old == new || *new == Value::Null {
                        continue;
                    }
                    (
                        Severity::Warning,
                        Code::Duplicate,
                        format!("starts as `{old}`, since that is declared first"),
                    )
                }
                _ => (conflict, Code::Duplicate, "is already declared".to_owned()),
            };
            found.push(
                unit.diagnostic(
                    severity,
                    code,
                    *span,
                    format!("`{name}` {problem}, at {}", other.place(earlier.span)),
                )
                .with_related(other.location(earlier.span), "the first declaration"),
            );
        }
    }

    fn check_start(&self, unit: &Unit, index: u32) -> Option<Diagnostic> {
        let start =
            unit.head.start.as_ref().filter(|_| unit.head.rules.starts == Starts::Script)?;
        (!unit.nodes.contains_key(&start.name))
            .then(|| self.unknown_node(unit, index, start, Severity::Error))
    }

    fn check_use(
        &self,
        unit: &Unit,
        index: u32,
        used: &Use,
        game: &GameInterface,
    ) -> Option<Diagnostic> {
        let Named { name, span } = &used.named;
        let rules = &unit.head.rules;
        match used.kind {
            UseKind::Node if self.resolve(index, name).is_none() => {
                Some(self.unknown_node(unit, index, &used.named, rules.dangling))
            }
            UseKind::Visit if self.resolve(index, name).is_none() => {
                Some(self.unknown_node(unit, index, &used.named, Severity::Warning))
            }
            UseKind::Speaker
                if rules.speakers == Speakers::Shared && !self.speakers.contains_key(name) =>
            {
                let known = self.speakers.keys().map(Name::as_str);
                Some(
                    unit.diagnostic(
                        Severity::Error,
                        Code::UnknownSpeaker,
                        *span,
                        format!("there is no speaker `{name}`"),
                    )
                    .with_suggestion(name, known),
                )
            }
            UseKind::Write if matches!(self.variables.get(name)?.value, Declared::Computed(_)) => {
                let message =
                    format!("`{name}` is computed from its declaration, so it cannot be set");
                Some(unit.diagnostic(rules.conflict, Code::ReadOnly, *span, message))
            }
            UseKind::Function(given) if rules.typing == Typing::Declared => {
                // The game may replace a built-in function with one of another shape.
                let (severity, fits, wanted) = match game.function(name) {
                    Some(declared) => {
                        (Severity::Error, declared.takes(given), declared.parameters.len())
                    }
                    None => builtins::signature(name).map(|(wanted, _)| {
                        (Severity::Warning, wanted.len() == given, wanted.len())
                    })?,
                };
                (!fits).then(|| {
                    unit.diagnostic(
                        severity,
                        Code::Type,
                        *span,
                        builtins::wrong_arity(name, wanted, given),
                    )
                })
            }
            _ => None,
        }
    }

    fn unknown_node(
        &self,
        unit: &Unit,
        index: u32,
        Named { name, span }: &Named,
        severity: Severity,
    ) -> Diagnostic {
        let mut unknown = unit.diagnostic(
            severity,
            Code::UnknownNode,
            *span,
            format!("there is no node `{name}`"),
        );
        let mut others = self.units.iter().zip(0..).take(200).filter(|(_, at)| *at != index);
        if let Some((other, _)) = others.find(|(other, _)| other.nodes.contains_key(name)) {
            let qualified = format!("{}/{name}", other.id());
            unknown.about(name).fix_word(name, &qualified);
            return unknown.with_help(format!(
                "a node in another script needs that script's id: `{qualified}`"
            ));
        }
        let known = unit.nodes.keys().chain(self.shared.keys()).chain(self.scripts.keys());
        let keyword = || {
            name.eq_ignore_ascii_case("end")
                .then(|| "to end the conversation, write the step `end`, and no jump".to_owned())
                .filter(|_| unit.head.rules.scope != Scope::Project)
        };
        unknown.with_suggestion(name, known.map(Name::as_str)).or_help(keyword)
    }

    fn check_operand(
        &self,
        unit: &Unit,
        Named { name, span }: &Named,
        wanted: Type,
        game: &GameInterface,
    ) -> Option<Diagnostic> {
        let declared = self.default_of(name).map(Value::type_of).or_else(|| game.variable(name))?;
        (!declared.agrees_with(wanted)).then(|| {
            let message =
                format!("`{name}` is declared as a {declared}, but is used here as a {wanted}");
            let error = unit.diagnostic(Severity::Error, Code::Type, *span, message);
            let Some(variable) = self.variables.get(name) else { return error };
            let home = &self.units[variable.unit as usize];
            error
                .with_help(format!("it is declared at {}", home.place(variable.span)))
                .with_related(home.location(variable.span), "the declaration")
        })
    }
}
