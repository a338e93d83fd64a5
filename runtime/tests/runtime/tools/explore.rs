//! Exploring: each kind of finding, the routes to them, and what the search says of itself.

use std::ops::ControlFlow;

use cueline::tools::{self, Coverage, Exploration, Exploring, Route};
use cueline::{Code, Plan, Project};

use super::{EXPORT, project};
use crate::support::{accepting, brief};

fn explored_with(project: &Project, options: &Exploring) -> Exploration {
    tools::explore(project, options, |_| ControlFlow::Continue(())).unwrap()
}

fn explored(files: &[(&str, &str)]) -> (Project, Exploration) {
    let project = project(files);
    let found = explored_with(&project, &Exploring::default());
    (project, found)
}

fn findings(found: &Exploration) -> Vec<String> {
    found.findings.iter().map(|it| brief(&it.diagnostic)).collect()
}

fn options(route: &Option<Route>, project: &Project) -> String {
    route.as_ref().unwrap().invocation(project).unwrap().join(" ")
}

/// Runs a route's plan, and returns the codes of what went wrong.
fn replayed(route: &Option<Route>, project: &Project) -> Vec<Code> {
    let plan = Plan::parse("route", route.as_ref().unwrap().plan(project).as_bytes()).unwrap();
    let mut director = accepting(project.clone());
    tools::stand_in(&mut director, &mut ());
    plan.run(&mut director, &mut ())
        .err()
        .map_or(Vec::new(), |it| it.diagnostics().iter().map(|it| it.code).collect())
}

#[test]
fn a_silent_loop_behind_three_choices_is_found_with_its_route() {
    let script = ":: top\n? Out\n? In\n    ? Down\n        ? Back\n        ? Wait\n        ? On -> a\n    ? Up\n:: a\n-> b\n:: b\n-> a";
    let (project, found) = explored(&[("s.dlg", script)]);
    let [finding] = &found.findings[..] else { panic!("{:?}", findings(&found)) };
    assert!(
        finding.diagnostic.code == Code::SilentLoop && (9..=12).contains(&finding.diagnostic.line)
    );
    assert_eq!(options(&finding.route, &project), "--start s --choose 2,1,3");
    assert_eq!(replayed(&finding.route, &project), [Code::Plan, Code::SilentLoop]);
}

#[test]
fn lines_options_and_endings_that_no_route_reaches_are_found() {
    let script = "declare coins = 2\n:: top\n? Work #once -> top\n    set coins += 1\n? Buy if: coins > 3 #disabled -> rich\n? Leave\nBye.\n\
        :: rich\nA boat.\nAnd oars.";
    let mut options = Exploring::default();
    // A second visit would earn another coin.
    let project = project(&[("s.dlg", &script.replace("#once", "#once:ever"))]);
    let found = explored_with(&project, &options);
    assert_eq!(
        findings(&found),
        [
            "warning[never-enabled] s.dlg:5",
            "warning[not-reached] s.dlg:8",
            "warning[not-reached] s.dlg:9"
        ]
    );
    assert_eq!(
        (found.lines.reached, found.lines.total, found.options.reached, found.coverage),
        (1, 3, 2, Coverage::Complete)
    );
    assert_eq!(
        Vec::from_iter(found.endings.iter().map(|it| (it.node.as_str(), it.route.is_some()))),
        [("s/top", true), ("s/rich", false)]
    );
    assert_eq!(
        self::options(&found.findings[0].route, &project),
        "--start s --policy first --max-events 1"
    );
    options.variables.push(("coins".into(), 9.into()));
    assert_eq!(findings(&explored_with(&project, &options)), [""; 0]);
    assert_eq!(findings(&explored(&[("s.dlg", script)]).1), [""; 0]);
}

#[test]
fn a_loop_that_depends_on_the_state_has_no_way_out() {
    let script = "declare key = true\n:: top\n? Drop the key\n    set key = false\n? Keep it\n-> cell\n\
        :: cell\n? Pace -> cell\n? Shout -> cell\n? Unlock if: key";
    let (project, found) = explored(&[("s.dlg", script)]);
    assert_eq!(findings(&found), ["warning[no-way-out] s.dlg:8"]);
    assert_eq!(options(&found.findings[0].route, &project), "--start s --choose 1");
    let (project, found) = explored(&[("s.dlg", ":: top\nRound.\nAnd round.\n-> top")]);
    assert_eq!(findings(&found), ["warning[no-way-out] s.dlg:2"]);
    assert!(options(&found.findings[0].route, &project).ends_with("--max-events 3"));
}

