//! The colours, sizes and effects that a line's own markup and speaker bring.

use cueline::tools::{Proof, Shown};
use cueline::{Code, Color, Diagnostic, RichText, Run, Severity, Side, Speaker, Stage};

use super::contrast::{Background, shortfall};
use super::{Window, effects};
use crate::Shape;
use crate::check::fit::shapes;
use crate::panel::{PanelContext, faded, name_color, side};
use crate::text::link_id;
use crate::theme::{Look, Role};

pub(super) fn check(
    proof: &Proof<'_>,
    window: Window,
    PanelContext { theme, canvas, .. }: &mut PanelContext,
    found: &mut Vec<Diagnostic>,
) {
    let line = proof.shown.line();
    // Only the game knows which nodes it plays as barks.
    let is_bark = line.meta().get("bark").is_some();
    let role = if is_bark { Role::Bark } else { Stage::MAIN.into() };
    let look = theme.styled(theme.style_of(line, role));
    let mut check = Check { proof, look, window, found };
    for &shape in if is_bark { &[Shape::Bubble] } else { shapes(line, theme) } {
        if shape.is_column() {
            // The frame and the menu of a column are the same whoever speaks.
            let frame = theme.styled(theme.stage_style(role));
            let behind = Background::of_panel(frame, shape, None, &mut canvas.assets);
            check.message(shape, frame, behind);
            Check { look: frame, found: check.found, ..check }.options(behind);
            continue;
        }
        if let Some(speaker) = line.speaker().filter(|_| look.name.speaker_colors)
            && let Some(color) = speaker.color()
            && (shape == Shape::Box || look.bubble.show_name)
        {
            let plate = Background::SCENE.under(look.name.background.unwrap_or(look.frame.color));
            let what = format!("the colour of `{}` on the nameplate", speaker.id());
            check.contrast(&what, plate.contrast_in(color, look));
        }
        let chrome = line.meta().text("chrome");
        let panel = Background::of_panel(look, shape, chrome, &mut canvas.assets);
        if let Some(name) = chrome {
            let what = format!("the text on `#chrome:{name}`");
            check.contrast(&what, panel.contrast_in(look.text.color, look));
        }
        check.text(line.text(), Ink::of(look.text.color, look.text.size), panel);
        check.options(panel);
    }
}

/// How text looks where its markup does not say.
#[derive(Clone, Copy)]
struct Ink {
    color: Color,
    /// The colour of links, in place of the theme's usual one.
    link_color: Option<Color>,
    size: f32,
    opacity: f32,
}

impl Ink {
    fn of(color: Color, size: f32) -> Self {
        Self { color, link_color: None, size, opacity: 1.0 }
    }
}

struct Check<'a> {
    proof: &'a Proof<'a>,
    look: &'a Look,
    window: Window,
    found: &'a mut Vec<Diagnostic>,
}

