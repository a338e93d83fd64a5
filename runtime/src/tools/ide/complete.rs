//! What can be typed at the cursor in a script.

use std::borrow::Cow;

use super::callables::{CallHelp, Callables};
use super::toml_items::toml_items;
use super::{Analysis, FileKind, Kind, Presentation};
use crate::base::color::Color;
use crate::base::diagnostic::Location;
use crate::base::value::Name;
use crate::formats::editing::{Call, Want};
use crate::model::line::AvatarKind;
use crate::model::markup::{BUILT_IN, PAUSES};
use crate::model::script::claim::Claim;
use crate::model::script::{Scope, Speakers};
use crate::story::Unit;

/// The most names in one answer. An editor asks again as more is typed.
const MOST: usize = 200;

/// The words that can stand at the cursor.
#[derive(Debug, Clone)]
pub struct Completions {
    /// What has been typed of the word. A completion takes its place.
    pub typed: Location,
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Whether more would fit than are listed.
    pub is_cut: bool,
}

/// One word that can stand at the cursor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What it is.
    pub kind: Kind,
    /// Its type, its signature, its file or the like. It may be empty.
    pub detail: String,
    /// What is put in after it, such as a speaker's colon.
    pub suffix: &'static str,
}

/// A word that may be offered. Only those that are get their details worked out.
pub(super) type Offer<'a> = (Cow<'a, str>, Details<'a>);

pub(super) struct Details<'a> {
    kind: Kind,
    detail: Cow<'a, str>,
    suffix: &'static str,
}

pub(super) fn offer<'a>(kind: Kind, word: impl Into<Cow<'a, str>>) -> Offer<'a> {
    (word.into(), Details { kind, detail: "".into(), suffix: "" })
}

fn detailed<'a>(
    kind: Kind,
    word: impl Into<Cow<'a, str>>,
    detail: impl Into<Cow<'a, str>>,
) -> Offer<'a> {
    (word.into(), Details { kind, detail: detail.into(), suffix: "" })
}

