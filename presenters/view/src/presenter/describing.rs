//! What is on stage as words, for a player who cannot see it.

use std::any::Any;

use cueline::staging::{Art, Staging};
use cueline::{Director, RichText};

/// The backdrop and the figures that the player has been told of.
#[derive(Default)]
pub(super) struct DescribedPictures {
    backdrop: Option<String>,
    figures: Vec<String>,
}

impl DescribedPictures {
    /// The alt text, or else the name, of each picture that has come on stage since the last call.
    pub(super) fn news<G: Any>(
        &mut self,
        art: Option<&Art>,
        director: &Director<G>,
    ) -> Vec<RichText> {
        let Some((art, scene)) = art.zip(director.plugin().map(Staging::scene)) else {
            return Vec::new();
        };
        let words = |name: &str, alt: Option<(&str, &str)>| match alt {
            Some((id, text)) => director.label(id, text, &[]),
            None => name.replace(['_', '-', '/'], " ").as_str().into(),
        };
        let mut news = Vec::new();
        if self.backdrop != scene.backdrop {
            self.backdrop.clone_from(&scene.backdrop);
            news.extend(scene.backdrop.iter().map(|name| words(name, art.backdrop_alt(name))));
        }
        self.figures.retain(|name| scene.figure(name).is_some());
        for name in scene.figures.iter().map(|figure| &figure.name) {
            if !self.figures.contains(name) {
                self.figures.push(name.clone());
                news.push(words(name, art.figure_alt(name)));
            }
        }
        news
    }
}
