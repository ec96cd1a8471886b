//! The rules that turn the plan that Java wrote into one that can be cut into stages.

mod aggregates;
mod exchanges;
mod fields;
mod joins;
mod layout;
mod pacing;
mod printing;
mod ranks;
mod reducers;
mod sides;
mod skew;
mod splits;
mod unions;

use crate::{Context, Note, Plan, Sampler};

/// What the rules that look at the data work with.
struct Planner<'a> {
    plan: &'a mut Plan,
    context: &'a Context,
    sampler: &'a dyn Sampler,
    notes: Vec<Note>,
}

/// Applies each rule once, in order.
pub fn apply(plan: &mut Plan, context: &Context, sampler: &dyn Sampler) -> Vec<Note> {
    let mut planner = Planner { plan, context, sampler, notes: Vec::new() };
    fields::prune(planner.plan);
    aggregates::lower(planner.plan);
    joins::choose_strategies(&mut planner);
    splits::dissolve(planner.plan);
    layout::break_ties(planner.plan);
    layout::sort_visible_results(planner.plan);
    printing::push_down(planner.plan);
    exchanges::insert(&mut planner);
    pacing::slow_down_before_limits(planner.plan);
    planner.plan.prune();
    planner.notes
}