fn with_suffix<'a>(suffix: &'static str) -> impl Fn(Offer<'a>) -> Offer<'a> {
    move |(word, details)| (word, Details { suffix, ..details })
}

/// The items whose names have these letters in order, whatever their case: first those that start with
/// them. It also tells whether there were too many to give all.
pub(super) fn best_matches<N: AsRef<str>, T>(
    letters: &str,
    items: impl Iterator<Item = (N, T)>,
) -> (Vec<(N, T)>, bool) {
    let wanted = Vec::from_iter(letters.chars().flat_map(char::to_lowercase));
    let (mut starting, mut others, mut is_cut) = (Vec::new(), Vec::new(), false);
    for (name, item) in items {
        let lower = || name.as_ref().chars().flat_map(char::to_lowercase);
        let mut rest = lower();
        if wanted.iter().all(|letter| rest.any(|it| it == *letter)) {
            let is_start = lower().zip(&wanted).all(|(one, other)| one == *other);
            let list = if is_start { &mut starting } else { &mut others };
            is_cut |= list.len() == MOST;
            list.extend((list.len() < MOST).then_some((name, item)));
            if is_cut && starting.len() == MOST {
                break;
            }
        }
    }
    starting.append(&mut others);
    is_cut |= starting.len() > MOST;
    starting.truncate(MOST);
    (starting, is_cut)
}

impl<'a> Analysis<'a> {
    /// The words that can stand at the cursor, in a compact or Yarn script, a theme or the manifest.
    pub fn complete(
        self,
        file: &str,
        cursor: usize,
        presentation: &'a Presentation,
    ) -> Option<Completions> {
        let source = self.source(file)?;
        let before = source.text().get(..cursor)?;
        let (typed, offers) = match (Self::editing(file), self.kind_of(file)) {
            (Some(editing), _) => {
                let (blank, unit) = ((editing.blank)(before), self.unit(file));
                let asker =
                    Asker { analysis: self, unit, sigil: editing.variable_sigil, presentation };
                (
                    blank.typed,
                    Vec::from_iter(blank.wants.iter().flat_map(|want| asker.offers(*want))),
                )
            }
            (None, kind @ (FileKind::Manifest | FileKind::Theme)) => {
                self.complete_toml(before, kind, presentation)?
            }
            _ => return None,
        };
        let mut seen = foldhash::HashSet::default();
        let offers = offers.iter().map(|(word, details)| (&**word, details));
        let (best, is_cut) = best_matches(typed, offers.filter(|(word, _)| seen.insert(*word)));
        let completion = |(word, &Details { kind, ref detail, suffix }): (&str, &Details<'_>)| {
            let detail = match kind {
                Kind::Variable => self.type_of(word.trim_start_matches('$')).unwrap_or_default(),
                _ => detail.to_string(),
            };
            Completion { label: word.to_owned(), kind, detail, suffix }
        };
        let typed = source.location(cursor - typed.len()..cursor);
        Some(Completions { typed, items: best.into_iter().map(completion).collect(), is_cut })
    }

    /// Each name that leads to a node from a script, or from outside any. The nearest come first.
    pub(super) fn node_offers(self, from: Option<u32>) -> Vec<Offer<'a>> {
        let (story, mut offers) = (self.story, Vec::new());
        let others = (0..story.script_units().len() as u32).filter(|unit| Some(*unit) != from);
        for index in from.into_iter().chain(others) {
            let unit = &*story.units[index as usize];
            let is_near = Some(index) == from || unit.head.rules.scope == Scope::Project;
            let file = unit.source.path();
            offers.extend((!is_near).then(|| detailed(Kind::Node, unit.id().as_str(), file)));
            for op in unit.entrances.iter().filter(|op| !unit.node(**op).head.is_entry) {
                let name = self.node_name(crate::story::Position { unit: index, op: *op });
                let name =
                    if is_near { Cow::from(name) } else { format!("{}/{name}", unit.id()).into() };
                offers.push(detailed(Kind::Node, name, file));
            }
        }
        offers
    }

    /// Every variable, those that a script sets or declares itself first.
    pub(super) fn variable_offers(self, from: Option<u32>, sigil: &str) -> Vec<Offer<'a>> {
        let story = self.story;
        let own = from.map(|unit| &story.units[unit as usize]).into_iter().flat_map(|unit| {
            let mut written = Vec::from_iter(&unit.written);
            written.sort();
            unit.head.declarations.iter().map(|it| &it.variable.name).chain(written)
        });
        // A new story comes with each key, so sorting all that it writes would cost more than the rest.
        let declared = foldhash::HashSet::from_iter(story.variables.keys());
        let written = story.units.iter().flat_map(|unit| &unit.written);
        let mut undeclared = Vec::from_iter(written.filter(|name| !declared.contains(name)));
        undeclared.sort_unstable();
        let all = own.chain(&story.provided).chain(story.variables.keys()).chain(undeclared);
        let spelt = |name: &'a Name| match sigil {
            "" => Cow::from(name.as_str()),
            _ => [sigil, name].concat().into(),
        };
        all.filter(|name| !story.is_constant(name))
            .map(|name| offer(Kind::Variable, spelt(name)))
            .collect()
    }

    /// The speakers that a script can name, or that any can.
    pub(super) fn speaker_offers(self, from: Option<u32>) -> Vec<Offer<'a>> {
        let (story, own) = (self.story, from.map(|unit| &*self.story.units[unit as usize]));
        let is_in_text = own.is_some_and(|unit| unit.head.rules.speakers == Speakers::InText);
        let declared = move |unit: &'a Unit| {
            let speakers =
                unit.head.speakers.iter().filter(|_| unit.head.rules.speakers == Speakers::Shared);
            speakers.map(move |it| match is_in_text {
                true if !it.name.source.contains(['{', '[']) => {
                    offer(Kind::Speaker, it.name.source.as_str())
                }
                _ => detailed(Kind::Speaker, it.id.name.as_str(), it.name.source.as_str()),
            })
        };
        let in_text = |unit: &'a Unit| {
            unit.vocabulary().speakers.iter().map(|it| offer(Kind::Speaker, it.as_str()))
        };
        let others = if is_in_text || own.is_none() {
            &story.units
        } else {
            &story.units[story.script_units().len()..]
        };
        let units = own.into_iter().chain(others.iter().map(|unit| &**unit));
        units.flat_map(|unit| in_text(unit).chain(declared(unit))).collect()
    }
}

