//! Every text that a player can read, with the id under which it is translated.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::Fields;
use crate::formats::Format;
use crate::model::line::LineId;
use crate::model::markup::Part;
use crate::model::script::{LineStep, Metadata, Role, Text, TextId};
use crate::story::{Kind as Class, OpKind, Position, Story, Unit};

/// The custom fields of a graph's entry that are remarks for whoever translates or speaks it.
const REMARK_FIELDS: [&str; 5] = ["note", "comment", "context", "description", "parenthetical"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Line,
    Option,
    Prompt,
    Question,
    Reason,
    Name,
}

pub(super) struct Passage<'a> {
    pub(super) line_id: LineId,
    /// The id as text, once it has been asked for.
    id: OnceCell<String>,
    pub(super) kind: Kind,
    pub(super) text: &'a Text,
    pub(super) unit: &'a Unit,
    /// A speaker's name is at no step.
    pub(super) at: Option<Position>,
    pub(super) line: Option<&'a LineStep>,
    meta: Option<&'a Fields>,
}

/// Every passage, in the order of the scripts. Several may share an id.
pub(super) fn all(story: &Story) -> Vec<Passage<'_>> {
    let mut all = Vec::new();
    for_each(story, |passage| all.push(passage));
    all
}

/// Calls `each` with every passage. A large story's are too many to stay in the processor's cache,
/// so this is faster than going through [`all`].
pub(super) fn for_each<'a>(story: &'a Story, mut each: impl FnMut(Passage<'a>)) {
    (0..story.units.len() as u32).for_each(|unit| for_each_in(story, unit, &mut each));
}

/// The passages of one script, or of the cast.
pub(super) fn in_unit(story: &Story, index: u32) -> Vec<Passage<'_>> {
    let mut all = Vec::new();
    for_each_in(story, index, &mut |passage| all.push(passage));
    all
}

fn for_each_in<'a>(story: &'a Story, index: u32, each: &mut impl FnMut(Passage<'a>)) {
    let mut add = |it: Passage<'a>| {
        if !it.text.source.trim_start().is_empty() || !it.text.locales().is_empty() {
            each(it);
        }
    };
    let unit = &*story.units[index as usize];
    let speakers = unit.head.speakers.iter().filter(|it| story.cast_as(index, it).is_none());
    let names = speakers.map(|speaker| Passage {
        line_id: LineId { given: Some(story.name_id(index, speaker)), ..LineId::default() },
        id: OnceCell::new(),
        kind: Kind::Name,
        text: &speaker.name,
        unit,
        at: None,
        line: None,
        meta: Some(&speaker.fields),
    });
    names.for_each(&mut add);
    let played = story
        .positions_in(index)
        .filter(|at| story.op(*at).text().is_some() && !story.is_idle_root(*at));
    played.for_each(|at| add_step(at, story, &mut add));
}

/// The passages that a table has a row for: the first of each id, unless it is nothing but values.
pub(super) fn translatable(story: &Story) -> Vec<Passage<'_>> {
    let (mut all, mut seen) = (all(story), HashSet::default());
    all.retain(|it| it.has_words() && !it.is_shadow() && seen.insert(it.id().clone()));
    all
}

fn add_step<'a>(at: Position, story: &'a Story, add: &mut impl FnMut(Passage<'a>)) {
    let (op, unit) = (story.op(at), story.unit(at));
    let Some(text) = op.text() else { return };
    let (kind, line) = match &op.kind {
        OpKind::Line(line) => (Kind::Line, Some(&**line)),
        OpKind::Ask(ask) => (Kind::Question, Some(&ask.prompt)),
        OpKind::Fork(fork) => (Kind::Prompt, fork.menu.as_ref().map(|menu| &menu.prompt)),
        OpKind::Enter(node) if matches!(node.head.gate.role, Role::Spoken | Role::Group) => return,
        _ => (Kind::Option, None),
    };
    let meta = line.map(|line| &line.hints().meta).or(op.gate().map(|gate| &gate.meta));
    let (id, at) = (LineId::of(text, op.key), Some(at));
    let passage = |line_id, kind, text, meta| Passage {
        line_id,
        id: OnceCell::new(),
        kind,
        text,
        unit,
        at,
        line,
        meta,
    };
    add(passage(id.clone(), kind, text, meta));
    if let Some(reason) = op.reason() {
        add(passage(id.of_reason(reason), Kind::Reason, reason, None));
    }
}

