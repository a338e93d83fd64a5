//! Reads a font in BMFont's text format.

use std::collections::HashMap;

use cueline::{Code, Source};

use super::channels::{Holds, own_channel, unpack};
use super::{BitmapFont, Letter};
use crate::assets::Assets;

/// One row of the file: a word, and then `key=value` for each of its fields.
#[derive(Clone, Copy)]
struct Row<'a>(&'a str);

impl<'a> Row<'a> {
    fn text(self, key: &str) -> &'a str {
        let rest = self.0.split_once(&format!(" {key}=")).map_or("", |(_, rest)| rest);
        let (rest, end) = rest.strip_prefix('"').map_or((rest, ' '), |rest| (rest, '"'));
        rest.split(end).next().unwrap_or_default()
    }

    fn number(self, key: &str) -> f32 {
        self.text(key).parse::<i16>().unwrap_or(0).into()
    }

    fn character(self, key: &str) -> Option<char> {
        char::from_u32(self.text(key).parse().ok()?)
    }
}

impl BitmapFont {
    /// Reads a `.fnt` file and its pages, and adds their paths to `read`. `None` if it is unusable,
    /// which has been reported.
    pub(in crate::text) fn load(
        path: &str,
        assets: &mut Assets,
        read: &mut Vec<String>,
    ) -> Option<Self> {
        read.push(path.to_owned());
        let source = Source::decode(path, &assets.bytes(path)?).ok();
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let (mut font, mut holds) = (Self::default(), [Holds::default(); 4]);
        let (mut files, mut textures) = (HashMap::new(), HashMap::new());
        for row in source.as_ref().map_or("", Source::text).lines().map(Row) {
            match row.0.split(' ').next() {
                Some("common") => {
                    font.line_height = row.number("lineHeight");
                    font.base = row.number("base");
                    font.page_size = ["scaleW", "scaleH"].map(|key| row.number(key));
                    holds = ["redChnl", "greenChnl", "blueChnl", "alphaChnl"]
                        .map(|key| Holds::numbered(row.text(key)));
                }
                Some("page") => {
                    let file = format!("{folder}{}", row.text("file"));
                    read.push(file.clone());
                    files.insert(row.text("id"), file);
                }
                Some("char") if let Some(id) = row.character("id") => {
                    let (page, channel) = (row.text("page"), own_channel(row.text("chnl")));
                    let page = *textures.entry((page, channel)).or_insert_with(|| {
                        let picture = files.get(page).map_or(Assets::PLACEHOLDER, |file| {
                            let variant = format!("{path} {channel:?}");
                            assets.changed_picture(file, &variant, |it| unpack(it, channel, holds))
                        });
                        assets.texture(picture)
                    });
                    let letter = Letter {
                        area: ["x", "y", "width", "height"].map(|key| row.number(key)),
                        offset: ["xoffset", "yoffset"].map(|key| row.number(key)),
                        advance: row.number("xadvance"),
                        page,
                    };
                    font.letters.insert(id, letter);
                }
                Some("kerning") => {
                    let pair = row.character("first").zip(row.character("second"));
                    font.kerning.extend(pair.map(|pair| (pair, row.number("amount"))));
                }
                _ => {}
            }
        }
        if font.letters.is_empty()
            || font.line_height < 1.0
            || font.page_size.iter().any(|side| *side < 1.0)
        {
            assets.problems.add(
                Code::Unreadable,
                path,
                "this is no font in BMFont's text format, so the built-in one stands in".into(),
            );
            return None;
        }
        Some(font)
    }
}
