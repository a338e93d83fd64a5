//! A shared library in memory, checked to be whole. The system's loader crashes on one that is cut short.

use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

use cueline::Failure;
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol};

pub(super) struct Image {
    pub(super) bytes: Vec<u8>,
    pub(super) hash: u64,
}

impl Image {
    pub(super) fn read(file: &Path) -> Result<Self, Failure> {
        let bytes = std::fs::read(file)?;
        check(&bytes).map_err(|why| format!("this is no whole library: {why}"))?;
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        Ok(Self { hash: hasher.finish(), bytes })
    }
}

fn check(bytes: &[u8]) -> Result<(), Failure> {
    let fault = |error: object::Error| error.to_string();
    let library = object::File::parse(bytes).map_err(fault)?;
    library.segments().try_for_each(|segment| segment.data().map(drop)).map_err(fault)?;
    library.sections().try_for_each(|section| section.data().map(drop)).map_err(fault)?;
    // MinGW ends a DLL with the names of its symbols, which are in no section.
    if library.format() == object::BinaryFormat::Pe {
        library.symbols().try_for_each(|symbol| symbol.name_bytes().map(drop)).map_err(fault)?;
    }
    // A linker may size its file first and fill it in later, which leaves zeros.
    let mut code = library.sections().filter(|section| section.kind() == object::SectionKind::Text);
    let is_written = |code: &[u8]| code.iter().any(|byte| *byte != 0);
    if code.any(|section| section.data().is_ok_and(is_written)) {
        Ok(())
    } else {
        Err("it has no code".into())
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} bytes)", self.bytes.len())
    }
}
