//! Writes a document in the compact language.

use super::document::{Aim, Choice, Command, Document, Kind, Map, Say, Speaker, Step};
use super::expression;
use crate::base::value::Value;

/// A hole that shows nothing. In front of a word, it keeps that from being read as a hint or a keyword.
const NOTHING: &str = "{\"\"}";
const SETTINGS: [&str; 11] = [
    "view", "voice", "speed", "auto", "to", "timeout", "target", "reason", "avatar", "figure",
    "side",
];

#[derive(Default)]
struct Writer {
    out: String,
    depth: usize,
}

pub(super) fn write(document: &Document) -> String {
    let mut writer = Writer::default();
    writer.row(format!("# {}{}", document.id, tags(&document.meta)));
    document.speakers.0.iter().for_each(|(id, it)| writer.row(speaker(id, it)));
    for (name, value) in &document.declare.0 {
        writer.row(format!(
            "declare {} = {}",
            variable(name),
            value.as_str().map_or(value.to_string(), quoted)
        ));
    }
    for (name, node) in &document.nodes.0 {
        writer.row(format!("\n:: {name}{}", tags(&node.meta)));
        writer.steps(&node.steps);
    }
    writer.out
}

fn variable(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("${name}")
    } else {
        name.to_owned()
    }
}

/// A compact script has no escapes in quotes, and no line break. What that changes is found by reading it again.
fn quoted(text: &str) -> String {
    let text = text.replace(['\n', '\r'], " ");
    if text.contains('"') {
        format!("'{}'", text.replace('\'', "’"))
    } else {
        format!("\"{text}\"")
    }
}

/// Text as a hint's value, in quotes only if it needs them.
fn word(text: &str) -> String {
    let is_bare =
        !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || "\"'{".contains(c));
    if is_bare { text.to_owned() } else { quoted(text) }
}

fn value(value: &Value) -> String {
    match value {
        Value::Text(text) if Value::from_word(text) == *value => word(text),
        Value::Text(text) => quoted(text),
        other => other.to_string(),
    }
}

fn tags(meta: &Map<Value>) -> String {
    let tag = |(key, it): &(String, Value)| {
        if *it == Value::Bool(true) { format!(" #{key}") } else { format!(" #{key}:{}", value(it)) }
    };
    meta.0.iter().map(tag).collect()
}

fn hint(before: &str, value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |it| format!(" {before}{}", word(&it.to_string())))
}

/// Markup on one row, from which no hint can be peeled and no white space trimmed.
fn words(markup: &str) -> String {
    let hole = |text: &str| {
        if text.is_empty() {
            String::new()
        } else {
            format!("{{{}}}", expression::literal(&text.into()))
        }
    };
    let (start, body) = markup.split_at(markup.len() - markup.trim_start().len());
    let (body, end) = body.split_at(body.trim_end().len());
    let body = body.replace('\n', &hole("\n")).replace('\r', &hole("\r"));
    let (before, last) = body.split_at(body.rfind([' ', '\t']).map_or(0, |at| at + 1));
    let is_hint = last.split_once('=').is_some_and(|(key, _)| SETTINGS.contains(&key));
    format!("{}{before}{}{last}{}", hole(start), if is_hint { NOTHING } else { "" }, hole(end))
}

fn speaker(id: &str, speaker: &Speaker) -> String {
    let mut row = format!("@ {id} {}{}", words(&speaker.name), hint("", speaker.color.as_ref()));
    if let Some(avatar) = &speaker.avatar {
        row += &hint(
            if avatar.kind == "scene" { "figure=" } else { "avatar=" },
            Some(&avatar.reference),
        );
        row += &hint("side=", avatar.side);
        // A speaker's hints are read from the end.
        row.extend(
            avatar
                .expressions
                .0
                .iter()
                .rev()
                .map(|(face, key)| hint(&format!("face.{face}="), Some(key))),
        );
    }
    row.extend(speaker.meta.0.iter().rev().map(|(key, it)| format!(" #{key}:{}", value(it))));
    row + hint("#line:", speaker.name_key.as_ref()).as_str()
}

/// A line or a prompt. `guard` goes before narration that could be read as something else.
fn said(say: &Say, guard: impl Fn(&str) -> &'static str) -> String {
    let text = words(say.text.as_deref().unwrap_or_default());
    let head = match &say.speaker {
        Some(id) => format!("{id}{}: ", hint("", say.expression.as_ref())),
        None => guard(&text).to_owned(),
    };
    let hints = [
        hint("to=", say.listener.as_ref()),
        hint("view=", say.view.as_ref()),
        hint("voice=", say.voice.as_ref()),
        hint("speed=", say.speed),
        hint("auto=", say.auto_advance),
        tags(&say.meta),
        hint("#line:", say.key.as_ref()),
    ];
    format!("{head}{text}{}", hints.concat()).trim().to_owned()
}

fn has_header(text: &str) -> bool {
    text.split_once(':').is_some_and(|(header, _)| header.split_whitespace().count() <= 4)
}

fn narration_guard(text: &str) -> &'static str {
    match text.chars().next() {
        None => NOTHING,
        Some('\\') if text.starts_with("\\#") || text.starts_with("\\<") => NOTHING,
        Some('[' | '{' | '\\') => "",
        Some('<') if !text.starts_with("<->") => "",
        Some(first)
            if first.is_ascii_lowercase() || "#@:?-/<".contains(first) || has_header(text) =>
        {
            "\\"
        }
        Some(_) => "",
    }
}

fn prompt_guard(text: &str) -> &'static str {
    if has_header(text) { NOTHING } else { "" }
}

