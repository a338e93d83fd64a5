//! The texts in a box, each laid out once.

use std::sync::Arc;

use cueline::{Choice, Line, Menu, RichText, View};

use super::geometry::Room;
use crate::canvas::Canvas;
use crate::text::{Face, TextBlock, TextStyle};
use crate::theme::Theme;

/// The text that stands first in the box.
#[derive(Clone, Copy)]
pub(super) enum Heading<'a> {
    /// The line that is typing, or the one that a menu follows.
    Line(&'a Arc<Line>),
    /// The words of a menu or question.
    Prompt(&'a Line),
}

impl<'a> Heading<'a> {
    pub(super) fn of(view: View<'a>) -> Option<Self> {
        let prompt = view
            .menu()
            .map(|(menu, _)| &menu.prompt)
            .or(view.question().map(|question| &question.prompt));
        let line = view.line().map(|(line, _)| Self::Line(line));
        prompt
            .filter(|prompt| !prompt.text().is_empty() || line.is_none())
            .map(Self::Prompt)
            .or(line)
    }

    pub(super) fn line(self) -> &'a Line {
        match self {
            Self::Line(line) => line,
            Self::Prompt(prompt) => prompt,
        }
    }
}

#[derive(Default)]
pub(super) struct Content {
    pub(super) line: Option<(Arc<Line>, TextBlock)>,
    pub(super) prompt: Option<(RichText, TextBlock)>,
    pub(super) name: Option<(String, TextBlock)>,
    /// The label of each option.
    pub(super) menu: Option<(Arc<Menu>, Vec<TextBlock>)>,
    pub(super) field: Option<(String, TextBlock)>,
}

/// What is in `cache` if it is still `is_current`, and otherwise what `make` gives.
fn cached<K, V>(
    cache: &mut Option<(K, V)>,
    is_current: impl FnOnce(&K) -> bool,
    make: impl FnOnce() -> (K, V),
) -> &mut V {
    cache.take_if(|(key, _)| !is_current(key));
    &mut cache.get_or_insert_with(make).1
}

fn body_style(theme: &Theme, room: &Room) -> TextStyle {
    let text = &theme.text;
    TextStyle {
        size: text.size,
        line_height: text.line_height,
        color: text.color,
        face: Face::Regular,
        width: Some(room.text_width),
        align: text.align,
    }
}

impl Content {
    pub(super) fn line(
        &mut self,
        line: &Arc<Line>,
        theme: &Theme,
        room: &Room,
        canvas: &mut Canvas,
    ) -> &TextBlock {
        cached(
            &mut self.line,
            |known| Arc::ptr_eq(known, line),
            || (line.clone(), canvas.lay_out(line.text(), &body_style(theme, room))),
        )
    }

    pub(super) fn update(
        &mut self,
        view: View<'_>,
        typed: Option<&str>,
        theme: &Theme,
        room: &Room,
        canvas: &mut Canvas,
    ) {
        let heading = Heading::of(view);
        match heading {
            Some(Heading::Line(line)) => _ = self.line(line, theme, room, canvas),
            Some(Heading::Prompt(prompt)) => {
                let text = prompt.text();
                cached(
                    &mut self.prompt,
                    |known| known == text,
                    || (text.clone(), canvas.lay_out(text, &body_style(theme, room))),
                );
            }
            None => {}
        }
        let name = heading
            .and_then(|heading| heading.line().speaker())
            .map_or("", |speaker| speaker.name());
        let style = TextStyle {
            size: theme.name.size,
            face: Face::Bold,
            width: Some(room.name_width),
            ..TextStyle::default()
        };
        cached(
            &mut self.name,
            |known| known == name,
            || (name.to_owned(), canvas.lay_out(&name.into(), &style)),
        );

        let style = TextStyle {
            size: theme.menu.size,
            line_height: theme.text.line_height,
            width: Some(room.label_width),
            ..TextStyle::default()
        };
        self.menu.take_if(|_| view.menu().is_none());
        if let Some((menu, _)) = view.menu() {
            let labels = menu.choices.iter().map(|choice| canvas.lay_out(&label(choice), &style));
            cached(
                &mut self.menu,
                |known| Arc::ptr_eq(known, menu),
                || (menu.clone(), labels.collect()),
            );
        }
        self.field.take_if(|_| view.question().is_none());
        if let Some(question) = view.question() {
            let typed = typed.unwrap_or(&question.current);
            cached(
                &mut self.field,
                |known| known == typed,
                || (typed.to_owned(), canvas.lay_out(&typed.into(), &style)),
            );
        }
    }

    pub(super) fn heading(&self, heading: Heading<'_>) -> Option<&TextBlock> {
        match heading {
            Heading::Line(_) => self.line.as_ref().map(|(_, block)| block),
            Heading::Prompt(_) => self.prompt.as_ref().map(|(_, block)| block),
        }
    }

    pub(super) fn labels(&self) -> &[TextBlock] {
        self.menu.as_ref().map_or(&[], |(_, labels)| labels)
    }
}

/// A disabled option is plain, so that it looks disabled whatever its markup, and says why.
fn label(choice: &Choice) -> RichText {
    match (&choice.reason, choice.enabled) {
        (_, true) => choice.text.clone(),
        (Some(reason), false) => format!("{} ({reason})", choice.text).as_str().into(),
        (None, false) => choice.text.to_string().as_str().into(),
    }
}
