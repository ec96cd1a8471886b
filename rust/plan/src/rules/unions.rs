//! Moves the first half of an aggregate into the inputs of the union below it, which is how a COGROUP
//! is written too. Each input then shuffles by itself, and only what it has.
//!
//! ```text
//! a, b > union > aggregate   =>   a > partial aggregate > shuffle -+
//!                                 b > partial aggregate > shuffle -+-> aggregate
//! ```

use std::collections::BTreeMap;

use crate::{Accumulator, Aggregate, Expr, Function, Key, KeyPart, Op, Plan, ValueId};

/// Pig's index of a shuffle's input has seven bits.
pub const MOST_INPUTS: usize = 127;

/// Writes the values on a union's rows as values on those of one of its inputs.
pub struct Branch<'a> {
    plan: &'a mut Plan,
    input: usize,
    known: BTreeMap<ValueId, ValueId>,
}

impl<'a> Branch<'a> {
    pub fn new(plan: &'a mut Plan, input: usize) -> Self {
        Self { plan, input, known: BTreeMap::new() }
    }

    fn value(&mut self, value: ValueId) -> ValueId {
        let own = match (self.known.get(&value), self.plan.values[value].clone()) {
            (Some(&own), _) => own,
            (_, Expr { op: Op::Merged(values), .. }) => values[self.input],
            (_, mut expr) => {
                self.rewrite(&mut expr);
                self.plan.define(expr)
            }
        };
        self.known.insert(value, own);
        own
    }

    fn rewrite(&mut self, expr: &mut Expr) {
        if let Op::Value(value) = &mut expr.op {
            *value = self.value(*value);
        }
        expr.args.iter_mut().for_each(|arg| self.rewrite(arg));
    }

    fn key(&mut self, key: &Key) -> Key {
        let part = |part: &KeyPart| KeyPart {
            value: self.value(part.value),
            hash: part.hash.map(|hash| self.value(hash)),
            serialised: part.serialised.map(|bytes| self.value(bytes)),
            ..*part
        };
        Key { parts: key.parts.iter().map(part).collect(), ..*key }
    }

    /// The aggregate on this input alone, without the accumulators that belong to other inputs.
    pub fn aggregate(&mut self, aggregate: &Aggregate) -> Aggregate {
        let mut own =
            Aggregate { key: self.key(&aggregate.key), accumulators: Vec::new(), ..aggregate.clone() };
        for each in &aggregate.accumulators {
            let inputs: Vec<_> = each.inputs.iter().map(|&input| self.value(input)).collect();
            if each.function == Function::First || !matches!(self.plan.values[inputs[0]].op, Op::Null) {
                own.accumulators.push(Accumulator { inputs, ..each.clone() });
            }
        }
        own
    }
}

/// Makes `merging` read the partial results of all `branches`, where it read those of one aggregate.
pub fn merge(plan: &mut Plan, merging: &mut Aggregate, branches: &[Aggregate]) {
    let mut merged = BTreeMap::new();
    for input in merging.accumulators.iter_mut().flat_map(|each| &mut each.inputs) {
        let (partial, of) = (*input, plan.values[*input].of);
        let null = plan.apply(of, Op::Null, &[]);
        let gives =
            |branch: &Aggregate| branch.accumulators.iter().any(|each| each.outputs.contains(&partial));
        let sources = branches.iter().map(|branch| if gives(branch) { partial } else { null });
        *input = plan.apply(of, Op::Merged(sources.collect()), &[]);
        merged.insert(partial, *input);
    }
    merging.key.parts.iter_mut().for_each(|part| part.value = merged[&part.value]);
}
