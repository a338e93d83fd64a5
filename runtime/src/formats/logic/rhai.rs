//! Compiles Rhai: conditions, scripts, sequences, and the files that are plugins.

use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use rhai::{AST, Engine, FnAccess, ParseErrorType};

use crate::base::diagnostic::{Code, Diagnostic, Origin, Severity};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::model::script::{Foreign, Program};

/// Items in one value, those of the arrays or maps inside it included.
pub(crate) const ITEMS: usize = 10_000;
/// Variables in one scope.
pub(crate) const VARIABLES: usize = 256;

/// An engine that only compiles, and so needs no functions.
static PARSER: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    restrict(&mut engine);
    engine
});

/// Sets the limits that hold both while Rhai is compiled and while it runs.
pub(crate) fn restrict(engine: &mut Engine) {
    engine
        .set_max_expr_depths(limits::DEPTH, limits::DEPTH)
        .set_max_string_size(limits::STRING_BYTES)
        .set_max_array_size(ITEMS)
        .set_max_map_size(ITEMS)
        .set_max_variables(VARIABLES);
    // What a function is curried with is counted in no size.
    engine.disable_symbol("curry");
    engine.disable_symbol("eval").disable_symbol("import").disable_symbol("export");
}

/// What a piece of Rhai must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// One expression, so that `=` for `==` does not compile.
    Expression,
    Statements,
}

/// Compiles `source`, or says where and why it does not compile.
pub(crate) fn compile(source: &str, goal: Goal, origin: Origin) -> Result<Program, (Span, String)> {
    parse(source, goal, origin).map(|ast| Program::Rhai(Arc::new(ast)))
}

fn parse(source: &str, goal: Goal, origin: Origin) -> Result<AST, (Span, String)> {
    let parsed = if goal == Goal::Expression {
        PARSER.compile_expression(source)
    } else {
        PARSER.compile(source)
    };
    parsed.map_err(|error| {
        let line: usize = source
            .split_inclusive('\n')
            .take(error.1.line().map_or(usize::MAX, |line| line - 1))
            .map(str::len)
            .sum();
        let at = line
            + source[line..]
                .chars()
                .take(error.1.position().unwrap_or(1) - 1)
                .map(char::len_utf8)
                .sum::<usize>();
        (
            origin.span(at..source.len().min(at + 1)),
            format!("the Rhai does not compile: {}", refusal(&error.0)),
        )
    })
}

/// The names that `source` uses as variables, and that neither it nor the host defines.
#[cfg(feature = "tools")]
pub(crate) fn undefined_variables(source: &str) -> Vec<String> {
    /// Each name costs one more compilation.
    const MOST: usize = 8;
    static STRICT: LazyLock<Engine> = LazyLock::new(|| {
        let mut engine = Engine::new_raw();
        restrict(&mut engine);
        engine.set_strict_variables(true);
        engine
    });
    let (mut scope, mut names) = (rhai::Scope::new(), Vec::new());
    scope.push("vars", ()).push("line_end", ());
    while names.len() < MOST
        && let Err(error) = STRICT.compile_with_scope(&scope, source)
        && let ParseErrorType::VariableUndefined(name) = *error.0
    {
        scope.push(name.as_str(), ());
        names.push(name);
    }
    names
}

/// What is wrong with source that does not compile.
fn refusal(error: &ParseErrorType) -> String {
    if *error == ParseErrorType::ExprTooDeep {
        limits::too_deep("it is")
    } else {
        error.to_string()
    }
}

/// A sequence in Rhai for [`DefaultSequence`](crate::DefaultSequence). Parse one from a string.
#[derive(Debug, Clone)]
pub struct RhaiSequence(Program);

impl RhaiSequence {
    /// The sequence as that of the line at `span`.
    pub(crate) fn at(&self, span: Span) -> Foreign {
        Foreign {
            source: "the default sequence".into(),
            program: self.0.clone(),
            span,
            entry: None,
        }
    }
}

impl FromStr for RhaiSequence {
    type Err = Diagnostic;

    fn from_str(source: &str) -> Result<Self, Diagnostic> {
        compile(source, Goal::Statements, Origin::At(0))
            .map(Self)
            .map_err(|(_, message)| Diagnostic::error(Code::Syntax, "", message))
    }
}

/// A `.rhai` file that the manifest lists as a plugin.
#[derive(Debug)]
pub(crate) struct RhaiFile {
    source: Source,
    pub(crate) ast: AST,
}

impl RhaiFile {
    pub(crate) fn compile(source: Source) -> Result<Self, Diagnostic> {
        match parse(source.text(), Goal::Statements, Origin::At(0)) {
            Ok(ast) => Ok(Self { source, ast }),
            Err((span, message)) => {
                Err(source.diagnostic(Severity::Error, Code::Syntax, span.range(), message))
            }
        }
    }

    pub(crate) fn path(&self) -> &str {
        self.source.path()
    }

    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    pub(crate) fn is_compiled_from(&self, source: &Source) -> bool {
        self.path() == source.path() && self.source.text() == source.text()
    }

    /// The functions that scripts can call.
    pub(crate) fn functions(&self) -> impl Iterator<Item = &str> {
        self.ast.iter_functions().filter(|it| it.access == FnAccess::Public).map(|it| it.name)
    }

    /// The names of a function's parameters. Of several functions of one name, the longest list.
    pub(crate) fn parameters(&self, function: &str) -> Option<Vec<&str>> {
        self.ast
            .iter_functions()
            .filter(|it| it.name == function)
            .map(|it| it.params)
            .max_by_key(Vec::len)
    }
}
