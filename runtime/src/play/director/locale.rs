//! The locale that a director plays in, and switching to another.

use std::any::Any;
use std::thread::JoinHandle;

use super::Director;
use super::core::Core;
use crate::base::value::Name;
use crate::model::event::EventKind;
use crate::model::locale::Locale;

/// A locale whose tables another thread is reading.
pub(super) struct ComingLocale {
    name: Name,
    reader: JoinHandle<()>,
}

/// Locales.
impl<G: Any> Director<G> {
    /// Switches to a translation, or with `None` back to the source. What is on screen follows.
    ///
    /// A large table is read the first time that its locale is set, and this call waits for that.
    /// While frames are drawn, prefer [`request_locale`](Self::request_locale).
    pub fn set_locale(&mut self, locale: Option<&str>) {
        self.core.set_locale(locale.map(Into::into));
    }

    /// Switches as [`set_locale`](Self::set_locale) does, but never holds up a frame. If a large
    /// table has yet to be read, another thread reads it, and the first update after that switches.
    /// Until then the [locale](Self::locale) is the old one. A browser has no threads, so there this waits.
    pub fn request_locale(&mut self, locale: Option<&str>) {
        let mut unread = locale.map(|it| self.story().deferred_tables(it)).unwrap_or_default();
        unread.retain(|table| !table.is_read());
        let coming = locale.filter(|_| !unread.is_empty()).and_then(|name| {
            let read = move || unread.iter().for_each(|table| _ = table.texts());
            let reader = std::thread::Builder::new().name("cueline-locale".into()).spawn(read);
            Some(ComingLocale { name: name.into(), reader: reader.ok()? })
        });
        match coming {
            Some(coming) => self.core.coming_locale = Some(coming),
            None => self.set_locale(locale),
        }
    }

    /// The locale that is playing. It is the source's until another is set.
    pub fn locale(&self) -> &str {
        self.core.text.chain.first().map_or(&self.story().locale, String::as_str)
    }

    /// The script, region and direction of the [locale](Self::locale) that is playing, by which a
    /// presenter mirrors its layout. One text may be in [another](crate::RichText::locale).
    ///
    /// `None` if its name is no language tag, or it is the source's and the project does not state that.
    pub fn locale_info(&self) -> Option<Locale> {
        self.core.text.described
    }

    /// The locales in which a text, font or clip is looked for: `pt-BR`, `pt`, and last the source's.
    pub fn locale_chain(&self) -> impl Iterator<Item = &str> {
        self.core.text.chain.iter().map(String::as_str).chain([self.story().locale.as_str()])
    }
}

impl Core {
    fn set_locale(&mut self, locale: Option<Name>) {
        let story = self.project.story();
        for table in locale.iter().flat_map(|it| story.deferred_tables(it)) {
            let mut problems = table.problems().to_vec();
            self.project.manifest().sift(&mut problems);
            self.news.extend(problems.into_iter().map(EventKind::Diagnostic));
        }
        self.coming_locale = None;
        self.text.locale = locale;
        self.text.chain_locales(story);
        self.repaginate();
    }

    /// Switches to the locale that was requested, if its tables have been read.
    pub(super) fn switch_locale_if_read(&mut self) {
        if let Some(coming) = self.coming_locale.take_if(|it| it.reader.is_finished()) {
            self.set_locale(Some(coming.name));
        }
    }
}
