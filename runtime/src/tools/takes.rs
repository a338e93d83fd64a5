//! Which lines are recorded, and with what words, going by the project's clips and by the sheets
//! that the studio was last given.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::project::{Asset, Project};
use crate::story::locale::is_same;
use crate::story::locale::table::csv::records;

/// The columns that a sheet has for this.
pub(super) const HEADER: [&str; 3] = ["recording", "recorded text", "take"];
const NEW: &str = "new";
const RECORDED: &str = "recorded";
const CHANGED: &str = "changed";

/// A row of an earlier sheet.
#[derive(Clone)]
struct Earlier {
    text: String,
    /// The words that were recorded by then.
    recorded: Option<String>,
    take: String,
}

pub(super) struct Takes {
    /// The locale's sounds, by every name that a line can have for one.
    clips: HashMap<String, Asset>,
    by_id: HashMap<String, Earlier>,
    /// A line that has no lasting id is known by its clip.
    by_clip: HashMap<String, Earlier>,
}

impl Takes {
    pub(super) fn of(
        project: &Project,
        locale: &str,
        sheets: &[(String, Vec<u8>)],
    ) -> Result<Self, Diagnostic> {
        let clips = clips(project, locale);
        let mut takes = Self { clips, by_id: HashMap::new(), by_clip: HashMap::new() };
        for (name, bytes) in sheets {
            takes.read(Source::decode(name, bytes)?.text());
        }
        Ok(takes)
    }

    /// Takes in a sheet, which a spreadsheet may have saved with other columns or another delimiter.
    fn read(&mut self, sheet: &str) {
        for delimiter in *b",;\t" {
            let mut rows = records(sheet, delimiter).map(|(cells, _)| cells);
            let header = rows.next().unwrap_or_default();
            let column = |name| header.iter().position(|it| it.trim().eq_ignore_ascii_case(name));
            let columns = ["id", "clip", "text", HEADER[0], HEADER[1], HEADER[2]].map(column);
            for row in rows.take_while(|_| columns[..3].iter().all(Option::is_some)) {
                let [id, clip, text, state, recorded, take] =
                    columns.map(|at| at.and_then(|at| row.get(at)).cloned().unwrap_or_default());
                let recorded = match state.trim().to_lowercase().as_str() {
                    RECORDED => Some(text.clone()),
                    CHANGED => Some(recorded),
                    _ => None,
                };
                let earlier = Earlier { text, recorded, take };
                self.by_clip.extend((!clip.is_empty()).then(|| (clip, earlier.clone())));
                self.by_id.insert(id, earlier);
            }
        }
    }

    /// The cells under [`HEADER`] for a line that now has these words.
    pub(super) fn cells(
        &self,
        id: &str,
        clip: &str,
        text: &str,
    ) -> Result<[String; 3], Diagnostic> {
        let file = self.clips.get(if clip.is_empty() { id } else { clip });
        let bytes = file.map(Asset::bytes).transpose()?;
        // It starts with a letter, so no spreadsheet reads a number.
        let take = bytes.map(|it| format!("k{:08x}", xxh3_64(&it) >> 32)).unwrap_or_default();
        let recorded = match self.by_id.get(id).or_else(|| self.by_clip.get(clip)) {
            Some(earlier) if earlier.take == take => earlier.recorded.as_deref(),
            _ if take.is_empty() => None,
            // A new clip was read from the sheet that the studio had.
            Some(earlier) => Some(earlier.text.as_str()),
            None => Some(text),
        };
        Ok(match recorded {
            None => [NEW.into(), String::new(), take],
            Some(words) if words == text => [RECORDED.into(), String::new(), take],
            Some(words) => [CHANGED.into(), words.into(), take],
        })
    }
}

/// The sounds in a locale's own folder. For the source locale, also those in no locale's.
fn clips(project: &Project, locale: &str) -> HashMap<String, Asset> {
    let (story, mut clips) = (project.story(), HashMap::new());
    let is_in = |path: &str, locale: &str| match story.locale_assets(locale) {
        Some(folder) => std::path::Path::new(path).starts_with(folder),
        None => path.rsplit('/').skip(1).any(|folder| is_same(folder, locale)),
    };
    let (own, others): (Vec<_>, Vec<_>) = project.assets().partition(|it| is_in(it.path(), locale));
    let locales = story.locales();
    let common = others.into_iter().filter(|it| {
        is_same(locale, &story.locale) && !locales.iter().any(|other| is_in(it.path(), other))
    });
    for asset in common.chain(own) {
        let path = asset.path();
        let Some((stem, ending)) = path.rsplit_once('.') else { continue };
        if ["ogg", "wav", "mp3", "flac"].iter().any(|it| ending.eq_ignore_ascii_case(it)) {
            let starts = [0].into_iter().chain(stem.match_indices('/').map(|(at, _)| at + 1));
            let names = starts.flat_map(|start| [&path[start..], &stem[start..]]);
            clips.extend(names.map(|name| (name.to_owned(), asset.clone())));
        }
    }
    clips
}
