//! JPEG pictures, as cameras and paint programs save them.

use cueline::{Changes, Project};
use cueline_view::{Screenshot, check};

use crate::stage::{STILL, Scene};

/// 32 by 8: a red half, then a blue half.
const PLAIN: &[u8] = include_bytes!("jpeg/plain.jpg");

/// The size, and which of red, green and blue are bright in the first and the last pixel.
fn corners(bytes: &[u8]) -> ([usize; 2], [[bool; 3]; 2]) {
    let Screenshot { size, pixels, .. } = Screenshot::from_png(bytes).unwrap();
    assert!(pixels.iter().all(|pixel| pixel[3] == u8::MAX));
    (size, [0, pixels.len() - 1].map(|at| [0, 1, 2].map(|channel| pixels[at][channel] > 200)))
}

const RED: [bool; 3] = [true, false, false];
const BLUE: [bool; 3] = [false, false, true];

#[test]
fn each_kind_decodes() {
    for bytes in [PLAIN, include_bytes!("jpeg/progressive.jpg"), include_bytes!("jpeg/cmyk.jpg")] {
        assert_eq!(corners(bytes), ([32, 8], [RED, BLUE]));
    }
    assert_eq!(corners(include_bytes!("jpeg/grey.jpg")), ([32, 8], [[false; 3]; 2]));
}

#[test]
fn a_photograph_is_turned_as_its_camera_says() {
    for (orientation, expected) in
        [(3, ([32, 8], [BLUE, RED])), (6, ([8, 32], [RED, BLUE])), (8, ([8, 32], [BLUE, RED]))]
    {
        let exif = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let bytes = [&PLAIN[..2], exif, &[orientation, 0, 0, 0, 0, 0, 0], &PLAIN[2..]].concat();
        assert_eq!(corners(&bytes), expected);
    }
}

#[test]
fn a_portrait_may_be_one() {
    let files = Changes::new().write("portraits/ida.JPG", PLAIN);
    let mut scene = Scene::unstarted(files, "ida: Hi. #portrait:ida", STILL);
    scene.press(|_| {});
    assert_eq!(scene.problems(), [""; 0]);
    assert!(scene.pixels(0xfe0000).is_some());
}

#[test]
fn one_that_is_cut_anywhere_is_reported() {
    let problems = |bytes: &[u8]| {
        let files = Changes::new().write("a.dlg", ":: a\nHi.").write("a.jpg", bytes);
        check::damaged_assets(&Project::new(files).unwrap()).len()
    };
    assert_eq!(problems(PLAIN), 0);
    assert!((0..PLAIN.len()).all(|length| problems(&PLAIN[..length]) == 1));
}
