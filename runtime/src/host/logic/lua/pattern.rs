//! What a string pattern costs.
//!
//! Lua matches in C, where no hook can stop it, and backtracking can take for ever. So the same
//! search runs here first, counting its steps, and Lua's own runs only if that one ended in time.

/// How deep Lua's matcher goes before it gives up.
const DEPTH: usize = 200;

/// One call of a function that takes a pattern.
pub(super) struct Search<'a> {
    pub(super) text: &'a [u8],
    pub(super) pattern: &'a [u8],
    /// The byte to start from.
    pub(super) start: usize,
    /// How many matches end the search.
    pub(super) matches: u64,
    /// The steps that each match adds, to build its replacement.
    pub(super) steps_per_match: u64,
    /// Whether a leading `^` is an anchor, which it is everywhere but in `gmatch`.
    pub(super) may_anchor: bool,
}

impl Search<'_> {
    /// The steps that it takes, or a number just past `limit`.
    pub(super) fn steps(&self, limit: u64) -> u64 {
        let unanchored = self.pattern.strip_prefix(b"^").filter(|_| self.may_anchor);
        let pattern = unanchored.unwrap_or(self.pattern);
        let mut matcher = Matcher { text: self.text, pattern, captures: vec![], steps: 0, limit };
        let (mut at, mut last_end, mut found) = (self.start, None, 0);
        while at <= self.text.len() && found < self.matches {
            match matcher.rest(at, 0, 0) {
                Err(Stop) => break,
                Ok(Some(end)) if Some(end) != last_end => {
                    (at, last_end, found) = (end, Some(end), found + 1);
                    matcher.steps = matcher.steps.saturating_add(self.steps_per_match);
                }
                Ok(_) => at += 1,
            }
            if unanchored.is_some() {
                break;
            }
        }
        matcher.steps
    }
}

/// The steps ran out, or Lua will raise an error of its own at this point.
struct Stop;

/// Where a match ends, if there is one.
type Found = Result<Option<usize>, Stop>;

#[derive(Clone, Copy)]
enum Capture {
    Position,
    Open(usize),
    Closed(usize, usize),
}

struct Matcher<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    captures: Vec<Capture>,
    steps: u64,
    limit: u64,
}

