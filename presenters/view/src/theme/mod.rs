//! Themes: how dialogue looks, as data.

mod column;
mod look;
mod player;
mod preferences;
mod read;

use std::any::Any;

pub(crate) use column::{ColumnLook, ColumnPlacement};
use cueline::{
    Code, Diagnostic, Director, Errors, Line, Pace, Project, Severity, Source, Speaker, Stage,
};
pub(crate) use look::{
    Chrome, Effects, Layout, Look, MenuStyle, OutOfSight, Phrases, Placement, Position, Transition,
};
pub use player::{PlayerLabel, PlayerLook};
pub use preferences::{FontFile, Preferences};

/// How dialogue looks. Every key of its TOML file is optional.
///
/// Lengths are in units of the theme's design size, which is scaled to fit the window.
///
/// ```
/// let (theme, warnings) = cueline_view::Theme::parse("look.toml", b"[text]\nrate = 30\n")?;
/// assert!(warnings.is_empty());
/// assert_eq!(theme.pace().rate, 30.0);
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Theme {
    pub(crate) look: Look,
    /// The whole look of each role and each speaker that has a style, alone and together; and each named style.
    styles: Vec<(StyleOwner, Look)>,
    /// The whole theme of each locale that has a style.
    locales: Vec<(String, Self)>,
}

/// Whose a style is.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum StyleOwner {
    /// The lines of a role, of a speaker by id or name, or of both.
    Lines { role: Option<Role>, speaker: Option<String> },
    /// The labels that name it.
    Labels(String),
}

/// What a conversation is to a theme.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Stage(Stage),
    Bark,
}

impl From<Stage> for Role {
    fn from(stage: Stage) -> Self {
        Self::Stage(stage)
    }
}

