//! The texts and the portrait of a panel, each worked out once.

use std::sync::Arc;

use cueline::{Line, Menu, MenuOption, RichText, View, parse_markup};

use super::room::{Arrangement, Room, face_path, portrait_key};
use super::{Part, radial};
use crate::actors::Figure;
use crate::canvas::Canvas;
use crate::overlay::escaped;
use crate::text::{TextBlock, TextStyle};
use crate::text_field::TextField;
use crate::theme::{Look, MenuStyle};

/// The text that stands first in the panel.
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

/// The label of each option, laid out for one style of menu.
pub(super) struct Labels {
    pub(super) style: MenuStyle,
    pub(super) blocks: Vec<TextBlock>,
}

#[derive(Default)]
pub(super) struct Content {
    /// What all of this was laid out for.
    arrangement: Arrangement,
    pub(super) line: Option<(Arc<Line>, TextBlock)>,
    pub(super) prompt: Option<(RichText, TextBlock)>,
    pub(super) name: Option<(String, TextBlock)>,
    pub(super) menu: Option<(Arc<Menu>, Labels)>,
    pub(super) field: Option<(String, TextBlock)>,
    /// The field's text up to its caret, which ends where the caret is.
    pub(super) before_caret: Option<(String, TextBlock)>,
    pub(super) is_field_selected: bool,
    /// The path of the portrait, by its key and its expression.
    pub(super) portrait: Option<([String; 2], String)>,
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

/// The style of a panel's own words, on which the others are based.
pub(super) fn body_style(room: &Room<'_>, canvas: &mut Canvas) -> TextStyle {
    TextStyle { width: Some(room.text_width), ..room.look.text_style(canvas) }
}

pub(super) fn name_style(room: &Room<'_>, body: TextStyle) -> TextStyle {
    let (name, width) = (&room.look.name, Some(room.text_width - room.plate_height));
    TextStyle { size: name.size, bold: name.bold, width, font: body.font, ..TextStyle::default() }
}

/// The style of an option in a list, and of the text field.
fn row_style(room: &Room<'_>, body: TextStyle) -> TextStyle {
    let width = Some(room.text_width - room.row_inset().x);
    TextStyle { size: room.look.menu.size, width, align: crate::Align::Start, ..body }
}

impl Content {
    fn restage(&mut self, room: &Room<'_>) {
        if self.arrangement != room.arrangement {
            *self = Self { arrangement: room.arrangement, ..Self::default() };
        }
    }

    pub(super) fn line(
        &mut self,
        line: &Arc<Line>,
        room: &Room<'_>,
        canvas: &mut Canvas,
    ) -> &TextBlock {
        self.restage(room);
        let style = body_style(room, canvas);
        cached(
            &mut self.line,
            |known| Arc::ptr_eq(known, line),
            || (line.clone(), canvas.lay_out(line.text(), &style)),
        )
    }

    pub(super) fn update(
        &mut self,
        view: View<'_>,
        heading: Heading<'_>,
        typed: Option<&TextField>,
        room: &Room<'_>,
        canvas: &mut Canvas,
    ) {
        self.restage(room);
        let (look, body, line) = (room.look, body_style(room, canvas), heading.line());
        match heading {
            // A column lays out its own messages.
            _ if room.arrangement.shape.is_column() => {}
            Heading::Line(line) => _ = self.line(line, room, canvas),
            Heading::Prompt(_) => {
                _ = cached(
                    &mut self.prompt,
                    |known| known == line.text(),
                    || (line.text().clone(), canvas.lay_out(line.text(), &body)),
                );
            }
        }
        let name =
            line.speaker().filter(|_| room.plate_height > 0.0).map_or("", |speaker| speaker.name());
        cached(
            &mut self.name,
            |known| known == name,
            || (name.to_owned(), canvas.lay_out(&name.into(), &name_style(room, body))),
        );

        let menu = view.menu().filter(|_| room.size_of(Part::Menu).is_none());
        self.menu.take_if(|_| menu.is_none());
        if let Some((menu, _)) = menu {
            cached(
                &mut self.menu,
                |known| Arc::ptr_eq(known, menu),
                || (menu.clone(), labels(menu, body, room, canvas)),
            );
        }
        self.field.take_if(|_| view.question().is_none());
        if let Some(question) = view.question() {
            let text = typed.map_or(&question.current, |typed| &typed.text);
            let before = &text[..typed.map_or(text.len(), |typed| typed.caret)];
            self.is_field_selected = typed.is_none_or(|typed| typed.is_selected);
            for (cache, text) in [(&mut self.field, &text[..]), (&mut self.before_caret, before)] {
                cached(
                    cache,
                    |known| known == text,
                    || (text.to_owned(), canvas.lay_out(&text.into(), &row_style(room, body))),
                );
            }
        }

        self.portrait.take_if(|_| room.arrangement.portrait.is_none());
        if let Some(key) = portrait_key(line, look).filter(|_| room.arrangement.portrait.is_some())
        {
            let changing = Figure::speaking(view).filter(|_| matches!(heading, Heading::Line(_)));
            let face =
                changing.map_or(line.expression(), |figure| figure.expression).unwrap_or_default();
            cached(
                &mut self.portrait,
                |known| *known == [key, face],
                || ([key, face].map(str::to_owned), portrait_path(line, [key, face], look, canvas)),
            );
        }
    }

