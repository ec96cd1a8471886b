//! Runs a node over several parts of its LOAD.

use std::rc::Rc;

use super::{Boxed, Driver, Poll, chain, inbox, open};
use crate::batch::Batch;
use crate::eval::Evaluator;
use crate::plan::Node;
use crate::task::Input;
use crate::{Error, Extent, Result};

/// The LOAD that `node` streams.
pub fn load_of(node: &Node) -> Result<usize> {
    match node {
        Node::Scan(scan) => Ok(scan.load),
        Node::Filter { input, .. } | Node::Compute { input, .. } => load_of(input),
        Node::Join(join) => load_of(&join.inputs[0].node),
        Node::Rows(_) | Node::Blocks(_) => Err(Error::Internal("rows from Pig cannot be read again".into())),
    }
}

pub fn one_by_one(evaluator: &Evaluator, node: Rc<Node>, driver: Driver) -> Result<Boxed<Batch>> {
    if let Driver::Everything = driver {
        let files = evaluator.task.host.files(load_of(&node)?)?;
        return Ok(listed(
            evaluator,
            node,
            files.iter().enumerate().map(|(file, info)| Extent::whole(file, info)).collect(),
        ));
    }
    let evaluator = evaluator.clone();
    Ok(chain(move || {
        let input = evaluator.task.inbox.take();
        match input {
            None => Ok(Poll::Pending),
            Some(Input::Split(extent)) => {
                open(&evaluator, Rc::clone(&node), Driver::Extent(extent)).map(Poll::Ready)
            }
            Some(Input::Block(_)) => Err(inbox::out_of_order()),
            Some(Input::End) => {
                evaluator.task.inbox.replace(input);
                Ok(Poll::Done)
            }
        }
    }))
}

pub fn listed(evaluator: &Evaluator, node: Rc<Node>, extents: Vec<Extent>) -> Boxed<Batch> {
    let (evaluator, mut extents) = (evaluator.clone(), extents.into_iter());
    chain(move || {
        let stream = extents.next().map(|extent| open(&evaluator, Rc::clone(&node), Driver::Extent(extent)));
        Ok(stream.transpose()?.into())
    })
}