impl Passage<'_> {
    /// The id under which it is translated.
    pub(super) fn id(&self) -> &String {
        self.id.get_or_init(|| self.line_id.to_string())
    }

    /// Whether it has the id, and so the translations, of another text.
    pub(super) fn is_shadow(&self) -> bool {
        matches!(self.text.id.as_deref(), Some(TextId::Shared(_)))
    }

    pub(super) fn diagnostic(
        &self,
        severity: Severity,
        code: Code,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.unit.diagnostic(severity, code, self.text.span, message)
    }

    pub(super) fn line_number(&self) -> u32 {
        self.unit.source.position(self.text.span.range().start).0
    }

    fn has_words(&self) -> bool {
        self.text.template.parts.iter().any(|part| match part {
            Part::Text(words) => !words.trim().is_empty(),
            Part::Select(..) => true,
            _ => false,
        })
    }

    /// The name of who says it, as the source has it.
    pub(super) fn speaker(&self, story: &Story) -> Option<String> {
        let (at, line) = (self.at?, self.line?);
        let is_named = line.text.template.words_start() > 0;
        let computed =
            || is_named.then(|| line.text.source.split(':').next().unwrap_or_default().into());
        let id = line
            .text
            .template
            .speaker()
            .or_else(computed)
            .or_else(|| Some(line.speaker.as_ref()?.name.clone()))?;
        Some(
            story
                .speaker(at.unit, &id)
                .map_or(id, |(_, declared)| declared.name.source.as_str().into())
                .into(),
        )
    }

    /// The step of the line, prompt or option that every player reads just before it, if there is one.
    pub(super) fn before(&self, story: &Story) -> Option<Position> {
        /// Steps that show nothing, past which it is not looked for.
        const REACH: usize = 64;
        let earlier = |at: &Position| match &story.op(*at).kind {
            OpKind::Branch(branch) => Some(at.with(branch.fork)),
            OpKind::Enter(_) => None,
            _ => Some(at.with(at.op.checked_sub(1)?)),
        };
        let steps = std::iter::successors(earlier(&self.at?), earlier).take(REACH);
        // After a branch or a call, what came last depends on the route.
        let mut certain = steps.take_while(|at| {
            !matches!(story.op(*at).class(), Class::Flow | Class::Call | Class::Node)
        });
        certain.find(|at| story.op(*at).text().is_some_and(|text| !text.source.trim().is_empty()))
    }

    /// The node that it is in, by the name that a writer knows.
    pub(super) fn node(&self, story: &Story) -> Option<String> {
        let head = &story.node_op(self.at?).head;
        Some(head.group.as_ref().unwrap_or(&head.id.name).to_string())
    }

    /// What it is and where: `An option in ferry/quay`.
    pub(super) fn context(&self, story: &Story) -> String {
        let what = match self.kind {
            Kind::Line => "A line",
            Kind::Option => "An option",
            Kind::Prompt => "The prompt of a menu",
            Kind::Question => "A question to the player",
            Kind::Reason => "Why an option is disabled,",
            Kind::Name => "The name of a speaker",
        };
        let node = self.node(story).map_or(String::new(), |node| format!("/{node}"));
        format!("{what} in {}{node}", self.unit.id())
    }

    /// What its writer says about it: the comments at it, its hashtags, or its entry's notes.
    pub(super) fn remarks(&self) -> Vec<String> {
        let is_record = self.unit.head.rules.metadata == Metadata::RecordFields;
        let is_remark =
            |key: &str| !is_record || REMARK_FIELDS.iter().any(|it| it.eq_ignore_ascii_case(key));
        let tags = self
            .meta
            .into_iter()
            .flat_map(Fields::iter)
            .filter(|(key, _)| is_remark(key) && *key != "lastline");
        let tags = tags.filter_map(|(key, value)| match value {
            crate::base::value::Value::Bool(true) => Some(format!("#{key}")),
            other => {
                Some(other.to_string()).filter(|it| !it.is_empty()).map(|it| format!("{key}: {it}"))
            }
        });
        let face = self.line.and_then(|line| line.hints().expression.as_ref());
        let face = face.filter(|_| self.meta.is_none_or(|meta| meta.get("expression").is_none()));
        self.comments()
            .into_iter()
            .chain(face.map(|face| format!("expression: {face}")))
            .chain(tags)
            .collect()
    }

    /// The comments straight above its line, and the one at that line's end if its format has such.
    fn comments(&self) -> Vec<String> {
        let (source, range) = (&self.unit.source, self.text.span.range());
        let style = Format::of(source.path()).and_then(|format| format.comments.as_ref());
        let Some(style) = style.filter(|_| self.kind != Kind::Reason) else { return Vec::new() };
        let above = source.text()[..range.start].rsplit('\n').skip(1);
        let mut comments: Vec<_> =
            above.map_while(|line| line.trim().strip_prefix(style.sigil)).collect();
        comments.reverse();
        if let Some(comment_start) = style.after_words {
            let rest = source.text()[range.end..].split('\n').next().unwrap_or_default();
            comments.extend(rest[comment_start(rest)..].strip_prefix(style.sigil));
        }
        let comments = comments.into_iter().map(|it| it.trim_start_matches('/').trim());
        comments
            .filter(|it| !it.is_empty() && !it.starts_with("sequence {"))
            .map(str::to_owned)
            .collect()
    }
}
