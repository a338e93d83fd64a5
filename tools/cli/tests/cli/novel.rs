//! The visual novel of `cueline new`, in each tool.

use cueline_presenters::Screenshot;

use crate::support::Scratch;

#[test]
fn it_checks_explores_and_plays_with_no_edit() {
    let scratch = Scratch::new(&[]);
    scratch.run("new . --novel").exits(0);
    scratch.run("check . --fit --accessibility --deny-warnings").exits(0);
    scratch.run("explore .").exits(0);
    let played = scratch.typing("play . --json", &"1\n".repeat(40)).exits(0);
    assert!(played.out.contains("Bring matches") && played.err.is_empty(), "{}", played.err);
}

#[test]
fn a_shot_of_its_pack_has_the_scene_of_a_later_start() {
    let scratch = Scratch::new(&[]);
    scratch.run("new story --novel").exits(0);
    scratch.run("pack story --out story.cuepack").exits(0);
    let shot = |project| {
        scratch
            .run(&format!(
                "shot {project} --line scripts/lighthouse.dlg:42 --size 320x180 -o a.png"
            ))
            .exits(0);
        Screenshot::from_png(&std::fs::read(scratch.path("a.png")).unwrap()).unwrap()
    };
    let (packed, lamp) = (shot("story.cuepack"), 75 * 320 + 160);
    assert_eq!(packed, shot("story"));
    assert!(packed.pixels[lamp].iter().all(|channel| *channel > 220), "{:?}", packed.pixels[lamp]);
}
