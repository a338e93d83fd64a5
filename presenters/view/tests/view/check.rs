//! The checks that need a theme: one planted fault of each kind, found at its line.

use cueline::{Changes, Code, Project};
use cueline_view::{Theme, check};

use crate::stage::{gallery, png};

type Found = Vec<(String, u32, Code)>;

fn project(manifest: &str, theme: &str, body: &str) -> Changes {
    Changes::new()
        .write("cueline.toml", format!("theme = \"look.toml\"\n{manifest}"))
        .write("look.toml", theme)
        .write("a.dlg", format!("@ ida Ida avatar=ida\n:: a\n{body}\n"))
        .write("portraits/ida.png", png(4, 0xff0000))
}

fn run(check: fn(&Project, &Theme) -> Vec<cueline::Diagnostic>, files: Changes) -> Found {
    let project = Project::new(files).unwrap();
    let found = check(&project, &Theme::of(&project).unwrap().0);
    found.into_iter().map(|it| (it.file, it.line, it.code)).collect()
}

fn in_script(found: &[(u32, Code)]) -> Found {
    found.iter().map(|(line, code)| ("a.dlg".into(), *line, *code)).collect()
}

#[test]
fn each_name_that_nothing_provides_is_found() {
    let body = "[wave]a[/wave] [drown]b[/drown] [glow]c[/glow] #chrome:none
[wvae]x[/wvae]
ida: Plain.
ida sad: No such face.
ida: [expression=odd/]Nor this.
Framed. #chrome:gilt
[sfx=door/]Bang.
Said. voice=gone
[sprite=coin/]
[appear=melt]x[/appear]
? [sparkle]x[/sparkle]";
    let files = project("effects = [\"glow\"]", "formulas.drown.y = \"t\"", body);
    let (effect, portrait, sound) =
        (Code::UnknownEffect, Code::UnknownPortrait, Code::UnknownSound);
    let expected = [
        (4, effect),
        (6, portrait),
        (7, portrait),
        (8, Code::UnknownFrame),
        (9, sound),
        (10, sound),
        (11, Code::Missing),
        (12, effect),
        (13, effect),
    ];
    assert_eq!(run(check::references, files), in_script(&expected));
}

#[test]
fn a_project_with_no_look_of_its_own_is_not_asked_for_portraits() {
    let files = Changes::new().write("a.dlg", ":: a\n[sfx=door/]Bang. #portrait:x\n[odd]x[/odd]\n");
    assert_eq!(
        run(check::references, files),
        in_script(&[(2, Code::UnknownSound), (3, Code::UnknownEffect)])
    );
}

#[test]
fn what_does_not_fit_is_found() {
    let (long, huge) = ("word ".repeat(40), "word ".repeat(600));
    let body = format!(
        "{long}\nida: {long}\nida: {long} view=box\n{huge}\n雨\n?? {huge}\n? Fine\nx\n? {huge}"
    );
    let expected = [
        (4, Code::TooManyPages),
        (6, Code::TooManyPages),
        (7, Code::MissingGlyph),
        (8, Code::Overflow),
        (11, Code::Overflow),
    ];
    assert_eq!(run(check::fit, project("", "text.max_pages = 1", &body)), in_script(&expected));
}

#[test]
fn samples_windows_and_locales_are_all_tried() {
    let manifest =
        |rest: &str| format!("{rest}\n[samples]\nname = \"{}\"", "Longfellow ".repeat(22));
    let files = |rest: &str| {
        project(
            &manifest(rest),
            "text.max_pages = 1",
            "declare name = \"Al\"\nHello {name}. #line:hi",
        )
    };
    assert_eq!(run(check::fit, files("")), []);
    let narrow = files("[check]\nwindows = [\"1280x720\", \"320x480\", \"300x480\"]");
    assert_eq!(run(check::fit, narrow), in_script(&[(4, Code::TooManyPages)]));

    let table = "id,source,translation\nline:hi,Hello {name}.,雨 {name}.\n";
    let translated = || files("[locales.ja]\ntable = \"ja.csv\"").write("ja.csv", table);
    assert_eq!(run(check::fit, translated()), [("ja.csv".into(), 2, Code::MissingGlyph)]);
    let with_font = translated()
        .write("look.toml", "locales.ja.font.files = [\"cjk.ttf\"]")
        .write("cjk.ttf", std::fs::read(gallery().join("fonts/cjk.ttf")).unwrap());
    assert_eq!(run(check::fit, with_font), []);
}

#[test]
fn the_gallery_is_clean() {
    let project = Project::load(gallery()).unwrap();
    let (theme, warnings) = Theme::of(&project).unwrap();
    let found = [warnings, check::references(&project, &theme), check::fit(&project, &theme)];
    assert_eq!([project.diagnostics(), &found.concat()].concat(), []);
}

#[test]
fn each_alternative_is_checked_and_a_fault_is_reported_once() {
    let files = project("", "", "{cycle: a | [sprite=gem/] | b [sprite=gem/]}");
    assert_eq!(run(check::references, files), in_script(&[(3, Code::Missing)]));
    let body = format!("{{cycle: a | {0} | b {0}}}", "On and on it goes. ".repeat(60));
    let files = project("", "text.max_pages = 1", &body);
    assert_eq!(run(check::fit, files), in_script(&[(3, Code::TooManyPages)]));
}

#[test]
fn a_missing_sprite_in_a_reason_is_found() {
    let files = project("", "", "? Pay if: false reason=\"no [sprite=gem/]\"");
    assert_eq!(run(check::references, files), in_script(&[(3, Code::Missing)]));
}