fn command(command: &Command) -> String {
    if let Some(set) = &command.set {
        return format!("set {} = {}", variable(&set.var), set.value);
    }
    let data = command.data.0.iter().map(|(key, it)| format!(" {key}={}", value(it)));
    let computed = command.expressions.0.iter().map(|(key, it)| format!(" {key}={{{it}}}"));
    let blocking = if command.blocking { " #blocking" } else { "" };
    format!("do {}{}{blocking}", command.name, data.chain(computed).collect::<String>())
}

fn once(option: &Choice) -> &'static str {
    option
        .once
        .as_ref()
        .map_or("", |it| if *it == Value::Bool(true) { " #once" } else { " #once:ever" })
}

fn option(option: &Choice) -> String {
    let label = words(option.text.as_deref().unwrap_or_default());
    let is_attribute = |word: &str| word.starts_with("if:") || word.starts_with("->");
    let label: String = label
        .split_inclusive(' ')
        .flat_map(|it| [if is_attribute(it) { NOTHING } else { "" }, it])
        .collect();
    let disabled = match (&option.disabled_reason, option.presentation) {
        (Some(reason), _) => format!(" reason={}", quoted(reason)),
        (None, shown) => shown.map_or("", |_| " #disabled").to_owned(),
    };
    let attributes = [
        option.condition.as_ref().map_or(String::new(), |it| format!(" if: {it}")),
        disabled,
        option.target.as_ref().map_or(String::new(), |it| format!(" -> {it}")),
        once(option).to_owned(),
        if option.default { " #default" } else { "" }.to_owned(),
        tags(&option.meta),
        hint("#line:", option.key.as_ref()),
    ];
    format!("? {}{}", if label.is_empty() { NOTHING } else { &label }, attributes.concat())
}

impl Writer {
    fn row(&mut self, row: impl AsRef<str>) {
        self.out.extend([&"    ".repeat(self.depth), row.as_ref(), "\n"]);
    }

    fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.row(head);
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn steps(&mut self, steps: &[Step]) {
        let mut is_after_menu = false;
        for step in steps {
            self.step(&step.kind, is_after_menu);
            is_after_menu = matches!(step.kind, Kind::Choice { .. });
        }
    }

    fn step(&mut self, step: &Kind, is_after_menu: bool) {
        let aimed = |arrow, Aim { target, condition }: &Aim| {
            condition.iter().fold(format!("{arrow} {target}"), |row, it| format!("{row} if: {it}"))
        };
        match step {
            Kind::Say(say) => self.line(say),
            Kind::Choice { prompt, timeout, options } => {
                let prompt = said(prompt, prompt_guard) + hint("timeout=", *timeout).as_str();
                // Options in a row would be one menu.
                if !prompt.is_empty() || is_after_menu {
                    self.row(format!("?? {}", prompt.trim()).trim_end());
                }
                options
                    .iter()
                    .for_each(|it| self.block(option(it), |writer| writer.steps(&it.steps)));
            }
            Kind::Command { commands: [only] } => self.row(command(only)),
            Kind::Select { rule, options } => {
                self.variants(if *rule == "saliency" { "select" } else { rule }, options);
            }
            Kind::If { condition, steps, otherwise } => {
                self.branching("if:", condition, steps, otherwise);
            }
            Kind::Ask { var, prompt } => self.row(format!(
                "set {} = ask {}",
                variable(var),
                quoted(&said(prompt, prompt_guard))
            )),
            Kind::Goto(aim) => self.row(aimed("->", aim)),
            Kind::Detour(aim) => self.row(aimed("<->", aim)),
            Kind::Return => self.row("return"),
            Kind::End => self.row("end"),
        }
    }

    fn line(&mut self, say: &Say) {
        self.row(said(say, narration_guard));
        for it in &say.commands {
            let timing = it.at.map_or("show", |at| if at == "afterReveal" { "reveal" } else { at });
            self.row(format!("on {timing}: {}", command(it)));
        }
        match &say.sequence {
            Some(rhai) if rhai.contains('\n') || rhai.contains("//") => {
                self.block("sequence {", |writer| rhai.lines().for_each(|row| writer.row(row)));
                self.row("}");
            }
            Some(rhai) => self.row(format!("sequence {{ {rhai} }}")),
            None => {}
        }
    }

    fn branching(&mut self, keyword: &str, condition: &str, steps: &[Step], otherwise: &[Step]) {
        // An `if:` needs a body, but a variant does not.
        if steps.is_empty() {
            let arms = [
                Choice { condition: Some(condition.to_owned()), ..Choice::default() },
                Choice { steps: otherwise.to_vec(), ..Choice::default() },
            ];
            return self.variants("first", &arms);
        }
        self.block(format!("{keyword} {condition}"), |writer| writer.steps(steps));
        match otherwise {
            [] => {}
            [Step { kind: Kind::If { condition, steps, otherwise }, .. }] if !steps.is_empty() => {
                self.branching("else if:", condition, steps, otherwise);
            }
            _ => self.block("else:", |writer| writer.steps(otherwise)),
        }
    }

    fn variants(&mut self, rule: &str, options: &[Choice]) {
        self.block(format!("{rule}:"), |writer| options.iter().for_each(|it| writer.variant(it)));
    }

    fn variant(&mut self, variant: &Choice) {
        let condition = variant.condition.as_ref().map_or(String::new(), |it| format!(" {it}"));
        let gate = format!("{condition}{}{}", once(variant), hint("#priority:", variant.priority));
        match &variant.steps[..] {
            [Step { kind: Kind::Say(say), .. }]
                if gate.is_empty() && say.commands.is_empty() && say.sequence.is_none() =>
            {
                self.line(say);
            }
            steps => self.block(format!("if:{gate}"), |writer| writer.steps(steps)),
        }
    }
}
