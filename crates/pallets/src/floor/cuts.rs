//! The cut cells and the bridges of a floor, by Hopcroft and Tarjan's depth-first search, and the holes beside a cut.
//!
//! Taking a cell away leaves one *side* or more. Holes move freely within a side, and can't get past the cell.

use super::{Floor, Slide, Square, SquareMap};
use std::ops::Range;

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its number in the search, from 1, and the first that lies past its subtree.
    first: u32,
    end: u32,
    /// The least number that an edge from its subtree reaches, other than that to its parent.
    low: u32,
    parent: Square,
    root: Square,
    /// Of the edge to its parent.
    block: Square,
}

pub struct Cuts {
    nodes: SquareMap<Node>,
    /// Whether the floor is in one piece, which no cell cuts.
    pub is_biconnected: bool,
}

/// The holes, in a Fenwick tree by their numbers in the search, so that a side is a few ranges.
#[derive(Clone)]
pub struct HoleCounts(Vec<u32>);

impl HoleCounts {
    fn within(&self, numbers: Range<u32>) -> usize {
        let below = |end: u32| -> u32 {
            std::iter::successors(Some(end - 1), |&at| Some(at & at.wrapping_sub(1)))
                .take_while(|&at| at > 0)
                .map(|at| self.0[at as usize])
                .sum()
        };
        (below(numbers.end) - below(numbers.start)) as usize
    }
}

impl Cuts {
    pub fn new(floor: &Floor) -> Cuts {
        let mut nodes = floor.map(Node::default());
        let mut order: Vec<Square> = Vec::new();
        for root in floor.squares() {
            let mut next = (nodes[root].first == 0).then_some((root, root));
            while let Some((parent, square)) = next {
                if nodes[square].first == 0 {
                    order.push(square);
                    let first = order.len() as u32;
                    nodes[square] = Node { first, end: 0, low: first, parent, root, block: square };
                }
                next = floor.neighbours(square).find(|&near| nodes[near].first == 0).map(|near| (square, near));
                if next.is_none() {
                    let Node { parent, first, .. } = nodes[square];
                    let reach =
                        |near: Square| if nodes[near].parent == square { nodes[near].low } else { nodes[near].first };
                    nodes[square].low =
                        floor.neighbours(square).filter(|&near| near != parent).map(reach).fold(first, u32::min);
                    nodes[square].end = order.len() as u32 + 1;
                    next = (square != root).then_some((parent, parent));
                }
            }
        }
        for &square in &order {
            let parent = nodes[nodes[square].parent];
            nodes[square].block = if nodes[square].low >= parent.first { square } else { parent.block };
        }
        // One root and the one child that heads its block.
        let heads = order.iter().filter(|&&square| nodes[square].block == square).count();
        let is_biconnected = heads == 2 && order.len() > 2 && nodes[order[0]].end as usize > order.len();
        Cuts { nodes, is_biconnected }
    }

    fn deeper(&self, Slide { from, to }: Slide) -> Node {
        std::cmp::max_by_key(self.nodes[from], self.nodes[to], |node| node.first)
    }

    /// Edges that lie on a common circle have the same.
    pub fn block(&self, edge: Slide) -> Square {
        self.deeper(edge).block
    }

    /// Whether the edge lies on no circle.
    pub fn is_bridge(&self, edge: Slide) -> bool {
        let node = self.deeper(edge);
        node.low == node.first && [edge.from, edge.to].contains(&node.parent)
    }

    pub fn count(&self, holes: impl Iterator<Item = Square>) -> HoleCounts {
        let mut counts = HoleCounts(vec![0; self.nodes.0.len() + 1]);
        holes.for_each(|hole| self.add(&mut counts, hole, 1));
        counts
    }

    pub fn add(&self, counts: &mut HoleCounts, square: Square, holes: i32) {
        let mut at = self.nodes[square].first as usize;
        while let Some(count) = counts.0.get_mut(at) {
            *count = count.wrapping_add_signed(holes);
            at += 1 << at.trailing_zeros();
        }
    }

    /// Those that are connected with a square at all.
    pub fn holes_around(&self, counts: &HoleCounts, square: Square) -> usize {
        let root = self.nodes[self.nodes[square].root];
        counts.within(root.first..root.end)
    }

    /// The holes on that side of the slide's first square to which it leads.
    pub fn holes_ahead(&self, floor: &Floor, counts: &HoleCounts, slide: Slide) -> usize {
        let subtree = |child: Square| counts.within(self.nodes[child].first..self.nodes[child].end);
        let heads_a_block =
            |&child: &Square| self.nodes[child].parent == slide.from && self.nodes[child].block == child;
        let block = self.block(slide);
        if heads_a_block(&block) {
            return subtree(block);
        }
        let own = self.nodes[slide.from].first;
        let below: usize = floor.neighbours(slide.from).filter(heads_a_block).map(subtree).sum();
        self.holes_around(counts, slide.from) - below - counts.within(own..own + 1)
    }
}
