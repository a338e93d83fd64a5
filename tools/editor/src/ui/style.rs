//! Colours, and the look of the widgets.

use cueline::Severity;
use egui::{Color32, Context, FontId, TextStyle, Theme, Visuals, vec2};

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub(super) const CANVAS: Color32 = rgb(0x15171c);
pub(super) const GRID: Color32 = rgb(0x1d2027);
pub(super) const PANEL: Color32 = rgb(0x21242b);
pub(super) const STAGE: Color32 = rgb(0x39414f);
pub(super) const CARD: Color32 = rgb(0x2b2f38);
pub(super) const PLAYER_CARD: Color32 = rgb(0x223247);
pub(super) const CODE_FIELD: Color32 = rgb(0x1c1810);
pub(super) const TEXT: Color32 = rgb(0xe2e5ea);
pub(super) const FAINT: Color32 = rgb(0x9aa1ad);
pub(super) const WIRE: Color32 = rgb(0x78818f);
pub(super) const PORT: Color32 = rgb(0xb4c0d4);
pub(super) const ROOT: Color32 = rgb(0x2f7d4f);
pub(super) const GROUP: Color32 = rgb(0x6a5a9c);
pub(super) const PLAYER: Color32 = rgb(0x2f66ad);
pub(super) const NODE: Color32 = rgb(0x4a5364);
pub(super) const OPTION: Color32 = rgb(0xb5dcff);
pub(super) const OPTION_ROW: Color32 = rgb(0x27405f);
pub(super) const LOGIC: Color32 = rgb(0xf0c674);
pub(super) const SELECTED: Color32 = rgb(0x7cc4ff);
pub(super) const LIT: Color32 = rgb(0x5cf29a);
pub(super) const FOUND: Color32 = rgb(0xf28ad8);

/// Those who are not the player each get one of these, by their id.
pub(super) fn speaker(id: i32) -> Color32 {
    const ALL: [u32; 5] = [0x7d4a5e, 0x80553a, 0x3d6f70, 0x6b6a35, 0x565e6e];
    rgb(ALL[id.rem_euclid(ALL.len() as i32) as usize])
}

pub(super) fn severity(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => rgb(0xff6b6b),
        Severity::Warning => rgb(0xffa94d),
        _ => FAINT,
    }
}

pub(super) fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut(|style| {
        style.visuals = Visuals { panel_fill: PANEL, window_fill: PANEL, ..Visuals::dark() };
        style.visuals.extreme_bg_color = rgb(0x121419);
        style.visuals.selection.bg_fill = rgb(0x2c5182);
        style.visuals.selection.stroke.color = rgb(0xd6ebff);
        let widgets = &mut style.visuals.widgets;
        widgets.noninteractive.fg_stroke.color = rgb(0xb9bfc9);
        widgets.inactive.fg_stroke.color = TEXT;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (rgb(0x3a3f4b), rgb(0x343945));
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(text, FontId::proportional(14.0));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(13.5));
    });
}
