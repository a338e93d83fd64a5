//! Renames a node, a variable or a speaker in every file, and keeps translations and saves with it.
//!
//! The renamed files are compiled before anything is given out, and the rename is refused unless every
//! name still leads where it did.

mod migrate;
mod rewrite;
mod tables;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

pub use rewrite::Rewrite;

use super::mentions::{Mention, Spelling, Symbol, whole_words};
use super::{Analysis, FileKind, Kind};
use crate::base::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::base::source::Source;
use crate::formats::Archive;
use crate::model::expr::{is_name, variable_name};
use crate::model::script::{Starts, Target};
use crate::project::{Changes, Project};
use crate::story::{OpKind, foreign};
use crate::tools::check::translations;

/// What can be renamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after a thing of the language")]
pub enum NameKind {
    Node,
    Variable,
    Speaker,
}

/// All that a rename changes.
#[derive(Debug, Clone)]
pub struct Renaming {
    /// Each file that changes.
    pub files: Vec<Rewrite>,
    /// What may still go by the old name, and is for a person to look at. A sentence each.
    pub notes: Vec<String>,
}

/// For each file, the text that takes the place of each range. No two ranges overlap.
type Edits = BTreeMap<String, Vec<(Range<usize>, String)>>;

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadValue, "", message)
}

