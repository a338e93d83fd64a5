//! The compact language in a text editor.

use super::rows::{self, ActionRow, ArgumentValue, Cast, CompactKind, Hint, RowRole, Said};
use super::{Options, Piece};
use crate::base::source::Span;
use crate::formats::editing::{
    self, Blank, Call, Editing, Mark, Want, expression, last_word, markup,
};
use crate::model::expr::is_in_string;

pub(in crate::formats) const EDITING: Editing = Editing { blank, marks, variable_sigil: "" };

const KEYWORDS: &[&str] = &[
    "set",
    "do",
    "if:",
    "else if:",
    "else:",
    "cycle:",
    "shuffle:",
    "once:",
    "first:",
    "select:",
    "end",
    "return",
    "declare",
    "enum",
    "on show:",
    "on reveal:",
    "on advance:",
    "sequence",
];

/// What may follow the words of a line, a prompt or an option.
struct Endings {
    hints: &'static [&'static str],
    hashtags: &'static [&'static str],
}

const LINE: Endings = Endings {
    hints: &["view=", "voice=", "speed=", "auto=", "to="],
    hashtags: &["line:", "fixed"],
};
const PROMPT: Endings = Endings { hints: &["timeout=", "view=", "voice="], ..LINE };
const OPTION: Endings = Endings {
    hints: &["if:", "reason=", "target="],
    hashtags: &["once", "once:ever", "default", "disabled", "fixed", "line:"],
};

fn blank(before: &str) -> Blank<'_> {
    let row = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let after = |heads: &[&str]| heads.iter().find_map(|head| row.strip_prefix(head));
    match () {
        () if after(&["//", "#", "::", "enum ", "sequence "]).is_some() => Blank::default(),
        () if let Some(rest) = after(&["@"]) => speaker(rest.trim_start()),
        () if let Some(rest) = after(&["->", "<->"]) => match rest.trim_start().split_once(' ') {
            None => Blank::new(rest.trim_start(), [Want::Node]),
            Some((_, rest)) => match rest.trim_start().strip_prefix("if:") {
                Some(condition) => expression(condition),
                None => Blank::new(rest.trim_start(), [Want::Keywords(&["if:"])]),
            },
        },
        () if let Some(rest) = after(&["??"]) => line(rest.trim_start(), &PROMPT),
        () if let Some(rest) = after(&["?"]) => option(rest),
        () if let Some(rest) = after(&["if:", "else if:"]) => {
            match last_word(rest).strip_prefix('#').filter(|_| !is_in_string(rest)) {
                Some(typed) => {
                    Blank::new(typed, [Want::Hints(&["once", "once:ever", "priority:"])])
                }
                None => expression(rest),
            }
        }
        () if let Some(rest) = after(&["declare "]) => {
            rest.split_once('=').map(|(_, value)| expression(value)).unwrap_or_default()
        }
        () if let Some(rest) = after(&["on show:", "on reveal:", "on advance:"]) => {
            let rest = rest.trim_start();
            action(rest).unwrap_or_else(|| Blank::new(rest, [Want::Keywords(&["do", "set"])]))
        }
        () if let Some(blank) = action(row) => blank,
        () if row.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')) => {
            Blank::new(row, [Want::Speaker, Want::Keywords(KEYWORDS)])
        }
        () => line(row, &LINE),
    }
}

fn speaker(row: &str) -> Blank<'_> {
    let typed = last_word(row);
    match typed.split_once('=') {
        Some(("side", typed)) => Blank::new(typed, [Want::Keywords(&["left", "right"])]),
        None if row.split_whitespace().count() > 1 && !typed.starts_with(char::is_uppercase) => {
            Blank::new(typed, [Want::Hints(&["avatar=", "figure=", "side=", "face."])])
        }
        _ => Blank::default(),
    }
}

/// `None` unless the row is a `set` or a `do`.
fn action(row: &str) -> Option<Blank<'_>> {
    if let Some(rest) = row.strip_prefix("set ").map(str::trim_start) {
        return Some(match rest.split_once('=') {
            Some((_, value)) if value.trim_start().starts_with("ask ") => {
                markup(value, "").unwrap_or_default()
            }
            Some((_, value)) => expression(value),
            None if rest.contains(' ') => Blank::default(),
            None => Blank::new(rest, [Want::Variable]),
        });
    }
    let rest = row.strip_prefix("do ")?.trim_start();
    let Some((name, arguments)) = rest.split_once(' ') else {
        return Some(Blank::new(rest, [Want::Command]));
    };
    let typed = last_word(arguments);
    let last_key = || arguments.rsplit_once('=').map_or("", |(before, _)| last_word(before));
    let (blank, key) = match editing::hole(arguments) {
        Some(blank) => (blank, last_key()),
        None if is_in_string(arguments) => (Blank::default(), last_key()),
        None if let Some((key, value)) = typed.split_once('=') => {
            (Blank::new(value, [Want::Argument(Call::KeyedCommand(name, key))]), key)
        }
        None => match typed.strip_prefix('#') {
            Some(flag) => (Blank::new(flag, [Want::Hints(&["blocking"])]), ""),
            None => (Blank::new(typed, [Want::Key(name)]), typed),
        },
    };
    Some(blank.within(Call::KeyedCommand(name, key)))
}

fn option(row: &str) -> Blank<'_> {
    let typed = last_word(row);
    let before = row[..row.len() - typed.len()].trim_end();
    let condition = row.split_once(" if:").map(|(_, condition)| condition);
    let is_attribute = |word: &str| {
        word.starts_with(['#']) || word.starts_with("->") || word.starts_with("reason=")
    };
    match (typed.strip_prefix("->").or_else(|| typed.strip_prefix("target=")), condition) {
        (Some(typed), _) => Blank::new(typed, [Want::Node]),
        _ if last_word(before) == "->" => Blank::new(typed, [Want::Node]),
        (_, Some(code)) if !code.split_whitespace().any(is_attribute) => expression(code),
        _ => markup(row, "").unwrap_or_else(|| ending(row, &OPTION)),
    }
}

