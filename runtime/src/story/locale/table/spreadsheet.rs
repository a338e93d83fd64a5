//! What a spreadsheet leaves in a cell whose text it took for something else, in any language.

/// The error values that have no `!`, `?` or `/` to know them by.
const BARE_ERRORS: [&str; 6] =
    ["#NV", "#YOK", "#HIÁNYZIK", "#NENÍ_K_DISPOZICI", "#NEDOSTUPNÝ", "#GETTING_DATA"];

/// True and false, as Excel and LibreOffice write them.
const BOOLEANS: &str = "TRUE FALSE WAHR FALSCH VRAI FAUX VERDADERO FALSO VERO VERDADEIRO WAAR ONWAAR \
    SANT FALSKT SANN USANN SAND FALSK TOSI EPÄTOSI PRAWDA FAŁSZ PRAVDA NEPRAVDA IGAZ HAMIS DOĞRU YANLIŞ \
    ИСТИНА ЛОЖЬ ІСТИНА ХИБНІСТЬ ΑΛΗΘΕΣ ΨΕΥΔΕΣ CERT FALS";

/// Whether a cell holds a formula's error, such as `#NAME?`, `#¡VALOR!`, `#Н/Д` or `Fehler:502`.
pub(super) fn is_error(cell: &str) -> bool {
    let cell = cell.trim();
    if let Some(word) = cell.strip_prefix('#') {
        let is_shouted = word.contains(char::is_alphabetic) && !word.contains(char::is_lowercase);
        let is_marked = word.ends_with(['!', '?', ';']) || word.contains('/');
        return is_shouted && is_marked && !word.contains(' ') || BARE_ERRORS.contains(&cell);
    }
    // LibreOffice numbers the rest from 501.
    cell.split_once(':').is_some_and(|(word, number)| {
        word.trim_end().chars().all(char::is_alphabetic)
            && number.parse().is_ok_and(|number: u16| (501..=540).contains(&number))
    })
}

/// Whether a cell holds a word such as `True` that was taken for a truth value.
pub(super) fn is_boolean(cell: &str) -> bool {
    BOOLEANS.split_whitespace().any(|word| word == cell.trim())
}
