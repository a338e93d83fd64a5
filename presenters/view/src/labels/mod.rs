//! Labels: the game's own text, such as a title, a tooltip, a sign or a damage number.

mod shown;

use std::time::Duration;

use cueline::Value;
pub(crate) use shown::ShownLabel;

use crate::actors::Someone;
use crate::math::{Rect, Vec2};
use crate::{Who, Words};

/// Text of the game's own, with all that a line has: the theme's fonts, outline, sprites, tags and
/// effects, and live reload. [`Labels::add`] shows it. Lengths are in the theme's units.
///
/// ```
/// # use std::time::Duration;
/// # use cueline_view::{Label, math::vec2};
/// let title = Label::new("[wave]Emberfall[/wave]").style("title").anchored(vec2(0.5, 0.2));
/// let hit = Label::new("-12").over("rat").drifting(vec2(0.0, -20.0)).lasting(Duration::from_secs(1));
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Label {
    words: Words,
    style: Option<String>,
    over: Option<Someone>,
    anchor: Vec2,
    pivot: Vec2,
    offset: Vec2,
    drift: Vec2,
    width: Option<f32>,
    lifetime: Option<Duration>,
    is_typed: bool,
    is_framed: bool,
    is_on_top: bool,
}

impl Label {
    /// A label at the top left corner, in the style of the theme's lines.
    pub fn new(words: impl Into<Words>) -> Self {
        Self { words: words.into(), ..Self::default() }
    }

    /// Gives the label the look of the theme's `[styles.NAME]`.
    pub fn style(self, name: &str) -> Self {
        Self { style: Some(name.to_owned()), ..self }
    }

    /// Puts the label at a share of the surface's size: `0, 0` is in the top left corner, and
    /// `0.5, 1` is in the middle of the bottom edge.
    pub fn anchored(self, share: Vec2) -> Self {
        Self { anchor: share, pivot: share, over: None, ..self }
    }

    /// Stands the label on the point where an [actor](crate::Actors) is, at the actor's depth and
    /// scale. It follows them, and is hidden while they are not in the scene.
    pub fn over<'w>(self, who: impl Into<Who<'w>>) -> Self {
        Self { over: Some(who.into().into()), pivot: Vec2::new(0.5, 1.0), ..self }
    }

    /// Moves the label from its anchor or its actor. An anchored label stays on the surface.
    pub fn at(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Has the label move by so much each second, unless the player wants reduced motion.
    pub fn drifting(self, drift: Vec2) -> Self {
        Self { drift, ..self }
    }

    /// Wraps the text at this width. Without it, text wraps at the width of the surface.
    pub fn wrapped(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Has the label vanish after this time.
    pub fn lasting(self, time: Duration) -> Self {
        Self { lifetime: Some(time), ..self }
    }

    /// Types the text at its style's pace. Without it, all of the text appears at once.
    pub fn typed(self) -> Self {
        Self { is_typed: true, ..self }
    }

    /// Puts the text on a plate, with the colours of its style's box and the padding of its bubble.
    pub fn framed(self) -> Self {
        Self { is_framed: true, ..self }
    }

    /// Shows the label over conversations and the backlog, as for a tooltip. Others are under them.
    pub fn on_top(self) -> Self {
        Self { is_on_top: true, ..self }
    }
}

/// Names a label for as long as it is shown. After that, calls with this id do nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LabelId(u64);

/// The [labels](Label) that a presenter shows. They are not part of a save.
#[derive(Debug, Default)]
pub struct Labels {
    pub(crate) shown: Vec<ShownLabel>,
    count: u64,
}

impl Labels {
    /// Shows a label, until its time is up or it is removed.
    pub fn add(&mut self, label: Label) -> LabelId {
        self.count += 1;
        self.shown.push(ShownLabel::new(LabelId(self.count), label));
        LabelId(self.count)
    }

    /// Gives a label other words. The same words again cost no layout.
    pub fn set_words(&mut self, id: LabelId, words: impl Into<Words>) {
        let words = words.into();
        if let Some(shown) = self.find_mut(id).filter(|shown| shown.label.words != words) {
            shown.label.words = words;
            shown.type_again();
        }
    }

    /// Changes the value of one `{hole}`. Call it each frame: the same value again costs nothing.
    pub fn set_value(&mut self, id: LabelId, name: &str, value: impl Into<Value>) {
        if let Some(shown) = self.find_mut(id)
            && shown.label.words.set_value(name, value.into())
        {
            shown.invalidate();
        }
    }

    /// Moves a label, as [`Label::at`] does.
    pub fn move_to(&mut self, id: LabelId, offset: Vec2) {
        if let Some(shown) = self.find_mut(id) {
            shown.label.offset = offset;
        }
    }

    /// Has a label vanish in the way that its style says, and then removes it.
    pub fn vanish(&mut self, id: LabelId) {
        if let Some(shown) = self.find_mut(id) {
            shown.label.lifetime = Some(shown.label.lifetime.unwrap_or(shown.age).min(shown.age));
        }
    }

    /// Removes a label at once.
    pub fn remove(&mut self, id: LabelId) {
        self.shown.retain(|shown| shown.id != id);
    }

    /// Whether a label is still shown.
    pub fn contains(&self, id: LabelId) -> bool {
        self.find(id).is_some()
    }

    /// What a label covered when it was last painted, in the theme's units.
    pub fn area(&self, id: LabelId) -> Option<Rect> {
        self.find(id)?.area()
    }

    /// The newest label that was painted at a point in the theme's units, such as
    /// [`Presenter::pointer`](crate::Presenter::pointer).
    pub fn label_at(&self, point: Vec2) -> Option<LabelId> {
        let is_hit = |shown: &&ShownLabel| shown.area().is_some_and(|area| area.contains(point));
        self.shown.iter().rfind(is_hit).map(|shown| shown.id)
    }

    /// The index of a label's grapheme that was painted at a point in the theme's units.
    pub fn grapheme_at(&self, id: LabelId, point: Vec2) -> Option<usize> {
        self.find(id)?.grapheme_at(point)
    }

    fn find(&self, id: LabelId) -> Option<&ShownLabel> {
        self.shown.iter().find(|shown| shown.id == id)
    }

    fn find_mut(&mut self, id: LabelId) -> Option<&mut ShownLabel> {
        self.shown.iter_mut().find(|shown| shown.id == id)
    }
}
