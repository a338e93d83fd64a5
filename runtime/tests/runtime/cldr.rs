//! Locales by CLDR: likely scripts, direction, the fallback chain, plurals and numbers.

use cueline::{Direction, Input, Locale, PSEUDO_LOCALE};

use crate::locales::po;
use crate::rig::Rig;
use crate::support::changes;

fn tag(locale: Option<Locale>) -> String {
    locale.map(String::from).unwrap_or_default()
}

#[test]
fn a_tag_gets_its_likely_script_region_and_direction() {
    for (written, whole, direction) in [
        ("en", "en-Latn-US", Direction::LeftToRight),
        ("zh_hk", "zh-Hant-HK", Direction::LeftToRight),
        ("sr-ME", "sr-Latn-ME", Direction::LeftToRight),
        ("iw", "he-Hebr-IL", Direction::RightToLeft),
        ("pa-PK", "pa-Arab-PK", Direction::RightToLeft),
        ("ckb", "ckb-Arab-IQ", Direction::RightToLeft),
        ("dv", "dv-Thaa-MV", Direction::RightToLeft),
        ("ar-Latn-EG", "ar-Latn-EG", Direction::LeftToRight),
        ("qaa", "qaa", Direction::LeftToRight),
    ] {
        let locale = Locale::parse(written).unwrap();
        assert_eq!((locale.to_string().as_str(), locale.direction()), (whole, direction));
    }
    assert_eq!(["", "und", "Old Norse", PSEUDO_LOCALE].map(Locale::parse), [None; 4]);
}

#[test]
fn each_text_has_the_locale_that_its_words_are_in() {
    let script = ":: a\nOK #line:ok\nFog. #line:fog\n? Row #line:row\n? Fly\n";
    let table = po(&[("ok", "OK"), ("row", "לחתור")]);
    let files = [("a.dlg", script), ("locales/he.po", &table), ("cueline.toml", "locale = 'de'")];
    let mut rig = Rig::of(changes(&files));
    let shown = |rig: &Rig| tag(rig.view().line().unwrap().0.text().locale());
    rig.start();
    assert_eq!([shown(&rig), tag(rig.director.locale_info())], ["de-Latn-DE"; 2]);

    rig.director.set_locale(Some("he"));
    assert_eq!(rig.run(0), "now OK");
    assert_eq!([shown(&rig), tag(rig.director.locale_info())], ["he-Hebr-IL"; 2]);
    rig.press(Input::Leave);
    assert_eq!(shown(&rig), "de-Latn-DE");
    rig.press(Input::Leave);
    let options = rig.view().menu().unwrap().0.options.iter();
    assert_eq!(
        Vec::from_iter(options.map(|it| tag(it.text.locale()))),
        ["he-Hebr-IL", "de-Latn-DE"]
    );
}

#[test]
fn a_source_whose_locale_is_not_stated_has_none() {
    let rig = Rig::on("שלום");
    assert_eq!(
        [rig.director.locale_info(), rig.view().line().unwrap().0.text().locale()],
        [None; 2]
    );
}

#[test]
fn plurals_follow_the_language_whatever_its_script() {
    let form = |locale: &str, n: i32| {
        let mut rig = Rig::on("Hi.");
        rig.director.set_locale(Some(locale));
        let markup = "[plural={n} one=one few=few other=other/]";
        rig.director.parse_markup(markup, &[("n", n.into())]).0.to_string()
    };
    for locale in ["sr-Latn", "sr-ME", "bs-Cyrl", "uz-Cyrl", "az-Cyrl", "tl", "iw", "pa-PK"] {
        assert_eq!(form(locale, 1), "one", "{locale}");
    }
    assert_eq!(form("sr_Latn_RS", 23), "few");
    assert_eq!(["pt", "pt-BR", "pt-PT"].map(|it| form(it, 0)), ["one", "one", "other"]);
}
