//! What play does when logic fails.

use super::Host;
use crate::base::diagnostic::{Code, Severity};
use crate::model::expr::Fault;
use crate::story::FileSpan;

/// What play does when logic fails. The failure is always reported.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OnFailure {
    /// When a condition fails, as when its function returns an error.
    pub condition: FailedCondition,
    /// When a `set`, a script or a command fails, or an answer does not fit its variable.
    pub step: FailedStep,
}

/// What comes of a condition that fails.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailedCondition {
    /// It counts as true, so that a mistake hides no content.
    #[default]
    True,
    /// It counts as false.
    False,
    /// Its conversation is stopped. Outside a conversation it counts as false.
    Stop,
}

/// What comes of a step that fails.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailedStep {
    /// Play goes on with the next step.
    #[default]
    GoOn,
    /// Its conversation is stopped, and no later step runs.
    Stop,
}

impl Host<'_> {
    /// Reports a condition that failed, and returns what it counts as.
    pub(super) fn fail_condition(&mut self, fault: Fault, at: FileSpan) -> bool {
        let is_playing = self.conversation.is_some() || self.services.rehearsal.is_some();
        let policy = self.services.on_failure.condition;
        match policy {
            FailedCondition::True => self.fail(fault, at, "the condition counts as true"),
            FailedCondition::Stop if is_playing => self.stop_on(fault, at),
            _ => self.fail(fault, at, "the condition counts as false"),
        }
        policy == FailedCondition::True
    }

    /// Reports a step that failed. `instead` is what happens if play goes on.
    pub(crate) fn fail_step(&mut self, fault: Fault, at: FileSpan, instead: &str) {
        match self.services.on_failure.step {
            FailedStep::GoOn => self.fail(fault, at, instead),
            FailedStep::Stop => self.stop_on(fault, at),
        }
    }

    /// Reports a command that failed, or that nothing handles.
    pub(super) fn fail_command(&mut self, code: Code, at: FileSpan, message: String) {
        match self.services.on_failure.step {
            FailedStep::GoOn => self.warn(code, at, message),
            FailedStep::Stop => self.stop_on(Fault::coded(code, message), at),
        }
    }

    fn stop_on(&mut self, fault: Fault, at: FileSpan) {
        let at = FileSpan { span: fault.span.unwrap_or(at.span), ..at };
        let message = format!("{}; the conversation is stopped", fault.message);
        self.report_at(Severity::Error, fault.code, at, message);
        self.services.must_stop = true;
    }
}
