//! The cursor. Every case in `tests/cases` also holds it to what a conversation does.

use cueline::{Bindings, Director, EventKind, Input, Line, Next, Phase, Project, Stage};

use crate::support::{accepting, brief, changes};

fn said(line: &Line) -> String {
    format!("{:?} {}", line.speaker().map(|speaker| speaker.name()), line.text().as_str())
}

fn by_conversation(director: &mut Director, start: &str, answers: &[&str]) -> Vec<String> {
    let (mut told, mut answers) = (Vec::new(), answers.iter());
    if director.play(start, &mut ()).is_err() {
        return vec!["refused".into()];
    }
    loop {
        told.extend(director.step(&mut ()).filter_map(|event| match event.kind {
            EventKind::Line(line) => Some(said(&line)),
            EventKind::Menu(menu) if menu.options.iter().any(|it| it.enabled) => {
                let options = menu.options.iter().map(|it| (it.text.as_str(), it.enabled));
                Some(format!("{} {:?}", said(&menu.prompt), Vec::from_iter(options)))
            }
            EventKind::Question(question) => Some(said(&question.prompt)),
            EventKind::Command(command) => Some(command.to_string()),
            EventKind::Diagnostic(problem) => Some(brief(&problem)),
            _ => None,
        }));
        let input = match director.view(Stage::MAIN).map(|view| view.phase()) {
            Some(Phase::Revealed) => Some(Input::Advance),
            Some(Phase::Choosing) => answers.next().map(|it| Input::Choose(row(it))),
            Some(Phase::Asking) => answers.next().map(|it| Input::Answer((*it).into())),
            Some(_) => continue,
            None => None,
        };
        let Some(input) = input else { return told };
        director.input(Stage::MAIN, input);
    }
}

fn row(answer: &str) -> usize {
    answer.parse::<usize>().unwrap() - 1
}

fn by_cursor(director: &mut Director, start: &str, answers: &[&str]) -> Vec<String> {
    let (mut told, mut answers, mut game) = (Vec::new(), answers.iter(), ());
    let Ok(mut cursor) = director.cursor(start, &mut game) else { return vec!["refused".into()] };
    let said = |line: cueline::CursorLine<'_>| format!("{:?} {}", line.speaker, line.text);
    loop {
        match cursor.step() {
            Next::Line(line) => told.push(said(line)),
            Next::Menu(menu) => {
                let options = Vec::from_iter(menu.options().map(|it| (it.text, it.enabled)));
                told.push(format!("{} {options:?}", said(menu.prompt())));
                if !answers.any(|answer| cursor.choose(row(answer))) {
                    return told;
                }
            }
            Next::Question(prompt) => {
                told.push(said(prompt));
                let Some(answer) = answers.next() else { return told };
                assert!(cursor.answer(answer));
            }
            Next::Command(command) => told.push(command.to_string()),
            Next::Problem(problem) => told.push(brief(&problem)),
            _ => return told,
        }
    }
}

/// How a cursor's play differs from a conversation's, in what it tells or in the variables that it leaves.
pub(crate) fn difference(
    [one, other]: &mut [Director; 2],
    start: &str,
    answers: &[&str],
) -> Option<String> {
    let state = |director: &mut Director| {
        let names =
            Vec::from_iter(director.story().variable_names().into_iter().map(str::to_owned));
        Vec::from_iter(
            names.iter().map(|name| format!("{:?}", director.variables(&mut ()).get(name))),
        )
    };
    let wanted = (by_conversation(one, start, answers), state(one));
    let got = (by_cursor(other, start, answers), state(other));
    (got != wanted).then(|| format!("a conversation gave\n{wanted:?}\nand a cursor\n{got:?}"))
}

#[test]
fn it_translates_and_leaves_the_directors_own_events_waiting() {
    let script =
        "@ oda Oda\n:: a\ndeclare n = 1\noda: [b]{n}[/b] boats. #line:x\nset n += 1\ndo ring\n";
    let table = "msgctxt \"x\"\nmsgid \"[b]{n}[/b] boats.\"\nmsgstr \"{n} Boote.\"\n";
    let project = Project::new(changes(&[("a.dlg", script), ("locales/de.po", table)])).unwrap();
    let mut director: Director = accepting(project);
    director.variables(&mut ()).set("n", 5).unwrap();
    assert_eq!(by_cursor(&mut director, "a", &[]), ["Some(\"Oda\") 5 boats.", "ring"]);
    director.set_locale(Some("de"));
    assert_eq!(by_cursor(&mut director, "a", &[]), ["Some(\"Oda\") 6 Boote.", "ring"]);
    let waiting = Vec::from_iter(director.step(&mut ()).map(|event| event.kind));
    assert!(
        matches!(&waiting[..], [EventKind::VariableChanged { value, .. }] if *value == 5.into())
    );
}

#[test]
fn its_commands_reach_the_game_and_a_plain_line_allocates_nothing() {
    let script = ":: a\ndeclare n = 1\ndo ring\n-> b\n:: b\nFog.\n[wave]Boat[/wave] {n}.\n-> b\n";
    let mut director = Director::new(Project::new(changes(&[("a.dlg", script)])).unwrap());
    director.bind(Bindings::new().fallback_command(|rings: &mut u32, _| *rings += 1));
    let mut rings = 0;
    let mut cursor = director.cursor("a", &mut rings).unwrap();
    (0..10).for_each(|_| _ = cursor.step());
    let counted = allocation_counter::measure(|| {
        (0..100).for_each(|_| assert!(matches!(cursor.step(), Next::Line(_))));
    });
    drop(cursor);
    assert_eq!((counted.count_total, rings), (0, 1));
}