impl Matcher<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > self.limit { Err(Stop) } else { Ok(()) }
    }

    /// Matches the pattern from `item` on against the text from `at` on.
    fn rest(&mut self, mut at: usize, mut item: usize, depth: usize) -> Found {
        if depth > DEPTH {
            return Err(Stop);
        }
        loop {
            self.spend(1)?;
            let (end, next) = match self.pattern[item..] {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', b')', ..] => return self.open(Capture::Position, at, item + 2, depth),
                [b'(', ..] => return self.open(Capture::Open(at), at, item + 1, depth),
                [b')', ..] => return self.close(at, item + 1, depth),
                [b'%', b'b', open, close, ..] => (self.balanced(at, open, close)?, item + 4),
                [b'%', b'f', b'[', ..] => self.frontier(at, item + 2)?,
                [b'%', b'b' | b'f', ..] => return Err(Stop),
                [b'%', digit @ b'0'..=b'9', ..] => (self.repeated(at, digit)?, item + 2),
                _ => {
                    let next = self.class_end(item)?;
                    let is_match = self.single(at, item, next)?;
                    match (self.pattern.get(next), is_match) {
                        (Some(b'*' | b'?' | b'-'), false) => (Some(at), next + 1),
                        (_, false) => return Ok(None),
                        (Some(b'?'), true) => match self.rest(at + 1, next + 1, depth + 1)? {
                            Some(end) => return Ok(Some(end)),
                            None => (Some(at), next + 1),
                        },
                        (Some(b'+'), true) => return self.longest(at + 1, item, next, depth),
                        (Some(b'*'), true) => return self.longest(at, item, next, depth),
                        (Some(b'-'), true) => return self.shortest(at, item, next, depth),
                        (_, true) => (Some(at + 1), next),
                    }
                }
            };
            let Some(end) = end else { return Ok(None) };
            (at, item) = (end, next);
        }
    }

    fn longest(&mut self, at: usize, item: usize, next: usize, depth: usize) -> Found {
        let mut end = at;
        while self.single(end, item, next)? {
            end += 1;
        }
        let mut tries = (at..=end).rev().map(|end| self.rest(end, next + 1, depth + 1));
        tries.find_map(Result::transpose).transpose()
    }

    fn shortest(&mut self, mut at: usize, item: usize, next: usize, depth: usize) -> Found {
        loop {
            let found = self.rest(at, next + 1, depth + 1)?;
            if found.is_some() || !self.single(at, item, next)? {
                return Ok(found);
            }
            at += 1;
        }
    }

    fn open(&mut self, capture: Capture, at: usize, next: usize, depth: usize) -> Found {
        self.captures.push(capture);
        let found = self.rest(at, next, depth + 1);
        self.captures.pop();
        found
    }

    fn close(&mut self, at: usize, next: usize, depth: usize) -> Found {
        let open = self.captures.iter().enumerate().rev().find_map(|(index, capture)| {
            if let Capture::Open(start) = capture { Some((index, *start)) } else { None }
        });
        let (index, start) = open.ok_or(Stop)?;
        self.captures[index] = Capture::Closed(start, at);
        let found = self.rest(at, next, depth + 1);
        self.captures[index] = Capture::Open(start);
        found
    }

    /// `%1`
    fn repeated(&mut self, at: usize, digit: u8) -> Found {
        match *self.captures.get(usize::from(digit.wrapping_sub(b'1'))).ok_or(Stop)? {
            Capture::Open(_) => Err(Stop),
            Capture::Position => Ok(None),
            Capture::Closed(start, end) => {
                self.spend(end - start)?;
                Ok(self.text[at..].starts_with(&self.text[start..end]).then_some(at + end - start))
            }
        }
    }

    /// `%b()`
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Found {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut level = 1_usize;
        for (index, byte) in self.text.iter().enumerate().skip(at + 1) {
            self.spend(1)?;
            level = if *byte == close { level - 1 } else { level + usize::from(*byte == open) };
            if level == 0 {
                return Ok(Some(index + 1));
            }
        }
        Ok(None)
    }

    /// `%f[set]`, and the item after it.
    fn frontier(&mut self, at: usize, item: usize) -> Result<(Option<usize>, usize), Stop> {
        let next = self.class_end(item)?;
        let has = |at: usize| admits(&self.pattern[item..next], *self.text.get(at).unwrap_or(&0));
        Ok(((!has(at.wrapping_sub(1)) && has(at)).then_some(at), next))
    }

    /// The end of the class of bytes that starts at `item`.
    fn class_end(&mut self, item: usize) -> Result<usize, Stop> {
        let width = |at: usize| self.pattern.get(at).map(|byte| 1 + usize::from(*byte == b'%'));
        let mut end = item + width(item).ok_or(Stop)?;
        if self.pattern[item] == b'[' {
            end += usize::from(self.pattern.get(end) == Some(&b'^'));
            end += width(end).ok_or(Stop)?;
            while self.pattern.get(end) != Some(&b']') {
                end += width(end).ok_or(Stop)?;
            }
            end += 1;
        }
        self.spend(end - item)?;
        if end <= self.pattern.len() { Ok(end) } else { Err(Stop) }
    }

    fn single(&mut self, at: usize, item: usize, next: usize) -> Result<bool, Stop> {
        self.spend(next - item)?;
        Ok(self.text.get(at).is_some_and(|byte| admits(&self.pattern[item..next], *byte)))
    }
}

fn admits(class: &[u8], byte: u8) -> bool {
    match class {
        [b'.'] => true,
        [b'%', name] => is_in_class(*name, byte),
        [b'[', b'^', set @ .., b']'] => !is_in_set(set, byte),
        [b'[', set @ .., b']'] => is_in_set(set, byte),
        literal => literal == [byte],
    }
}

fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let (is_match, rest) = match set {
            [] => return false,
            [b'%', name, rest @ ..] => (is_in_class(*name, byte), rest),
            // A range that ended in `%` has left this one to escape the closing bracket.
            [b'%'] => return byte == b']',
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [literal, rest @ ..] => (*literal == byte, rest),
        };
        if is_match {
            return true;
        }
        set = rest;
    }
}

fn is_in_class(name: u8, byte: u8) -> bool {
    let is_member = match name.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b'\t'..=b'\r' | b' '),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return name == byte,
    };
    is_member != name.is_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const ITEMS: [&str; 24] = [
        "a", "b", ".", "%a", "%S", "%d", "[ab]", "[^a]", "[a-c]", "[]]", "[", "]", "%", "(", ")",
        "()", "*", "+", "-", "?", "$", "%1", "%b()", "%f[%w]",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// The count is only Lua's if the search is.
        #[test]
        fn it_matches_what_lua_matches(
            text in "[ab1 ()\\]]{0,8}",
            items in prop::collection::vec(select(&ITEMS[..]), 0..5),
        ) {
            let pattern = items.concat();
            let find = "local text, pattern = ... return (select(2, text:find('^' .. pattern)))";
            let lua = mlua::Lua::new();
            if let Ok(end) = lua.load(find).call::<Option<usize>>((&*text, &*pattern)) {
                let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
                let mut matcher = Matcher { text, pattern, captures: vec![], steps: 0, limit: 9999 };
                prop_assert_eq!(matcher.rest(0, 0, 0).ok(), Some(end));
            }
        }
    }
}
