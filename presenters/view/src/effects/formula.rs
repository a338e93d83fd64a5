//! Effects that a theme writes as formulas. Each is compiled once, and runs over many glyphs at a time.

use cueline::{Glyph, Tag, closest};
use pest::Parser;
use pest::iterators::Pair;
use serde::Deserialize;

use super::looping::{pastel, sine};
use super::noise::perlin;

#[derive(pest_derive::Parser)]
#[grammar = "effects/formula.pest"]
struct Grammar;

/// Glyphs that one pass of a program works on, so that its steps are tight loops.
const LANES: usize = 64;
/// The values that a formula may have in hand at once.
const STACK: usize = 12;
const LONGEST: usize = 500;

type Lanes = [f32; LANES];

/// What a formula does to each glyph. Lengths are multiples of the font size, and angles are degrees.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of formulas")]
pub(crate) struct Formula {
    x: Option<Program>,
    y: Option<Program>,
    scale: Option<Program>,
    scale_x: Option<Program>,
    scale_y: Option<Program>,
    rotate: Option<Program>,
    lean: Option<Program>,
    hue: Option<Program>,
    alpha: Option<Program>,
}

impl Formula {
    pub(crate) fn apply(&self, tag: &Tag, seconds: f32, glyphs: &mut [Glyph]) {
        let number = |key| tag.properties().number(key).map(|number| number as f32);
        let inputs = Inputs {
            time: seconds * number("speed").unwrap_or(1.0),
            amount: number("amount").or(number(tag.name())).unwrap_or(1.0),
        };
        inputs.set(&self.scale, glyphs, |glyph, factor| scale(glyph, factor, factor));
        inputs.set(&self.scale_x, glyphs, |glyph, factor| scale(glyph, factor, 1.0));
        inputs.set(&self.scale_y, glyphs, |glyph, factor| scale(glyph, 1.0, factor));
        inputs.set(&self.lean, glyphs, |glyph, lean| {
            glyph.corners[..2].iter_mut().for_each(|top| top[0] += near(lean * glyph.size));
        });
        inputs.set(&self.rotate, glyphs, |glyph, degrees| glyph.rotate(degrees.to_radians()));
        inputs.set(&self.x, glyphs, |glyph, by| glyph.translate(near(by * glyph.size), 0.0));
        inputs.set(&self.y, glyphs, |glyph, by| glyph.translate(0.0, near(by * glyph.size)));
        inputs.set(&self.hue, glyphs, |glyph, hue| glyph.tint(pastel(hue)));
        inputs.set(&self.alpha, glyphs, |glyph, alpha| glyph.fade(alpha.clamp(0.0, 1.0)));
    }
}

/// Far off any screen. Past this, a corner would overflow to something that is no number.
const FAR: f32 = 1e6;

fn near(length: f32) -> f32 {
    length.clamp(-FAR, FAR)
}

/// Scales a glyph, unless that would take a corner too far, as nested formulas could.
fn scale(glyph: &mut Glyph, x: f32, y: f32) {
    let resting = glyph.corners;
    glyph.scale(x, y);
    if !glyph.corners.as_flattened().iter().all(|length| length.abs() < FAR) {
        glyph.corners = resting;
    }
}

struct Inputs {
    time: f32,
    amount: f32,
}

