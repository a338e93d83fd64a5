//! The interface's fonts: the presenters' own, and behind those every font of the project's.

use cueline::{Asset, Project};
use egui::{Context, FontData, FontDefinitions, FontFamily};

#[derive(Default)]
pub(crate) struct Fonts {
    files: Vec<Asset>,
    is_installed: bool,
}

impl Fonts {
    pub(crate) fn take_from(&mut self, project: &Project) {
        let is_font = |file: &Asset| {
            let path = file.path().to_ascii_lowercase();
            [".ttf", ".otf", ".ttc"].iter().any(|ending| path.ends_with(ending))
        };
        let files = Vec::from_iter(project.assets().filter(is_font));
        self.is_installed &= files == self.files;
        self.files = files;
    }

    /// Gives egui the fonts and the style, if it lacks them.
    pub(crate) fn install(&mut self, context: &Context) {
        if std::mem::replace(&mut self.is_installed, true) {
            return;
        }
        super::style::install(context);
        let mut fonts = FontDefinitions::default();
        let mut data = vec![
            ("sans".to_owned(), FontData::from_static(dejavu::sans::regular())),
            ("mono".to_owned(), FontData::from_static(dejavu::sans_mono::regular())),
        ];
        for (file, bytes) in self.files.iter().filter_map(|it| Some((it.path(), it.bytes().ok()?)))
        {
            if is_usable(&bytes) {
                data.push((file.to_owned(), FontData::from_owned(bytes.to_vec())));
            }
        }
        for (family, first) in [(FontFamily::Proportional, "sans"), (FontFamily::Monospace, "mono")]
        {
            let names = [first].into_iter().chain(data.iter().map(|(name, _)| name.as_str()));
            // egui's own come last, for its icons.
            fonts.families.entry(family).or_default().splice(..0, names.map(String::from));
        }
        fonts.font_data.extend(data.into_iter().map(|(name, data)| (name, data.into())));
        context.set_fonts(fonts);
    }
}

/// egui panics on any other.
fn is_usable(bytes: &[u8]) -> bool {
    use ab_glyph::Font;
    ab_glyph::FontRef::try_from_slice(bytes)
        .is_ok_and(|font| font.units_per_em().is_some() && font.height_unscaled() > 0.0)
}
