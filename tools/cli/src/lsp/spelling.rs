//! Checks the words that players read against Hunspell dictionaries and the project's word list.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cueline::tools::ide::Analysis;
use cueline::{Code, Diagnostic, Project, Severity, Source};
use spellbook::Dictionary;

/// The project's own words, beside its manifest.
pub(super) const WORD_LIST: &str = "cueline-words.txt";
/// The project's own dictionaries.
const FOLDER: &str = "dictionaries";
const SYSTEM_FOLDERS: [&str; 4] =
    ["/usr/share/hunspell", "/usr/share/myspell", "/usr/local/share/hunspell", "/Library/Spelling"];
/// Longer words are not looked up.
const LONGEST: usize = 100;

/// The dictionaries that have been read, for every thread.
#[derive(Clone, Default)]
pub(super) struct Dictionaries(Arc<Mutex<Loaded>>);

#[derive(Default)]
struct Loaded {
    /// By a project's root and a locale.
    known: HashMap<(PathBuf, String), Option<Arc<Dictionary>>>,
    complaints: Vec<String>,
}

impl Dictionaries {
    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why a locale has no spelling, once for each.
    pub(super) fn take_complaints(&self) -> Vec<String> {
        std::mem::take(&mut self.loaded().complaints)
    }

    pub(super) fn get(&self, root: &Path, locale: &str) -> Option<Arc<Dictionary>> {
        let key = (root.to_owned(), locale.to_owned());
        if let Some(known) = self.loaded().known.get(&key) {
            return known.clone();
        }
        // The lock is not held while a dictionary is read, since the editor's thread takes it too.
        let read = find(root, locale).ok_or_else(|| {
            format!(
                "there is no Hunspell dictionary for it; put an .aff and a .dic file in `{FOLDER}`"
            )
        });
        let (read, mut loaded) = (read.and_then(|path| read_dictionary(&path)), self.loaded());
        loaded.complaints.extend(
            read.as_ref().err().map(|why| format!("Spelling is off for `{locale}`: {why}")),
        );
        loaded.known.entry(key).or_insert(read.ok().map(Arc::new)).clone()
    }
}

/// The `.dic` file of a locale: of its own region, of its language's usual one, or of any.
fn find(root: &Path, locale: &str) -> Option<PathBuf> {
    let named = std::env::var_os("DICPATH").unwrap_or_default();
    let personal = std::env::home_dir().map(|home| home.join("Library/Spelling"));
    let folders =
        [root.join(FOLDER)].into_iter().chain(std::env::split_paths(&named)).chain(personal);
    let folders = folders.chain(SYSTEM_FOLDERS.map(PathBuf::from));
    let files = folders
        .flat_map(|folder| folder.read_dir().into_iter().flatten().flatten())
        .map(|it| it.path());
    let locale = locale.replace('-', "_").to_lowercase();
    let language = locale.split('_').next().unwrap_or_default();
    let usual =
        if language == "en" { "en_us".to_owned() } else { format!("{language}_{language}") };
    let rank = |path: &Path| {
        let name =
            path.file_name()?.to_str()?.strip_suffix(".dic")?.replace('-', "_").to_lowercase();
        let is_related = name.split('_').next() == Some(language);
        [name == locale, name == language, name == usual, is_related].iter().position(|is| *is)
    };
    files
        .filter_map(|path| Some((rank(&path)?, path)))
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, path)| path)
}

fn read_dictionary(dic: &Path) -> Result<Dictionary, String> {
    let read = |path: &Path| {
        let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
        Source::decode(&path.to_string_lossy(), &bytes)
            .map_err(|why| format!("{}: {}", why.file, why.message))
    };
    Dictionary::new(read(&dic.with_extension("aff"))?.text(), read(dic)?.text())
        .map_err(|error| format!("{}: {error}", dic.display()))
}

/// The word list as the editor has it, or else as it is on disk.
fn word_list(project: &Project, root: &Path) -> Option<Result<Source, Diagnostic>> {
    let on_disk = || Some(Source::decode(WORD_LIST, &std::fs::read(root.join(WORD_LIST)).ok()?));
    project.source(WORD_LIST).or_else(on_disk)
}

/// A note for each word of these files that is in no dictionary. Its subject is the word.
pub(super) fn check(
    project: &Project,
    root: &Path,
    files: &[String],
    dictionaries: &Dictionaries,
) -> Vec<Diagnostic> {
    let (analysis, list) = (Analysis::new(project), word_list(project, root).transpose());
    let mut found = Vec::from_iter(list.as_ref().err().cloned());
    let listed = list.iter().flatten().flat_map(|source| source.text().lines());
    let listed =
        listed.filter(|line| !line.trim_start().starts_with('#')).flat_map(str::split_whitespace);
    let plain = |word: &str| word.replace('’', "'");
    let own: HashSet<_> = listed
        .map(str::to_owned)
        .chain(analysis.speaker_words())
        .map(|it| plain(&it).to_lowercase())
        .collect();
    for prose in files.iter().flat_map(|file| analysis.prose(file)) {
        let Some(dictionary) = dictionaries.get(root, &prose.locale) else { continue };
        for (word, at) in prose.words.iter().filter(|(word, _)| word.len() <= LONGEST) {
            let (plain, lower) = (plain(word), plain(word).to_lowercase());
            if !(own.contains(&lower)
                || own.contains(lower.trim_end_matches("'s"))
                || dictionary.check(&plain))
            {
                let message = format!("`{word}` is not in the dictionary for `{}`", prose.locale);
                found.push(
                    Diagnostic::new(Severity::Note, Code::Spelling, "", message)
                        .at(at)
                        .with_subject(word),
                );
            }
        }
    }
    found
}

/// The likeliest few words that a misspelt one of this file was meant as.
pub(super) fn suggestions(
    project: &Project,
    root: &Path,
    file: &str,
    word: &str,
    dictionaries: &Dictionaries,
) -> Vec<String> {
    const MOST: usize = 5;
    let mut proses = Analysis::new(project).prose(file).into_iter();
    let prose = proses.find(|prose| prose.words.iter().any(|(own, _)| own == word));
    let mut words = Vec::new();
    if let Some(dictionary) = prose.and_then(|prose| dictionaries.get(root, &prose.locale)) {
        dictionary.suggest(word, &mut words);
    }
    words.truncate(MOST);
    words
}

/// Adds a word at the end of the project's list, which keeps its encoding and line ends.
pub(super) fn add_word(root: &Path, word: &str) -> Result<(), String> {
    let (path, why) = (root.join(WORD_LIST), |problem: Diagnostic| problem.message);
    let old = std::fs::read(&path).ok();
    let bytes = old.as_deref().unwrap_or_default();
    let (style, source) = (
        cueline::TextFile::decode(WORD_LIST, bytes).map_err(why)?,
        Source::decode(WORD_LIST, bytes).map_err(why)?,
    );
    let text: String = source.text().lines().chain([word]).flat_map(|line| [line, "\n"]).collect();
    cueline::tools::write_over(&path, old.as_deref(), &style.encode(&text))
        .map_err(|error| error.to_string())
}