impl Theme {
    /// Reads a theme that stands alone, and returns it with a warning for each key that means nothing.
    ///
    /// # Errors
    /// Every syntax error and bad value, each at its line.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<(Self, Vec<Diagnostic>), Errors> {
        read::theme(&Source::decode(name, bytes)?, None)
    }

    /// Reads a theme that may extend a project's theme, as when a game changes a few keys in code.
    ///
    /// # Errors
    /// Every syntax error and bad value, each at its line.
    pub fn parse_in(
        project: &Project,
        name: &str,
        bytes: &[u8],
    ) -> Result<(Self, Vec<Diagnostic>), Errors> {
        read::theme(&Source::decode(name, bytes)?, Some(project))
    }

    /// The theme that a project's manifest names, as its files are now; or else the default one.
    ///
    /// # Errors
    /// Every syntax error and bad value, each at its line.
    pub fn of(project: &Project) -> Result<(Self, Vec<Diagnostic>), Errors> {
        let named = project.manifest().theme().filter(|path| project.source(path).is_some());
        named.map_or_else(|| Ok(Default::default()), |path| Self::at(project, path))
    }

    /// Any theme of a project's, with those that it extends.
    ///
    /// # Errors
    /// There is no such file, or it has syntax errors or bad values.
    pub fn at(project: &Project, path: &str) -> Result<(Self, Vec<Diagnostic>), Errors> {
        let missing = || {
            Err(Diagnostic::new(
                Severity::Error,
                Code::Missing,
                path,
                "the project has no such theme",
            ))
        };
        read::theme(&project.source(path).unwrap_or_else(missing)?, Some(project))
    }

    /// How fast its text appears.
    pub fn pace(&self) -> Pace {
        self.look.pace()
    }

    /// The words that the presenters show of their own, each with its id in a translation.
    pub fn labels(&self) -> impl Iterator<Item = (&'static str, &str)> {
        look::Labels::IDS.into_iter().zip(self.look.labels.texts())
    }

    /// All of its words that a translation is to have, each with its id: the [labels](Self::labels),
    /// alt texts and captions, and the phrases of self-voicing if the theme asks for those.
    pub fn texts(&self) -> Vec<(String, &str)> {
        let Look { phrases, alt, captions, .. } = &self.look;
        let mut texts = Vec::from_iter(self.labels().map(|(id, text)| (id.to_owned(), text)));
        let phrases = phrases.texts().into_iter().filter(|_| phrases.translate);
        texts.extend(phrases.map(|(key, text)| (format!("phrases.{key}"), text)));
        for (table, words) in [("alt", alt), ("captions", captions)] {
            texts.extend(words.iter().map(|(name, text)| (format!("{table}.{name}"), &text[..])));
        }
        texts
    }

    /// The paths of a project's TOML files that have a theme's keys.
    #[cfg(any(feature = "check", feature = "inspector"))]
    pub(crate) fn paths(project: &Project) -> impl Iterator<Item = &str> {
        project.paths().filter(|path| path.to_ascii_lowercase().ends_with(".toml")).filter(|path| {
            Self::at(project, path)
                .is_ok_and(|(theme, warnings)| theme != Self::default() || warnings.is_empty())
        })
    }

    #[cfg(feature = "check")]
    pub(crate) fn styles(&self) -> impl Iterator<Item = (&StyleOwner, &Look)> {
        self.styles.iter().map(|(owner, look)| (owner, look))
    }

    /// The theme of the first locale in a chain of fallbacks that has one.
    pub(crate) fn in_locale<'a>(&self, chain: impl IntoIterator<Item = &'a str>) -> &Self {
        let own = |locale| self.locales.iter().find(|(name, _)| name.eq_ignore_ascii_case(locale));
        chain.into_iter().find_map(own).map_or(self, |(_, theme)| theme)
    }

    /// The theme of a director's locale, with its labels in that language.
    pub(crate) fn localized<G: Any>(&self, director: &Director<G>) -> Self {
        let mut theme = self.in_locale(director.locale_chain()).clone();
        theme.locales.clear();
        for look in theme.looks_mut() {
            look.labels.translate(|id, source| director.translate(id, source));
            look.locale = director.locale_info();
        }
        theme
    }

    /// The `font.files` of every look, in every locale.
    #[cfg(feature = "check")]
    pub(crate) fn font_lists(&self) -> impl Iterator<Item = &[String]> {
        let themes = [self].into_iter().chain(self.locales.iter().map(|(_, theme)| theme));
        let looks = themes.flat_map(|it| it.styles.iter().map(|(_, look)| look).chain([&it.look]));
        looks.map(|look| look.font.files.as_slice())
    }

    fn looks_mut(&mut self) -> impl Iterator<Item = &mut Look> {
        self.styles.iter_mut().map(|(_, look)| look).chain([&mut self.look])
    }

    /// Which of the styles a line has on a stage or in a bark, if any.
    pub(crate) fn style_of(&self, line: &Line, role: impl Into<Role>) -> Option<usize> {
        let role = role.into();
        let find = |wanted, key: Option<&str>| {
            self.styles.iter().position(|(owner, _)| {
                matches!(owner, StyleOwner::Lines { role, speaker } if *role == wanted && speaker.as_deref() == key)
            })
        };
        let own = find(Some(role), None);
        let mut keys = line.speaker().into_iter().flat_map(Speaker::keys);
        keys.find_map(|key| find(own.map(|_| role), Some(key))).or(own)
    }

    /// Which of the styles a stage has whoever speaks, if any.
    pub(crate) fn stage_style(&self, role: Role) -> Option<usize> {
        let wanted = StyleOwner::Lines { role: Some(role), speaker: None };
        self.styles.iter().position(|(owner, _)| *owner == wanted)
    }

    /// Which of the styles is `[styles.NAME]`.
    pub(crate) fn named_style(&self, name: &str) -> Option<usize> {
        let is_named = |owner: &StyleOwner| matches!(owner, StyleOwner::Labels(own) if own == name);
        self.styles.iter().position(|(owner, _)| is_named(owner))
    }

    pub(crate) fn styled(&self, style: Option<usize>) -> &Look {
        style.and_then(|index| self.styles.get(index)).map_or(&self.look, |(_, look)| look)
    }
}
