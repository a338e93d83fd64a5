//! The player's own words, from the theme and the project's tables.

use cueline::{Director, Project};
use cueline_presenters::Theme;
use cueline_presenters::cueline_view::PlayerLabel;

const TITLE_ID: &str = "player.title";

/// The player's texts that a project's tables are to have, each with its id. A project has them
/// once its manifest has `[player]`, so that a game which is never exported translates none.
pub fn labels<'a>(project: &'a Project, theme: &'a Theme) -> Vec<(&'static str, &'a str)> {
    let Some(keys) = project.manifest().player() else { return Vec::new() };
    let own = PlayerLabel::ALL.iter().map(|label| (label.id(), theme.player_label(*label)));
    keys.title.as_deref().map(|title| (TITLE_ID, title)).into_iter().chain(own).collect()
}

/// Each label in the locale that is playing. None of them is markup.
#[derive(Debug, Default)]
pub(crate) struct Words {
    pub(crate) title: String,
    /// What the locale calls itself, or else its tag.
    pub(crate) language: String,
    pub(crate) locale: String,
    labels: Vec<String>,
}

impl Words {
    pub(crate) fn new(title: &str, director: &Director, theme: &Theme) -> Self {
        let translate =
            |label: &PlayerLabel| director.translate(label.id(), theme.player_label(*label));
        let (name, locale) = (translate(&PlayerLabel::LanguageName), director.locale());
        let is_source = locale == director.project().manifest().locale();
        let is_own_name = match name == PlayerLabel::LanguageName.english() {
            true => locale == "en",
            false => is_source || name != theme.player_label(PlayerLabel::LanguageName),
        };
        Self {
            title: director.translate(TITLE_ID, title),
            language: if is_own_name { name } else { locale.to_owned() },
            locale: locale.to_owned(),
            labels: PlayerLabel::ALL.iter().map(translate).collect(),
        }
    }

    pub(crate) fn get(&self, label: PlayerLabel) -> String {
        self.labels[label as usize].clone()
    }
}

/// The start of a text on one row, with at most so many graphemes.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    let row = Vec::from_iter(text.split_whitespace()).join(" ");
    let start = String::from_iter(cueline::graphemes(&row).take(most));
    if start.len() < row.len() { format!("{}...", start.trim_end()) } else { start }
}
