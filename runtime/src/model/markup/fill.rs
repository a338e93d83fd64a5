//! Fills a template in, and turns its tags into runs and beats.

use smallvec::{SmallVec, smallvec};
use unicode_segmentation::UnicodeSegmentation;

use super::meaning::{BUILT_IN, Custom, FALLBACK_RATE};
use super::pick::alternatives;
use super::template::Spelling;
use super::words::plain_name;
use super::{
    Beat, BeatKind, Form, Hole, Meaning, Numbers, Part, Picker, RichText, Ruby, Run, Selector,
    Style, Tag, TagPart, Tags, Template, Turn, ValueRules, parse_value,
};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::value::{Fields, Name, Value};
use crate::model::expr::dotnet_text;

/// What one tag does. Only an alias does several things.
type Meanings = SmallVec<[Meaning; 1]>;

/// A template with its values in.
#[derive(Debug, Default)]
pub(crate) struct Filled {
    pub(crate) text: RichText,
    /// The speaker that the text itself names, and all that stood before the words.
    pub(crate) speaker: Option<(Name, Name)>,
    /// What could not be done with the values that came.
    pub(crate) problems: Vec<(Span, String)>,
}

pub(crate) struct Filler<'a> {
    tags: &'a Tags,
    locale: &'a str,
    pub(crate) values: &'a ValueRules,
    /// Whether a speaker that the text names is taken out of it, as in a line but not in an option.
    pub(crate) splits_speaker: bool,
    pub(crate) turn: Turn,
    /// Whether the turn alone picks each alternative and case, whatever the values are.
    pub(crate) is_forced: bool,
    /// How many groups of alternatives have taken their turn, without those inside others.
    picks: u32,
    /// Until it is whole, its runs and beats count bytes and not graphemes.
    filled: Filled,
    open: SmallVec<[(Name, Meanings); 1]>,
    style: Style,
    /// The byte at which the open ruby starts, and its reading.
    ruby: Option<(usize, String)>,
    /// Whether only closing tags have followed the speaker, as in `[b]Oda:[/b] Hi`.
    is_after_speaker: bool,
}

#[inline(always)]
pub(super) fn plain(text: &str) -> RichText {
    let run = Run { graphemes: 0..text.len(), style: Style::default() };
    let runs = if text.is_empty() { Vec::new() } else { vec![run] };
    let mut text = RichText { plain: text.to_owned(), runs, ..RichText::default() };
    count_in_graphemes(&mut text);
    text
}

/// The speaker and the prefix of a line that starts with a name in plain words.
#[inline(always)]
fn named_speaker(written: &str, separator: &str) -> Option<(Name, Name)> {
    let (name, mut prefix) = (plain_name(written)?, Name::from(written));
    let name = if name.len() == written.len() { prefix.clone() } else { name.into() };
    prefix.push_str(separator);
    Some((name, prefix))
}

impl Filled {
    /// What a [`Filler`] would make of a template that has only words, and perhaps a speaker.
    #[inline(always)]
    pub(crate) fn of_words(template: &Template, splits_speaker: bool) -> Option<Self> {
        let (speaker, words) = match &*template.parts {
            [] => (None, ""),
            [Part::Text(words)] => (None, words.as_str()),
            [Part::Text(name), Part::Speaker(separator, None), Part::Text(words)]
                if splits_speaker =>
            {
                (Some(named_speaker(name, separator)?), words.as_str())
            }
            _ => return None,
        };
        Some(Self { text: plain(words), speaker, problems: Vec::new() })
    }
}

impl<'a> Filler<'a> {
    #[inline]
    pub(crate) fn new(tags: &'a Tags, locale: &'a str) -> Self {
        Self {
            tags,
            locale,
            values: ValueRules::PLAIN,
            splits_speaker: false,
            turn: Turn::default(),
            is_forced: false,
            picks: 0,
            filled: Filled::default(),
            open: SmallVec::new(),
            style: Style::default(),
            ruby: None,
            is_after_speaker: false,
        }
    }

