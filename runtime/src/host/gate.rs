//! Whether a branch or a node is open, going by its condition and its once flag.

use super::Host;
use crate::base::effort;
use crate::base::key::Key;
use crate::model::script::{Once, Otherwise};
use crate::story::{Destination, Position};

/// What becomes of a branch or a node at a fork.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GateStatus {
    Open,
    Disabled,
    Hidden,
    PassedThrough,
}

impl Host<'_> {
    /// The status of the gate at `at`. `spent` has the options that are spent for this conversation.
    pub(crate) fn gate_status(&mut self, at: Position, spent: &[Key]) -> GateStatus {
        effort::spend(1);
        let op = self.story.op(at);
        let Some(gate) = op.gate() else { return GateStatus::Hidden };
        let was_taken = || self.services.state.counts(op.key).displayed > 0;
        let is_fresh = match gate.once {
            Some(Once::PerConversation) if spent.contains(&op.key) => return GateStatus::Hidden,
            Some(Once::Ever) if was_taken() => return GateStatus::Hidden,
            Some(Once::AsCondition) => !was_taken(),
            _ => true,
        };
        let holds = gate.condition.as_ref().is_none_or(|condition| self.holds(at, condition));
        match &gate.otherwise {
            _ if holds && is_fresh => GateStatus::Open,
            Otherwise::Hide => GateStatus::Hidden,
            Otherwise::Disable(_) => GateStatus::Disabled,
            Otherwise::PassThrough => GateStatus::PassedThrough,
        }
    }

    /// Whether a node, or any member of a group, is open.
    pub(crate) fn has_content(&mut self, to: Destination<'_>) -> bool {
        to.nodes().iter().any(|at| self.gate_status(*at, &[]) == GateStatus::Open)
    }
}
