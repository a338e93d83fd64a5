//! One node of a ChatMapper conversation: its gate, its Lua, its questions and its lines.

use super::{Reader, Record, each, integer, text};
use crate::base::diagnostic::{Code, Report, Severity};
use crate::base::source::Span;
use crate::base::value::{Name, Value};
use crate::formats::data::Table;
use crate::formats::graph::{self, Address};
use crate::model::markup::Template;
use crate::model::script::{
    Action, Ask, Counting, Foreign, Gate, LineStep, Logic, Named, Otherwise, Program, Role, Step,
    StepKind, Text,
};

pub(super) const DIALOGUE_TEXT: &str = "Dialogue Text";
pub(super) const MENU_TEXT: &str = "Menu Text";
/// The custom field that holds a sequence in Rhai. `Sequence` is taken: the Dialogue System has its own language there.
pub(super) const SEQUENCE: &str = "Rhai Sequence";

const PRIORITIES: [&str; 5] = ["High", "AboveNormal", "Normal", "BelowNormal", "Low"];
const NORMAL: i32 = 3;

/// Whether a field's title is a locale, such as `fr-FR` or `cat-CAT`.
pub(super) fn is_locale(title: &str) -> bool {
    title.split_once('-').is_some_and(|(language, region)| {
        let is_region = (2..=4).contains(&region.len())
            && region.starts_with(|c: char| !c.is_ascii_lowercase())
            && region.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (2..=3).contains(&language.len())
            && language.bytes().all(|byte| byte.is_ascii_lowercase())
            && is_region
    })
}

/// The locale and text of each translation whose title is `prefix` and a locale.
pub(super) fn translations<'a>(
    record: &'a Record,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, &'a Named)> {
    let titled = record
        .0
        .iter()
        .filter_map(move |(title, text)| Some((title.strip_prefix(prefix)?.trim_start(), text)));
    titled.filter(|(locale, text)| is_locale(locale) && !text.name.trim().is_empty())
}

pub(super) fn flag(node: &mut Table<'_>, key: &'static str, report: &mut Report<'_>) -> bool {
    node.get(key).is_some_and(|data| {
        match data.scalar(report).map(|value| super::typed(&value.to_string())) {
            Some(Value::Bool(flag)) => flag,
            Some(_) => data.expected("true or false", report).unwrap_or(false),
            None => false,
        }
    })
}

/// The number of an enum's value, which may be written as its name. The first name is `first`.
fn numbered(
    node: &mut Table<'_>,
    key: &'static str,
    names: &[&str],
    first: i32,
    report: &mut Report<'_>,
) -> Option<i32> {
    let data = node.get(key)?;
    let written = data.scalar(report)?.to_string();
    let by_name = || {
        (first..)
            .zip(names)
            .find(|(_, name)| name.eq_ignore_ascii_case(&written))
            .map(|(number, _)| number)
    };
    written
        .parse::<i16>()
        .ok()
        .map(i32::from)
        .or_else(by_name)
        .or_else(|| data.expected(&format!("one of {}", names.join(", ")), report))
}

pub(super) fn passes_through(node: &mut Table<'_>, report: &mut Report<'_>) -> bool {
    numbered(node, "FalseConditionAction", &["Block", "Passthrough"], 0, report) == Some(1)
}

/// Higher wins, and 0 is normal.
pub(super) fn priority(node: &mut Table<'_>, report: &mut Report<'_>) -> i32 {
    NORMAL - numbered(node, "ConditionPriority", &PRIORITIES, 1, report).unwrap_or(NORMAL)
}

/// Whether Lua is blank or commented out.
pub(super) fn is_blank(lua: &str) -> bool {
    let mut lines = lua.lines().map(str::trim);
    lines.all(|line| line.is_empty() || (line.starts_with("--") && !line.starts_with("--[")))
}

/// The voice clip of each segment, in turn.
pub(super) fn clips(record: &Record) -> impl Iterator<Item = Option<String>> {
    let list = record.get("Audio Files").map_or("", |list| list.name.trim());
    let clips = list.trim_start_matches('[').trim_end_matches(']').split(';').map(str::trim);
    clips.map(|clip| (!clip.is_empty()).then(|| clip.replace('\\', "/")))
}

