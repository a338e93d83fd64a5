//! A project on disk with twelve translations, beside the same with none.

use std::fs;
use std::path::Path;

use cueline::tools::{TableFormat, update_tables};
use cueline::{Director, Project};
use cueline_benches::{Corpus, Format, Shape};

use crate::measure::{heap, in_turns, seconds, size};
use crate::{mebibytes, row, time};

const LOCALES: [&str; 12] =
    ["de", "fr", "es", "it", "nl", "pl", "pt", "ru", "sv", "tr", "ja", "ko"];

/// A table as `cueline translate` writes it, in which each text is translated by its own words, last first.
fn translated(table: &str, locale: &str) -> String {
    let (mut text, mut source) = (String::new(), "");
    for line in table.lines() {
        source = line.strip_prefix("msgid \"").map_or(source, |it| &it[..it.len() - 1]);
        if line == "msgstr \"\"" && !source.is_empty() {
            let mut words = Vec::from_iter(source.split(' '));
            if !source.contains(['[', '{']) {
                words.reverse();
            }
            text += &format!("msgstr \"{} ({locale})\"\n", words.join(" "));
        } else {
            text.extend([line, "\n"]);
        }
    }
    text
}

/// Loads a project, and shows its first line.
fn started(path: &Path, locale: Option<&str>) -> Director {
    let mut director = Director::load(path).unwrap();
    director.set_locale(locale);
    director.play("", &mut ()).unwrap();
    director.step(&mut ());
    let shown = director.view(cueline::Stage::MAIN).and_then(|it| it.line()).unwrap().0.to_string();
    assert_eq!(shown.ends_with("(de)"), locale.is_some(), "{shown}");
    director
}

pub(crate) fn run() {
    let top = tempfile::tempdir().unwrap();
    let [none, twelve, pack] = ["none", "twelve", "twelve.cuepack"].map(|it| top.path().join(it));
    let project =
        Project::new(Corpus::new(Shape::HundredFiles, size(100_000)).files(Format::Compact))
            .unwrap();
    for folder in [&none, &twelve] {
        fs::create_dir_all(folder.join("locales")).unwrap();
        for path in project.paths() {
            fs::write(folder.join(path), project.source(path).unwrap().unwrap().text()).unwrap();
        }
    }
    let blank = update_tables(&project, "de", TableFormat::Po, &[]).unwrap().remove(0).draft.bytes;
    let mut written = 0;
    for locale in LOCALES {
        let table = translated(str::from_utf8(&blank).unwrap(), locale);
        written += table.len();
        fs::write(twelve.join(format!("locales/{locale}.po")), table).unwrap();
    }
    let packed = Project::load(&twelve).unwrap().to_pack().unwrap();
    fs::write(&pack, &packed).unwrap();

    let cases = [(&none, None), (&twelve, Some("de")), (&pack, Some("de"))];
    let times =
        in_turns(5, || cases.map(|(path, locale)| seconds(|| started(path, locale))).into());
    let peaks = cases.map(|(path, locale)| heap(|| started(path, locale)).peak);
    for (case, from) in [(1, "a folder"), (2, "a pack")] {
        row(
            &format!("100,000 lines with twelve locales from {from}, to the first line in one"),
            &format!("{}, {}", time(times[case]), mebibytes(peaks[case])),
            &format!("with none {}, {}", time(times[0]), mebibytes(peaks[0])),
            &format!(
                "{:.2} times as long, with {:.2} times the heap",
                times[case] / times[0],
                peaks[case] / peaks[0]
            ),
        );
    }
    let (packed, written) = (packed.len() as f64, written as f64);
    let (beside, ratio) = (format!("its tables {}", mebibytes(written)), written / packed);
    row("That pack", &mebibytes(packed), &beside, &format!("{ratio:.1}×"));
}
