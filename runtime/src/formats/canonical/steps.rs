//! The steps of a canonical script.

use super::logic::{self, commands, condition};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::base::time::Micros;
use crate::base::value::Value;
use crate::formats::data::{Data, Shape, Table};
use crate::formats::logic::rhai_sequence;
use crate::model::expr::variable_name;
use crate::model::script::{
    Ask, Body, Branch, Fork, Gate, LineStep, MenuHints, Named, Once, Otherwise, Rule, Step,
    StepKind, Target, Text,
};

type Read = fn(&mut Table<'_>, &mut Report<'_>) -> Option<Vec<Step>>;
type Parse = fn(&str, Span, &mut Report<'_>) -> Text;

const KINDS: [(&str, Read); 10] = [
    ("say", say),
    ("choice", choice),
    ("command", command),
    ("select", select),
    ("if", branching),
    ("ask", ask),
    ("goto", |table, report| aimed(StepKind::Jump, table, report)),
    ("detour", |table, report| aimed(StepKind::Call, table, report)),
    ("return", |table, _| Some(vec![StepKind::Return.at(table.span)])),
    ("end", |table, _| Some(vec![StepKind::End.at(table.span)])),
];

pub(super) fn read(list: &[Data], report: &mut Report<'_>) -> Vec<Step> {
    let mut step = |data: &Data| {
        let mut table = data.table("a step", report)?;
        table.require("kind", report)?;
        let steps = table.choice("kind", &KINDS, report)?(&mut table, report)?;
        table.finish(report);
        Some(steps)
    };
    list.iter().filter_map(&mut step).flatten().collect()
}

/// Plain text, or a message with a `key` and a `fallback`.
pub(super) fn text(data: &Data, parse: Parse, report: &mut Report<'_>) -> Option<Text> {
    if !matches!(data.shape, Shape::Map(_)) {
        return Some(parse(&data.text(report)?, data.span, report));
    }
    let mut table = data.table("a message", report)?;
    let (key, fallback) = (table.text("key", report), table.require("fallback", report)?);
    table.finish(report);
    Some(parse(&fallback.text(report)?, fallback.span, report).with_id(key))
}

/// The `text` of a step or option, with its `key`, and its `expressions` put in the holes that name them.
fn own_text(table: &mut Table<'_>, parse: Parse, report: &mut Report<'_>) -> Text {
    let mut text = table
        .get("text")
        .and_then(|data| text(data, parse, report))
        .unwrap_or_default()
        .with_id(table.text("key", report));
    let mut aliases = Vec::new();
    for (name, value) in table.entries("expressions", report) {
        aliases.extend(logic::expression(value, report).map(|expr| (name.name.clone(), expr)));
    }
    text.set_aliases(aliases);
    text
}

fn seconds(table: &mut Table<'_>, key: &'static str, report: &mut Report<'_>) -> Option<Micros> {
    let data = table.get(key)?;
    data.number(report).and_then(|it| {
        (it >= 0.0)
            .then(|| Micros::from_seconds(it))
            .or_else(|| data.expected("seconds, from 0 up", report))
    })
}

/// What a line and a prompt have in common.
fn line(table: &mut Table<'_>, report: &mut Report<'_>) -> LineStep {
    let mut line =
        LineStep::new(table.named("speaker", report), own_text(table, Text::spoken, report));
    let hints = line.hints_mut();
    hints.listener = table.named("listener", report);
    hints.expression = table.text("expression", report);
    hints.view = table.text("view", report);
    hints.meta = table.get("meta").map(|meta| meta.fields(report)).unwrap_or_default();
    line
}

fn say(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Vec<Step>> {
    let mut line = line(table, report);
    let hints = line.hints_mut();
    hints.voice = table.text("voice", report);
    hints.auto_advance = seconds(table, "autoAdvance", report);
    hints.speed = table.get("speed").and_then(|data| {
        data.number(report).and_then(|speed| {
            (speed > 0.0)
                .then_some(speed as f32)
                .or_else(|| data.expected("a speed above 0", report))
        })
    });
    hints.actions = commands(table, report);
    hints.sequence = table
        .named("sequence", report)
        .map(|Named { name, span }| rhai_sequence(&name, span, report));
    let span = table.require("text", report).map_or(table.span, |text| text.span);
    Some(vec![line.at(span)])
}

fn ask(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Vec<Step>> {
    let prompt = line(table, report);
    let Named { name, span } = table.require("var", report)?.named(report)?;
    Some(vec![
        StepKind::Ask(Box::new(Ask { variable: Named::new(variable_name(&name), span), prompt }))
            .at(span),
    ])
}

fn aimed(
    kind: fn(Box<Target>) -> StepKind,
    table: &mut Table<'_>,
    report: &mut Report<'_>,
) -> Option<Vec<Step>> {
    let (condition, target) =
        (condition(table, report), table.require("target", report)?.named(report)?);
    let span = target.span;
    Some(vec![kind(Target::named(target)).at(span).only_if(condition)])
}

fn jump(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Step> {
    let target = table.named("target", report)?;
    let span = target.span;
    Some(StepKind::Jump(Target::named(target)).at(span))
}

fn actions(table: &mut Table<'_>, report: &mut Report<'_>) -> Vec<Step> {
    commands(table, report).into_iter().map(|(_, action)| action.into_step()).collect()
}

fn command(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Vec<Step>> {
    let (mut steps, condition) = (actions(table, report), condition(table, report));
    match (jump(table, report), condition) {
        (Some(jump), condition) => steps.push(jump.only_if(condition)),
        (None, Some(condition)) => {
            let warning = report.warn(Code::NearMiss, condition.span(), "this condition does nothing: it governs only a `target`, and the commands always run");
            warning.help("to run commands conditionally, put them in a step of the kind `if`");
        }
        (None, None) => {}
    }
    Some(steps)
}

fn branching(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Vec<Step>> {
    table.require("condition", report);
    let gates = [
        ("steps", Gate { condition: condition(table, report), ..Gate::default() }),
        ("else", Gate::default()),
    ];
    let span = table.span;
    let branches = gates.map(|(key, gate)| Branch {
        gate,
        body: Body::Steps(read(table.list(key, report), report)),
        span,
    });
    Some(vec![Fork::new(Rule::First, branches.into()).at(span)])
}

/// The `options` of a step. `gate` reads what only that kind of step has.
fn options(
    table: &mut Table<'_>,
    gate: fn(&mut Table<'_>, &mut Report<'_>) -> Gate,
    report: &mut Report<'_>,
) -> Option<Vec<Branch>> {
    let list = table.require("options", report)?;
    if matches!(&list.shape, Shape::List(options) if options.is_empty()) {
        report.error(Code::Missing, list.span, "this step needs at least one option");
    }
    let items = list.list(report);
    let mut option = |data: &Data| {
        let mut table = data.table("an option", report)?;
        let once = table.get("once").and_then(|once| match once.scalar(report)? {
            Value::Bool(is_once) => is_once.then_some(Once::PerConversation),
            Value::Text(word) if word == "ever" => Some(Once::Ever),
            _ => once.expected("true, false or \"ever\"", report),
        });
        let meta = table.get("meta").map(|meta| meta.fields(report)).unwrap_or_default();
        let gate = Gate {
            condition: condition(&mut table, report),
            once,
            meta,
            ..gate(&mut table, report)
        };
        let mut steps = actions(&mut table, report);
        steps.extend(
            read(table.list("steps", report), report).into_iter().chain(jump(&mut table, report)),
        );
        table.finish(report);
        Some(Branch { gate, body: Body::Steps(steps), span: data.span })
    };
    Some(items.iter().filter_map(&mut option).collect())
}

fn choice(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Vec<Step>> {
    let hints = MenuHints {
        prompt: line(table, report),
        timeout: seconds(table, "timeout", report),
        rechecks: true,
        ..MenuHints::default()
    };
    let gate = |table: &mut Table<'_>, report: &mut Report<'_>| {
        table.require("text", report);
        let reason = table
            .get("disabledReason")
            .and_then(|data| text(data, Text::spoken, report))
            .map(Box::new);
        let is_disabled =
            table.choice("presentation", &[("hidden", false), ("disabled", true)], report);
        if let (Some(reason), None) = (&reason, is_disabled) {
            report
                .warn(
                    Code::NearMiss,
                    reason.span,
                    "this reason is never shown, since the option is hidden",
                )
                .help("add `presentation: disabled`");
        }
        let otherwise =
            if is_disabled == Some(true) { Otherwise::Disable(reason) } else { Otherwise::Hide };
        Gate {
            label: Some(Box::new(own_text(table, Text::label, report))),
            otherwise,
            is_default: table.flag("default", report),
            ..Gate::default()
        }
    };
    let branches = options(table, gate, report)?;
    if let (Some(default), None) = (branches.iter().find(|it| it.gate.is_default), hints.timeout) {
        report
            .warn(
                Code::NearMiss,
                default.span,
                "`default` does nothing, since the menu is not timed",
            )
            .help("give the step a `timeout`");
    }
    Some(vec![Fork::menu(branches, hints).at(table.span)])
}

fn select(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Vec<Step>> {
    const RULES: [(&str, Rule); 4] = [
        ("saliency", Rule::Saliency),
        ("first", Rule::First),
        ("cycle", Rule::Cycle),
        ("shuffle", Rule::Shuffle),
    ];
    let rule = table.choice("rule", &RULES, report).unwrap_or(Rule::Saliency);
    let gate = |table: &mut Table<'_>, report: &mut Report<'_>| Gate {
        priority: table
            .get("priority")
            .and_then(|data| data.number(report))
            .map(|priority| priority as i32),
        ..Gate::default()
    };
    let mut branches = options(table, gate, report)?;
    branches.iter_mut().for_each(|branch| branch.gate.score());
    Some(vec![Fork::new(rule, branches).at(table.span)])
}