pub(super) fn link(
    link: &mut Table<'_>,
    from: i64,
    report: &mut Report<'_>,
) -> Option<graph::Link> {
    let conversation = link
        .get("DestinationConvoID")
        .or_else(|| link.get("ConversationID"))
        .map_or(Some(from), |id| integer(id, report));
    let entry = integer(link.require("DestinationDialogID", report)?, report);
    Some(graph::Link { to: (conversation?, entry?), priority: None, span: link.span })
}

impl Reader {
    pub(super) fn entry(
        &mut self,
        conversation: i64,
        node: &mut Table<'_>,
        path: &str,
        report: &mut Report<'_>,
    ) -> Option<graph::Entry> {
        let id = node.require("ID", report)?;
        let (span, address, record) =
            (id.span, (conversation, integer(id, report)?), Record::read(node, report));
        let (is_root, is_group, is_delayed) = (
            flag(node, "IsRoot", report),
            flag(node, "IsGroup", report),
            flag(node, "DelaySimStatus", report),
        );
        let links = each(node, path, "OutgoingLinks", report, |table, _, report| {
            link(table, conversation, report)
        });
        let mut lua = |key, is_condition| {
            node.named(key, report)
                .and_then(|source| self.lua(&source, is_condition, Some(address), report))
        };
        let [condition, script] = [lua("ConditionsString", true), lua("UserScript", false)]
            .map(|lua| lua.map(|lua| Logic::Foreign(Box::new(lua))));
        let run = || script.clone().map(|script| Action::Run(script).into_step());
        let passes = passes_through(node, report);
        let mut gate = Gate {
            condition,
            otherwise: if passes { Otherwise::PassThrough } else { Otherwise::Hide },
            priority: Some(priority(node, report)),
            role: Role::Group,
            meta: record.fields(),
            ..Gate::default()
        };
        let mut steps = Vec::from_iter(run());
        if !is_group {
            self.label(address, &record, &mut gate, report);
            steps.extend(self.lines(address, &record, &gate, report));
        }
        let counting = if is_root || (is_delayed && !links.is_empty()) {
            Counting::Exits
        } else {
            Counting::Both
        };
        let opening = run().filter(|_| self.options.root_scripts).into_iter().collect();
        Some(graph::Entry {
            id: address.1,
            span,
            is_root,
            fields: gate.meta.clone(),
            gate,
            steps,
            opening,
            links,
            counting,
        })
    }

    fn id(&self, address: Address, part: &str) -> Option<Name> {
        Some(format!("{}/{}{part}", self.script, graph::node_name(address)).into())
    }

    /// `pick` takes the part of a field, in any locale, that is wanted.
    fn text(
        &mut self,
        source: Option<&Named>,
        translations: &[(&str, &Named)],
        pick: impl Fn(&str) -> String,
        report: &mut Report<'_>,
    ) -> Text {
        let syntax = text::syntax(&self.options);
        let mut parse = |field: &Named| {
            Text::parse(&pick(&field.name), field.span, syntax, Severity::Warning, report)
        };
        self.locales.extend(translations.iter().map(|(locale, _)| Name::from(*locale)));
        let locales: Box<[(Name, Template)]> = translations
            .iter()
            .map(|(locale, field)| ((*locale).into(), parse(field).template))
            .collect();
        source.map(parse).unwrap_or_default().with_locales(locales)
    }

    fn label(
        &mut self,
        address: Address,
        record: &Record,
        gate: &mut Gate,
        report: &mut Report<'_>,
    ) {
        let (menu, spoken) = (record.get(MENU_TEXT), record.get(DIALOGUE_TEXT));
        // Where the project says who the player is, someone else's line with a condition stays a branch of the logic.
        let is_logic = gate.condition.is_some()
            && self.actors.has_player()
            && !record.get("Actor").is_some_and(|actor| self.actors.is_player(actor));
        let Some(marked) = menu.or(spoken.filter(|_| self.options.unlabelled_menus && !is_logic))
        else {
            return gate.role = Role::Spoken;
        };
        gate.role = if text::has_flag(&marked.name, 'f') { Role::Forced } else { Role::Offered };
        let own = menu.filter(|menu| !text::without_flags(&menu.name).is_empty());
        let translated: Vec<_> = translations(record, MENU_TEXT)
            .chain(translations(record, "").filter(|_| own.is_none()))
            .collect();
        let pick = |field: &str| {
            if own.is_some() {
                field.trim().to_owned()
            } else {
                field.split('|').map(str::trim).collect::<Vec<_>>().join(" ")
            }
        };
        gate.label = Some(Box::new(
            self.text(own.or(spoken), &translated, pick, report).with_id(self.id(address, "/menu")),
        ));
    }

