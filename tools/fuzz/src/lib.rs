//! Fuzz targets. Each takes any bytes, and panics only if Cueline does or breaks a promise.

mod drawing;
mod player;
mod readers;
mod scripts;

/// Tries one input.
pub type Target = fn(&[u8]);

/// Each target, by the name of its folders in `seeds` and `findings`.
pub const TARGETS: [(&str, Target); 16] = [
    ("compact", scripts::compact),
    ("yarn", scripts::yarn),
    ("canonical", scripts::canonical),
    ("talks", scripts::talks),
    ("chatmapper", scripts::chatmapper),
    ("playing", scripts::playing),
    ("tools", scripts::tools),
    ("expressions", readers::expressions),
    ("plans", readers::plans),
    ("tables", readers::tables),
    ("saves", readers::saves),
    ("projects", readers::projects),
    ("markup", drawing::markup),
    ("themes", drawing::themes),
    ("formulas", drawing::formulas),
    ("bitmap-fonts", drawing::bitmap_fonts),
];

/// The story that plans, tables, saves and themes are tried on.
const STORY: &str = include_str!("../seeds/compact/lock.dlg");

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    /// Runs each input in a folder, and returns how many there were.
    fn replay(folder: &str, (name, target): (&str, super::Target)) -> usize {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name);
        let inputs = fs::read_dir(folder).into_iter().flatten().map(|file| file.unwrap().path());
        inputs
            .inspect(|it| println!("{}", it.display()))
            .map(|it| target(&fs::read(it).unwrap()))
            .count()
    }

    #[test]
    fn each_target_passes_its_seeds() {
        for target in super::TARGETS {
            assert!(replay("seeds", target) > 0, "{} has no seed", target.0);
        }
    }

    #[test]
    fn what_fuzzing_found_stays_fixed() {
        assert!(super::TARGETS.map(|target| replay("findings", target)).iter().sum::<usize>() > 0);
    }
}
