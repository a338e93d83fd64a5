//! Full disks, folders that cannot be written, closed pipes, and kills.

use std::process::{Command, Output};

use crate::support::Scratch;

/// Each command that replaces a file, and the file.
const WRITERS: [(&str, &str); 8] = [
    ("tag .", "a.dlg"),
    ("translate . --locale de", "locales/de.po"),
    ("play . --choose 1 --save old.out", "old.out"),
    ("play . --choose 1 --record old.out", "old.out"),
    ("pack . --out old.cuepack", "old.cuepack"),
    ("graph . --out old.out", "old.out"),
    ("shot . --out .copy/old.png", ".copy/old.png"),
    ("convert . --to compact --out .copy --force", ".copy/a.dlg"),
];

/// Whatever is made of it is longer than a block of the disk.
fn long_story() -> Scratch {
    let nodes: String =
        (0..200).map(|at| format!(":: n{at}\nLine {at}.\n-> n{}\n", at + 1)).collect();
    let script = format!("{nodes}:: n200\n? Stop\n");
    Scratch::new(&[
        ("a.dlg", &script),
        ("locales/de.po", "# Old."),
        ("old.out", "Old."),
        ("old.cuepack", "Old."),
        (".copy/old.png", "Old."),
        (".copy/a.dlg", "Old."),
    ])
}

/// Runs a line of the shell's, in which `$0` is `cueline`.
fn shell(scratch: &Scratch, line: &str) -> (Option<i32>, String) {
    let mut shell = Command::new("bash");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_cueline")]).current_dir(scratch.path(""));
    let Output { status, stderr, .. } = shell.output().unwrap();
    (status.code(), String::from_utf8_lossy(&stderr).into_owned())
}

#[test]
fn a_write_that_runs_out_of_room_or_is_killed_leaves_the_old_file() {
    let scratch = long_story();
    for (command, file) in WRITERS {
        let old = scratch.read(file);
        // Past this limit a write fails, or kills the program unless it ignores the signal.
        let (status, said) =
            shell(&scratch, &format!("ulimit -f 1; trap '' XFSZ; exec $0 {command}"));
        assert!(
            status == Some(1) && said.contains("cannot write") && said.contains(file),
            "{command}: {said}"
        );
        assert_eq!(
            shell(&scratch, &format!("ulimit -c 0 -f 1; exec $0 {command}")).0,
            None,
            "{command}"
        );
        assert_eq!(scratch.read(file), old, "{command}");
    }
    // What the kills left behind is no part of the project.
    scratch
        .run("check . --allow missing-translation")
        .exits(0)
        .says("1 script: 0 errors, 0 warnings");
}

#[test]
fn what_is_read_only_stays_as_it_is() {
    let scratch = long_story();
    // Not even root can make a file there.
    scratch.run("pack . --out /proc/a.cuepack").exits(1).says("cannot write /proc/a.cuepack");
    let old = scratch.read("a.dlg");
    shell(&scratch, "chmod a-w a.dlg");
    scratch.run("tag .").exits(1).says("read-only");
    assert_eq!(scratch.read("a.dlg"), old);
}

#[test]
fn no_table_is_written_through_a_link_out_of_the_project() {
    let scratch = Scratch::new(&[("story/a.dlg", ":: a\nFog."), ("home/de.po", "Private.")]);
    shell(&scratch, "ln -s ../home story/locales");
    scratch.run("translate story --locale de").exits(1).says("leads out");
    assert_eq!(scratch.read("home/de.po"), "Private.");
}

#[test]
fn output_that_is_full_is_an_error_and_a_closed_pipe_is_none() {
    let scratch = long_story();
    for command in [
        "play . --choose 1",
        "play . --json --choose 1",
        "graph .",
        "words .",
        "explore .",
        "convert . --to json",
        "check . --json",
    ] {
        let (status, said) = shell(&scratch, &format!("$0 {command} >/dev/full"));
        assert!(status == Some(1) && said.contains("cannot write the output"), "{command}: {said}");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut program = Command::new(env!("CARGO_BIN_EXE_cueline"));
        program.args(command.split(' ')).current_dir(scratch.path(""));
        let status = program.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{command}");
    }
}

#[test]
fn no_output_takes_the_place_of_a_writers_file() {
    let scratch = long_story();
    let old = scratch.read("a.dlg");
    for command in
        ["play . --save", "play . --record", "graph . --out", "shot . --out", "pack . --out"]
    {
        scratch.run(&format!("{command} a.dlg")).exits(2);
        assert_eq!(scratch.read("a.dlg"), old, "{command}");
    }
    for other in ["items.json", "a.testplan", "old.cuepack"] {
        scratch.write(other, "{}");
        scratch.run(&format!("play a.dlg --save {other}")).exits(2).says("would be lost");
    }
    for _ in 0..2 {
        scratch.run("play . --save slot.yaml").exits(0);
    }
    scratch.run("voice . --out studio").exits(0);
    scratch.run("voice . --out studio").exits(2).says("--force");
    scratch.run("voice . --out studio --force").exits(0);
}

#[test]
fn a_folder_that_cannot_be_listed_is_named_and_stops_a_pack() {
    let scratch = Scratch::new(&[("story/a.dlg", ":: a\nFog.")]);
    // Not even root can list one whose path is too long.
    let half = format!("{}/", "x".repeat(200)).repeat(12);
    shell(&scratch, &format!("mkdir -p story/{half} more/{half} && mv more story/{half}"));
    scratch.run("check story").exits(0).says("warning[unreadable]");
    scratch.run("pack story").exits(1).says("it cannot be read");
}