#[test]
fn a_loop_that_chance_or_the_game_ends_is_none() {
    let (_, found) = explored(&[("s.dlg", ":: top\n? Roll\n-> top if: dice(6) < 6\nSix.")]);
    assert_eq!((findings(&found), found.coverage), (vec![], Coverage::Sampled));
    let (_, found) = explored(&[("s.dlg", ":: top\n? Knock\n-> top if: not is_home()\nYes?")]);
    assert_eq!((findings(&found), found.coverage), (vec![], Coverage::Complete));
}

#[test]
fn an_error_in_play_comes_with_what_the_game_must_provide() {
    let script = ":: top\n? No\n? Yes if: has_item(\"map\") and gold >= 30\n    set x = number(\"many\")\n    ? On";
    let manifest = "functions.has_item = \"(string) -> bool\"\nvariables.gold = \"number\"";
    let (project, found) = explored(&[("s.dlg", script), ("cueline.toml", manifest)]);
    assert_eq!(findings(&found), ["error[logic] s.dlg:4"]);
    assert_eq!(
        options(&found.findings[0].route, &project),
        "--start s --stub has_item=true --set gold=30 --choose 2"
    );
    assert_eq!(replayed(&found.findings[0].route, &project), [Code::Plan, Code::Logic]);
    assert!(
        found.assumptions[1].starts_with("`has_item` returns false or true"),
        "{:?}",
        found.assumptions
    );
}

#[test]
fn what_takes_two_conversations_and_a_password_comes_as_a_plan() {
    let files = [
        (
            "a.dlg",
            ":: door\nset word = ask \"Word?\"\n-> inside if: word == \"eel\" and visited(\"b/inn\")\n:: inside\nIn.",
        ),
        ("b.dlg", ":: inn\nThe word is eel."),
    ];
    let (project, found) = explored(&files);
    assert_eq!((findings(&found), found.coverage), (vec![], Coverage::Complete));
    let route = &found.endings.iter().find(|it| it.node == "a/inside").unwrap().route;
    assert_eq!(route.as_ref().unwrap().invocation(&project), None);
    assert!(route.as_ref().unwrap().plan(&project).ends_with("answer: `eel`\nline: `In.`\nstop\n"));
    assert_eq!(replayed(route, &project), []);
}

#[test]
fn counters_variants_and_visits_are_searched_to_the_end() {
    let script = "declare n = 0\ndeclare score = 0\n:: top\nset n += 1\nset score = score * 2 + 1\ncycle:\n    A {score}.\n    B.\n    C.\n\
        if: n == 40\n    Forty.\nif: visited_count(\"top\") > 5\n    Again?\n? More -> top\n? Stop";
    let (project, found) = explored(&[("s.dlg", script)]);
    assert_eq!((findings(&found), found.coverage), (vec![], Coverage::Complete));
    assert!(found.endings.iter().all(|ending| replayed(&ending.route, &project).is_empty()));
}

#[test]
fn a_search_that_is_stopped_says_so_and_finds_no_false_loop() {
    let project = project(&[(
        "s.dlg",
        "declare n = 0\n:: top\nset n += 1\n? More -> top\n? Stop if: n * n > 1000000",
    )]);
    let mut options = Exploring::default();
    options.budget = 50;
    let found = explored_with(&project, &options);
    assert_eq!((found.coverage, found.moves), (Coverage::Unfinished, 50));
    assert!(
        found
            .findings
            .iter()
            .all(|it| it.diagnostic.message.starts_with("no route that was played"))
    );
    let watched = tools::explore(&project, &options, |it| {
        if it.moves < 7 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(watched.unwrap().moves, 7);
}

#[test]
fn the_far_end_of_a_story_with_too_many_routes_is_reached() {
    let scene = |n| format!("? Yes\n    set f{n} = true\n? No\n    set f{n} = false\nScene {n}.\n");
    let recall = |n| format!("if: f{n}\n    You said yes to {n}.\n");
    let script = format!(
        ":: top\n{}{}",
        (0..40).map(scene).collect::<String>(),
        (0..40).map(recall).collect::<String>()
    );
    let mut options = Exploring::default();
    options.budget = 3000;
    let found = explored_with(&project(&[("s.dlg", &script)]), &options);
    assert_eq!(
        (found.lines.reached, found.lines.total, found.coverage),
        (80, 80, Coverage::Unfinished)
    );
}

#[cfg(feature = "lua")]
#[test]
fn yarn_and_graphs_are_explored_alike() {
    let yarn = "title: Start\n---\n-> Ask <<once>>\n    <<set $asked to true>>\n-> Go\n<<if $asked and not $asked>>\n    Never.\n<<endif>>\n===";
    assert_eq!(findings(&explored(&[("a.yarn", yarn)]).1), ["warning[not-reached] a.yarn:7"]);
    let (_, found) = explored(&[("a.json", EXPORT)]);
    assert_eq!(
        (findings(&found), found.lines.reached, found.coverage),
        (vec![], 4, Coverage::Complete)
    );
}
