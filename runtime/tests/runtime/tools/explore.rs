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

#[cfg(feature = "any-lua")]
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

fn explored_within(budget: u64, files: &[(&str, &str)]) -> (Project, Exploration) {
    let (project, mut options) = (project(files), Exploring::default());
    options.budget = budget;
    let found = explored_with(&project, &options);
    (project, found)
}

/// A menu of thirty switches, which has too many routes for any search that does not aim.
fn switches() -> String {
    let declared = (0..30).map(|n| format!("declare s{n} = false\n"));
    let options = (0..30).map(|n| format!("? Flip {n} -> hub\n    set s{n} = not s{n}\n"));
    declared.chain([":: hub\n".to_owned()]).chain(options).chain(["? Leave\n".into()]).collect()
}

#[test]
fn the_search_aims_through_conditions_counters_answers_and_other_conversations() {
    let pattern = (0..30).map(|n| format!("{}s{n}", if n % 3 == 0 { "not " } else { "" }));
    let vault = format!(
        "declare nerve = 0\n:: door\nset word = ask \"Word?\"\n\
        ? Try it #once:ever\n    -> inside if: {} and nerve >= 7 and word == \"eel\" and visited(\"gym/top\")\n\
        ? Go\n:: inside\nGold.",
        pattern.collect::<Vec<_>>().join(" and ")
    );
    let gym = ":: top\n? Lift #once\n    set nerve += 1\n? Rest";
    let (project, found) = explored_within(
        600,
        &[("panel.dlg", &switches()), ("vault.dlg", &vault), ("gym.dlg", gym)],
    );
    assert_eq!(findings(&found), [""; 0]);
    assert!(found.endings.iter().all(|ending| replayed(&ending.route, &project).is_empty()));
}

#[test]
fn each_call_of_a_function_has_its_own_value_and_the_route_says_which() {
    let wanted =
        (0..12).map(|n| format!("{}has(\"item {n}\")", if n % 2 == 0 { "not " } else { "" }));
    let script =
        format!(":: top\n-> won if: {}\n:: won\nWon.", Vec::from_iter(wanted).join(" and "));
    let manifest = "functions.has = \"(string) -> bool\"";
    let (project, found) = explored(&[("s.dlg", &script), ("cueline.toml", manifest)]);
    assert_eq!((findings(&found), found.lines.reached), (vec![], 1));
    let route = &found.endings[1].route;
    assert!(options(route, &project).starts_with("--start s --stub has(\"item 1\")=true --stub"));
    assert_eq!(replayed(route, &project), []);
}

#[test]
fn a_counter_that_rises_and_falls_is_finished_unless_going_further_might_matter() {
    let shop = "declare coins = 0\ndeclare bought = 0\n:: top\n? Work -> top\n    set coins += 1\n\
        ? Shop -> shop\n:: shop\n? Buy if: coins >= 3 -> shop\n    set coins -= 3\n    set bought += 1\n? Go";
    let (_, found) = explored(&[("s.dlg", shop)]);
    assert_eq!((findings(&found), found.coverage), (vec![], Coverage::Complete));
    let spree = shop.replace("? Shop -> shop", "? Shop -> shop\n    set bought = 0")
        + "\n? Boast if: bought >= 9\n    Nine!";
    assert_eq!(findings(&explored_within(5000, &[("s.dlg", &spree)]).1), [""; 0]);
    let drain = "declare fuel = 90\n:: top\nset fuel -= 1\n? On if: fuel > 0 -> top\n? Up if: fuel < 1\n    set fuel += 1";
    assert_eq!(findings(&explored(&[("s.dlg", drain)]).1), [""; 0]);
}

#[test]
fn what_is_missed_for_want_of_a_start_or_a_variable_is_said_once() {
    let script = "declare night = false\ndeclare rank = 0\ndeclare told = false\n:: top\n\
        if: night\n    Dark.\n    set told = true\nif: rank > 2\n    Sir.\nif: told\n    As I said.\n\
        ? Sleep if: night\n    Zz.\n? Go\n:: bark\nOi.\n-> more\n:: more\nYou.\n:: shout\nHey.";
    let (_, found) = explored(&[("s.dlg", script)]);
    assert_eq!(
        Vec::from_iter(found.findings.iter().map(|it| it.diagnostic.message.as_str())),
        [
            "no script sets `night` or `rank`, so 4 lines are not reached",
            "no start leads to `s/bark` or `s/shout`, so 3 lines are not reached"
        ]
    );
    let manifest = "entries = [\"top\", \"bark\", \"shout\"]\n[variables]\nnight = \"bool\"\nrank = \"number\"";
    assert_eq!(findings(&explored(&[("s.dlg", script), ("cueline.toml", manifest)]).1), [""; 0]);
}

#[test]
fn a_function_inside_a_computed_variable_is_tried() {
    let yarn = "title: Start\n---\n<<declare $rich = purse() > 10>>\n<<if $rich>>\nRich.\n<<else>>\nPoor.\n<<endif>>\n===";
    assert_eq!(findings(&explored(&[("a.yarn", yarn)]).1), [""; 0]);
}

#[test]
fn the_search_stops_at_its_memory() {
    let all = Vec::from_iter((0..30).map(|n| format!("s{n}"))).join(" or ");
    let project = project(&[("s.dlg", &format!("{}? Look if: {all}", switches()))]);
    let mut options = Exploring::default();
    options.memory = 200_000;
    let mut found = None;
    let used = allocation_counter::measure(|| found = Some(explored_with(&project, &options)));
    assert_eq!(found.unwrap().limit, Some(tools::Limit::Memory));
    assert!(used.bytes_max < 400_000, "{}", used.bytes_max);
}
