//! The demo's rules, as a Cueline plugin: the player's bag, and the flicker of a flame.

use std::collections::BTreeSet;

use cueline::{Command, Context, Declaration, Failure, Glyph, Life, Plugin, Tag, Value};

/// The things that the player carries.
#[derive(Debug, Default)]
pub struct Rules {
    bag: BTreeSet<String>,
}

impl Rules {
    /// What is in the bag, by name.
    pub fn bag(&self) -> impl Iterator<Item = &str> {
        self.bag.iter().map(String::as_str)
    }
}

fn item(id: Option<&Value>) -> Result<String, Failure> {
    Ok(id.and_then(Value::as_str).ok_or("it needs the id of an item")?.to_owned())
}

impl Plugin for Rules {
    fn declare(&self) -> Declaration {
        // A graph's scripts have no commands, so `issue_item` does for them what `give-item` does.
        Declaration::new("rules")
            .function("has_item")
            .function("issue_item")
            .command("give-item")
            .command("take-item")
            .effect("flicker")
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &[Value],
        _: &mut Context<'_>,
    ) -> Result<Value, Failure> {
        let id = item(arguments.first())?;
        Ok(if name == "issue_item" { self.bag.insert(id) } else { self.bag.contains(&id) }.into())
    }

    fn command(&mut self, command: &Command, _: &mut Context<'_>) -> Result<Life, Failure> {
        let id = item(command.argument("id", 0))?;
        if command.name() == "give-item" {
            self.bag.insert(id);
        } else {
            self.bag.remove(&id);
        }
        Ok(Life::Instant)
    }

    fn effect(&mut self, _: &Tag, time: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
        for glyph in glyphs {
            let phase = glyph.index as f32;
            let heat =
                0.5 + 0.5 * (time * 9.0 + phase * 1.7).sin() * (time * 5.3 + phase * 0.9).cos();
            // Only the top of each letter leans and cools, as the tip of a flame does.
            for corner in 0..2 {
                glyph.corners[corner][0] += (heat - 0.5) * glyph.size * 0.22;
                glyph.colors[corner] =
                    [255, 90 + (120.0 * heat) as u8, 50, glyph.colors[corner][3]];
            }
        }
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::to_value(&self.bag)?)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        self.bag = serde_json::from_value::<Option<_>>(state)?.unwrap_or_default();
        Ok(())
    }
}

cueline::export_plugin!(Rules);
