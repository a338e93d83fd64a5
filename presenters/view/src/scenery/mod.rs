//! Paints what is on stage: backdrops, figures and the fade, all behind the dialogue.

mod pictures;
mod placeholder;

use std::any::Any;

use cueline::staging::{Art, Figure, Pose, Staging};
use cueline::{Color, Director, Plugin, Project, Stage, Voice};
use pictures::Pictures;

use crate::canvas::Transform;
use crate::math::{Rect, Vec2, vec2};
use crate::panel::PanelContext;
use crate::{Canvas, TextBlock};

/// The seconds from one opening of a talking mouth to the next.
const SYLLABLE: f32 = 0.2;
/// How far down a figure its chin is taken to be, as a share of its height.
const CHIN: f32 = 0.42;
/// How many backdrops and faces it remembers the files of.
const MOST_APPEARANCES: usize = 128;

/// What a backdrop, or a figure with one face, comes to.
struct Appearance {
    subject: Subject,
    layers: Vec<String>,
    /// Names the file that is missing, if one is.
    label: Option<TextBlock>,
}

enum Subject {
    Backdrop(String),
    Figure { figure: Figure, is_mouth_open: bool },
}

#[derive(Default)]
pub(crate) struct Scenery {
    /// `None` unless the project has staging.
    pub(crate) art: Option<Art>,
    appearances: Vec<Appearance>,
    pictures: Pictures,
    /// The seconds for which the speaker's mouth has been moving. `None` while it is still.
    talking: Option<f32>,
}

impl Scenery {
    pub(crate) fn reload(&mut self, project: &Project, has_new_assets: bool, canvas: &mut Canvas) {
        self.art = Art::of(project);
        self.invalidate();
        if has_new_assets || self.art.is_none() {
            self.pictures.clear(&mut canvas.assets);
        }
    }

    /// Has labels laid out again.
    pub(crate) fn invalidate(&mut self) {
        self.appearances.clear();
    }

    /// Moves the speaker's mouth for as long as their clip plays, or else while their words appear.
    pub(crate) fn elapse<G: Any>(&mut self, director: &Director<G>, seconds: f32, is_still: bool) {
        let is_talking = director.plugin::<Staging>().zip(director.view(Stage::MAIN)).is_some_and(
            |(staging, view)| {
                let has_clip = |voice: &Voice| !voice.hold(view.id()).is_zero();
                view.controls().is_running()
                    && (director.plugin().is_some_and(has_clip)
                        || staging.poses().any(|pose| pose.is_talking))
            },
        );
        self.talking =
            (is_talking && !is_still).then(|| self.talking.map_or(0.0, |it| it + seconds));
    }

    /// Tells bubbles where the figures' chins are.
    pub(crate) fn place_chins(staging: Option<&Staging>, context: &mut PanelContext) {
        let area = context.shown_in;
        let chins = staging.into_iter().flat_map(Staging::poses).map(|pose| {
            let (feet, height) = stance(&pose, area.size());
            (&*pose.figure.name, area.point() + feet - vec2(0.0, height * (1.0 - CHIN)))
        });
        context.actors.set_staged(chins);
    }

    pub(crate) fn paint(&mut self, staging: &Staging, canvas: &mut Canvas) {
        if self.appearances.len() > MOST_APPEARANCES {
            self.invalidate();
        }
        let size = canvas.viewport().size;
        let (screen, shake) =
            (Rect::new(0.0, 0.0, size.x, size.y), Vec2::from(staging.shake()) * size.y);
        for (name, opacity) in staging.backdrops() {
            let start = canvas.mark();
            self.paint_backdrop(name, screen, canvas);
            // It grows by as much as it moves, so that a shake never bares an edge.
            let scale = 1.0 + 2.0 * (shake.abs() / size).max_element();
            canvas.transform(start, Transform { pivot: size / 2.0, scale, offset: shake, opacity });
        }
        for pose in staging.poses() {
            let start = canvas.mark();
            self.paint_figure(&pose, canvas);
            let offset = shake + vec2(0.0, shake.y.abs());
            canvas.transform(start, Transform { offset, opacity: pose.opacity, ..Transform::NONE });
        }
        if staging.fade().0[3] > 0 {
            canvas.fill(screen, 0.0, staging.fade());
        }
        self.pictures.end_frame(&mut canvas.assets);
    }

