//! Typed variables, and bound closures that reach the variables.

use cueline::{Access, ActorId, Bindings, Call, Code, Expression, Play, Stage, Variable};

use crate::rig::{Game, Rig, file, node};

const GOLD: Variable<u32> = Variable::new("gold");

fn rig(steps: &str, bindings: Bindings<Game>) -> Rig {
    let mut rig = Rig::bare(file(&node(steps)));
    rig.director.bind(bindings.field("gold", |game: &mut Game| &mut game.gold));
    rig
}

#[test]
fn a_typed_variable_refuses_a_wrong_name_or_type() {
    let mut rig = rig("declare debt = -2\nset pet = 'cat'\nHi", Bindings::new());
    let mut variables = rig.director.variables(&mut rig.game);
    variables.write(GOLD, 7).unwrap();
    assert_eq!(variables.read(GOLD), Ok(7));
    assert_eq!(variables.read(Variable::<i32>::new("$debt")), Ok(-2));
    assert_eq!(variables.read(Variable::<Option<String>>::new("pet")), Ok(None));
    assert_eq!(variables.read(Variable::<u32>::new("debt")).unwrap_err().code, Code::Type);
    assert_eq!(variables.write(Variable::new("debt"), true).unwrap_err().code, Code::Type);
    let misspelt = variables.write(Variable::new("golds"), 1).unwrap_err();
    assert_eq!(misspelt.help.as_deref(), Some("did you mean `gold`?"));
    assert_eq!((rig.game.gold, rig.get("golds")), (7, None));
}

#[test]
fn a_closure_reads_and_writes_variables_wherever_they_are_kept() {
    let bindings = Bindings::new()
        .function_with_access("can_buy", |it: &mut Access<Game>, count: f64| {
            let mut variables = it.variables();
            variables.number("gold") >= variables.number("price") * count
        })
        .function_with_access("arrivals", |it: &mut Access<Game>| it.counts("top").displayed)
        .command_with_access(
            "buy",
            ["item"],
            |it: &mut Access<Game>, _: &mut Call, item: String| {
                it.game().bag.push(item);
                let left = it.variables().read(GOLD)? - it.variables().get_or("price", 0);
                it.variables().write(GOLD, left)
            },
        );
    let mut rig =
        rig("set price = 3\ndo buy item=oar\n{can_buy(1)} {can_buy(2)} {arrivals()}", bindings);
    rig.game.gold = 8;
    assert_eq!(rig.start(), "started, price=3, ! buy item=oar, gold=5, true false 1");
    assert_eq!(rig.game.bag, ["oar"]);
}

#[test]
fn a_closure_that_calls_itself_or_panics_is_reported_and_can_be_called_again() {
    let bindings =
        Bindings::new().function_with_access("odd", |it: &mut Access<Game>, how: u8| match how {
            0 => it.variables().evaluate(&"odd(0)".parse::<Expression>()?),
            1 => panic!("on purpose"),
            _ => Ok("fine".into()),
        });
    assert_eq!(
        rig("{odd(0)} {odd(1)} {odd(2)}", bindings).start(),
        "started, warning[logic] a.dlg:2, warning[logic] a.dlg:2, null null fine"
    );
}

#[test]
fn a_closure_knows_its_conversation_whose_cast_outlives_a_save() {
    let stage = |it: &mut Access<Game>| it.conversation().map(|id| id.stage().0);
    let bindings = Bindings::new().function_with_access("stage", stage);
    let Rig { director, game, .. } = &mut rig("On {stage()}", bindings);
    director.play_with("", Play::on(Stage(3)).cast("oda", ActorId(9)), game).unwrap();
    director.update(0.0, game);
    assert_eq!(director.view(Stage(3)).unwrap().line().unwrap().0.to_string(), "On 3");
    let outside = director.variables(game).evaluate(&"stage()".parse::<Expression>().unwrap());
    assert_eq!(outside, Ok(cueline::Value::Null));

    let save = director.save();
    director.restore(&save);
    assert_eq!(Vec::from_iter(director.view(Stage(3)).unwrap().cast()), [("oda", ActorId(9))]);
}