pub(super) fn callable_offers<'a>(kind: Kind, callables: Callables) -> Vec<Offer<'a>> {
    let one = |(name, signature): (String, Option<_>)| {
        let detail = signature.map(|signature| CallHelp::new("", &signature).label);
        detailed(kind, name, detail.unwrap_or_default())
    };
    callables.into_iter().map(one).collect()
}

/// The script in which words are wanted.
struct Asker<'a> {
    analysis: Analysis<'a>,
    /// `None` if it could not be read.
    unit: Option<u32>,
    sigil: &'static str,
    presentation: &'a Presentation,
}

impl<'a> Asker<'a> {
    fn offers(&self, want: Want<'_>) -> Vec<Offer<'a>> {
        let Self { analysis, unit, sigil, presentation } = *self;
        let vocabularies = analysis.story.units.iter().map(|unit| unit.vocabulary());
        let all = |kind, words: &mut dyn Iterator<Item = &'a str>| {
            words.map(|it| offer(kind, it)).collect()
        };
        match want {
            Want::Node => analysis.node_offers(unit),
            Want::Speaker => {
                analysis.speaker_offers(unit).into_iter().map(with_suffix(": ")).collect()
            }
            Want::Listener => analysis.speaker_offers(unit),
            Want::Face(speaker) => self.faces(speaker),
            Want::Variable => analysis.variable_offers(unit, sigil),
            Want::Value => {
                let mut offers = analysis.variable_offers(unit, sigil);
                offers.extend(self.cases());
                offers.extend(callable_offers(Kind::Function, analysis.functions()));
                offers
            }
            Want::Command => callable_offers(Kind::Command, analysis.commands()),
            Want::Key(command) => {
                let signature = analysis.commands().remove(command).flatten();
                let declared = signature.iter().flat_map(|signature| {
                    let keys = signature
                        .names
                        .iter()
                        .zip(&signature.parameters)
                        .filter(|(key, _)| !key.is_empty());
                    keys.map(|(key, kind)| detailed(Kind::Key, key.to_string(), kind.to_string()))
                });
                let used = vocabularies.flat_map(|it| &it.keys).filter(|(name, _)| name == command);
                let used = used.map(|(_, key)| offer(Kind::Key, key.as_str()));
                declared.chain(used).map(with_suffix("=")).collect()
            }
            Want::Argument(call) => {
                let (command, key) = match call {
                    Call::KeyedCommand(command, key) => (command, Some(Name::from(key))),
                    Call::Command(command, index) | Call::Function(command, index) => {
                        let signature = analysis.commands().remove(command).flatten();
                        (command, signature.and_then(|it| it.names.get(index).cloned()))
                    }
                };
                let names = analysis.staging_names(command, &key.unwrap_or_default());
                names.into_iter().map(|name| offer(Kind::Value, name)).collect()
            }
            Want::Tag => {
                let own = BUILT_IN
                    .into_iter()
                    .filter(|tag| !["bold", "italic", "c", "p", "anim"].contains(tag));
                let tags = own.chain(["ruby", "sfx", "expression", "plural", "ordinal", "select"]);
                let tags = tags.map(|tag| with_suffix(tag_suffix(tag))(offer(Kind::Tag, tag)));
                self.effects().into_iter().chain(tags).collect()
            }
            Want::Effect => self.effects(),
            Want::OpenTag(name) => vec![offer(Kind::Tag, name.to_owned())],
            Want::Color => all(Kind::Value, &mut Color::names()),
            Want::Pause => all(Kind::Value, &mut PAUSES.iter().map(|(name, _)| *name)),
            Want::View => all(Kind::Value, &mut presentation.views.iter().copied()),
            Want::Hashtag => {
                // A graph's fields, such as `Dialogue Text`, are no hashtags.
                let units = analysis.story.units.iter();
                let written = units.filter(|unit| Analysis::editing(unit.source.path()).is_some());
                let hashtags = written.flat_map(|unit| &unit.vocabulary().hashtags);
                all(Kind::Key, &mut hashtags.map(Name::as_str))
            }
            Want::Keywords(words) => all(Kind::Keyword, &mut words.iter().copied()),
            Want::Hints(words) => all(Kind::Key, &mut words.iter().copied()),
        }
    }

