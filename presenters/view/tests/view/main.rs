//! The view, as one test binary. None of it needs a display.

mod answers;
mod backlog;
mod barks;
mod bubbles;
mod check;
mod columns;
mod cutscenes;
mod damage;
mod effects;
mod frame;
mod game;
mod input;
mod inspector;
mod labels;
mod layout;
mod looks;
mod mirroring;
mod parts;
mod pictures;
mod portraits;
mod scripts;
mod settings;
mod sound;
mod stage;
mod surface;
mod theme;