impl Check<'_> {
    fn warn(&mut self, code: Code, message: String, help: &str) {
        self.found.push(self.proof.diagnostic(Severity::Warning, code, message).with_help(help));
    }

    fn contrast(&mut self, what: &str, ratio: f32) {
        if let Some(shortfall) = shortfall(ratio) {
            let help = "change the colour, or what the theme has behind it";
            self.warn(Code::LowContrast, format!("{what} {shortfall}"), help);
        }
    }

    /// An option that the proof has disabled shows its markup too, once its condition holds.
    fn options(&mut self, panel: Background) {
        let menu = &self.look.menu;
        let selected =
            Ink { link_color: menu.selected_link_color, ..Ink::of(menu.selected_color, menu.size) };
        for option in self.proof.shown.options() {
            self.text(&option.text, Ink::of(menu.color, menu.size), panel);
            self.text(&option.text, selected, panel.under(menu.highlight_color));
        }
    }

    /// Checks a line in a log or a chat, and the reply that its menu or question leaves there.
    /// `frame` is the look of the column itself.
    fn message(&mut self, shape: Shape, frame: &Look, behind: Background) {
        let (look, shown, is_chat) = (self.look, &self.proof.shown, shape == Shape::Chat);
        let (line, column) = (shown.line(), frame.column(shape));
        let (table, scale) = (if is_chat { "chat" } else { "log" }, column.text_scale(frame));
        // Every line of a log is faded once another follows it.
        let opacity = if is_chat { 1.0 } else { frame.log.past_opacity };
        let ink = |color| Ink { opacity, ..Ink::of(color, look.text.size * scale) };
        let outgoing = |look: &Look| {
            let (fill, color) = look.outgoing_colors();
            (Ink { link_color: look.menu.selected_link_color, ..ink(color) }, behind.under(fill))
        };
        let is_players = |speaker: &Speaker| speaker.is_player() || side(line, look) == Side::Right;
        let words = match line.speaker() {
            _ if !is_chat => (ink(look.text.color), behind),
            None => (ink(look.menu.color), behind),
            Some(speaker) if is_players(speaker) => outgoing(look),
            Some(_) => (ink(look.text.color), behind.under(look.incoming_color())),
        };
        let mut parts = vec![("a line", words)];
        self.text(line.text(), words.0, words.1);
        if line.speaker().is_some() && column.show_names {
            let name = Ink { size: look.name.size * scale, ..ink(name_color(line, look, shape)) };
            parts.push(("a name", (name, behind)));
        }
        if !matches!(shown, Shown::Line(_)) {
            let in_log = (ink(frame.log.reply_color.unwrap_or(frame.menu.color)), behind);
            let reply = if is_chat { outgoing(frame) } else { in_log };
            let menu = &frame.menu;
            let highlight = behind.under(menu.highlight_color);
            parts.push(("a reply", reply));
            parts.push(("an option", (Ink::of(menu.color, menu.size), behind)));
            parts.push(("the selection", (Ink::of(menu.selected_color, menu.size), highlight)));
            for option in shown.options() {
                self.text(&option.text, reply.0, reply.1);
            }
        }
        for (part, (ink, behind)) in parts {
            let what = format!("{part} in the {table}");
            self.contrast(&what, behind.contrast_in(faded(ink.color, ink.opacity), look));
            if let Some(small) = self.window.smallness(ink.size) {
                self.warn(Code::SmallText, format!("{what} {small}"), "make it larger");
            }
        }
    }

    /// Checks each run whose markup changes the colour or the size of `ink`.
    fn text(&mut self, text: &RichText, ink: Ink, background: Background) {
        let (Ink { color, size, .. }, look) = (ink, self.look);
        let contrast_of = |color| background.contrast_in(faded(color, ink.opacity), look);
        let has_letters = |run: &&Run| !text.slice(run.graphemes.clone()).trim().is_empty();
        let runs = text.runs().iter().filter(has_letters).filter(|it| it.style.sprite().is_none());
        for Run { style, .. } in runs {
            if let Some(small) = style.size.and_then(|own| self.window.smallness(own.resolve(size)))
            {
                self.warn(Code::SmallText, format!("text in `[size]` {small}"), "make it larger");
            }
            let own = style.color.filter(|_| self.look.text.markup_colors);
            let is_link = style.effects().iter().any(|tag| link_id(tag).is_some());
            let own = own.or(is_link.then_some(ink.link_color.unwrap_or(look.text.link_color)));
            let resting = contrast_of(own.unwrap_or(color));
            if let Some(Color([red, green, blue, _])) = own {
                self.contrast(&format!("text in #{red:02x}{green:02x}{blue:02x}"), resting);
            }
            if is_link {
                let hovered = contrast_of(look.text.link_hover_color);
                self.contrast("a link under the pointer", hovered);
            }
            let colors = effects::colors(style.effects(), own.unwrap_or(color), self.look);
            if colors.iter().all(|it| *it == own.unwrap_or(color)) {
                continue;
            }
            let tags = style.effects().iter().map(|tag| format!("[{}]", tag.name()));
            let tags = String::from_iter(tags);
            let flashes = effects::flashes(&colors, background);
            if flashes > effects::MOST_FLASHES {
                let most = effects::MOST_FLASHES;
                let message = format!("`{tags}` flashes {flashes} times in a second, over {most}");
                self.warn(Code::Flashing, message, "lower its `speed` or its `amount`");
            }
            // Text that fades in and out can be read if it is clear for half of the time.
            let ratios = colors.iter().map(|color| contrast_of(*color));
            let mut ratios = Vec::from_iter(ratios);
            ratios.sort_by(f32::total_cmp);
            if shortfall(resting).is_none() {
                self.contrast(&format!("for half of the time, `{tags}`"), ratios[ratios.len() / 2]);
            }
        }
    }
}
