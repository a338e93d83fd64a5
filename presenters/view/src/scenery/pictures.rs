//! Staging's decoded pictures. A story has far more of them than fit in memory, so it keeps the latest.

use crate::assets::{Assets, Picture, PictureId};

/// The bytes of pixels beyond which pictures that are off stage are dropped.
const BUDGET: usize = 96 << 20;

struct Held {
    /// The paths of its layers, from back to front.
    layers: Vec<String>,
    /// `None` if no layer can be read, which has been reported.
    id: Option<PictureId>,
    bytes: usize,
    /// The frame in which it was last shown.
    shown: u64,
}

#[derive(Default)]
pub(super) struct Pictures {
    held: Vec<Held>,
    frame: u64,
}

impl Pictures {
    /// The picture that these layers make. They are flattened, so that a figure that fades does
    /// not show its body through its face.
    pub(super) fn get(&mut self, layers: &[String], assets: &mut Assets) -> Option<PictureId> {
        if let Some(held) = self.held.iter_mut().find(|held| held.layers == layers) {
            held.shown = self.frame;
            return held.id;
        }
        let picture = layers.iter().filter_map(|path| assets.decode(path)).reduce(Picture::under);
        let bytes = picture.as_ref().map_or(0, |picture| size_of_val(&*picture.pixels));
        let id = picture.map(|picture| assets.hold(picture.bled()));
        self.held.push(Held { layers: layers.to_vec(), id, bytes, shown: self.frame });
        id
    }

    /// Drops the pictures that were shown longest ago, until the rest are within the budget.
    pub(super) fn end_frame(&mut self, assets: &mut Assets) {
        while self.held.iter().map(|held| held.bytes).sum::<usize>() > BUDGET
            && let Some(oldest) = (0..self.held.len()).min_by_key(|it| self.held[*it].shown)
            && self.held[oldest].shown < self.frame
        {
            self.held.swap_remove(oldest).id.into_iter().for_each(|id| assets.release(id));
        }
        self.frame += 1;
    }

    pub(super) fn clear(&mut self, assets: &mut Assets) {
        self.held.drain(..).filter_map(|held| held.id).for_each(|id| assets.release(id));
    }
}
