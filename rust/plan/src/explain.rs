//! Describes a stage in one line, for EXPLAIN.

use crate::context::Context;
use crate::graph::Plan;
use crate::node::{Distribution, NodeId, Operator, Scope, Strategy};

/// Such as `scan emp > filter > replicated join [scan salary] > text`.
pub fn describe(plan: &Plan, node: NodeId, context: &Context) -> String {
    let mut inputs = plan.nodes[node].inputs.clone();
    if let Operator::Join(join) = plan.operator(node) {
        inputs = join.probe_order().into_iter().map(|side| inputs[side]).collect();
    }
    let inputs: Vec<_> = inputs.into_iter().map(|input| describe(plan, input, context)).collect();
    let name = name(plan.operator(node), context);
    match &inputs[..] {
        [] => name,
        [main] => format!("{main} > {name}"),
        [main, others @ ..] => format!("{main} > {name} [{}]", others.join(", ")),
    }
}

fn name(operator: &Operator, context: &Context) -> String {
    let scoped = |scope: Scope, name: &str| {
        if scope == Scope::Partial { format!("partial {name}") } else { name.into() }
    };
    let name = match operator {
        Operator::Scan(scan) => return format!("scan {}", context.loads[scan.load].alias),
        Operator::Aggregate(aggregate) => return scoped(aggregate.scope, "aggregate"),
        Operator::Sort(sort) => return scoped(sort.scope, if sort.limit.is_some() { "top" } else { "sort" }),
        Operator::Limit(limit) => return scoped(limit.scope, "limit"),
        Operator::FromPig(_) => "rows from Pig",
        Operator::Receive { .. } | Operator::Split(_) | Operator::Union { .. } => "blocks",
        Operator::Filter { .. } => "filter",
        Operator::Compute { .. } => "functions",
        Operator::SemiJoin { .. } => "semi-join filter",
        Operator::Unnest { .. } => "flatten",
        Operator::Repeat { .. } => "repeat",
        Operator::Join(join) => match join.strategy {
            Strategy::Replicated => "replicated join",
            Strategy::Shuffle => "shuffle join",
            Strategy::Merge => "merge join",
        },
        Operator::Rank(_) => "rank",
        Operator::RankTotals { .. } => "rank totals",
        Operator::RankOffsets { .. } => "rank offsets",
        Operator::SampleKeys { .. } | Operator::ToSample { .. } => "sample",
        Operator::Exchange(exchange) => match exchange.distribution {
            Distribution::Forward => "blocks",
            Distribution::Broadcast => "broadcast",
            Distribution::Single => "shuffle to one reducer",
            Distribution::Hash { .. } => "shuffle",
            Distribution::StockHash { .. } => "shuffle as stock does",
            Distribution::Range { .. } => "shuffle by range",
        },
        Operator::ToText { .. } => "text",
        Operator::ToPig { .. } => "tuples",
    };
    name.into()
}