    #[inline(always)]
    pub(crate) fn fill(
        mut self,
        template: &Template,
        value: &mut dyn FnMut(&Hole) -> Value,
    ) -> Filled {
        /// Room for a number, or a short name.
        const HOLE_BYTES: usize = 8;
        let bytes = |part: &Part| if let Part::Text(text) = part { text.len() } else { HOLE_BYTES };
        self.filled.text.plain.reserve(template.parts.iter().map(bytes).sum());
        let mut parts = &*template.parts;
        // The usual way to name a speaker needs none of their letters written first.
        if self.splits_speaker
            && let [Part::Text(name), Part::Speaker(separator, None), words @ ..] = parts
            && let Some(speaker) = named_speaker(name, separator)
        {
            (self.filled.speaker, self.is_after_speaker, parts) = (Some(speaker), true, words);
        }
        self.parts(parts, self.turn, value);
        self.end_ruby();
        count_in_graphemes(&mut self.filled.text);
        self.filled
    }

    fn parts(&mut self, mut rest: &[Part], turn: Turn, value: &mut dyn FnMut(&Hole) -> Value) {
        while let Some(part) = rest.split_off_first() {
            let is_closing = matches!(part, Part::CloseAll)
                || matches!(part, Part::Tag(tag) if tag.form == Form::Close);
            let is_after_speaker = self.is_after_speaker;
            self.is_after_speaker &= is_closing;
            match part {
                Part::Text(text) if is_after_speaker => self.write_first_words(text),
                Part::Pick(picker) => {
                    let (all, after) = alternatives(rest);
                    let count = all.len() as u32;
                    let (index, turn) = match &**picker {
                        _ if self.is_forced => {
                            (turn.times % count, Turn { times: turn.times / count, ..turn })
                        }
                        Picker::Condition(hole) => (u32::from(!value(hole).is_truthy()), turn),
                        Picker::Turns(order) => {
                            // Alternatives inside one move on once for each round of the outer.
                            let inner = Turn { times: turn.times / count, ..turn };
                            self.picks += 1;
                            (order.pick(turn, self.picks, count), inner)
                        }
                    };
                    let picks = self.picks;
                    self.parts(all.get(index as usize).unwrap_or(&&[][..]), turn, value);
                    self.picks = picks;
                    rest = after;
                }
                Part::Or | Part::EndPick => {}
                Part::Text(text) => self.write(text),
                Part::Hole(hole) if self.filled.text.plain.len() > limits::STRING_BYTES => {
                    self.filled.problems.push((hole.expr.span, limits::string_too_long()));
                    break;
                }
                Part::Hole(hole) => self.hole(hole, value),
                Part::Tag(tag) => self.tag(tag, properties(tag, value)),
                Part::CloseAll => {
                    self.end_ruby();
                    self.open.clear();
                    self.restyle();
                }
                Part::Speaker(separator, _) if !self.splits_speaker => self.write(separator),
                Part::Speaker(separator, given) => {
                    let name = given.as_deref().map(|hole| self.name(hole, value));
                    self.split_speaker(separator, name);
                }
                Part::Select(selector, tag) => {
                    let (selector, cases) = if self.is_forced {
                        (Selector::Select, only_case(&properties(tag, value), turn.times))
                    } else {
                        (*selector, properties(tag, value))
                    };
                    match selector.pick(&cases, self.locale, self.values.numbers) {
                        Ok(text) => self.write(&text),
                        Err(problem) => self.filled.problems.push((tag.span, problem)),
                    }
                }
            }
        }
    }

    fn hole(&mut self, hole: &Hole, value: &mut dyn FnMut(&Hole) -> Value) {
        let numbers = self.values.numbers;
        // Yarn has made its number text already, so that is asked for again as a number.
        let in_yarn = hole.expr.printed_as_dotnet().filter(|_| numbers == Numbers::Locale);
        let given = match in_yarn {
            Some(inner) => value(&Hole::new(inner.clone())),
            None => value(hole),
        };
        if let Value::Text(text) = &given {
            return if self.values.markup.has(&hole.expr) {
                self.parts(&parse_value(text).parts, Turn::default(), &mut |_| Value::Null);
            } else {
                self.write(text);
            };
        }
        let plain = if in_yarn.is_some() { dotnet_text(&given).into() } else { given.readable() };
        match numbers.write(&plain, self.locale) {
            Some(written) => self.write(&written),
            None => self.write(&plain),
        }
    }

