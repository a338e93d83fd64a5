//! A question that must be answered before anything else.

use egui::{Context, Key, Modal, ScrollArea, TextStyle};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    No,
    Cancel,
}

pub(crate) struct Question<'a> {
    pub(crate) title: String,
    pub(crate) details: &'a [String],
    /// The label of the answer that Enter gives.
    pub(crate) yes: &'static str,
    pub(crate) no: Option<&'static str>,
}

impl Question<'_> {
    pub(crate) fn show(&self, context: &Context) -> Option<Answer> {
        let modal = Modal::new("question".into()).show(context, |ui| {
            ui.set_width(if self.details.is_empty() {
                420.0
            } else {
                760.0_f32.min(context.screen_rect().width() - 60.0)
            });
            ui.strong(&self.title);
            let height = ui.text_style_height(&TextStyle::Body);
            ScrollArea::both().max_height(320.0).show_rows(
                ui,
                height,
                self.details.len(),
                |ui, rows| {
                    self.details[rows]
                        .iter()
                        .for_each(|row| _ = ui.add(egui::Label::new(row).extend()));
                },
            );
            ui.add_space(8.0);
            let cancel = (self.no.is_some() || self.yes != "OK").then_some("Cancel");
            let answers =
                [(Some(self.yes), Answer::Yes), (self.no, Answer::No), (cancel, Answer::Cancel)];
            let buttons = ui.horizontal(|ui| {
                let mut given = None;
                for (label, answer) in
                    answers.into_iter().filter_map(|(label, it)| Some((label?, it)))
                {
                    if ui.add(egui::Button::new(label).selected(answer == Answer::Yes)).clicked() {
                        given = Some(answer);
                    }
                }
                if !self.details.is_empty() && ui.button("Copy the list").clicked() {
                    context.copy_text(self.details.join("\n"));
                }
                given
            });
            buttons.inner
        });
        let pressed = |key| context.input(|input| input.key_pressed(key));
        let by_key = [(Key::Enter, Answer::Yes), (Key::Escape, Answer::Cancel)].into_iter();
        modal.inner.or(by_key.filter(|(key, _)| pressed(*key)).map(|(_, answer)| answer).next())
    }
}
