//! The check that the foreign formats share: a save at any line plays on as if there were none.

use cueline::{Director, Input, Phase, Project, Save, Stage};

use crate::support::{accepting, describe};

/// Plays `start` to its end. With `is_interrupted`, a new director takes over through a save at
/// every line, menu and question, and must first show that again.
fn played(project: &Project, start: &str, answers: &[&str], is_interrupted: bool) -> Vec<String> {
    let mut director: Director = accepting(project.clone());
    director.set_seed(11);
    director.play(start, &mut ()).unwrap();
    let (mut lines, mut answers) = (Vec::new(), answers.iter());
    loop {
        lines.extend(director.step(&mut ()).filter_map(|event| describe(&event.kind)));
        let input = match director.view(Stage::MAIN).map(|view| view.phase()) {
            Some(Phase::Revealed) => Input::Advance,
            Some(Phase::Choosing) => {
                Input::Choose(answers.next().unwrap().parse::<usize>().unwrap() - 1)
            }
            Some(Phase::Asking) => Input::Answer((*answers.next().unwrap()).into()),
            Some(_) => continue,
            None => break,
        };
        if is_interrupted {
            let save = Save::from_json("save", director.save().to_json().as_bytes()).unwrap();
            director = accepting(project.clone());
            assert_eq!(director.restore(&save), []);
            let again: Vec<_> =
                director.step(&mut ()).filter_map(|it| describe(&it.kind)).collect();
            assert_eq!(again, lines[lines.len() - 1..]);
        }
        director.input(Stage::MAIN, input);
    }
    assert_eq!(answers.next(), None, "{lines:#?}");
    lines.push(format!("{:?}", director.variables(&mut ()).all()));
    lines
}

/// Asserts that saving and resuming at every line equals playing on, and returns the transcript.
pub(crate) fn at_every_line(project: &Project, start: &str, answers: &[&str]) -> Vec<String> {
    let straight = played(project, start, answers, false);
    assert_eq!(played(project, start, answers, true), straight);
    assert!(!straight.iter().any(|line| line.starts_with("warning[")), "{straight:#?}");
    straight
}
