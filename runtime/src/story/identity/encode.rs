//! A step as one short string, for saves.
//!
//! It is the step's label, then fields that each start with a sign: `line +3 >1 =9f2c… @77ab ~…`.
//! A field that has its default is left out.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Label, Step};

/// No script nests its blocks this deep, so a save that says so is damaged.
const DEEPEST: u16 = 1024;

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} +{}", self.label.name(), self.offset)?;
        if self.depth > 1 {
            write!(f, " >{}", self.depth)?;
        }
        if self.repeat > 0 {
            write!(f, " *{}", self.repeat)?;
        }
        if let Some(id) = self.id {
            write!(f, " #{id}")?;
        }
        if self.name != 0 {
            write!(f, " @{:x}", self.name)?;
        }
        if !self.sketch.is_empty() {
            write!(f, " ~{}", self.sketch)?;
        }
        f.write_str(if self.has_twin { " &" } else { "" })?;
        f.write_str(if self.is_once { " !" } else { "" })?;
        f.write_str(if self.follows_gap { " _" } else { "" })?;
        // An address may hold anything, so it comes last. It gives the content too.
        match &self.target {
            Some(target) => write!(f, " :{target}"),
            None => write!(f, " ={}", self.content),
        }
    }
}

fn parse(text: &str) -> Option<Step> {
    let (text, target) = text.split_once(" :").unwrap_or((text, ""));
    let mut fields = text.split(' ');
    let mut step = Step::new(Label::named(fields.next()?)?, target);
    for field in fields {
        let (sign, value) = field.split_at_checked(1)?;
        match sign {
            "+" => step.offset = value.parse().ok()?,
            ">" => step.depth = value.parse().ok().filter(|depth| *depth <= DEEPEST)?,
            "*" => step.repeat = value.parse().ok()?,
            "#" => step.id = Some(value.parse().ok()?),
            "@" => step.name = u16::from_str_radix(value, 16).ok()?,
            "~" => step.sketch = value.parse().ok()?,
            "&" => step.has_twin = true,
            "!" => step.is_once = true,
            "_" => step.follows_gap = true,
            "=" => step.content = value.parse().ok()?,
            _ => return None,
        }
    }
    Some(step)
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        parse(&text).ok_or_else(|| de::Error::custom(format!("`{text}` is no step")))
    }
}