    /// The name that a tag gives a speaker. A name has no style, so any markup is taken out.
    fn name(&self, hole: &Hole, value: &mut dyn FnMut(&Hole) -> Value) -> Value {
        match value(hole) {
            Value::Text(text) if self.values.markup.has(&hole.expr) => {
                let filler = Filler::new(self.tags, self.locale);
                filler.fill(&parse_value(&text), &mut |_| Value::Null).text.to_string().into()
            }
            other => other,
        }
    }

    /// Takes all so far out of the text, as the line's prefix.
    fn split_speaker(&mut self, separator: &str, given: Option<Value>) {
        let RichText { plain, runs, beats, written, ruby, .. } = &mut self.filled.text;
        if !plain.is_ascii() {
            plain.retain(|c| c != RichText::SPRITE);
        }
        let name = given.map_or_else(|| plain.trim().into(), |it| it.to_string().trim().into());
        let mut prefix = written.take().map_or_else(|| Name::from(plain.as_str()), Name::from);
        prefix.push_str(separator);
        self.filled.speaker = Some((name, prefix));
        self.is_after_speaker = true;
        plain.clear();
        runs.clear();
        ruby.clear();
        self.ruby.iter_mut().for_each(|(start, _)| *start = 0);
        beats.iter_mut().for_each(|beat| beat.at = 0);
    }

    /// Writes the text after a speaker. Spaces that it starts with belong to the prefix.
    fn write_first_words(&mut self, text: &str) {
        let (spaces, words) = text.split_at(text.len() - text.trim_start().len());
        match (&mut self.filled.text.written, &mut self.filled.speaker) {
            (Some(written), _) => written.push_str(spaces),
            (None, Some((_, prefix))) => prefix.push_str(spaces),
            (None, None) => {}
        }
        self.write(words);
    }

    fn write(&mut self, words: &str) {
        if let Some(written) = &mut self.filled.text.written {
            written.push_str(words);
        }
        self.push(words);
    }

    fn push(&mut self, words: &str) {
        let RichText { plain, runs, .. } = &mut self.filled.text;
        let start = plain.len();
        plain.push_str(words);
        match runs.last_mut() {
            _ if words.is_empty() => {}
            Some(last) if last.style == self.style => last.graphemes.end = plain.len(),
            _ => runs.push(Run { graphemes: start..plain.len(), style: self.style.clone() }),
        }
    }

    fn tag(&mut self, tag: &TagPart, properties: Fields) {
        let custom = self.tags.get(tag);
        if let Some(written) =
            tag.angle().filter(|_| custom.is_none() && !BUILT_IN.contains(&tag.name.as_str()))
        {
            return self.write(written);
        }
        if let Spelling::KeptAngle(kept) = &tag.spelling {
            let text = &mut self.filled.text;
            text.written =
                Some(text.written.take().unwrap_or_else(|| text.to_string()) + kept.as_str());
        }
        if custom.is_none() && tag.is_ruby() {
            self.end_ruby();
            let reading = properties.get(&tag.name).map(|it| it.to_string().replace('\n', " "));
            self.ruby = reading.map(|reading| (self.filled.text.plain.len(), reading));
        }
        if tag.form == Form::Close {
            if let Some(index) = self.open.iter().rposition(|(name, _)| *name == tag.name) {
                self.open.remove(index);
            }
            return self.restyle();
        }
        let (form, meanings) = match custom {
            Some(Custom::Marker) => {
                (Form::Point, smallvec![Meaning::Marker(Tag::new(&tag.name, properties))])
            }
            Some(Custom::Effect) if tag.form == Form::Open => {
                (tag.form, smallvec![Meaning::Effect(Tag::new(&tag.name, properties))])
            }
            Some(Custom::Alias(meanings)) => (tag.form, meanings.iter().cloned().collect()),
            _ => (tag.form, self.built_in(tag, properties).into_iter().collect()),
        };
        meanings.iter().for_each(|meaning| self.act(meaning, tag));
        if form == Form::Open && self.open.len() < limits::DEPTH {
            self.open.push((tag.name.clone(), meanings));
            self.restyle();
        }
    }

