//! The mentions in the files around the scripts: the manifest, themes and plans.

use super::find::Quotes;
use super::{Gatherer, Role, Spelling, Symbol};
use crate::play::plan::Plan;
use crate::story::UseKind;
use crate::tools::ide::toml_items::toml_items;

impl Gatherer<'_> {
    pub(super) fn manifest(&mut self) {
        let (items, mut named) = (toml_items(self.text), Vec::new());
        for (index, item) in items.iter().enumerate() {
            let within = item.bytes.clone();
            match (&item.keys()[..], &item.value) {
                (["speakers", id], None) => {
                    self.add(
                        Symbol::Speaker((*id).into()),
                        Role::Definition,
                        Spelling::Plain,
                        id,
                        within,
                    );
                }
                (["start" | "entries"] | ["migrate", "resume", ..], Some(name)) => {
                    self.node(name, within);
                }
                (["going_back", "reversible"] | ["values", "markup"], Some(name))
                    if self
                        .analysis
                        .story
                        .knows_variable(&crate::model::expr::variable_name(name)) =>
                {
                    self.variable(name, Role::Use, within);
                }
                (["speakers", _, "name"] | ["labels", _], Some(_)) => {
                    self.holes(within, Quotes::Single);
                }
                (
                    [table @ ("variables" | "samples" | "functions" | "commands"), keys @ ..],
                    Some(_),
                ) => {
                    // A name with dots is several keys, which all stand just before the value.
                    let own = &items[index.saturating_sub(keys.len())..index];
                    let place =
                        own.first().zip(own.last()).map(|(a, z)| a.bytes.start..z.bytes.end);
                    named.extend(place.map(|place| ((*table).to_owned(), keys.join("."), place)));
                }
                _ => {}
            }
        }
        self.repeat_keys();
        for (table, name, within) in named {
            let name = crate::model::expr::variable_name(&name);
            let is_function = self.analysis.manifest.game.function(&name).is_some();
            let (symbol, role) = match table.as_str() {
                "commands" => (Symbol::Command(name.clone()), Role::Definition),
                "functions" => (Symbol::Function(name.clone()), Role::Definition),
                "samples" if is_function => (Symbol::Function(name.clone()), Role::Use),
                "samples" => (Symbol::Variable(name.clone()), Role::Use),
                _ => (Symbol::Variable(name.clone()), Role::Definition),
            };
            let is_bare = self.text[within.clone()] == *name;
            self.add(
                symbol,
                role,
                if is_bare { Spelling::BareKey } else { Spelling::Plain },
                &name,
                within,
            );
        }
    }

    pub(super) fn theme(&mut self) {
        for item in toml_items(self.text) {
            if let (["speakers", name], None) = (&item.keys()[..], &item.value) {
                self.speaker_called(name, item.bytes.clone());
            }
        }
        self.repeat_keys();
    }

    pub(super) fn plan(&mut self, file: &str) {
        let Ok(plan) = Plan::parse(file, self.text.as_bytes()) else { return };
        for (kind, name, step) in plan.names() {
            // The name comes after the step's own word.
            let keyword = self.text[step.range()].find(':').unwrap_or_default();
            let within = step.range().start + keyword..step.range().end;
            match kind {
                UseKind::Node => self.node(name, within),
                UseKind::Write => self.variable(name, Role::Write, within),
                _ => self.speaker_called(name, within),
            }
        }
    }
}
