//! The samples in the pages on the foreign formats and on testing.
//!
//! A fence names its file, as in `yarn "quay.yarn"`, and the files of a page are one project.

use std::path::Path;

use cueline::{Plan, Project};

use crate::support::{accepting, changes};

#[test]
fn each_page_is_a_project_without_warnings_that_passes_its_plans() {
    for name in ["yarn.md", "talks.md", "chatmapper.md", "testing.md"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name);
        let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let fences = page.split("\n```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap());
        let files: Vec<_> = fences
            .filter(|(kind, _)| !["rust", "sh", "text"].contains(kind))
            .map(|(kind, text)| (kind.split('"').nth(1).expect("a sample needs a name"), text))
            .collect();
        let project = Project::new(changes(&files)).unwrap();
        assert_eq!(project.diagnostics(), [], "{name}");
        let plans = Vec::from_iter(files.iter().filter(|(file, _)| file.ends_with(".testplan")));
        assert!(!plans.is_empty(), "{name} has no plan");
        for (file, text) in plans {
            let plan = Plan::parse(file, text.as_bytes()).unwrap();
            plan.run(&mut accepting(project.clone()), &mut ()).unwrap();
        }
    }
}
