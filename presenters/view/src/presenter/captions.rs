//! Captions: sounds as words, for a player who cannot hear them.

use std::any::Any;
use std::time::Duration;

use cueline::staging::Staging;
use cueline::{Director, EventKind, Events, Mode, RichText};

use super::Presenter;
use crate::math::{Rect, vec2};
use crate::panel::backdrop;
use crate::text::{Align, TextBlock, TextStyle};
use crate::voicing::Wording;

/// The most captions on screen. An older one makes way.
const MOST: usize = 3;
/// The least time that a caption stays, and the time that each of its graphemes adds.
const LEAST_TIME: Duration = Duration::from_secs(2);
const GRAPHEME_TIME: Duration = Duration::from_millis(60);

#[derive(Default)]
pub(super) struct Captions {
    /// The sounds whose captions the next update shows.
    due: Vec<String>,
    shown: Vec<Caption>,
    /// The staged music and ambience that have had their captions.
    tracks: Vec<String>,
}

struct Caption {
    text: RichText,
    left: Duration,
    block: Option<TextBlock>,
}

impl Captions {
    pub(super) fn invalidate(&mut self) {
        self.shown.iter_mut().for_each(|caption| caption.block = None);
    }
}

impl Presenter {
    /// Captions a sound that the game plays itself, if [`captions`](crate::Preferences::captions)
    /// are on. The theme's `[captions]` has the words for its name.
    pub fn caption(&mut self, sound: &str) {
        if self.preferences.captions {
            self.captions.due.push(sound.to_owned());
        }
    }

    /// The captions that are on screen, oldest first.
    pub fn captions(&self) -> impl Iterator<Item = &str> {
        self.captions.shown.iter().map(|caption| caption.text.as_str())
    }

    pub(super) fn update_captions<G: Any>(
        &mut self,
        director: &Director<G>,
        events: &Events,
        elapsed: Duration,
    ) {
        for event in events.iter() {
            if let EventKind::Marker { tag, mode: Mode::Play, .. } = &event.kind
                && self.preferences.captions
                && tag.name() == "sfx"
            {
                self.captions.due.extend(tag.value());
            }
        }
        let Captions { due, shown, tracks } = &mut self.captions;
        let staging = director.plugin::<Staging>().filter(|_| self.preferences.captions);
        let playing = || staging.into_iter().flat_map(Staging::tracks).map(|(_, name, _)| name);
        tracks.retain(|known| playing().any(|name| name == known));
        for name in playing() {
            if !tracks.iter().any(|known| known == name) {
                tracks.push(name.to_owned());
                due.push(name.to_owned());
            }
        }
        shown.retain_mut(|caption| {
            caption.left = caption.left.saturating_sub(elapsed);
            self.preferences.captions && !caption.left.is_zero()
        });
        let wording = Wording { director, look: &self.context.theme.look };
        for words in due.drain(..).map(|sound| wording.caption(&sound)).filter(|it| !it.is_empty())
        {
            let text = RichText::from(format!("[{words}]").as_str()).with_locale(wording.locale());
            shown.retain(|caption| caption.text != text);
            let left = LEAST_TIME + GRAPHEME_TIME * text.len().min(200) as u32;
            shown.push(Caption { text, left, block: None });
        }
        shown.drain(..shown.len().saturating_sub(MOST));
    }

    /// Paints the captions from the top of the screen down, clear of each panel that has room below it.
    pub(super) fn paint_captions(&mut self) {
        let (look, canvas) = (&self.context.theme.look, &mut self.context.canvas);
        let (screen, padding) = (canvas.viewport().size, look.text.size * vec2(0.5, 0.15));
        let mut top = screen.y * 0.04;
        for caption in &mut self.captions.shown {
            let block = caption.block.get_or_insert_with(|| {
                let (width, align) = (Some(screen.x * 0.8), Align::Center);
                let style = TextStyle { width, align, ..look.text_style(canvas) };
                canvas.lay_out(&caption.text, &style)
            });
            let size = vec2(block.width(), block.height()) + 2.0 * padding;
            let mut area = Rect::new((screen.x - size.x) / 2.0, top, size.x, size.y);
            let painted = self.panels.values().filter(|panel| !panel.painted.is_empty());
            for panel in painted.filter_map(|panel| panel.footprint()) {
                if panel.overlaps(&area) && panel.bottom() + padding.x + size.y < screen.y {
                    area.y = panel.bottom() + padding.x;
                }
            }
            backdrop(area, look.frame.corner_radius.min(size.y / 3.0), None, look, canvas);
            let at = area.point() + padding - vec2(block.extent.start, 0.0);
            canvas.rows(block, 0..block.rows.len(), at);
            top = area.bottom() + padding.y;
        }
    }
}
