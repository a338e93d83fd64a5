//! Plays the music and the ambience that staging asks for.

use cueline::staging::{self, Art, Staging};
use cueline::{Asset, Project};

use super::{Channel, LoopingSound, Sounds};

/// The loops of staging's tracks.
#[derive(Default)]
pub(super) struct StagedLoops {
    art: Option<Art>,
    playing: Vec<Playing>,
    /// The project's sounds as they were last reloaded.
    files: Vec<Asset>,
}

struct Playing {
    channel: staging::Channel,
    name: String,
    /// `None` while the project lacks the file, which `check` reports.
    sound: Option<(Asset, LoopingSound)>,
}

impl StagedLoops {
    /// A track whose file has changed or has just arrived starts afresh. The others play on.
    pub(super) fn reload(&mut self, project: &Project) {
        self.art = Art::of(project);
        self.files = self.art.iter().flat_map(|_| project.assets()).collect();
        let mut playing = std::mem::take(&mut self.playing);
        playing.retain(|it| it.sound.as_ref().map(|it| &it.0) == self.file(it.channel, &it.name));
        self.playing = playing;
    }

    fn file(&self, channel: staging::Channel, name: &str) -> Option<&Asset> {
        let path = self.art.as_ref()?.sound(channel, name).ok()?;
        self.files.iter().find(|asset| asset.path() == path)
    }

    pub(super) fn follow(&mut self, staging: Option<&Staging>, sounds: &mut Sounds) {
        let tracks = || staging.into_iter().flat_map(Staging::tracks);
        self.playing.retain(|own| tracks().any(|it| (it.0, it.1) == (own.channel, &own.name)));
        for (channel, name, volume) in tracks() {
            match self.playing.iter_mut().find(|own| own.channel == channel && own.name == name) {
                Some(own) => own.sound.iter_mut().for_each(|(_, sound)| sound.set_volume(volume)),
                None => {
                    let is_music = channel == staging::Channel::Music;
                    let output = if is_music { Channel::Music } else { Channel::Ambience };
                    let start =
                        |it: &Asset| (it.clone(), sounds.start_loop(output, "", it.path(), volume));
                    let sound = self.file(channel, name).map(start);
                    self.playing.push(Playing { channel, name: name.to_owned(), sound });
                }
            }
        }
    }
}
