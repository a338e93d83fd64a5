//! The mentions in a script of any format, and in its Rhai and Lua.

use std::ops::Range;

use super::find::{self, Quotes};
use super::{Gatherer, Mention, Role, Spelling, Symbol, whole_words};
use crate::base::path;
use crate::base::value::Value;
use crate::model::expr::{Expr, ExprKind};
use crate::model::script::claim::Claim;
use crate::model::script::{Named, Speakers, Starts};
use crate::story::{Position, Unit, UseKind, foreign};
use crate::tools::check::tokens::{Language, rhai_functions, story_names};
use crate::tools::ide::toml_items::toml_items;

impl Gatherer<'_> {
    pub(super) fn script(&mut self, index: u32) {
        let unit = &*self.analysis.story.units[index as usize];
        self.unit = Some(index);
        self.definitions(unit, index);
        for used in &unit.uses {
            let (name, within) = (&used.named.name, used.named.span.range());
            match used.kind {
                UseKind::Write => self.variable(name, Role::Write, within),
                UseKind::Node => self.node(name, within),
                UseKind::Command => {
                    self.add(
                        Symbol::Command(name.clone()),
                        Role::Use,
                        Spelling::Plain,
                        name,
                        within,
                    );
                }
                _ => {}
            }
        }
        let mut each = |whole: &Expr| whole.walk(&mut |expr| self.expression(expr));
        unit.expressions(&mut each);
        for text in unit.texts() {
            text.locales().iter().for_each(|(_, translation)| translation.expressions(&mut each));
            text.aliases().iter().for_each(|(_, expr)| each(expr));
        }
        self.speakers(unit);
        let logic = unit.ops.iter().filter_map(foreign::logic_of).chain(&unit.head.setup);
        for (foreign, language) in logic.filter_map(|it| Some((it, Language::of(it)?))) {
            self.foreign(&foreign.source, language, foreign.span.range());
        }
        if path::ends_with(unit.source.path(), ".toml") {
            self.repeat_keys();
        }
    }

    fn definitions(&mut self, unit: &Unit, index: u32) {
        let story = self.analysis.story;
        for at in unit.entrances.iter().map(|op| Position { unit: index, op: *op }) {
            let head = &story.node_op(at).head;
            let span = if head.group.is_some() { head.group_span } else { head.id.span };
            let (node, name) = (story.destination(at).first(), self.analysis.node_name(at));
            if !head.is_entry {
                self.add(Symbol::Node(node), Role::Definition, Spelling::Plain, name, span.range());
            }
        }
        if let Some(start) =
            unit.head.start.as_ref().filter(|_| unit.head.rules.starts == Starts::Script)
        {
            self.node(&start.name, start.span.range());
        }
        for Named { name, span } in unit.head.declarations.iter().map(|it| &it.variable) {
            self.variable(name, Role::Definition, span.range());
        }
        for claim in &unit.head.claims {
            if let Claim::Enum(Named { name, span }, _) = claim {
                self.add(
                    Symbol::Enum(name.clone()),
                    Role::Definition,
                    Spelling::Plain,
                    name,
                    span.range(),
                );
            }
        }
    }

    fn speakers(&mut self, unit: &Unit) {
        let is_by_id = unit.head.rules.speakers != Speakers::Numbered;
        for speaker in &unit.head.speakers {
            let Named { name, span } = &speaker.id;
            if is_by_id {
                self.add(
                    Symbol::Speaker(name.clone()),
                    Role::Definition,
                    Spelling::Plain,
                    name,
                    span.range(),
                );
            } else {
                let (symbol, spelling) = self.analysis.speaker_called(None, &speaker.name.source);
                self.add(
                    symbol,
                    Role::Use,
                    spelling,
                    &speaker.name.source,
                    speaker.name.span.range(),
                );
            }
        }
        for text in unit.ops.iter().filter_map(|op| op.text()) {
            if let Some(name) = text.template.speaker() {
                self.speaker_called(&name, text.span.range());
            }
        }
        for line in unit.ops.iter().filter_map(|op| op.line()).filter(|_| is_by_id) {
            for Named { name, span } in line.speaker.iter().chain(&line.hints().listener) {
                let own = unit.speakers.contains_key(name);
                let (symbol, spelling) = match self.analysis.speaker_called(self.unit, name) {
                    (Symbol::Speaker(id), spelling) if id != *name && !own => {
                        (Symbol::Speaker(id), spelling)
                    }
                    _ => (Symbol::Speaker(name.clone()), Spelling::Plain),
                };
                self.add(symbol, Role::Use, spelling, name, span.range());
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        let within = expr.span.range();
        match &expr.kind {
            ExprKind::Variable(name) => {
                // Text with escapes keeps no offsets, so the span may be all of a line or a condition.
                let written = self.text.get(within.clone()).unwrap_or_default();
                let mut places = match written.trim_matches(['"', '\'', '$']) {
                    bare if bare == name => Vec::new(),
                    _ if written.contains('{') => {
                        find::in_holes(self.text, within.clone(), Quotes::Single)
                    }
                    _ => {
                        let quote = usize::from(written.starts_with(['"', '\'']));
                        find::in_code(self.text, within.start + quote..within.end, Quotes::Single)
                    }
                };
                places.retain(|bytes| self.text[bytes.clone()] == **name);
                places.extend(places.is_empty().then_some(within));
                places.into_iter().for_each(|bytes| self.variable(name, Role::Use, bytes));
            }
            ExprKind::Call(name, arguments) => {
                self.add(Symbol::Function(name.clone()), Role::Use, Spelling::Plain, name, within);
                if let ("visited" | "visited_count" | "has_any_content", [node]) =
                    (name.as_str(), &**arguments)
                    && let Some(Value::Text(name)) = node.as_literal()
                {
                    self.node(name, node.span.range());
                }
            }
            ExprKind::Case(case) if let Some((owner, _)) = case.split_once('.') => {
                let place = whole_words(self.text, within, owner).next();
                place.into_iter().for_each(|at| {
                    self.add_at(Symbol::Enum(owner.into()), Role::Use, Spelling::Plain, Ok(at));
                });
            }
            _ => {}
        }
    }

    /// `code` was read from these bytes.
    fn foreign(&mut self, code: &str, language: Language, within: Range<usize>) {
        for (kind, name, from) in story_names(code, language) {
            let role = if kind == UseKind::Write { Role::Write } else { Role::Use };
            match (kind, find::same_occurrence(self.text, within.clone(), code, from, name)) {
                (UseKind::Visit, place) => self.node(name, place.unwrap_or(within.clone())),
                (_, Some(place)) if self.text[..place.start].ends_with('.') => {
                    let quote = if language == Language::Rhai { '`' } else { '\'' };
                    self.add_at(
                        Symbol::Variable(name.into()),
                        role,
                        Spelling::Property(quote),
                        Ok(place),
                    );
                }
                (_, Some(place)) => self.variable(name, role, place),
                (_, None) => self.add_at(
                    Symbol::Variable(name.into()),
                    role,
                    Spelling::Plain,
                    Err(within.clone()),
                ),
            }
        }
    }

    pub(super) fn plugin(&mut self) {
        let text = self.text;
        self.foreign(text, Language::Rhai, 0..text.len());
        for (name, at) in rhai_functions(text) {
            let symbols = match name.strip_prefix("command_") {
                Some(command) => vec![
                    Symbol::Command(command.into()),
                    Symbol::Command(command.replace('_', "-").into()),
                ],
                None => vec![Symbol::Function(name.into())],
            };
            for symbol in symbols {
                self.add_at(symbol, Role::Definition, Spelling::Plain, Ok(at..at + name.len()));
            }
        }
    }

    /// In TOML, a key that is mentioned once may come again in any number of headings and dotted keys.
    pub(super) fn repeat_keys(&mut self) {
        let keys =
            Vec::from_iter(toml_items(self.text).into_iter().filter(|it| it.value.is_none()));
        let mut places = foldhash::HashMap::<_, Vec<_>>::default();
        keys.iter().for_each(|key| places.entry(&key.path).or_default().push(key.bytes.clone()));
        for mention in std::mem::take(&mut self.found) {
            let key = keys.get(keys.partition_point(|key| key.bytes.end <= mention.bytes.start));
            let Some(key) = key.filter(|key| key.bytes.start <= mention.bytes.start) else {
                self.found.push(mention);
                continue;
            };
            let Mention { symbol, role, spelling, bytes } = mention;
            let name = &self.text[bytes];
            for place in &places[&key.path] {
                let is_bare = spelling == Spelling::Plain && self.text[place.clone()] == *name;
                let spelling = if is_bare { Spelling::BareKey } else { spelling };
                let role = if *place == places[&key.path][0] { role } else { Role::Use };
                self.add(symbol.clone(), role, spelling, name, place.clone());
            }
        }
    }
}
