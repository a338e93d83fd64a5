//! Runs one of the game's systems in the middle of a script.

use bevy::ecs::system::{BoxedSystem, RunSystemError};
use bevy::prelude::*;
use cueline::Access;

use super::Calls;
use super::arguments::first_line;
use crate::variables::{self, Variables};

pub(super) struct DialogueSystem<I: SystemInput, O> {
    system: BoxedSystem<I, O>,
    /// Whether it can read [`Variables`]. `None` until its first run initialises it.
    reads_variables: Option<bool>,
}

impl<I: SystemInput + 'static, O: 'static> DialogueSystem<I, O> {
    pub(super) fn new<M: 'static>(system: impl SystemParamFunction<M, In = I, Out = O>) -> Self {
        let system = IntoSystem::<I, O, _>::into_system(system);
        Self { system: Box::new(system), reads_variables: None }
    }

    pub(super) fn run(
        &mut self,
        access: &mut Access<World>,
        input: I::Inner<'_>,
    ) -> Result<O, String> {
        let reads_variables = *self.reads_variables.get_or_insert_with(|| {
            let variables = access.game().register_component::<Variables>();
            self.system.initialize(access.game()).combined_access().has_read(variables)
        });
        if reads_variables {
            variables::show(access.variables().all(), access.game());
        }
        let caller = access.conversation();
        let world = access.game();
        world.resource_mut::<Calls>().caller = caller;
        let result = self.system.run(input, world);
        world.flush();
        world.resource_mut::<Calls>().caller = None;
        let writes = variables::take_writes(world.resource_mut());
        variables::write(writes, access.variables());
        result.map_err(|error| match error {
            RunSystemError::Skipped(why) => first_line(why),
            RunSystemError::Failed(why) => first_line(why),
        })
    }
}