    /// The expressions that a speaker's avatar names or has pictures for, and those that lines give them.
    fn faces(&self, speaker: &str) -> Vec<Offer<'a>> {
        let Analysis { story, project, .. } = self.analysis;
        let declared = self.unit.and_then(|unit| story.speaker(unit, speaker)).map(|(_, it)| it);
        let is_same = |name: &str| {
            name == speaker
                || declared.is_some_and(|it| it.id.name == name || it.name.source == name)
        };
        let avatar = declared.and_then(|it| it.avatar.as_deref());
        let named = avatar.into_iter().flat_map(|it| it.expressions.iter().map(|(face, _)| face));
        let pictured = avatar.into_iter().flat_map(|avatar| {
            project.paths().filter_map(|file| {
                let (stem, _) = crate::base::path::file_name(file).rsplit_once('.')?;
                stem.strip_prefix(avatar.reference.as_str())?.strip_prefix('_')
            })
        });
        let used = story.units.iter().flat_map(|unit| &unit.vocabulary().faces);
        let used = used.filter(|(name, _)| is_same(name)).map(|(_, face)| face.as_str());
        let figure =
            avatar.filter(|it| it.kind == AvatarKind::Figure).map(|it| it.reference.as_str());
        let staged = self
            .analysis
            .figure_faces(figure.or(declared.map(|it| it.id.name.as_str())).unwrap_or(speaker));
        let faces = named
            .chain(pictured)
            .chain(used)
            .map(Cow::from)
            .chain(staged.into_iter().map(Cow::from));
        faces.map(|face| offer(Kind::Face, face)).collect()
    }

    fn cases(&self) -> Vec<Offer<'a>> {
        let mut offers = Vec::new();
        for claim in self.analysis.story.units.iter().flat_map(|unit| &unit.head.claims) {
            if let Claim::Enum(owner, cases) = claim {
                offers.extend(
                    cases
                        .iter()
                        .map(|(case, _)| offer(Kind::Enum, format!("{}.{case}", owner.name))),
                );
            }
        }
        offers
    }

    /// The presenters' effects, the manifest's, and the formulas of the themes.
    fn effects(&self) -> Vec<Offer<'a>> {
        let Analysis { project, manifest, .. } = self.analysis;
        let themes = project.paths().filter(|file| crate::base::path::ends_with(file, ".toml"));
        let themes = themes.filter(|file| self.analysis.kind_of(file) == FileKind::Theme);
        let items = themes
            .filter_map(|file| self.analysis.source(file))
            .flat_map(|it| toml_items(it.text()));
        let formulas = items.filter_map(|item| match &item.keys()[..] {
            [.., "formulas", name] => Some((*name).to_owned()),
            _ => None,
        });
        let all = self
            .presentation
            .effects
            .iter()
            .map(|it| (*it).to_owned())
            .chain(manifest.effects())
            .chain(formulas);
        all.map(|name| detailed(Kind::Tag, name, "effect")).collect()
    }
}

fn tag_suffix(tag: &str) -> &'static str {
    match tag {
        "b" | "i" | "u" | "s" => "",
        "wait" | "br" => "/",
        _ => "=",
    }
}
