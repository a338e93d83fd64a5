//! A plugin that uses every method of the trait, for tests that load it as a shared library.

use std::time::Duration;

use cueline::{
    Command, Context, ConversationId, Declaration, Event, EventKind, Failure, Glyph, Life, Plugin,
    Tag, TagRule, Ticket, Value,
};

#[derive(Default)]
struct Winch {
    lines: u64,
    /// The haul that the conversation waits for, and what is left of it.
    haul: Option<(Ticket, Duration)>,
    is_jammed: bool,
}

impl Plugin for Winch {
    fn declare(&self) -> Declaration {
        Declaration::new("winch")
            .function("lines")
            .function("snap")
            .command("haul")
            .command("jam")
            .cue("creak")
            .effect("lift")
            .tag("clank", TagRule::Marker)
    }

    fn call(&mut self, name: &str, _: &[Value], _: &mut Context<'_>) -> Result<Value, Failure> {
        assert!(name != "snap", "the rope snapped");
        Ok(self.lines.into())
    }

    fn command(&mut self, command: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        self.is_jammed = command.name() == "jam";
        let crates = context.get("crates").and_then(|it| it.as_number()).unwrap_or(0.0);
        let weight = context.call("weigh", &[crates.into()])?;
        context.set("load", weight)?;
        self.haul = Some((command.ticket(), Duration::from_secs(2)));
        Ok(Life::UntilFinished)
    }

    fn cue(&mut self, cue: &Command, _: &mut Context<'_>) -> Result<Life, Failure> {
        let seconds = cue.argument("seconds", 0).and_then(Value::as_number).ok_or("no time")?;
        Ok(Life::For(Duration::from_secs_f64(seconds)))
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        self.lines += u64::from(matches!(event.kind, EventKind::Line(_)));
        Ok(())
    }

    fn update(&mut self, elapsed: Duration, context: &mut Context<'_>) -> Result<(), Failure> {
        assert!(!self.is_jammed, "the drum is jammed");
        self.haul.iter_mut().for_each(|(_, left)| *left = left.saturating_sub(elapsed));
        if let Some((ticket, _)) = self.haul.take_if(|(_, left)| left.is_zero()) {
            context.finish(ticket);
        }
        Ok(())
    }

    fn hold(&self, _: ConversationId) -> Duration {
        self.haul.map_or(Duration::ZERO, |(_, left)| left)
    }

    fn effect(&mut self, _: &Tag, time: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
        assert!(time >= 0.0, "the winch cannot run backwards");
        glyphs.iter_mut().for_each(|glyph| glyph.translate(0.0, -time * glyph.size));
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(self.lines.into())
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        self.lines = state.as_u64().unwrap_or(0);
        Ok(())
    }
}

cueline::export_plugin!(Winch);
