//! Keeps `01 02 03` out of blocks that Pig may put in a temporary file.
//!
//! Pig 0.17 takes those bytes for the start of a record when a split begins inside one, and a column
//! of small numbers is full of them. So `01 02` before `03` or `FF` gets an `FF` put after it.

use memchr::memmem::find_iter;

pub fn stuff(block: Vec<u8>) -> Vec<u8> {
    let (mut stuffed, mut from) = (Vec::new(), 0);
    for at in
        find_iter(&block, &[1, 2]).map(|at| at + 2).filter(|&at| matches!(block.get(at), Some(3 | 0xFF)))
    {
        stuffed.extend_from_slice(&block[from..at]);
        stuffed.push(0xFF);
        from = at;
    }
    finish(stuffed, block, from)
}

pub fn unstuff(block: Vec<u8>) -> Vec<u8> {
    let (mut plain, mut from) = (Vec::new(), 0);
    for at in find_iter(&block, &[1, 2, 0xFF]) {
        plain.extend_from_slice(&block[from..at + 2]);
        from = at + 3;
    }
    finish(plain, block, from)
}

fn finish(mut changed: Vec<u8>, block: Vec<u8>, from: usize) -> Vec<u8> {
    if from == 0 {
        return block;
    }
    changed.extend_from_slice(&block[from..]);
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marker_goes_and_the_bytes_come_back() {
        let mut random = fastrand::Rng::with_seed(3);
        for len in 0..300 {
            let block: Vec<u8> = (0..len).map(|_| [1, 2, 3, 0xFF][random.usize(..4)]).collect();
            let stuffed = stuff(block.clone());
            assert!(!stuffed.windows(3).any(|bytes| bytes == [1, 2, 3]));
            assert_eq!(unstuff(stuffed), block);
        }
    }
}
