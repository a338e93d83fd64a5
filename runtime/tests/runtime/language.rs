//! The cases of canonical scripts, and the samples in the docs.

#[test]
fn canonical() {
    crate::cases::run("canonical");
}

#[cfg(feature = "yaml")]
#[test]
fn yaml() {
    crate::cases::run("yaml");
}

/// Every feature that a sample needs.
#[cfg(all(feature = "yaml", feature = "rhai", feature = "csv"))]
mod docs {
    use cueline::{Changes, Project};

    use crate::rig::Rig;

    /// The fenced blocks of a page that are in `language`.
    fn samples(page: &str, language: &str) -> Vec<String> {
        let page = page.replace("\r\n", "\n");
        let blocks = page.split("```").filter_map(|block| block.strip_prefix(language));
        blocks.filter_map(|block| block.strip_prefix('\n')).map(str::to_owned).collect()
    }

    #[test]
    fn each_script_in_the_language_page_plays_without_a_warning() {
        let page = include_str!("../../../docs/language.md");
        let mut played = 0;
        for ending in ["dlg", "yaml"] {
            for script in samples(page, ending) {
                let mut rig = Rig::of(Changes::new().write(&format!("a.{ending}"), &script));
                assert_eq!(rig.director.project().diagnostics(), []);
                rig.play("").unwrap();
                let told = rig.transcript(&["1"]).join("\n");
                assert!(told.ends_with("END") && !told.contains("warning["), "{told}");
                played += 1;
            }
        }
        assert_eq!(played * 2, page.matches("```").count(), "a sample is in another language");
    }

    #[test]
    fn the_script_in_the_page_on_going_back_fixes_its_choice() {
        let page = include_str!("../../../docs/going-back.md");
        let files = Changes::new().write("cueline.toml", samples(page, "toml").concat());
        let mut rig = Rig::of(files.write("vault.dlg", samples(page, "dlg").concat()));
        assert_eq!(rig.director.project().diagnostics(), []);
        rig.start();
        rig.press(cueline::Input::Leave);
        rig.press(cueline::Input::Choose(0));
        assert_eq!(rig.back_to_the_barrier(), "It cracks in two. (fixed)");
    }

    fn chapter() -> Changes {
        let page = include_str!("../../../docs/chapter.md").replace("\r\n", "\n");
        let parts = Vec::from_iter(page.split("```"));
        parts.as_chunks().0.iter().fold(Changes::new(), |files, [before, block]| {
            let name = before.trim_end().rsplit('`').nth(1).unwrap();
            files.write(name, block.split_once('\n').unwrap().1)
        })
    }

    #[test]
    fn the_worked_chapter_can_be_finished_whatever_the_dice_say() {
        let mut keys = 0;
        for seed in 0..20 {
            let mut rig = Rig::of(chapter());
            rig.director.set_seed(seed);
            rig.play("").unwrap();
            let mut told = rig.transcript(&["1"]);
            let mut answers = |rig: &mut Rig, rows: &[&str]| told.extend(rig.transcript(rows));
            while rig.get("ledger") != Some("found".into())
                && rig.get("bag.coins") != Some(1.into())
            {
                answers(&mut rig, &["2", "4", "1"]);
            }
            if rig.get("ledger") != Some("found".into()) {
                answers(&mut rig, &["1", "4", "1"]);
                keys += 1;
            }
            answers(&mut rig, &["1", "3", "4"]);
            assert!(
                told.ends_with(&["The ledger goes with you.".into(), "END".into()]),
                "{told:#?}"
            );
            assert!(told.iter().any(|line| line.starts_with("Ines Marlowe: Every page")));
        }
        assert!((1..20).contains(&keys), "the key was needed {keys} times");
    }

    #[cfg(feature = "tools")]
    #[test]
    fn the_worked_chapter_is_clean() {
        assert_eq!(cueline::tools::check(&Project::new(chapter()).unwrap(), &[]), []);
    }

    #[test]
    fn the_readme_s_script_plays_under_the_manifests_of_the_other_pages() {
        let script = samples(include_str!("../../../README.md"), "dlg").concat();
        for page in [
            include_str!("../../../docs/going-back.md"),
            include_str!("../../../docs/checks.md"),
            include_str!("../../../docs/translation.md"),
        ] {
            let files = Changes::new().write("cueline.toml", &samples(page, "toml")[0]);
            let mut rig =
                Rig::of(files.write("text/galician.csv", "id,gl").write("ferry.dlg", &script));
            assert_eq!(rig.director.project().diagnostics(), []);
            rig.play("ferry").unwrap();
            assert!(
                rig.transcript(&["1"]).ends_with(&["Oda: That leaves you 1.".into(), "END".into()])
            );
        }
    }

    #[test]
    fn the_manifest_and_the_plugin_in_the_integration_page_work() {
        let page = include_str!("../../../docs/integration.md");
        let script = ":: quay\nset gold = 1\ndo add-gold amount=2\n<shout>Ho!</shout>\n{gold} {lines_heard()}";
        let files = Changes::new()
            .write("cueline.toml", samples(page, "toml").concat())
            .write("host.rhai", samples(page, "rhai").concat())
            .write("themes/default.toml", "")
            .write("portraits/oda.png", "")
            .write("scripts/harbour.dlg", script);
        assert_eq!(Project::new(files.clone()).unwrap().diagnostics(), []);
        let mut rig = Rig::bare(files);
        rig.play("harbour").unwrap();
        assert_eq!(rig.transcript(&[]), ["! add-gold amount=2", "Ho!", "3 1", "END"]);
    }
}