    fn end_ruby(&mut self) {
        let RichText { plain, ruby, .. } = &mut self.filled.text;
        let open = self.ruby.take().filter(|(at, it)| *at < plain.len() && !it.trim().is_empty());
        ruby.extend(open.map(|(start, reading)| Ruby { graphemes: start..plain.len(), reading }));
    }

    fn built_in(&mut self, tag: &TagPart, properties: Fields) -> Option<Meaning> {
        let problem = match Meaning::of(tag.form, &tag.name, properties) {
            Ok(meaning) => return Some(meaning),
            Err(problem) => problem,
        };
        // A tag without holes was reported when it was parsed.
        if !tag.computed.is_empty() {
            self.filled.problems.push((tag.span, problem));
        }
        (tag.name == "sp").then_some(Meaning::Rate(FALLBACK_RATE))
    }

    /// Does what a tag does at its own place.
    fn act(&mut self, meaning: &Meaning, written: &TagPart) {
        let kind = match meaning {
            Meaning::Pause(duration) => BeatKind::Pause(*duration),
            Meaning::Wait => BeatKind::Wait,
            Meaning::Break if matches!(written.spelling, Spelling::KeptAngle(_)) => {
                return self.push("\n");
            }
            Meaning::Break => return self.write("\n"),
            Meaning::Marker(tag) => BeatKind::Marker(tag.clone()),
            Meaning::Rate(rate) => return self.style.rate = Some(*rate),
            Meaning::Sprite(picture) => {
                self.style.sprite = Some(picture.clone());
                self.push(RichText::SPRITE.encode_utf8(&mut [0; 4]));
                return self.style.sprite = None;
            }
            _ => return,
        };
        let text = &mut self.filled.text;
        text.beats.push(Beat { at: text.plain.len(), kind });
    }

    fn restyle(&mut self) {
        self.style = Style { rate: self.style.rate, ..Style::default() };
        self.open
            .iter()
            .flat_map(|(_, meanings)| meanings)
            .for_each(|meaning| meaning.restyle(&mut self.style));
    }
}

/// Turns the bytes that runs, beats and ruby count into graphemes. A tag inside a grapheme takes effect after it.
fn count_in_graphemes(RichText { plain, starts, runs, beats, ruby, .. }: &mut RichText) {
    if plain.is_ascii() && memchr::memchr(b'\r', plain.as_bytes()).is_none() {
        return;
    }
    *starts = plain.grapheme_indices(true).map(|(start, _)| start as u32).collect();
    let grapheme = |byte: usize| starts.partition_point(|start| (*start as usize) < byte);
    beats.iter_mut().for_each(|beat| beat.at = grapheme(beat.at));
    for run in &mut *runs {
        run.graphemes = grapheme(run.graphemes.start)..grapheme(run.graphemes.end);
    }
    runs.retain(|run| !run.graphemes.is_empty());
    ruby.retain_mut(|Ruby { graphemes, .. }| {
        *graphemes = grapheme(graphemes.start)..grapheme(graphemes.end);
        graphemes.start < graphemes.end
    });
}

fn properties(tag: &TagPart, value: &mut dyn FnMut(&Hole) -> Value) -> Fields {
    let mut properties = tag.properties.clone();
    tag.computed.iter().for_each(|(name, hole)| properties.push(name.clone(), value(hole)));
    properties
}

/// A selector's value and its `nth` case, which becomes the case for any value.
fn only_case(properties: &Fields, nth: u32) -> Fields {
    let cases = Vec::from_iter(properties.iter().filter(|(name, _)| *name != "value"));
    let case = cases.get(nth as usize % cases.len().max(1)).map(|(_, text)| (*text).clone());
    let kept = [("value", properties.get("value").cloned()), ("other", case)];
    kept.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
