//! Each place where a file names a node, a variable, a speaker, a function, a command or an enum.

mod find;
mod script;
mod setup;

use std::ops::Range;

pub(super) use find::{holes, whole_words};

use super::{Analysis, FileKind, Kind};
use crate::base::source::Source;
use crate::base::value::Name;
use crate::model::expr::variable_name;
use crate::story::Position;

/// What a name stands for, however it is spelt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Symbol {
    /// A node, or the first of a group.
    Node(Position),
    Variable(Name),
    /// By the id, or by the name if nothing declares the speaker.
    Speaker(Name),
    Function(Name),
    Command(Name),
    Enum(Name),
}

impl Symbol {
    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Node(_) => Kind::Node,
            Self::Variable(_) => Kind::Variable,
            Self::Speaker(_) => Kind::Speaker,
            Self::Function(_) => Kind::Function,
            Self::Command(_) => Kind::Command,
            Self::Enum(_) => Kind::Enum,
        }
    }
}

/// What a place does with the thing that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It defines or declares it.
    Definition,
    /// It sets the variable.
    Write,
    /// Anything else.
    Use,
}

/// How the text of a mention follows from the symbol's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Plain,
    /// A speaker's id with a capital letter.
    Capitalised,
    /// A key without quotes, which not every name can be.
    BareKey,
    /// After a dot in Rhai or Lua, where not every name can stand. The others go in brackets, in
    /// these quotes, which no file has to escape.
    Property(char),
    /// By another name: a speaker's displayed one, or that of the script that starts at a node.
    Indirect,
    /// It is somewhere in these bytes, but escapes or nested keys hide where.
    Hidden,
}

#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub(super) symbol: Symbol,
    pub(super) role: Role,
    pub(super) spelling: Spelling,
    /// The name alone, without quotes, a `$` or a script's id.
    pub(super) bytes: Range<usize>,
}

/// Gathers the mentions of one file.
struct Gatherer<'a> {
    analysis: Analysis<'a>,
    text: &'a str,
    /// The file's unit, if it is a script.
    unit: Option<u32>,
    found: Vec<Mention>,
}

impl<'a> Analysis<'a> {
    /// The mentions of a file, in its order. No two start at one byte.
    pub(super) fn mentions(self, source: &Source) -> Vec<Mention> {
        let (file, text) = (source.path(), source.text());
        let mut gatherer = Gatherer { analysis: self, text, unit: None, found: Vec::new() };
        match self.kind_of(file) {
            FileKind::Script => self.unit(file).into_iter().for_each(|unit| gatherer.script(unit)),
            FileKind::Manifest => gatherer.manifest(),
            FileKind::Theme => gatherer.theme(),
            FileKind::Table => {
                gatherer.holes(0..text.len(), find::Quotes::of(file));
                find::in_tags(text)
                    .for_each(|it| gatherer.variable(&text[it.clone()], Role::Use, it));
            }
            FileKind::Plan => gatherer.plan(file),
            FileKind::Plugin => gatherer.plugin(),
            FileKind::UnlistedScript | FileKind::Other => {}
        }
        let mut found = gatherer.found;
        found.sort_by_key(|it| (it.bytes.start, it.role));
        found.dedup_by(|later, first| later.bytes == first.bytes && later.symbol == first.symbol);
        found
    }

    /// The text of a file in which its mentions are. That of an archive is the script inside.
    pub(super) fn mentioning_source(self, file: &str) -> Option<Source> {
        match self.unit(file).map(|unit| &self.story.units[unit as usize].source) {
            Some(own) if crate::formats::Archive::of(file).is_some() => {
                Some(Source::new(file, own.text().to_owned()))
            }
            _ => self.source(file),
        }
    }