    /// A question for each `[?Name]`, then a line for each segment that any locale has.
    fn lines(
        &mut self,
        address: Address,
        record: &Record,
        gate: &Gate,
        report: &mut Report<'_>,
    ) -> Vec<Step> {
        let (spoken, translated) =
            (record.get(DIALOGUE_TEXT), Vec::from_iter(translations(record, "")));
        let fields = || spoken.into_iter().chain(translated.iter().map(|(_, field)| *field));
        let Some(span) = fields().next().map(|field| field.span) else { return Vec::new() };
        let speaker = record.get("Actor").and_then(|id| self.actors.check(id.clone(), report));
        let listener = record
            .get("Conversant")
            .filter(|id| id.name != "0" && id.name != "-1")
            .and_then(|id| self.actors.check(id.clone(), report));
        let ask = |variable| {
            StepKind::Ask(Box::new(Ask {
                variable: Named::new(variable, span),
                prompt: LineStep::new(speaker.clone(), Text::default()),
            }))
            .at(span)
        };
        let mut steps: Vec<_> =
            text::questions(spoken.map_or("", |field| &field.name)).map(ask).collect();
        let (mut clips, mut sequence) = (clips(record), record.get(SEQUENCE));
        for index in 0..fields()
            .map(|field| field.name.split('|').count())
            .max()
            .unwrap_or(0)
            .min(text::SEGMENTS)
        {
            let id = self
                .id(address, &if index == 0 { String::new() } else { format!("/{}", index + 1) });
            let text = self.text(
                spoken,
                &translated,
                |field| {
                    field
                        .splitn(text::SEGMENTS, '|')
                        .nth(index)
                        .unwrap_or_default()
                        .trim()
                        .to_owned()
                },
                report,
            );
            let mut line = LineStep::new(speaker.clone(), text.with_id(id));
            let hints = line.hints_mut();
            (hints.listener, hints.meta, hints.is_optional) =
                (listener.clone(), gate.meta.clone(), true);
            hints.take_from_meta();
            hints.voice = clips.next().flatten().map(Name::from).or(hints.voice.take());
            hints.sequence = sequence.take().map(|rhai| lenient_sequence(rhai, address, report));
            steps.push(line.at(span));
        }
        steps
    }

    /// A condition or a script, unless it is blank or commented out.
    pub(super) fn lua(
        &mut self,
        Named { name: source, span }: &Named,
        is_condition: bool,
        entry: Option<Address>,
        report: &mut Report<'_>,
    ) -> Option<Foreign> {
        let source = Some(source).filter(|source| !is_blank(source))?;
        let mut foreign = Foreign {
            source: source.clone(),
            program: Program::Broken(Name::new()),
            span: *span,
            entry,
        };
        foreign.program = self.compile(&foreign, is_condition, *span, report);
        Some(foreign)
    }

    #[cfg(feature = "any-lua")]
    fn compile(
        &mut self,
        foreign: &Foreign,
        is_condition: bool,
        span: Span,
        report: &mut Report<'_>,
    ) -> Program {
        crate::formats::logic::lua::compile(&foreign.source, is_condition).unwrap_or_else(
            |message| {
                let warning = report.warn(Code::Syntax, span, &message);
                if let Some(address) = foreign.address() {
                    warning.locate(address);
                }
                Program::Broken(message.into())
            },
        )
    }

    #[cfg(not(feature = "any-lua"))]
    fn compile(&mut self, _: &Foreign, _: bool, span: Span, report: &mut Report<'_>) -> Program {
        let message = crate::base::diagnostic::needs_feature("Lua", "lua");
        if !std::mem::replace(&mut self.lua_missing, true) {
            report.warn(
                Code::Unsupported,
                span,
                format!("{message}; every condition counts as true, and every script is skipped"),
            );
        }
        Program::Broken(message.into())
    }
}

/// A sequence whose faults are warnings, as all of a graph's are.
fn lenient_sequence(
    rhai: &Named,
    address: Address,
    report: &mut Report<'_>,
) -> crate::model::script::Sequence {
    let known = report.found.len();
    let mut sequence = crate::formats::logic::rhai_sequence(&rhai.name, rhai.span, report);
    report.found[known..].iter_mut().for_each(|problem| problem.severity = Severity::Warning);
    if let crate::model::script::Sequence::Foreign(foreign) = &mut sequence {
        foreign.entry = Some(address);
    }
    sequence
}
