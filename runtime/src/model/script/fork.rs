//! Forks: menus, `if`, variants, saliency groups and the links of a graph are all one of these.

use super::{LineStep, Logic, Named, Step, StepKind, Text};
use crate::base::source::Span;
use crate::base::time::Micros;
use crate::base::value::Fields;

#[derive(Debug)]
pub(crate) struct Fork {
    pub(crate) rule: Rule,
    pub(crate) branches: Vec<Branch>,
    pub(crate) menu: Option<Box<MenuHints>>,
}

impl Fork {
    pub(crate) fn new(rule: Rule, mut branches: Vec<Branch>) -> Self {
        // A whole script's forks are held at once before it is compiled, and a branch is large.
        branches.shrink_to_fit();
        Self { rule, branches, menu: None }
    }

    pub(crate) fn menu(branches: Vec<Branch>, hints: MenuHints) -> Self {
        Self { menu: Some(Box::new(hints)), ..Self::new(Rule::Menu, branches) }
    }

    pub(crate) fn at(self, span: Span) -> Step {
        StepKind::Fork(Box::new(self)).at(span)
    }
}

/// How a fork picks among the branches that are open. With none open, play goes on after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The player picks.
    Menu,
    /// The first. Later conditions are not tested.
    First,
    /// The first that is [spoken](Role::Spoken); if there is none, the player picks.
    SpokenFirst {
        /// Whether a node that several links reach is a candidate once for each.
        repeats: bool,
    },
    /// The saliency strategy picks.
    Saliency,
    /// The least often taken, and of those the first.
    Cycle,
    /// The least often taken, and of those any.
    Shuffle,
}

/// What a menu shows and does, apart from its options.
#[derive(Debug, Default)]
pub(crate) struct MenuHints {
    /// Its hints are the menu's. Its text may be empty.
    pub(crate) prompt: LineStep,
    pub(crate) timeout: Option<Micros>,
    /// Whether the game is told of it when nothing is enabled. It never waits then.
    pub(crate) is_shown_empty: bool,
    /// Whether an option's condition must still hold when it is chosen.
    pub(crate) rechecks: bool,
}

#[derive(Debug)]
pub(crate) struct Branch {
    pub(crate) gate: Gate,
    pub(crate) body: Body,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Body {
    /// After these, play goes on after the fork.
    Steps(Vec<Step>),
    /// The branch is that node, and has the node's gate. Of its own, only a priority counts.
    Link(Named),
}

/// When a branch is open, and how a menu shows it.
#[derive(Debug, Default)]
pub(crate) struct Gate {
    pub(crate) label: Option<Box<Text>>,
    pub(crate) condition: Option<Logic>,
    pub(crate) otherwise: Otherwise,
    pub(crate) once: Option<Once>,
    /// Of the open siblings, only those with the highest stay. None is 0.
    pub(crate) priority: Option<i32>,
    /// How specific it is, for saliency.
    pub(crate) complexity: i32,
    pub(crate) role: Role,
    /// Whether it is chosen when the menu's time runs out.
    pub(crate) is_default: bool,
    pub(crate) meta: Fields,
}

impl Gate {
    /// Adds what its condition and its once flag are worth to its complexity.
    pub(crate) fn score(&mut self) {
        let condition = match &self.condition {
            Some(Logic::Expr(expr)) => expr.complexity() as i32,
            other => i32::from(other.is_some()),
        };
        self.complexity += condition + i32::from(self.once.is_some());
    }
}

/// What becomes of a branch whose condition is false.
#[derive(Debug, Default)]
pub(crate) enum Otherwise {
    #[default]
    Hide,
    /// It is shown but cannot be chosen, perhaps with a reason.
    Disable(Option<Box<Text>>),
    /// Its own links take its place.
    PassThrough,
}

/// For how long a branch stays spent once it is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Once {
    PerConversation,
    Ever,
    /// For ever, and it then counts as a false condition instead of being hidden.
    AsCondition,
}

/// What a node is to a fork that links to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is taken without asking.
    #[default]
    Spoken,
    /// It is offered, unless it is the only one.
    Offered,
    /// It is offered even alone.
    Forced,
    /// Its own links take its place, and carry its actions with them.
    Group,
}
