//! JSON, XML and archives, whole and faulty.

use std::io::{Cursor, Write};

use cueline::{Changes, Code, Diagnostic};

use super::*;

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<ChatMapperProject xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" Title="Lighthouse">
  <UserScript />
  <Assets>
    <Actors><Actor ID="2"><Fields><Field Type="Text"><Title>Name</Title><Value>Oda</Value></Field></Fields></Actor></Actors>
    <Items />
    <Conversations><Conversation ID="4"><Fields /><DialogEntries>
      <DialogEntry ID="0" IsRoot="true" FalseCondtionAction="Block" ConditionPriority="Normal">
        <OutgoingLinks>
          <Link ConversationID="4" DestinationDialogID="2" />
          <Link DestinationConvoID="4" DestinationDialogID="1" IsConnector="true" />
        </OutgoingLinks>
        <ConditionsString />
      </DialogEntry>
      <DialogEntry ID="1" ConditionPriority="High"><Fields>
        <Field Type="Actor"><Title>Actor</Title><Value>2</Value></Field>
        <Field Type="Text"><Title>Dialogue Text</Title><Value>Oil &amp; <![CDATA[<wick>]]>.</Value></Field>
        <Field Type="Files"><Title>Audio Files</Title><Value>[Audio\Oil.ogg]</Value></Field>
        <Field Type="Text"><Title>Menu Text</Title><Value /></Field>
      </Fields><ReviewerNotes /><OutgoingLinks /></DialogEntry>
      <DialogEntry ID="2" />
    </DialogEntries></Conversation></Conversations>
  </Assets>
</ChatMapperProject>"#;

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn load(file: &str, bytes: impl AsRef<[u8]>) -> Result<Project, cueline::Errors> {
    Project::new(
        Changes::new().write("cueline.toml", format!("scripts = [{file:?}]")).write(file, bytes),
    )
}

fn refusals(file: &str, bytes: impl AsRef<[u8]>) -> Vec<Diagnostic> {
    let errors = load(file, bytes).unwrap_err();
    errors.diagnostics().iter().filter(|found| found.is_error()).cloned().collect()
}

#[test]
fn an_xml_export_plays() {
    let project = load("a.xml", format!("\u{feff}{XML}")).unwrap();
    assert_eq!(project.diagnostics(), []);
    assert_eq!(play(&mut accepting(project), &[]), ["Oda: Oil & <wick>.", "END"]);
}

#[test]
fn an_archive_plays_and_gives_its_media() {
    let members = [
        ("notes.xml", "<notes/>"),
        ("light/a.xml", XML),
        ("light/audio/oil.ogg", "sound"),
        ("../up.ogg", "x"),
    ];
    let mut director: Director = accepting(load("a.cmpkg", archive(&members)).unwrap());
    let line = director.preview("", 1, &mut ()).unwrap().remove(0);
    assert_eq!(director.project().media(line.voice().unwrap()).unwrap().unwrap(), b"sound");
    let [clip] = &Vec::from_iter(director.project().assets())[..] else {
        panic!("one clip is inside")
    };
    assert_eq!((clip.path(), &*clip.bytes().unwrap()), ("light/audio/oil.ogg", &b"sound"[..]));
    assert!(
        ["../up.ogg", "up.ogg", "none.ogg"]
            .iter()
            .all(|path| director.project().media(path).is_none())
    );
    let json = export(&[&[root(&[1]), super::line(1, "Hi.", &[])]]).to_string();
    let project = load("a.cmpkg", archive(&[("a.json", &json)])).unwrap();
    assert_eq!(play(&mut accepting(project), &[]), ["Oda: Hi.", "END"]);
}

#[test]
fn what_is_no_export_says_how_to_make_one() {
    for (file, bytes) in [("a.cmp", vec![0, 1, 255]), ("a.cmpkg", archive(&[("a.cmp", "?")]))] {
        assert!(refusals(file, bytes)[0].help.as_ref().unwrap().contains("export"));
    }
    assert_eq!(refusals("a.cmpkg", "text")[0].code, Code::Unreadable);
    assert_eq!(refusals("a.xml", "<html/>")[0].code, Code::Unsupported);
}

#[test]
fn a_bare_export_has_defaults_and_may_hold_numbers() {
    let bare = r#"{"Assets": {"Conversations": [{"ID": 7, "DialogNodes": [
        {"ID": 0, "IsRoot": true, "OutgoingLinks": [{"DestinationConvoID": 7, "DestinationDialogID": 1, "Filename": null}]},
        {"ID": 1, "Fields": {"Dialogue Text": 42, "Menu Text": null}}]}]}}"#;
    assert_eq!(play(&mut accepting(load("a.json", bare).unwrap()), &[]), ["42", "END"]);
}

#[test]
fn each_structural_fault_has_its_path_and_line() {
    let json = r#"{"Assets": {"Actors": [{"Fields": {}}],
        "Conversations": [{"ID": 1, "DialogNodes": [
            {"ID": 0, "IsRoot": true, "OutgoingLinks": [{"DestinationDialogID": "next"}]},
            {"ID": 1, "ConditionPriority": "Urgent"},
            {"ID": 2, "Fields": []}]}]}}"#;
    let place =
        |found: &Diagnostic| format!("{} {}", found.line, found.message.split(':').next().unwrap());
    let wanted = [
        "1 at Assets.Actors[0]",
        "3 at Assets.Conversations[0].DialogNodes[0].OutgoingLinks[0]",
        "4 at Assets.Conversations[0].DialogNodes[1]",
        "5 at Assets.Conversations[0].DialogNodes[2]",
    ];
    assert_eq!(Vec::from_iter(refusals("a.json", json).iter().map(place)), wanted);
    let xml = XML.replace("<DialogEntry ID=\"2\"", "<DialogEntry ID=\"two\"");
    assert_eq!(place(&refusals("a.xml", xml)[0]), "21 at Assets.Conversations[0].DialogNodes[2]");
    assert_eq!(refusals("a.xml", XML.replace("</Actors>", "</Actor>"))[0].line, 5);
}

#[test]
fn faults_in_the_graph_are_only_warnings() {
    let nodes = [
        root(&[1, 9]),
        line(1, "Hi.", &[]).field("Actor", "8"),
        line(1, "Twin.", &[]),
        silent(2, &[]),
    ];
    let project = project(&nodes);
    let mut codes =
        Vec::from_iter(project.diagnostics().iter().map(|found| found.code.to_string()));
    codes.sort();
    assert_eq!(codes, ["duplicate", "unknown-node", "unknown-speaker", "unreachable"]);
    assert_eq!(play(&mut accepting(project), &[]), ["Hi.", "END"]);
}