    /// Paints a backdrop as small as covers the screen.
    fn paint_backdrop(&mut self, name: &str, screen: Rect, canvas: &mut Canvas) {
        let Some(art) = &self.art else { return };
        let is_it = |it: &Subject| matches!(it, Subject::Backdrop(own) if own == name);
        let appearance = find_or_add(&mut self.appearances, is_it, || {
            let file = art.backdrop(name);
            Appearance {
                subject: Subject::Backdrop(name.to_owned()),
                layers: file.iter().map(|path| (*path).to_owned()).collect(),
                label: file.err().map(|path| placeholder::label(&path, canvas)),
            }
        });
        match self.pictures.get(&appearance.layers, &mut canvas.assets) {
            Some(id) => {
                let extent = canvas.assets.pictures[id as usize].extent();
                let size = extent * (screen.size() / extent).max_element();
                let corner = screen.center() - size / 2.0;
                let area = Rect::new(corner.x, corner.y, size.x, size.y);
                canvas.tinted_picture(id, area, Color::rgb(0xffffff));
            }
            None => placeholder::paint_backdrop(screen, placeholder::color_of(name), canvas),
        }
        if let Some(label) = &mut appearance.label {
            placeholder::paint_label(label, screen.size() * vec2(0.5, 0.11), canvas);
        }
    }

    fn paint_figure(&mut self, pose: &Pose<'_>, canvas: &mut Canvas) {
        let (Some(art), figure) = (&self.art, pose.figure) else { return };
        let is_open =
            pose.is_speaker && self.talking.is_some_and(|it| it % SYLLABLE < SYLLABLE / 2.0);
        let is_it = |it: &Subject| match it {
            Subject::Figure { figure: own, is_mouth_open } => {
                own == figure && *is_mouth_open == is_open
            }
            Subject::Backdrop(_) => false,
        };
        let appearance = find_or_add(&mut self.appearances, is_it, || {
            let layers = Vec::from_iter(art.layers(figure, is_open).into_iter().map(str::to_owned));
            let mut faces = figure.expression.iter().chain(&figure.face).map(String::as_str);
            let face = faces.find(|face| !art.has_face(&figure.name, face));
            let path = art.usual_figure_path(&figure.name, face);
            let label =
                (face.is_some() || layers.is_empty()).then(|| placeholder::label(&path, canvas));
            let subject = Subject::Figure { figure: figure.clone(), is_mouth_open: is_open };
            Appearance { subject, layers, label }
        });
        let (feet, height) = stance(pose, canvas.viewport().size);
        let standing = |size: Vec2, canvas: &Canvas| {
            let corner = canvas.snap_point(feet - size * vec2(0.5, 1.0));
            Rect::new(corner.x, corner.y, size.x, canvas.snap(feet.y) - corner.y)
        };
        match self.pictures.get(&appearance.layers, &mut canvas.assets) {
            Some(id) => {
                let extent = canvas.assets.pictures[id as usize].extent();
                let zoom = canvas.zoom_to_fit(extent, vec2(f32::INFINITY, height));
                let tint = placeholder::shaded(Color::rgb(0xffffff), pose.brightness);
                canvas.tinted_picture(id, standing(extent * zoom, canvas), tint);
            }
            None => {
                let area = standing(vec2(placeholder::FIGURE_WIDTH, 1.0) * height, canvas);
                let color =
                    placeholder::shaded(placeholder::color_of(&figure.name), pose.brightness);
                placeholder::paint_figure(area, color, is_open, canvas);
            }
        }
        if let Some(label) = &mut appearance.label {
            placeholder::paint_label(label, feet - vec2(0.0, height * 0.52), canvas);
        }
    }
}

/// Where a figure's feet are on a screen of this size, and its height. On an upright screen figures
/// go by the width, so that two still fit side by side.
fn stance(pose: &Pose<'_>, screen: Vec2) -> (Vec2, f32) {
    (Vec2::from(pose.at) * screen, pose.height * screen.y.min(screen.x * 1.25))
}

fn find_or_add(
    appearances: &mut Vec<Appearance>,
    is_it: impl Fn(&Subject) -> bool,
    make: impl FnOnce() -> Appearance,
) -> &mut Appearance {
    let index = appearances.iter().position(|it| is_it(&it.subject)).unwrap_or_else(|| {
        appearances.push(make());
        appearances.len() - 1
    });
    &mut appearances[index]
}