fn afterwards(error: &Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("after the rename, {}", error.message), ..error.clone() }
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Analysis<'_> {
    /// Renames what has this name.
    ///
    /// # Errors
    /// Nothing has it, or as for [`rename_at`](Self::rename_at).
    pub fn rename(self, kind: NameKind, old: &str, new: &str) -> Result<Renaming, Diagnostic> {
        let story = self.story;
        let symbol = match kind {
            NameKind::Node => {
                // Here a name that a script shares with one of its nodes means that node.
                let qualified = story
                    .start(&format!("{old}/{old}"))
                    .ok()
                    .filter(|_| story.names_script(None, old));
                let node = qualified.map_or_else(|| story.start(old), Ok)?.first();
                if old.is_empty() || (qualified.is_none() && story.names_script(None, old)) {
                    return Err(refusal(format!("`{old}` is a script, and no node")).with_help(
                        format!("name one of its nodes, as in `{old}/{}`", self.node_name(node)),
                    ));
                }
                Symbol::Node(story.destination(node).first())
            }
            NameKind::Variable => Symbol::Variable(variable_name(old)),
            NameKind::Speaker => match self.speaker_called(None, old) {
                (Symbol::Speaker(id), Spelling::Indirect) if id != old => {
                    return Err(refusal(format!("`{old}` is the name that players see"))
                        .with_help(format!("the speaker's id is `{id}`")));
                }
                (symbol, _) => symbol,
            },
        };
        self.rename_symbol(&symbol, new)
    }

    /// The name at the cursor, and its place.
    ///
    /// # Errors
    /// There is none that can be renamed.
    pub fn renameable(self, file: &str, cursor: usize) -> Result<(Location, String), Diagnostic> {
        let (source, mention) = self.renameable_mention(file, cursor)?;
        Ok((source.location(mention.bytes), self.name_of(&mention.symbol).to_owned()))
    }

    /// Renames what the cursor is on.
    ///
    /// # Errors
    /// The new name is taken or cannot be written, or a place that has the old one cannot be changed safely.
    pub fn rename_at(self, file: &str, cursor: usize, new: &str) -> Result<Renaming, Diagnostic> {
        self.rename_symbol(&self.renameable_mention(file, cursor)?.1.symbol, new)
    }

    fn renameable_mention(
        self,
        file: &str,
        cursor: usize,
    ) -> Result<(Source, Mention), Diagnostic> {
        let nothing = || refusal("only a node, a variable or a speaker can be renamed");
        let source = self.source(file).ok_or_else(nothing)?;
        let mention = self.mention_at(&source, cursor).ok_or_else(nothing)?;
        match (&mention.symbol, mention.spelling) {
            (Symbol::Node(_), Spelling::Indirect) => {
                Err(refusal("this names a script, and no node"))
            }
            (Symbol::Speaker(id), Spelling::Indirect) => Err(refusal(format!(
                "this is the name that players see; the speaker's id is `{id}`"
            ))),
            (Symbol::Node(_) | Symbol::Variable(_) | Symbol::Speaker(_), _) => {
                Ok((source, mention))
            }
            _ => Err(nothing()),
        }
    }

    fn rename_symbol(self, symbol: &Symbol, new: &str) -> Result<Renaming, Diagnostic> {
        let (old, (new, renamed)) = (self.name_of(symbol), self.new_name(symbol, new.trim())?);
        // Change every mention.
        let (mut edits, before) = (Edits::new(), Vec::from_iter(self.all_mentions()));
        self.check_names(symbol, &renamed, &before)?;
        for (source, mentions) in &before {
            self.check_errors(source, old, mentions)?;
            for mention in mentions.iter().filter(|it| it.symbol == *symbol) {
                let edit = respelt(source, mention, new)?;
                edits.entry(source.path().to_owned()).or_default().extend(edit);
            }
        }
        // See that the story is the same one.
        let (mut project, mut changes) = (self.project.clone(), Changes::new());
        for (file, edits) in &edits {
            changes = changes.write(file, self.edited(file, edits));
        }
        let _ = project.apply(changes);
        let after = Analysis::new(&project);
        self.verify(after, &before, |it| if it == symbol { &renamed } else { it })?;
        // Bring along what is filed under the old keys.
        let node = matches!(symbol, Symbol::Node(_)).then_some((old, new));
        tables::follow(self.story, after.story, node, &mut edits);
        let mut texts = BTreeMap::from_iter(
            edits.iter().map(|(file, it)| (file.as_str(), self.edited(file, it))),
        );
        self.verify_tables(&texts)?;
        let mut notes = self.leftovers(symbol, after);
        migrate::add(self, after, symbol, new, &mut texts, &mut notes)?;
        let files = texts.iter().filter_map(|(file, text)| Rewrite::new(self.project, file, text));
        Ok(Renaming { files: files.collect(), notes })
    }

    /// The new name as it is written, and the symbol that has it.
    fn new_name<'n>(self, symbol: &Symbol, new: &'n str) -> Result<(&'n str, Symbol), Diagnostic> {
        let is_plain = |name: &str, more: &[char]| {
            name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
                && name.chars().all(|c| {
                    c.is_alphanumeric()
                        || c == '_'
                        || !c.is_ascii() && !c.is_whitespace() && !c.is_control()
                        || more.contains(&c)
                })
        };
        let (new, is_valid, renamed) = match symbol {
            Symbol::Node(node)
                if self.story.unit(*node).head.rules.starts == Starts::Conversations =>
            {
                return Err(refusal(
                    "a graph's conversation is renamed in the editor that made it",
                ));
            }
            Symbol::Node(node) => {
                let bare =
                    new.strip_prefix(&format!("{}/", self.story.unit(*node).id())).unwrap_or(new);
                (bare, is_plain(bare, &['-', '.']), symbol.clone())
            }
            Symbol::Variable(_) => {
                let bare = new.strip_prefix('$').unwrap_or(new);
                (bare, is_name(bare) && !bare.contains('$'), Symbol::Variable(bare.into()))
            }
            _ => (new, is_plain(new, &['-', '.', ' ']), Symbol::Speaker(new.into())),
        };
        match () {
            () if !is_valid => Err(refusal(format!("`{new}` cannot be the new name"))
                .with_help("a name is one word, of letters, digits and `_`, that is no keyword")),
            () if new == self.name_of(symbol) => {
                Err(refusal(format!("it is called `{new}` already")))
            }
            () => Ok((new, renamed)),
        }
    }

    /// Refuses unless something has the old name, and nothing the new.
    fn check_names(
        self,
        old: &Symbol,
        new: &Symbol,
        all: &[(Source, Vec<Mention>)],
    ) -> Result<(), Diagnostic> {
        let defining = all.iter().filter(|(source, _)| {
            matches!(
                self.kind_of(source.path()),
                FileKind::Script | FileKind::Manifest | FileKind::Plugin
            )
        });
        let mut mentions =
            defining.flat_map(|(source, mentions)| mentions.iter().map(move |it| (source, it)));
        if mentions.clone().all(|(_, it)| it.symbol != *old) {
            let others = mentions.filter(|(_, it)| it.symbol.kind() == old.kind());
            let others = std::collections::BTreeSet::from_iter(
                others.map(|(_, it)| self.name_of(&it.symbol)),
            );
            let name = self.name_of(old);
            return Err(refusal(format!("nothing in the project is called `{name}`"))
                .with_suggestion(name, others));
        }
        mentions.find(|(_, it)| old != new && it.symbol == *new).map_or(
            Ok(()),
            |(source, taken)| {
                let message = format!("`{}` is in use already", self.name_of(new));
                Err(source.diagnostic(
                    Severity::Error,
                    Code::Duplicate,
                    taken.bytes.clone(),
                    message,
                ))
            },
        )
    }

    /// Refuses if an error may hide a mention: what cannot be parsed is not in the story.
    fn check_errors(
        self,
        source: &Source,
        old: &str,
        mentions: &[Mention],
    ) -> Result<(), Diagnostic> {
        let (file, text) = (source.path(), source.text());
        let unfound = || {
            let places = whole_words(text, 0..text.len(), old);
            places.filter(|place| mentions.iter().all(|it| it.bytes.start != place.start))
        };
        if self.kind_of(file) == FileKind::Plan && unfound().next().is_some() {
            let parsed = crate::play::plan::Plan::parse(file, text.as_bytes());
            return parsed.err().and_then(|errors| errors.into_iter().next()).map_or(Ok(()), Err);
        }
        let is_unread = self.kind_of(file) == FileKind::Script && self.unit(file).is_none();
        let known = match self.kind_of(file) {
            FileKind::Table => Cow::Owned(self.project.all_diagnostics()),
            _ => Cow::Borrowed(self.project.diagnostics()),
        };
        let mut errors = known.iter().filter(|it| it.is_error() && it.file == file);
        let hiding = errors.find(|error| {
            let is_inside = |line| is_unread || (error.line..=error.end_line).contains(&line);
            unfound().any(|place| is_inside(source.position(place.start).0))
        });
        hiding.map_or(Ok(()), |error| {
            Err(error
                .clone()
                .with_help(format!("mend this first, since it may hide a use of `{old}`")))
        })
    }

    fn edited(self, file: &str, edits: &[(Range<usize>, String)]) -> String {
        let (source, mut edits) = (self.source(file), Vec::from_iter(edits));
        let old = source.as_ref().map_or("", Source::text);
        edits.sort_by_key(|(bytes, _)| bytes.start);
        edits.dedup_by_key(|(bytes, _)| bytes.start);
        let (mut text, mut done) = (String::new(), 0);
        for (bytes, new) in edits {
            text.extend([&old[done..bytes.start], new]);
            done = bytes.end;
        }
        text + &old[done..]
    }

    /// Refuses unless `after` has no new error, and each of its mentions is `now` of the one before.
    fn verify<'s>(
        self,
        after: Analysis<'_>,
        before: &'s [(Source, Vec<Mention>)],
        now: impl Fn(&'s Symbol) -> &'s Symbol,
    ) -> Result<(), Diagnostic> {
        let known = self.project.diagnostics().iter().filter(|it| it.is_error());
        let known = foldhash::HashSet::from_iter(known.map(|it| (&it.file, it.line, it.code)));
        let mut errors = after.project.diagnostics().iter().filter(|it| it.is_error());
        if let Some(error) = errors.find(|it| !known.contains(&(&it.file, it.line, it.code))) {
            return Err(afterwards(error));
        }
        for (source, mentions) in
            before.iter().filter(|(it, _)| self.kind_of(it.path()) != FileKind::Table)
        {
            let Some(changed) = after.mentioning_source(source.path()) else { continue };
            let (are, message) =
                (after.mentions(&changed), "after the rename, this would mean something else");
            let same = mentions
                .iter()
                .zip(&are)
                .take_while(|(was, is)| *now(&was.symbol) == is.symbol)
                .count();
            let places = [(source, mentions.get(same)), (&changed, are.get(same))];
            let first =
                places.into_iter().filter_map(|(source, it)| Some((source, it?.bytes.clone())));
            if let Some((source, bytes)) =
                first.min_by_key(|(source, bytes)| source.position(bytes.start).0)
            {
                return Err(source
                    .diagnostic(Severity::Error, Code::Duplicate, bytes, message)
                    .with_help("choose another name"));
            }
        }
        let start = |analysis: Analysis<'_>| analysis.story.start("").ok().map(|to| to.first());
        if start(self) != start(after) {
            return Err(refusal("after the rename, the story would begin elsewhere")
                .with_help("first name its beginning with `start` in cueline.toml"));
        }
        Ok(())
    }

    /// Refuses if a translation that fits its line now would not with these files.
    fn verify_tables(self, texts: &BTreeMap<&str, String>) -> Result<(), Diagnostic> {
        let mut after = self.project.clone();
        let _ = after
            .apply(texts.iter().fold(Changes::new(), |all, (file, text)| all.write(file, text)));
        let misfits = |project: &Project| {
            let mut found = Vec::new();
            translations::check(&project.as_written(), &[], &mut found);
            found.into_iter().filter(|it| it.code == Code::Placeholder)
        };
        let known =
            foldhash::HashSet::from_iter(misfits(self.project).map(|it| (it.file, it.line)));
        misfits(&after)
            .find(|it| !known.contains(&(it.file.clone(), it.line)))
            .map_or(Ok(()), |it| Err(afterwards(&it)))
    }

    /// What may go by the old name where no file shows that it does.
    fn leftovers(self, symbol: &Symbol, after: Analysis<'_>) -> Vec<String> {
        let (story, old, mut notes) = (self.story, self.name_of(symbol), Vec::new());
        let is_the_games = match symbol {
            Symbol::Node(node) if matches!(story.unit(*node).head.rules.starts, Starts::Title(title) if title == old) => {
                true
            }
            Symbol::Node(node) => self.manifest.game.starts().any(|entry| {
                !story.names_script(None, &entry.name)
                    && story.start(&entry.name).is_ok_and(|to| to.first() == *node)
            }),
            Symbol::Variable(name) => story.provided.contains(name),
            _ => false,
        };
        notes.extend(
            is_the_games
                .then(|| format!("The game knows `{old}` too, so rename it in the game's code.")),
        );
        if symbol.kind() == Kind::Speaker && self.has_figure(old) {
            notes.push(format!("The figure `{old}` keeps its name. Unless players see that name too, give the speaker `figure={old}`."));
        }
        let is_computed = |at: &_| matches!(&story.op(*at).kind, OpKind::Jump(to) | OpKind::Call(to) if matches!(**to, Target::Computed(_)));
        if let (Symbol::Node(_), Some(at)) = (symbol, story.positions().find(is_computed)) {
            let place = story.unit(at).place(story.op(at).span);
            notes.push(format!(
                "The jump at {place} computes its node, and text that says `{old}` is unchanged."
            ));
        }
        let has_old = |code: &str| foreign::mentions(code, old).next().is_some();
        let is_left =
            |at: &_| foreign::logic_of(after.story.op(*at)).is_some_and(|it| has_old(&it.source));
        let in_scripts = after
            .story
            .positions()
            .filter(is_left)
            .map(|at| story.unit(at).place(story.op(at).span));
        let plugins = self.manifest.plugins.iter().map(|plugin| plugin.name.to_string());
        let plugins =
            plugins.filter(|file| after.source(file).is_some_and(|it| has_old(it.text())));
        notes.extend(
            in_scripts
                .chain(plugins)
                .take(3)
                .map(|place| format!("The code at {place} still has the word `{old}`.")),
        );
        notes
    }
}

/// The edit that gives a mention the name `new`. `None` if it stays as it is.
fn respelt(
    source: &Source,
    mention: &Mention,
    new: &str,
) -> Result<Option<(Range<usize>, String)>, Diagnostic> {
    let refuse = |message: &str| {
        Err(source.diagnostic(Severity::Error, Code::Unsupported, mention.bytes.clone(), message))
    };
    let bytes = mention.bytes.clone();
    let text = match mention.spelling {
        Spelling::Indirect => return Ok(None),
        _ if Archive::of(source.path()).is_some() => {
            return refuse("this is in an archive, which cannot be changed");
        }
        Spelling::Hidden => {
            return refuse("the name is written here in a way that cannot be changed safely");
        }
        Spelling::Property(quote) if !new.is_ascii() || new.contains('.') => {
            return Ok(Some((bytes.start - 1..bytes.end, format!("[{quote}{new}{quote}]"))));
        }
        Spelling::Plain | Spelling::Property(_) => new.to_owned(),
        Spelling::Capitalised => capitalised(new),
        Spelling::BareKey => toml_edit::Key::new(new).to_string(),
    };
    Ok(Some((bytes, text)))
}
