//! Finds the nodes and steps that nothing leads to.

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::script::Starts;
use crate::project::Project;
use crate::story::{OpKind, Position};
use crate::tools::flow::{self, Way};

const ALL_WAYS: [Way; 3] = [Way::Onward, Way::Call, Way::Default];

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let story = project.story();
    let mut starts = flow::entrances(&flow::starts(project), story);
    starts.extend(super::BrokenFiles::of(project, project.diagnostics()).may_lead_to());
    let played = flow::reachable(starts, &ALL_WAYS, story);
    let live = flow::reachable(story.entrances().collect(), &ALL_WAYS, story);
    let is_content = |at: &Position| {
        !matches!(
            story.op(*at).kind,
            OpKind::Return | OpKind::Goto(_) | OpKind::End | OpKind::Unwind
        )
    };
    for node in story.entrances() {
        let (head, mut ops) =
            (&story.node_op(node).head, story.node_op(node).ops.clone().map(|op| node.with(op)));
        // A graph's own reader reports its entries, and its conversations may be there only to be linked into.
        if story.unit(node).head.rules.starts == Starts::Conversations {
            if !head.is_entry && !played.contains(&node) && !is_linked_into(node, &played, story) {
                found.push(unreachable(
                    node,
                    head.title.as_ref().unwrap_or(&head.id.name),
                    project,
                ));
            }
        } else if !played.contains(&node) {
            let is_content = ops.any(|at| at != node && is_content(&at));
            if is_content || !story.unit(node).head.rules.has_declaration_nodes {
                found.push(unreachable(
                    node,
                    head.group.as_ref().unwrap_or(&head.id.name),
                    project,
                ));
            }
        } else if let Some(dead) = ops.filter(is_content).find(|at| !live.contains(at)) {
            let message = "play never gets to this step, since it always leaves before";
            found.push(story.diagnostic(Severity::Warning, Code::Unreachable, dead, message));
        }
    }
}

/// Whether play comes to any entry of a conversation. They are the nodes that follow it.
fn is_linked_into(
    conversation: Position,
    played: &flow::Steps,
    story: &crate::story::Story,
) -> bool {
    let unit = story.unit(conversation);
    let later = &unit.entrances[unit.entrances.partition_point(|op| *op <= conversation.op)..];
    later
        .iter()
        .take_while(|op| unit.node(**op).head.is_entry)
        .any(|op| played.contains(&conversation.with(*op)))
}

fn unreachable(node: Position, name: &str, project: &Project) -> Diagnostic {
    let story = project.story();
    story
        .diagnostic(
            super::severity_of_unused(story.unit(node), project),
            Code::Unreachable,
            node,
            format!("nothing leads to `{name}`"),
        )
        .with_help("if the game starts it, list it among the `entries` in cueline.toml")
}
