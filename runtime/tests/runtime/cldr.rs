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

#[cfg(feature = "plurals")]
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

/// What a line reads in `locale`, where each of `tables` translates it to the table's own name.
fn found(tables: &[&str], locale: &str) -> String {
    let files = tables.iter().fold(changes(&[("a.dlg", ":: a\nen #line:x\n")]), |files, name| {
        files.write(&format!("locales/{name}.po"), po(&[("x", name)]))
    });
    let mut rig = Rig::of(files);
    rig.director.set_locale(Some(locale));
    rig.start();
    assert_eq!(rig.director.story().check_locale(locale).is_ok(), rig.line() != "en", "{locale}");
    rig.line()
}

#[test]
fn a_locale_falls_back_as_cldr_says() {
    let cases: [(&[&str], &[&str], &str); 13] = [
        (&["zh", "zh-TW"], &["zh-Hant-TW", "zh-Hant", "zh_HK", "zh-MO"], "zh-TW"),
        (&["zh-Hans", "zh-Hant"], &["zh-CN", "zh", "zh-SG"], "zh-Hans"),
        (&["es", "es-419"], &["es-MX", "es-US"], "es-419"),
        (&["es", "es-419"], &["es-ES"], "es"),
        (&["pt", "pt-PT"], &["pt-AO"], "pt-PT"),
        (&["de-DE"], &["de", "de-AT"], "de-DE"),
        (&["no"], &["nb", "nb-NO"], "no"),
        (&["he"], &["iw", "iw_IL"], "he"),
        (&["tl"], &["fil-PH"], "tl"),
        (&["sr", "sr-Latn"], &["sr-ME", "sh"], "sr-Latn"),
        (&["de", "de-x-du", "de-formal"], &["de-x-du-kind"], "de-x-du"),
        (&["zh"], &["zh-TW"], "zh"),
        (&["de"], &["nl", "Old Norse", ""], "en"),
    ];
    for (tables, locales, wanted) in cases {
        locales.iter().for_each(|it| assert_eq!(found(tables, it), wanted, "{it} in {tables:?}"));
    }
}

#[test]
fn a_tag_finds_its_own_table_before_any_other_spelling() {
    let tables = [
        "zh",
        "zh-CN",
        "zh-Hans",
        "zh-Hant",
        "zh-TW",
        "zh-Hant-TW",
        "he",
        "iw",
        "no",
        "nb",
        "pt",
        "pt_BR",
        "en-US",
        "de",
        "de-easy",
        "de-formal",
        "de-x-du",
        "qaa",
        "sh",
        "sr-Latn",
        "xx-1",
    ];
    tables.iter().for_each(|name| assert_eq!(found(&tables, name), *name));
}

#[test]
fn a_translation_mixes_no_scripts_but_shares_fonts_and_clips() {
    let line = |locale: &str, manifest: &str| {
        let files = changes(&[
            ("a.dlg", ":: a\nFog. #line:fog\n"),
            ("cueline.toml", manifest),
            ("locales/zh.po", &po(&[("fog", "雾")])),
            ("locales/de.po", &po(&[("fog", "Nebel.")])),
            ("voices/zh/fog.ogg", ""),
        ]);
        let mut rig = Rig::of(files.write(&format!("locales/{locale}.po"), ""));
        rig.director.set_locale(Some(locale));
        rig.start();
        (rig.line(), rig.view().line().unwrap().0.voice().is_some())
    };
    assert_eq!(line("zh-TW", ""), ("Fog.".into(), true));
    assert_eq!(line("zh-TW", "locales.zh-TW.fallback = 'zh'"), ("雾".into(), true));
    assert_eq!(line("de-easy", "").0, "Nebel.");
}

#[cfg(feature = "yarn")]
#[test]
fn numbers_are_written_the_locales_way_only_if_the_project_asks() {
    let plural = "[plural value={$n} other=\"% x\"/]";
    let scripts = [
        ("a.dlg", format!("declare n = 0\n:: a\n{{$n}} {{string($n)}} {plural}\n")),
        (
            "a.yarn",
            format!("title: Start\n---\n<<declare $n = 0>>\n{{$n}} {{string($n)}} {plural}\n==="),
        ),
    ];
    for (locale, numbers, wanted) in [
        ("de", "plain", "123456.5"),
        ("de", "locale", "123.456,5"),
        ("fr", "locale", "123\u{202F}456,5"),
        ("hi", "locale", "1,23,456.5"),
        ("ar-EG", "locale", "١٢٣٬٤٥٦٫٥"),
        ("ar-EG-u-nu-latn", "locale", "123,456.5"),
        ("sr-Latn", "locale", "123.456,5"),
    ] {
        for (file, script) in &scripts {
            let manifest = format!("locale = '{locale}'\nvalues.numbers = '{numbers}'");
            let mut rig = Rig::of(changes(&[(file, script), ("cueline.toml", &manifest)]));
            rig.set("n", 123_456.5);
            rig.start();
            assert_eq!(rig.line(), format!("{wanted} 123456.5 {wanted} x"), "{locale} in {file}");
            let label = rig.director.label("labels.n", "{n}", &[("n", 123_456.5.into())]);
            assert_eq!(label.as_str(), wanted);
        }
    }
}

#[cfg(feature = "plurals")]
#[test]
fn a_number_follows_the_words_round_it_through_a_change_of_locale() {
    let mut rig = Rig::of(changes(&[
        ("a.dlg", ":: a\nPay {2500}. #line:pay\nOwe {2500}.\n"),
        ("locales/de.po", &po(&[("pay", "Zahl {2500}.")])),
        ("cueline.toml", "values.numbers = 'locale'"),
    ]));
    rig.start();
    assert_eq!(rig.line(), "Pay 2,500.");
    rig.director.set_locale(Some("de"));
    assert_eq!(rig.run(0), "now Zahl 2.500.");
    assert_eq!(rig.press(Input::Leave), "revealed, left, Owe 2,500.");
}
