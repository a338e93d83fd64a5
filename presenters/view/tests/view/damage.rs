//! Pictures, fonts and sounds that are cut short, of the wrong kind, or corrupt.

use cueline::{Changes, Code, Project};
use cueline_view::check::damaged_assets;

use crate::stage::{Scene, gallery, png};

fn checked(name: &str, bytes: &[u8]) -> Vec<(Code, String)> {
    let project = Project::new(Changes::new().write(name, bytes)).unwrap();
    damaged_assets(&project).into_iter().map(|it| (it.code, it.message)).collect()
}

fn font() -> Vec<u8> {
    std::fs::read(gallery().join("themes/novel/NotoSerif-Regular.ttf")).unwrap()
}

fn showing(font: &[u8]) -> Scene {
    let mut scene = Scene::unstarted(
        Changes::new().write("a.ttf", font),
        "Fog [b]lifts[/b].",
        "font.files = [\"a.ttf\"]",
    );
    scene.wait(2.0);
    scene
}

#[test]
fn a_file_that_is_cut_anywhere_is_reported() {
    let read = |name| std::fs::read(gallery().join(name)).unwrap();
    let files = [
        ("a.png", png(16, 0x123456)),
        ("a.ttf", font()),
        ("a.otf", read("themes/comic/ComicNeue-Bold.otf")),
        ("a.ogg", read("../../dialogue-data/sounds/bell.ogg")),
        ("a.wav", [&b"RIFF\x68\0\0\0WAVE"[..], &[0; 100]].concat()),
    ];
    for (name, bytes) in files {
        assert_eq!(checked(name, &bytes), []);
        for length in (0..10).map(|tenth| bytes.len() * tenth / 10) {
            let found = checked(name, &bytes[..length]);
            let words = if length == 0 { "it is empty" } else { "cut short" };
            assert!(
                found.len() == 1 && found[0].1.contains(words),
                "{name} at {length}: {found:?}"
            );
        }
    }
}

#[test]
fn a_file_of_another_kind_is_named() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    for (name, bytes, words) in [
        ("a.png", &b"\xff\xd8\xff\xe0"[..], "JPEG"),
        ("a.ogg", b"ID3\x04", "MP3"),
        ("a.TTF", pointer, "git lfs pull"),
    ] {
        assert!(checked(name, bytes)[0].1.contains(words), "{name}");
    }
}

#[test]
fn a_picture_past_the_limit_names_it() {
    let (wide, mut bytes) = (8193, Vec::new());
    png::Encoder::new(&mut bytes, wide, 1)
        .write_header()
        .unwrap()
        .write_image_data(&vec![0; wide as usize])
        .unwrap();
    let found = checked("a.png", &bytes);
    assert!(found[0].0 == Code::Limit && found[0].1.contains("8192"), "{found:?}");
}

#[test]
fn half_a_font_is_reported_and_the_built_in_one_stands_in() {
    let mut scene = showing(&font()[..20_000]);
    assert_eq!(scene.problems(), ["a.ttf this TrueType or OpenType font is cut short or damaged"]);
    assert_eq!(scene.glyphs().len(), "Foglifts.".len());
}

#[test]
fn a_corrupt_font_leaves_the_line_playing() {
    let whole = font();
    for stride in (7..400).step_by(13) {
        let mut corrupt = whole.clone();
        // The directory of tables stays, so that the font is taken for whole.
        corrupt.iter_mut().skip(400).step_by(stride).for_each(|byte| *byte ^= 0xa5);
        let mut scene = showing(&corrupt);
        assert!(scene.frame().w > 0.0);
    }
}

#[test]
fn an_ogg_of_another_codec_is_named() {
    let page = [b"OggS\0\x06".as_slice(), &[0; 20], &[1, 8], b"OpusHead"].concat();
    assert_eq!(checked("a.ogg", &page)[0].1, "this is no Ogg Vorbis or WAV sound: it is Ogg Opus");
}

#[test]
fn a_wav_with_no_sample_rate_is_refused_wherever_its_format_stands() {
    for before in [&b""[..], b"JUNK\x03\0\0\0abc\0"] {
        let wav = |rate: u32| {
            let rates = [rate, 2 * rate].map(u32::to_le_bytes).concat();
            let rest = b"\x02\0\x10\0data\x02\0\0\0\x01\x02";
            let body = [b"WAVE", before, b"fmt \x10\0\0\0\x01\0\x01\0", &rates, rest].concat();
            [b"RIFF".as_slice(), &(body.len() as u32).to_le_bytes(), &body].concat()
        };
        assert_eq!(checked("a.wav", &wav(8000)), []);
        assert_eq!(checked("a.wav", &wav(0))[0].1, "this WAV sound has a sample rate of 0");
    }
}