impl Inputs {
    /// Gives each glyph its value of `program`, unless that is no finite number.
    fn set(
        &self,
        program: &Option<Program>,
        glyphs: &mut [Glyph],
        change: impl Fn(&mut Glyph, f32),
    ) {
        let Some(Program(steps)) = program else { return };
        let mut stack = [[0.0; LANES]; STACK];
        for glyphs in glyphs.chunks_mut(LANES) {
            steps.iter().fold(0, |height, step| step.run(&mut stack, height, glyphs, self));
            for (glyph, value) in glyphs.iter_mut().zip(&stack[0]).filter(|(_, it)| it.is_finite())
            {
                change(glyph, *value);
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Step {
    Number(f32),
    Time,
    Amount,
    Index,
    X,
    Y,
    Age,
    Scale(f32),
    Negate,
    Sin,
    Cos,
    Abs,
    Floor,
    Sqrt,
    Noise,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

/// Each name, what it does, and how many arguments it takes.
const NAMES: [(&str, Step, usize); 15] = [
    ("t", Step::Time, 0),
    ("i", Step::Index, 0),
    ("x", Step::X, 0),
    ("y", Step::Y, 0),
    ("age", Step::Age, 0),
    ("amount", Step::Amount, 0),
    ("pi", Step::Number(std::f32::consts::PI), 0),
    ("sin", Step::Sin, 1),
    ("cos", Step::Cos, 1),
    ("abs", Step::Abs, 1),
    ("floor", Step::Floor, 1),
    ("sqrt", Step::Sqrt, 1),
    ("noise", Step::Noise, 1),
    ("min", Step::Min, 2),
    ("max", Step::Max, 2),
];

impl Step {
    /// Runs on a stack of `height` values, and returns the new height.
    fn run(
        self,
        stack: &mut [Lanes; STACK],
        height: usize,
        glyphs: &[Glyph],
        inputs: &Inputs,
    ) -> usize {
        fn push(
            stack: &mut [Lanes],
            height: usize,
            glyphs: &[Glyph],
            value: impl Fn(&Glyph) -> f32,
        ) -> usize {
            stack[height].iter_mut().zip(glyphs).for_each(|(lane, glyph)| *lane = value(glyph));
            height + 1
        }
        fn spread(stack: &mut [Lanes], height: usize, value: f32) -> usize {
            stack[height] = [value; LANES];
            height + 1
        }
        fn map(stack: &mut [Lanes], height: usize, function: impl Fn(f32) -> f32) -> usize {
            stack[height - 1].iter_mut().for_each(|lane| *lane = function(*lane));
            height
        }
        fn join(stack: &mut [Lanes], height: usize, function: impl Fn(f32, f32) -> f32) -> usize {
            let (under, top) = stack.split_at_mut(height - 1);
            under[height - 2]
                .iter_mut()
                .zip(&top[0])
                .for_each(|(left, right)| *left = function(*left, *right));
            height - 1
        }
        match self {
            Self::Number(number) => spread(stack, height, number),
            Self::Time => spread(stack, height, inputs.time),
            Self::Amount => spread(stack, height, inputs.amount),
            Self::Index => push(stack, height, glyphs, |glyph| glyph.index as f32),
            Self::X => push(stack, height, glyphs, |glyph| glyph.origin[0] / glyph.size),
            Self::Y => push(stack, height, glyphs, |glyph| glyph.origin[1] / glyph.size),
            Self::Age => push(stack, height, glyphs, |glyph| glyph.age),
            Self::Scale(factor) => map(stack, height, |value| value * factor),
            Self::Negate => map(stack, height, |value| -value),
            Self::Sin => map(stack, height, sine),
            Self::Cos => map(stack, height, |value| sine(value + std::f32::consts::FRAC_PI_2)),
            Self::Abs => map(stack, height, f32::abs),
            Self::Floor => map(stack, height, f32::floor),
            Self::Sqrt => map(stack, height, f32::sqrt),
            Self::Noise => map(stack, height, perlin),
            Self::Add => join(stack, height, |left, right| left + right),
            Self::Subtract => join(stack, height, |left, right| left - right),
            Self::Multiply => join(stack, height, |left, right| left * right),
            Self::Divide => join(stack, height, |left, right| left / right),
            Self::Remainder => join(stack, height, f32::rem_euclid),
            Self::Min => join(stack, height, f32::min),
            Self::Max => join(stack, height, f32::max),
        }
    }
}

/// One formula, as steps for a stack.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
struct Program(Vec<Step>);

impl TryFrom<String> for Program {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > LONGEST || text.matches('(').count() > LONGEST / 10 {
            return Err(format!(
                "a formula has at most {LONGEST} characters and {} pairs of brackets",
                LONGEST / 10
            ));
        }
        let parsed = Grammar::parse(Rule::formula, &text).map_err(|error| {
            let (pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _))) =
                error.location;
            format!(
                "the formula breaks off after `{}`; one looks like `0.1 * sin(t * 6 + i)`",
                text[..at].trim()
            )
        })?;
        let mut program = Self(Vec::new());
        parsed
            .filter(|pair| pair.as_rule() == Rule::sum)
            .try_for_each(|sum| program.compile(sum, 0))?;
        Ok(program)
    }
}

impl Program {
    /// Adds the steps that leave the value of `pair` on a stack of `height` others.
    fn compile(&mut self, pair: Pair<'_, Rule>, height: usize) -> Result<(), String> {
        if height >= STACK {
            return Err(format!("the formula is nested deeper than the limit of {STACK}"));
        }
        let (rule, text, mut parts) = (pair.as_rule(), pair.as_str(), pair.into_inner());
        match rule {
            Rule::number => self.0.push(Step::Number(text.parse().unwrap_or(0.0))),
            Rule::name => self.0.push(lookup(text, 0)?),
            Rule::call => {
                let step = lookup(parts.next().map_or("", |name| name.as_str()), parts.len())?;
                parts
                    .zip(height..)
                    .try_for_each(|(argument, height)| self.compile(argument, height))?;
                self.0.push(step);
            }
            Rule::factor => {
                parts
                    .next_back()
                    .into_iter()
                    .try_for_each(|operand| self.compile(operand, height))?;
                self.0.extend(parts.next().map(|_| Step::Negate));
            }
            _ => {
                parts.next().into_iter().try_for_each(|first| self.compile(first, height))?;
                while let (Some(operator), Some(operand)) = (parts.next(), parts.next()) {
                    self.compile(operand, height + 1)?;
                    self.operator(operator.as_str());
                }
            }
        }
        Ok(())
    }

    /// Multiplying or dividing by a number is one step, and so are several of those in a row.
    fn operator(&mut self, symbol: &str) {
        let factor = match (symbol, self.0.last()) {
            ("*", Some(Step::Number(number))) => *number,
            ("/", Some(Step::Number(number))) => number.recip(),
            ("+", _) => return self.0.push(Step::Add),
            ("-", _) => return self.0.push(Step::Subtract),
            ("*", _) => return self.0.push(Step::Multiply),
            ("/", _) => return self.0.push(Step::Divide),
            _ => return self.0.push(Step::Remainder),
        };
        self.0.pop();
        match self.0.last_mut() {
            Some(Step::Number(earlier) | Step::Scale(earlier)) => *earlier *= factor,
            _ => self.0.push(Step::Scale(factor)),
        }
    }
}

fn lookup(name: &str, arguments: usize) -> Result<Step, String> {
    let names = NAMES.map(|(name, ..)| name);
    match NAMES.iter().find(|(known, ..)| *known == name) {
        Some((_, step, wanted)) if *wanted == arguments => Ok(*step),
        Some((.., wanted)) => Err(format!("`{name}` takes {wanted} arguments, not {arguments}")),
        None => Err(closest(name, names).map_or_else(
            || format!("`{name}` is none of {}", names.join(", ")),
            |near| format!("there is no `{name}`; did you mean `{near}`?"),
        )),
    }
}
