//! What a manifest says about the player that `cueline export` puts around the story.

use super::Manifest;
use crate::base::diagnostic::{Code, Report};
use crate::formats::data::Table;

/// The manifest's `[player]`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerKeys {
    /// The story's title, in the scripts' own locale.
    pub title: Option<String>,
    /// The name under which saves are kept.
    pub id: Option<String>,
}

impl Manifest {
    /// Its `[player]`, if it has that table.
    #[doc(hidden)]
    pub fn player(&self) -> Option<&PlayerKeys> {
        self.player.as_ref()
    }

    pub(super) fn read_player(&mut self, table: &mut Table<'_>, report: &mut Report<'_>) {
        let Some(mut keys) = table.get("player").and_then(|it| it.table("`[player]`", report))
        else {
            return;
        };
        let [title, id] = ["title", "id"].map(|key| {
            let named = keys.named(key, report)?;
            if named.name.trim().is_empty() {
                report.error(Code::BadValue, named.span, format!("the {key} is empty"));
            }
            Some(named.name.to_string())
        });
        self.player = Some(PlayerKeys { title, id });
        keys.finish(report);
    }
}