    /// Every file that can name something, with its mentions.
    pub(super) fn all_mentions(self) -> impl Iterator<Item = (Source, Vec<Mention>)> + 'a {
        let files = self.project.paths().filter(move |file| self.kind_of(file) != FileKind::Other);
        files.filter_map(move |file| self.mentioning_source(file)).map(move |source| {
            let mentions = self.mentions(&source);
            (source, mentions)
        })
    }

    /// The mention that the cursor is in or just after.
    pub(super) fn mention_at(self, source: &Source, cursor: usize) -> Option<Mention> {
        let is_at = |it: &Mention| {
            let sigil = usize::from(source.text()[..it.bytes.start].ends_with('$'));
            (it.bytes.start - sigil..=it.bytes.end).contains(&cursor)
        };
        self.mentions(source).into_iter().filter(is_at).min_by_key(|it| it.bytes.len())
    }

    /// The name that a [plain](Spelling::Plain) mention of a symbol has.
    pub(super) fn name_of<'s>(self, symbol: &'s Symbol) -> &'s str
    where
        'a: 's,
    {
        match symbol {
            Symbol::Node(node) => self.node_name(*node),
            Symbol::Variable(name)
            | Symbol::Speaker(name)
            | Symbol::Function(name)
            | Symbol::Command(name)
            | Symbol::Enum(name) => name,
        }
    }

    /// The speaker whom a line's own words, a plan or a theme call so.
    pub(super) fn speaker_called(self, unit: Option<u32>, name: &str) -> (Symbol, Spelling) {
        let unit = unit.or((!self.story.units.is_empty()).then_some(0));
        let Some((_, declared)) = unit.and_then(|unit| self.story.speaker(unit, name)) else {
            return (Symbol::Speaker(name.into()), Spelling::Plain);
        };
        let spelling = match () {
            () if declared.name.source == name && declared.name.span != declared.id.span => {
                Spelling::Indirect
            }
            () if declared.id.name == name => Spelling::Plain,
            () => Spelling::Capitalised,
        };
        (Symbol::Speaker(declared.id.name.clone()), spelling)
    }
}

impl Gatherer<'_> {
    /// Adds a mention at the first `word` within these bytes.
    fn add(
        &mut self,
        symbol: Symbol,
        role: Role,
        spelling: Spelling,
        word: &str,
        within: Range<usize>,
    ) {
        let found = whole_words(self.text, within.clone(), word).next();
        self.add_at(symbol, role, spelling, found.ok_or(within));
    }

    /// `Err` has the bytes in which the name is [hidden](Spelling::Hidden).
    fn add_at(
        &mut self,
        symbol: Symbol,
        role: Role,
        spelling: Spelling,
        place: Result<Range<usize>, Range<usize>>,
    ) {
        let (spelling, bytes) = match place {
            Ok(bytes) => (spelling, bytes),
            Err(bytes) if spelling == Spelling::Indirect => (spelling, bytes),
            Err(bytes) => (Spelling::Hidden, bytes),
        };
        if !bytes.is_empty() && self.text.get(bytes.clone()).is_some() {
            self.found.push(Mention { symbol, role, spelling, bytes });
        }
    }

    fn variable(&mut self, name: &str, role: Role, within: Range<usize>) {
        let (name, story) = (variable_name(name), self.analysis.story);
        match name.split_once('.').filter(|_| story.is_constant(&name)) {
            Some((owner, _)) => {
                self.add(Symbol::Enum(owner.into()), role, Spelling::Plain, owner, within);
            }
            None => self.add(Symbol::Variable(name.clone()), role, Spelling::Plain, &name, within),
        }
    }

    /// Adds a mention of whatever a jump, or a start outside any script, with this name leads to.
    fn node(&mut self, name: &str, within: Range<usize>) {
        let story = self.analysis.story;
        let to = match self.unit {
            Some(unit) => story.resolve(unit, name),
            None => story.start(name).ok().filter(|_| !name.is_empty()),
        };
        let Some(node) = to.map(|to| story.destination(to.first()).first()) else { return };
        let own = self.analysis.node_name(node);
        if story.names_script(self.unit, name) || !name.contains(own) {
            return self.add(Symbol::Node(node), Role::Use, Spelling::Indirect, name, within);
        }
        // A script's id may stand before the node's name, and be the same.
        let start = whole_words(self.text, within.clone(), name).last().map(|it| it.start);
        let start = start.zip(name.rfind(own)).map(|(start, offset)| start + offset);
        let place = start.map(|start| start..start + own.len()).ok_or(within);
        self.add_at(Symbol::Node(node), Role::Use, Spelling::Plain, place);
    }

    fn speaker_called(&mut self, name: &str, within: Range<usize>) {
        let (symbol, spelling) = self.analysis.speaker_called(self.unit, name);
        self.add(symbol, Role::Use, spelling, name, within);
    }

    /// Adds the variables in the holes of text that the model has not parsed.
    fn holes(&mut self, within: Range<usize>, quotes: find::Quotes) {
        for bytes in find::in_holes(self.text, within, quotes) {
            self.variable(&self.text[bytes.clone()], Role::Use, bytes);
        }
    }
}
