//! Which characters the on-screen keyboard has.

use cueline::{Locale, graphemes};

use crate::canvas::Canvas;
use crate::text::TextStyle;
use crate::theme::Look;

const LATIN: &str = "abcdefghijklmnopqrstuvwxyz'-.";
const ACCENTED: &str = "àáâãäåæąçćčèéêëęěğìíîïıłñńòóôõöøőřśšşßùúûüűýźżž";
const DIGITS: &str = "1234567890-.,'!?&:/_";

/// The pages that come before the Latin ones, for a script.
fn pages_of(script: &str) -> &'static [&'static str] {
    match script {
        "Cyrl" => &["абвгдеёжзийклмнопрстуфхцчшщъыьэюяґєіїўђјљњћџ"],
        "Grek" => &["αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώ"],
        "Hebr" => &["אבגדהוזחטיכךלמםנןסעפףצץקרשת"],
        "Arab" => &["ابتثجحخدذرزسشصضطظعغفقكلمنهويءأإآؤئةىپچژکگی"],
        "Jpan" => &[
            "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをんー",
            "がぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽぁぃぅぇぉゃゅょっ",
            "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲンー",
            "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポァィゥェォャュョッヴ",
        ],
        _ => &[],
    }
}

/// The theme's pages, or else those of the locale, without what the fonts cannot draw. There is at
/// least one page, and none is empty.
pub(super) fn pages(look: &Look, locale: Option<Locale>, canvas: &mut Canvas) -> Vec<Vec<String>> {
    let own = locale.as_ref().and_then(Locale::script).map_or(&[][..], pages_of);
    let written: Vec<&str> = if look.keyboard.pages.is_empty() {
        own.iter().copied().chain([LATIN, DIGITS, ACCENTED]).collect()
    } else {
        look.keyboard.pages.iter().map(String::as_str).collect()
    };
    let style = look.text_style(canvas);
    let drawn = |page: &str| {
        let keys = graphemes(page).filter(|key| !key.trim().is_empty());
        Vec::from_iter(keys.filter(|key| can_draw(key, &style, canvas)).map(str::to_owned))
    };
    let pages = Vec::from_iter(written.into_iter().map(drawn).filter(|page| !page.is_empty()));
    if pages.is_empty() { vec![graphemes(LATIN).map(str::to_owned).collect()] } else { pages }
}

fn can_draw(text: &str, style: &TextStyle, canvas: &mut Canvas) -> bool {
    let known = std::mem::take(&mut canvas.assets.problems);
    canvas.lay_out(&text.into(), style);
    std::mem::replace(&mut canvas.assets.problems, known).unreported.is_empty()
}
