//! `cueline export`: what it writes, refuses and says. `exported.rs` plays a program, and
//! `../export/page.py` a page.

use std::io::Cursor;

use cueline::Project;
use cueline_player::Bundle;

use crate::support::{FERRY, Scratch};

const PROGRAM: &str = if cfg!(windows) { "ferry.exe" } else { "ferry" };

#[test]
fn a_program_carries_the_story_and_the_name_of_its_folder() {
    let manifest = "[functions]\ntide = \"() -> string\"\n";
    let scratch = Scratch::new(&[("v1.2/ferry.dlg", FERRY), ("v1.2/cueline.toml", manifest)]);
    let run = scratch.run(&format!("export v1.2 --out {PROGRAM}")).exits(0);
    let run = run.says("saves are kept under the name `v1.2`").says("false, 0 or empty: tide");
    assert_eq!(
        run.err.contains("it will be silent on a machine without ALSA"),
        cfg!(target_os = "linux")
    );
    let program = std::fs::read(scratch.path(PROGRAM)).unwrap();
    let bundle = Bundle::at_end_of(Cursor::new(program)).unwrap().unwrap();
    assert_eq!(bundle.name, "v1.2");
    assert!(Project::from_pack(&bundle.pack).unwrap().story().node("pier").is_some());
}

#[test]
fn a_story_with_errors_or_a_wrong_name_writes_nothing() {
    let scratch = Scratch::new(&[("bad/a.dlg", ":: a\n-> nowhere\n"), ("ferry.dlg", FERRY)]);
    scratch.run(&format!("export bad --out {PROGRAM}")).exits(1).says("a.dlg:2");
    scratch.run(&format!("export gone --out {PROGRAM}")).exits(2);
    scratch.run("export ferry.dlg").exits(2);
    scratch.run("export ferry.dlg --out ferry.html").exits(2).says("add --web");
    scratch.run("export ferry.dlg --out ferry --web").exits(2).says("must end in .html");
    scratch.run("export ferry.dlg --out ferry.dlg").exits(2);
    scratch.run("export ferry.dlg --out bad").exits(2);
    assert_eq!(
        (scratch.path("").read_dir().unwrap().count(), &*scratch.read("ferry.dlg")),
        (2, FERRY)
    );
}

#[test]
fn tables_have_the_players_words_once_the_manifest_has_a_player() {
    let scratch = Scratch::ferry();
    scratch.run("translate . --locale de").exits(0);
    assert!(!scratch.read("locales/de.po").contains("player."));
    scratch.write("cueline.toml", "[player]\ntitle = \"The Ferry\"\n");
    scratch.run("translate .").exits(0);
    let table = scratch.read("locales/de.po");
    assert!(
        table.contains("\"player.title\"\nmsgid \"The Ferry\"")
            && table.contains("\"player.new_game\"")
    );
    assert!(table.contains("own language's name\nmsgctxt \"player.language_name\""), "{table}");
    scratch.write("cueline.toml", "[player]\nid = \" \"\n");
    scratch.run("check .").exits(1).says("cueline.toml:2");
}

#[test]
fn the_manuals_samples_are_a_clean_project_whose_notes_replay() {
    let page = include_str!("../../../../docs/export.md").replace("\r\n", "\n");
    let named = page.split("```").filter_map(|it| it.split_once(" \"")?.1.split_once("\"\n"));
    let scratch = Scratch::new(&Vec::from_iter(named));
    scratch
        .write("cueline.toml", &format!("theme = 'theme.toml'\n{}", scratch.read("cueline.toml")));
    scratch.run("check . --deny-warnings").exits(0);
    scratch.run("test . --plan notes.testplan").exits(0);
}

/// With scripts in the place of Rust, which only say what Cargo and rustc would.
#[cfg(target_os = "linux")]
mod web {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use super::*;

    const CARGO: &str = r#"#!/bin/sh
case $1 in
build) echo built >>"$HOME/builds"; printf '{"executable":"%s/player.wasm"}\n' "$HOME" ;;
metadata) printf '{"packages":[{"name":"miniquad","manifest_path":"%s/Cargo.toml"}]}\n' "$HOME" ;;
esac"#;

    fn install(scratch: &Scratch) {
        for (name, script) in [("bin/cargo", CARGO), ("bin/rustc", "#!/bin/sh\necho \"$HOME/js\"")]
        {
            scratch.write(name, script);
            std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        }
        scratch.write("player.wasm", "wasm");
    }

    /// The exit status and standard error of an export to `page.html`.
    fn export(scratch: &Scratch, path: &str) -> (Option<i32>, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cueline"));
        command.args(["export", path, "--web", "--out", "page.html"]).current_dir(scratch.path(""));
        command.env_clear().env("HOME", scratch.path("")).env("PATH", scratch.path("bin"));
        let output = command.output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn it_says_what_to_install_then_builds_once_and_needs_no_rust_after_that() {
        let scratch = Scratch::ferry();
        let (status, said) = export(&scratch, "ferry.dlg");
        assert!(
            status == Some(1) && said.contains("Rust 1.95 or later: install it from"),
            "{said}"
        );
        install(&scratch);
        let (status, said) = export(&scratch, "ferry.dlg");
        let wanted = "target for browsers: run `rustup target add wasm32-unknown-unknown`";
        assert!(status == Some(1) && said.contains(wanted), "{said}");
        assert!(!scratch.path("page.html").exists());

        scratch.write("js/gl.js", "// the loader\n");
        assert_eq!(export(&scratch, "ferry.dlg").0, Some(0));
        let page = scratch.read("page.html");
        std::fs::remove_dir_all(scratch.path("bin")).unwrap();
        assert_eq!(export(&scratch, "ferry.dlg").0, Some(0));
        assert_eq!((&*scratch.read("builds"), scratch.read("page.html")), ("built\n", page));
    }

    #[test]
    fn two_pages_differ_only_in_base64_whatever_their_projects_say() {
        let markup = "<img src=x onerror=alert(1)>\"'`${x}<!--";
        let manifest =
            "[player]\ntitle = '</title></script><script>alert(1)</script>'\nid = '</script>'\n";
        let scratch = Scratch::new(&[
            ("plain/ferry.dlg", FERRY),
            (&format!("{markup}/{markup}.dlg"), "# a\n:: a\n</script><b>Hi.\n"),
            (&format!("{markup}/cueline.toml"), manifest),
            ("js/gl.js", "// the loader\n"),
        ]);
        install(&scratch);
        let [plain, marked] = ["plain", markup].map(|folder| {
            let (status, said) = export(&scratch, folder);
            assert_eq!(status, Some(0), "{said}");
            let page = scratch.read("page.html");
            let (before, rest) =
                page.split_once("<script id=\"story\" type=\"application/gzip\">").unwrap();
            let after =
                rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
            assert!(after.starts_with("</script>") && after.len() < rest.len());
            [before, after].concat()
        });
        assert_eq!(plain, marked);
    }
}
