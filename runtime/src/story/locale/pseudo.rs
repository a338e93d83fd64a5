//! The pseudo-locale: every text, readable but visibly changed, and as long as a translation gets.

use crate::base::value::{Fields, Value};
use crate::model::markup::{Part, Template};

/// The locale in which every text is accented, bracketed and a third longer. It needs no table.
///
/// Plain text on screen has then missed translation, and a missing bracket has been cut off.
pub const PSEUDO_LOCALE: &str = "pseudo";

const LOWER: &str = "áƀçďéƒĝĥíĵķĺɱñóþɋŕšţúṽŵẋýž";
const UPPER: &str = "ÁƁÇĎÉƑĜĤÍĴĶĹṀÑÓÞɊŔŠŢÚṼŴẊÝŽ";

/// Accents each letter, and doubles each vowel.
fn accent(text: &str) -> String {
    let mut accented = String::with_capacity(text.len() * 3);
    for c in text.chars() {
        let twin = match c {
            'a'..='z' => LOWER.chars().nth(c as usize - 'a' as usize),
            'A'..='Z' => UPPER.chars().nth(c as usize - 'A' as usize),
            _ => None,
        };
        let times = if "aeiouAEIOU".contains(c) { 2 } else { 1 };
        accented.extend(std::iter::repeat_n(twin.unwrap_or(c), times));
    }
    accented
}

pub(super) fn text(source: &str) -> String {
    format!("[{}]", accent(source))
}

pub(super) fn template(source: &Template) -> Template {
    let mut parts = source.parts.to_vec();
    for part in &mut parts {
        match part {
            Part::Text(words) => *words = accent(words).into(),
            Part::Select(_, tag) => tag.properties = cases(&tag.properties),
            _ => {}
        }
    }
    parts.insert(source.words_start(), Part::Text("[".into()));
    parts.push(Part::Text("]".into()));
    parts.into()
}

fn cases(properties: &Fields) -> Fields {
    let case = |name, value: &Value| match value {
        Value::Text(words) if name != "value" => Value::Text(accent(words)),
        other => other.clone(),
    };
    properties.iter().map(|(name, value)| (name, case(name, value))).collect()
}
