//! The rules of Lantern Pier, as a Cueline plugin: the bag, the quests, the prices and a flame.
//!
//! Start the demo with `cargo live`, change anything here, and save.

mod flame;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use cueline::{Command, Context, Declaration, Failure, Glyph, Life, Plugin, Tag, Value};
use serde::{Deserialize, Serialize};

/// What the player carries, and has been asked to do.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Rules {
    bag: BTreeSet<String>,
    quests: BTreeMap<String, Quest>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Quest {
    Open,
    Done,
}

impl Rules {
    /// What the player carries.
    pub fn bag(&self) -> &BTreeSet<String> {
        &self.bag
    }

    fn price(&self, item: &str) -> Result<u32, Failure> {
        Ok(match item {
            "oil" if self.quests.get("brother") == Some(&Quest::Done) => 4,
            "oil" => 6,
            "rope" => 2,
            "herring" => 1,
            _ => return Err(format!("`{item}` is not for sale").into()),
        })
    }

    fn quest(&self, id: &str) -> &'static str {
        match self.quests.get(id) {
            None => "unknown",
            Some(Quest::Open) => "open",
            Some(Quest::Done) => "done",
        }
    }

    /// What the player had best do now: fetch one of three things, `light` or `ring`.
    fn next_step(&self) -> &'static str {
        let has = |item: &str| self.bag.contains(item);
        match ["wick", "oil", "striker"].into_iter().find(|item| !has(item)) {
            _ if self.quests.get("lamp") != Some(&Quest::Open) => "",
            None => "light",
            Some(_) if has("rope") && has("song") => "ring",
            Some(missing) => missing,
        }
    }

    /// The coins are the game's own, which the plugin reaches as a script would.
    fn buy(&mut self, item: String, game: &mut Context<'_>) -> Result<(), Failure> {
        let left = game.get("coins").and_then(|it| it.as_number()).unwrap_or(0.0)
            - f64::from(self.price(&item)?);
        if left < 0.0 {
            return Err(format!("the player cannot afford `{item}`").into());
        }
        game.set("coins", left)?;
        self.bag.insert(item);
        Ok(())
    }
}

fn id(argument: Option<&Value>) -> Result<&str, Failure> {
    Ok(argument.and_then(Value::as_str).ok_or("it needs an id")?)
}

impl Plugin for Rules {
    fn declare(&self) -> Declaration {
        let functions = ["has_item", "issue_item", "bag", "price", "quest", "next_step"];
        let commands = ["give-item", "take-item", "buy", "start-quest", "finish-quest"];
        let rules = Declaration::new("rules").cue("flare").effect("flicker");
        // They change only this plugin's state and the coins, so the player can go back over them.
        let rules = functions.iter().fold(rules, |it, name| it.function(name).reversible(name));
        commands.iter().fold(rules, |it, name| it.command(name).reversible(name))
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &[Value],
        _: &mut Context<'_>,
    ) -> Result<Value, Failure> {
        let id = id(arguments.first());
        Ok(match name {
            "has_item" => self.bag.contains(id?).into(),
            // A graph's scripts have no commands, so this is their `give-item`.
            "issue_item" => self.bag.insert(id?.to_owned()).into(),
            "bag" => Vec::from_iter(self.bag.iter().map(String::as_str)).join(" ").into(),
            "price" => self.price(id?)?.into(),
            "quest" => self.quest(id?).into(),
            "next_step" => self.next_step().into(),
            _ => return Err(format!("`{name}` is declared, but not written").into()),
        })
    }

    fn command(&mut self, command: &Command, game: &mut Context<'_>) -> Result<Life, Failure> {
        let id = id(command.argument("id", 0))?.to_owned();
        match command.name() {
            "give-item" => _ = self.bag.insert(id),
            "take-item" => _ = self.bag.remove(&id),
            "buy" => self.buy(id, game)?,
            "start-quest" => _ = self.quests.entry(id).or_insert(Quest::Open),
            "finish-quest" => _ = self.quests.insert(id, Quest::Done),
            name => return Err(format!("`{name}` is declared, but not written").into()),
        }
        Ok(Life::Instant)
    }

    fn cue(&mut self, flare: &Command, game: &mut Context<'_>) -> Result<Life, Failure> {
        let strength = flare.argument("strength", 0).ok_or("it needs a strength")?;
        game.set("glare", strength.clone())?;
        Ok(Life::For(Duration::from_millis(400)))
    }

    fn effect(&mut self, _: &Tag, time: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
        glyphs.iter_mut().for_each(|glyph| flame::flicker(glyph, time));
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::to_value(self)?)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        *self = serde_json::from_value::<Option<_>>(state)?.unwrap_or_default();
        Ok(())
    }
}

cueline::export_plugin!(Rules);
