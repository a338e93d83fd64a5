//! The view's actors, placed through macroquad's cameras.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::TransparentWrapper;
use macroquad::camera::Camera;
use macroquad::math::{Rect, Vec2, Vec3, vec2};

use crate::Who;

/// The point over each actor's head that a bubble's tail points at. It dereferences to the
/// [view's actors](cueline_view::Actors).
///
/// ```
/// # fn frame(dialogue: &mut cueline_presenters::Dialogue) {
/// // Oda's lines are now in a bubble that points here.
/// dialogue.presenter_mut().actors_mut().place("oda", macroquad::math::vec2(320.0, 200.0));
/// # }
/// ```
#[derive(Default, TransparentWrapper)]
#[repr(transparent)]
pub struct Actors(cueline_view::Actors);

impl Actors {
    /// Says where someone is, in the window's logical pixels. Call it whenever they or the camera move.
    pub fn place<'a>(&mut self, who: impl Into<Who<'a>>, at: Vec2) {
        self.0.place(who, at);
    }

    /// Says where someone is in the world. `shown_in` is the part of the window that the camera's
    /// picture fills: all of it, its viewport, or where its render target is drawn. Give `shown_in`
    /// a negative height, from its bottom edge, if the target is drawn flipped.
    pub fn place_in_world<'a>(
        &mut self,
        who: impl Into<Who<'a>>,
        at: impl Into<Vec3>,
        camera: &dyn Camera,
        shown_in: Rect,
    ) {
        self.place(who, project(at.into(), camera, shown_in));
    }

    /// Says where someone is as [`place_in_world`](Self::place_in_world) does, and has their bubbles
    /// and labels live in the world too. One of the theme's units is `unit` long there, so they scale
    /// with the camera, and [`Dialogue::draw_world`](crate::Dialogue::draw_world) draws them at `depth`.
    ///
    /// Someone behind a 3D camera is out of the scene.
    pub fn place_at_depth<'a>(
        &mut self,
        who: impl Into<Who<'a>>,
        at: impl Into<Vec3>,
        camera: &dyn Camera,
        shown_in: Rect,
        depth: f32,
        unit: f32,
    ) {
        let (at, matrix) = (at.into(), camera.matrix());
        let distance = matrix.row(3).dot(at.extend(1.0));
        if distance > 0.0 {
            let pixels = matrix.row(0).truncate().length() / distance * shown_in.w.abs() / 2.0;
            self.0.place_at_depth(who, project(at, camera, shown_in), depth, unit * pixels);
        } else {
            self.remove(who);
        }
    }

    /// Says that someone has left the scene. A bubble of theirs stays where they last were.
    pub fn remove<'a>(&mut self, who: impl Into<Who<'a>>) {
        self.0.remove(who);
    }
}

/// The place in the window of a point of the world.
fn project(at: Vec3, camera: &dyn Camera, shown_in: Rect) -> Vec2 {
    let clip = camera.matrix().project_point3(at);
    // A texture's first row is at the bottom of clip space, and a window's at the top.
    let down = if camera.render_pass().is_some() { clip.y } else { -clip.y };
    shown_in.point() + (vec2(clip.x, down) + 1.0) / 2.0 * shown_in.size()
}

impl Deref for Actors {
    type Target = cueline_view::Actors;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Actors {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl fmt::Debug for Actors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
