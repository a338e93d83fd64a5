//! `cueline diff`, and the record that `convert` writes.

use crate::support::Scratch;

const OLD: &str = ":: a\nThe carter is late.\n? Beg for a coin #once:ever\n? Go\n:: b\nThe stove has gone cold.\n";

fn patched(new: &str) -> Scratch {
    Scratch::new(&[("old/a.dlg", OLD), ("new/a.dlg", new)])
}

#[test]
fn json_has_the_findings_and_then_every_place() {
    let scratch = patched(&OLD.replace(":: b\nThe stove has gone cold.\n", ""));
    let rows = scratch.run("diff old new --json").exits(0).objects();
    let lost = rows.iter().find(|row| row["code"] == "place-lost").unwrap();
    assert_eq!((&lost["severity"], &lost["subject"]), (&"warning".into(), &"a/b".into()));
    let places =
        rows.iter().filter_map(|row| Some((row["fate"].as_str()?, row["count"].as_u64()?)));
    assert_eq!(Vec::from_iter(places), [("kept", 2), ("lost", 1)]);
}

#[test]
fn a_refused_patch_is_not_recorded_and_a_pack_is_not_written_to() {
    let scratch = patched(&OLD.replace(":: b\nThe stove has gone cold.\n", ""));
    scratch.run("diff old new --deny-warnings --write").exits(1);
    assert!(!scratch.path("new/cueline-patches.toml").exists());
    scratch.run("pack new").exits(0);
    scratch.run("diff old new.cuepack --write").exits(2).says("is a pack");
    scratch.run("diff old nowhere").exits(2);
    patched(":: a\n-> gone\n").run("diff old new").exits(1).says("a.dlg:2");
}

#[test]
fn a_record_is_added_to_in_the_style_that_it_has() {
    let scratch = patched(&OLD.replace("late", "early"));
    scratch.write("new/cueline-patches.toml", "\u{feff}# Ours.\r\n");
    scratch.run("diff old/a.dlg new/a.dlg --write").exits(0).says("recorded the patch");
    let record = scratch.read("new/cueline-patches.toml");
    assert!(record.starts_with("\u{feff}# Ours.\r\n\r\n[[patch]]\r\n"), "{record:?}");
    scratch.run("diff old/a.dlg new/a.dlg --write").exits(0).says("nothing more to record");
    assert_eq!(scratch.read("new/cueline-patches.toml"), record);
}

#[test]
fn a_save_outlives_a_conversion() {
    let scratch = patched("");
    scratch.run("play old --choose 1 --save slot.json").exits(0);
    scratch.run("convert old --to yaml --out yaml").exits(0);
    let resumed = scratch.run("play yaml --json --load slot.json --policy first").exits(0);
    let options = resumed.objects()[1]["options"].as_array().map(Vec::len);
    assert_eq!((options, resumed.err.as_str()), (Some(1), ""));
}