    pub(super) fn heading(&self, heading: Heading<'_>) -> Option<&TextBlock> {
        match heading {
            Heading::Line(_) => self.line.as_ref().map(|(_, block)| block),
            Heading::Prompt(_) => self.prompt.as_ref().map(|(_, block)| block),
        }
    }

    /// The labels of the open menu, if they are in this style.
    pub(super) fn labels(&self, style: MenuStyle) -> &[TextBlock] {
        self.menu
            .as_ref()
            .filter(|(_, labels)| labels.style == style)
            .map_or(&[], |(_, labels)| &labels.blocks)
    }
}

/// The picture for a face. One that the avatar does not name and the project lacks is the plain one.
pub(super) fn portrait_path(
    line: &Line,
    [key, face]: [&str; 2],
    look: &Look,
    canvas: &Canvas,
) -> String {
    let avatar = line.speaker().and_then(|speaker| speaker.avatar());
    let is_named = avatar.is_some_and(|avatar| avatar.expressions.get(face).is_some());
    Some(face_path(line, key, Some(face), look))
        .filter(|path| is_named || canvas.assets.has(path))
        .unwrap_or_else(|| face_path(line, key, None, look))
}

/// A menu is radial if it asks to be, or its theme does, and if it fits the screen that way.
pub(super) fn labels(menu: &Menu, body: TextStyle, room: &Room<'_>, canvas: &mut Canvas) -> Labels {
    let style = row_style(room, body);
    let mut lay_out = |style: TextStyle| {
        Vec::from_iter(menu.options.iter().map(|option| canvas.lay_out(&label(option), &style)))
    };
    let wanted = menu
        .prompt
        .meta()
        .text("menu")
        .and_then(crate::effects::named)
        .unwrap_or(room.look.menu.style);
    let round = radial::label_width(menu.options.len(), room)
        .filter(|_| wanted == MenuStyle::Radial && !room.arrangement.shape.is_column())
        .map(|width| lay_out(TextStyle { width: Some(width), ..style }));
    match round.filter(|blocks| radial::fits(blocks, room)) {
        Some(blocks) => Labels { style: MenuStyle::Radial, blocks },
        None => Labels { style: MenuStyle::List, blocks: lay_out(style) },
    }
}

/// A disabled option keeps only its words and sprites, so that it looks disabled whatever its
/// markup, and says why.
fn label(option: &MenuOption) -> RichText {
    let label = match (&option.reason, option.enabled) {
        (_, true) => return option.text.clone(),
        (Some(why), false) => parse_markup(&format!("{} ({})", bare(&option.text), bare(why))).0,
        (None, false) => parse_markup(&bare(&option.text)).0,
    };
    label.with_locale(option.text.locale())
}

/// The markup of a text's words, sprites and ruby alone.
fn bare(text: &RichText) -> String {
    let piece = |style: &cueline::Style, graphemes: std::ops::Range<usize>| match style.sprite() {
        Some(name) => format!("[sprite={name:?}/]").repeat(graphemes.len()),
        None => Vec::from_iter(text.slice(graphemes).split('\n').map(escaped)).join("\n"),
    };
    text.markup_with_ruby(piece)
}
