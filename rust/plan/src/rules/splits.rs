//! Removes each SPLIT that only one node still uses, now that side scans have replaced the others.

use crate::{Operator, Plan};

pub fn dissolve(plan: &mut Plan) {
    let nodes = plan.bottom_up();
    let mut users = vec![0; plan.nodes.len()];
    nodes.iter().flat_map(|&node| &plan.nodes[node].inputs).for_each(|&input| users[input] += 1);
    for node in nodes {
        for index in 0..plan.nodes[node].inputs.len() {
            let input = plan.nodes[node].inputs[index];
            if users[input] == 1 && matches!(plan.operator(input), Operator::Split(_)) {
                plan.nodes[node].inputs[index] = plan.input(input);
            }
        }
    }
}