fn line<'a>(row: &'a str, endings: &Endings) -> Blank<'a> {
    let first = row.split([' ', ':']).next().unwrap_or_default();
    markup(row, first).unwrap_or_else(|| {
        let mut blank = ending(row, endings);
        match row.split_once(' ') {
            _ if row.contains([':', '#', '=']) => {}
            None => blank.wants.push(Want::Speaker),
            Some((_, face)) if face == blank.typed => blank.wants.push(Want::Face(first)),
            Some(_) => {}
        }
        blank
    })
}

/// The blank of a hint. None is offered in the middle of a sentence, where it would be in the way.
fn ending<'a>(row: &'a str, endings: &Endings) -> Blank<'a> {
    let typed = last_word(row);
    let previous = last_word(row[..row.len() - typed.len()].trim_end());
    let is_after_sentence = previous.starts_with('#')
        || previous.contains('=')
        || previous.ends_with(['.', '!', '?', '…', ']', '"', '”', '。']);
    match (typed.strip_prefix('#'), typed.split_once('=')) {
        (Some(typed), _) => Blank::new(typed, [Want::Hints(endings.hashtags), Want::Hashtag]),
        (_, Some(("view", typed))) => Blank::new(typed, [Want::View]),
        (_, Some(("to", typed))) => Blank::new(typed, [Want::Listener]),
        (_, None) if is_after_sentence && !typed.starts_with(char::is_uppercase) => {
            Blank::new(typed, [Want::Hints(endings.hints)])
        }
        _ => Blank::new(typed, []),
    }
}

fn marks(script: &str, options: &Options) -> Vec<(Span, Mark)> {
    let mut cast: Cast<'_> = options.cast.iter().map(|(id, _)| id.as_str()).collect();
    for row in rows::split(script).filter(|row| row.role == RowRole::Head) {
        if let CompactKind::Speaker(speaker) = row.parse(&cast).kind {
            cast.insert(speaker.id.text);
        }
    }
    let mut marks = Marks(Vec::new());
    for row in rows::split(script).map(|row| row.parse(&cast)) {
        marks.row(row.piece, &row.kind);
    }
    marks.0
}

struct Marks(Vec<(Span, Mark)>);

impl Marks {
    fn add<'a>(&mut self, mark: Mark, pieces: impl IntoIterator<Item = Piece<'a>>) {
        self.0.extend(pieces.into_iter().map(|piece| (piece.span(), mark)));
    }

    /// All of a statement is a keyword, but for the parts that are then marked as something else.
    fn row(&mut self, whole: Piece<'_>, kind: &CompactKind<'_>) {
        match kind {
            CompactKind::Blank | CompactKind::Unread => return,
            CompactKind::Comment => return self.add(Mark::Comment, [whole]),
            _ => self.add(Mark::Keyword, [whole]),
        }
        match kind {
            CompactKind::Prose(said)
            | CompactKind::Escaped(said)
            | CompactKind::Prompt(said)
            | CompactKind::Ask { prompt: said, .. } => self.said(said),
            CompactKind::Id(name) | CompactKind::Node(name) => {
                self.add(Mark::Hint, [whole.from(name.text.end() - whole.start)]);
            }
            CompactKind::Speaker(speaker) => {
                self.add(Mark::Hint, [whole.from(speaker.id.end() - whole.start)]);
                self.add(Mark::Plain, [speaker.name]);
            }
            CompactKind::Option(option) => {
                self.add(Mark::Plain, option.condition.into_iter().chain([option.label]));
                self.hints(&option.hints);
            }
            CompactKind::Jump(Some(aim)) | CompactKind::Call(aim) => {
                self.add(Mark::Plain, aim.condition);
            }
            CompactKind::Enum { cases, .. } => {
                self.add(Mark::Face, cases.iter().map(|(name, _)| *name));
                self.add(Mark::Plain, cases.iter().filter_map(|(_, value)| *value));
            }
            CompactKind::Declare { value: code, .. }
            | CompactKind::Sequence(Some(code))
            | CompactKind::If(code)
            | CompactKind::ElseIf(code) => self.add(Mark::Plain, [*code]),
            CompactKind::Action(action) | CompactKind::Timed(_, action) => self.action(action),
            _ => {}
        }
    }

    fn said(&mut self, said: &Said<'_>) {
        self.add(Mark::Plain, [said.whole]);
        self.add(Mark::Face, said.speaker.and(said.prefix).and_then(|prefix| prefix.face));
        self.hints(&said.hints);
    }

    fn hints(&mut self, hints: &[Hint<'_>]) {
        for hint in hints {
            let bytes = match *hint {
                Hint::Tag(tag) => tag.key.start - 1..tag.value.unwrap_or(tag.key).end(),
                Hint::Setting(key, value) => key.start..value.end(),
            };
            self.0.push((bytes.into(), Mark::Hint));
        }
    }

    fn action(&mut self, action: &ActionRow<'_>) {
        match action {
            ActionRow::Set { value, .. } => self.add(Mark::Plain, [*value]),
            ActionRow::Command(command) => {
                let arguments = command.whole.from(command.name.end() - command.whole.start);
                self.add(Mark::Hint, [arguments]);
                for (_, value) in &command.arguments {
                    if let ArgumentValue::Literal(code) | ArgumentValue::Computed(code) = value {
                        self.add(Mark::Plain, [*code]);
                    }
                }
            }
        }
    }
}
