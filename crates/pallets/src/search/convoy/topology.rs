//! The shape of the tree along which pallets gather: a Steiner arborescence, and the changes that a search makes to it.
//!
//! A convoy costs two moves for each pallet and advance whatever the tree. Beyond that, each cell of the tree costs two
//! moves once, and two more where the convoy cannot zigzag. So the tree should be short and run diagonally.

use super::neighbours::Neighbours;
use super::point::{roots, Point};
use crate::floor::Square;
use crate::position::Position;
use itertools::Itertools;
use rand::Rng;

/// Two pallets cannot pass each other on one cell, so a junction on a pallet costs a move aside.
const JUNCTION_ON_PALLET: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Node {
    /// No farther from the door than its children, on either axis.
    pub point: Point,
    /// Or the corner at which its tree ends.
    pub door: Square,
    /// `None` for a root, whose edge ends at the door.
    pub parent: Option<usize>,
    /// `None` for a pallet.
    pub children: Option<[usize; 2]>,
    /// The pallets at and below it.
    pub load: usize,
    /// The advance of its edge at which the staircase takes its second choice.
    pub odd_advance: Option<usize>,
}

/// What the length of an edge costs, in moves.
#[derive(Clone, Copy, Debug)]
pub struct EdgeCosts {
    /// For each advance that is not part of a zigzag.
    pub straight: f32,
    /// For each advance, times the root of the edge's share of the pallets. It favours few, heavy branches, along
    /// which the holes of retrieved pallets serve more of the later ones.
    pub spreading: f32,
}

/// The pallets come first among its nodes, in their order.
#[derive(Clone)]
pub struct Topology {
    nodes: Vec<Node>,
    pallets: usize,
    costs: EdgeCosts,
    cost: f32,
    /// Since they were last counted. A deep tree needs many for one change.
    edits: u64,
}

/// Where a branch joins the tree.
#[derive(Clone, Copy, PartialEq)]
pub struct Graft {
    branch: usize,
    sibling: usize,
    point: Point,
    odd_advance: Option<usize>,
}

impl Topology {
    /// One tree for each door that is the nearest to some pallet.
    pub fn new(start: &Position, costs: EdgeCosts) -> Topology {
        let floor = start.floor();
        let roots = roots(floor);
        let leaf = |&place: &Square| Node {
            point: Point::of(place, roots[place], floor),
            door: roots[place],
            parent: None,
            children: None,
            load: 1,
            odd_advance: None,
        };
        let nodes: Vec<Node> = start.places().iter().map(leaf).collect();
        let mut topology = Topology { pallets: nodes.len(), nodes, costs, cost: 0.0, edits: 0 };
        let by_door = (0..topology.pallets).into_group_map_by(|&pallet| topology.nodes[pallet].door);
        for (_, pallets) in by_door.into_iter().sorted() {
            let by_quadrant = pallets.into_iter().into_group_map_by(|&pallet| topology.nodes[pallet].point.quadrant());
            let roots = by_quadrant.into_iter().sorted().map(|(_, pallets)| topology.join_all(pallets)).collect_vec();
            roots.into_iter().reduce(|one, other| topology.join([one, other]));
        }
        topology.cost = (0..topology.nodes.len()).map(|node| topology.edge_cost(node)).sum();
        topology
    }

    /// Joins the two branches that meet farthest from the door, until one is left (Rao, Sadayappan, Hwang and Shor).
    /// They all lie in one quadrant.
    fn join_all(&mut self, mut roots: Vec<usize>) -> usize {
        roots.sort_by_key(|&root| -self.nodes[root].point.down.abs());
        while roots.len() > 1 {
            // In this order, a branch meets farthest with the widest of those before it.
            let mut widest = 0;
            let mut best = (-1, 0, 0);
            for index in 1..roots.len() {
                let own = self.nodes[roots[index]].point;
                let other = self.nodes[roots[widest]].point;
                best = best.max((own.meet(other).distance(Point::DOOR), index, widest));
                widest = if own.across.abs() > other.across.abs() { index } else { widest };
            }
            let (_, later, earlier) = best;
            roots[later] = self.join([roots[earlier], roots[later]]);
            roots.remove(earlier);
        }
        roots[0]
    }

    /// Adds the junction of two roots.
    fn join(&mut self, children: [usize; 2]) -> usize {
        let junction = self.nodes.len();
        let [one, other] = children.map(|child| self.nodes[child]);
        let point = one.point.meet(other.point);
        self.nodes.push(Node { point, children: Some(children), load: one.load + other.load, ..one });
        for child in children {
            self.nodes[child].parent = Some(junction);
        }
        junction
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Every node after those below it.
    pub fn post_order(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut pending = self.nodes.iter().positions(|node| node.parent.is_none()).collect_vec();
        while let Some(node) = pending.pop() {
            order.push(node);
            pending.extend(self.nodes[node].children.iter().flatten());
        }
        order.reverse();
        order
    }

    /// Where a node's edge ends.
    pub fn goal(&self, node: usize) -> Point {
        self.nodes[node].parent.map_or(Point::DOOR, |parent| self.nodes[parent].point)
    }

    pub fn pallets(&self) -> usize {
        self.pallets
    }

    pub fn way_to_door(&self, from: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(from), |&node| self.nodes[node].parent)
    }

    fn edge_cost(&self, node: usize) -> f32 {
        self.edge_cost_at(node, self.costs)
    }

    fn edge_cost_at(&self, node: usize, costs: EdgeCosts) -> f32 {
        let Node { point, load, children, .. } = self.nodes[node];
        let goal = self.goal(node);
        let share = load as f32 / self.pallets() as f32;
        let on_pallet = if children.is_none() && point == goal { JUNCTION_ON_PALLET } else { 0.0 };
        let per_advance = 2.0 + costs.spreading * share.sqrt();
        point.distance(goal) as f32 * per_advance + point.straight_advances(goal) as f32 * costs.straight + on_pallet
    }

    /// Changes a node, and the cost with it.
    fn edit(&mut self, node: usize, change: impl FnOnce(&mut Node)) {
        self.cost -= self.edge_cost(node);
        self.edits += 1;
        change(&mut self.nodes[node]);
        self.cost += self.edge_cost(node);
    }

    pub fn take_edits(&mut self) -> u64 {
        std::mem::take(&mut self.edits)
    }

    fn add_load(&mut self, from: Option<usize>, load: isize) {
        let mut next = from;
        while let Some(node) = next {
            self.edit(node, |node| node.load = node.load.wrapping_add_signed(load));
            next = self.nodes[node].parent;
        }
    }

    fn replace_child(&mut self, parent: Option<usize>, old: usize, new: usize) {
        if let Some(children) = parent.and_then(|parent| self.nodes[parent].children.as_mut()) {
            children[usize::from(children[1] == old)] = new;
        }
    }

    /// How a branch joins the tree now. `None` for the root.
    fn graft_of(&self, branch: usize) -> Option<Graft> {
        let junction = &self.nodes[self.nodes[branch].parent?];
        let sibling = junction.children?.into_iter().find(|&child| child != branch)?;
        Some(Graft { branch, sibling, point: junction.point, odd_advance: self.nodes[branch].odd_advance })
    }

    /// Cuts a branch off with its junction, and joins it anew. Returns the graft that undoes this.
    pub fn regraft(&mut self, graft: Graft) -> Graft {
        let undo = self.graft_of(graft.branch).expect("a graft is never of the root");
        let branch = graft.branch;
        let junction = self.nodes[branch].parent.unwrap_or_default();
        let load = self.nodes[branch].load;
        let old_parent = self.nodes[junction].parent;
        self.cost -= self.edge_cost(branch) + self.edge_cost(junction);
        self.edit(undo.sibling, |node| node.parent = old_parent);
        self.replace_child(old_parent, junction, undo.sibling);
        let parent = self.nodes[graft.sibling].parent;
        if graft.sibling != undo.sibling {
            self.add_load(old_parent, -(load as isize));
            self.add_load(parent, load as isize);
        }
        let children = Some([branch, graft.sibling]);
        let load = load + self.nodes[graft.sibling].load;
        self.nodes[junction] = Node { point: graft.point, parent, children, load, ..self.nodes[junction] };
        self.replace_child(parent, graft.sibling, junction);
        self.edit(graft.sibling, |node| node.parent = Some(junction));
        self.nodes[branch].odd_advance = graft.odd_advance;
        self.cost += self.edge_cost(branch) + self.edge_cost(junction);
        undo
    }

    /// A random change: of a staircase, of a junction's place, or of where a branch joins. `None` if it is illegal.
    pub fn propose(&self, neighbours: &Neighbours, with_staircases: bool, random: &mut impl Rng) -> Option<Graft> {
        let branch = random.random_range(0..self.nodes.len());
        let mut graft = self.graft_of(branch)?;
        let own = self.nodes[branch].point;
        let junction = self.nodes[branch].parent?;
        if with_staircases && random.random_ratio(1, 4) {
            let advances = own.distance(graft.point) as usize;
            let advance = [0, random.random_range(0..=advances)][random.random_range(0..2)];
            return Some(Graft {
                odd_advance: Some(advance).filter(|_| graft.odd_advance.is_none() || random.random()),
                ..graft
            });
        }
        let mut nearest = self.goal(junction);
        if random.random() {
            graft.sibling =
                self.node_near(branch, neighbours, random).filter(|&node| node != junction && node != graft.sibling)?;
            graft.point = own.meet(self.nodes[graft.sibling].point);
            nearest = self.goal(graft.sibling);
        }
        let farthest = own.meet(self.nodes[graft.sibling].point);
        let reach = [1, 1, 2, 4, 8][random.random_range(0..5)];
        let [down, across] = [graft.point.down, graft.point.across].map(|at| at + random.random_range(-reach..=reach));
        graft.point = Point { down, across }.clamped(nearest, farthest);
        farthest.can_pass(nearest).then_some(graft)
    }

    /// A node outside the branch, on the way to the door from a pallet near it.
    fn node_near(&self, branch: usize, neighbours: &Neighbours, random: &mut impl Rng) -> Option<usize> {
        let mut leaf = branch;
        while let Some(children) = self.nodes[leaf].children {
            leaf = children[random.random_range(0..2)];
        }
        let near = neighbours.of(leaf)[random.random_range(0..neighbours.of(leaf).len())];
        let ancestors = || self.way_to_door(near);
        let own = self.nodes[branch].point;
        let mut reachable = ancestors().skip_while(|&node| !own.can_pass(self.goal(node)));
        reachable.nth(usize::from(random.random_ratio(1, 4))).filter(|_| ancestors().all(|node| node != branch))
    }

    /// The sum of the edges' costs.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// The moves of the plan, up to a constant. It is slower than `cost`, and knows what `spreading` only guesses.
    ///
    /// Before the first pallet leaves, all close up to a queue. Each hole then runs out along the queue and never
    /// comes back, which saves a move for each advance between a place in the queue and the door.
    /// Also returns the nodes that it visited.
    pub fn cost_with_queue(&self, straight: f32) -> (f32, usize) {
        let costs = EdgeCosts { straight, spreading: 0.0 };
        let edges: f32 = (0..self.nodes.len()).map(|node| self.edge_cost_at(node, costs)).sum();
        // The places left on each edge that has any length.
        let length = |node: usize| Some(self.nodes[node].point.distance(self.goal(node))).filter(|&length| length > 0);
        let mut room: Vec<Option<i32>> = (0..self.nodes.len()).map(length).collect();
        let mut saved = 0;
        let mut visited = self.nodes.len();
        for pallet in 1..self.pallets() {
            let way = self.way_to_door(pallet).take_while(|&node| room[node] != Some(0)).inspect(|_| visited += 1);
            let edge = way.filter(|&node| room[node].is_some()).last().unwrap_or(pallet);
            room[edge] = room[edge].map(|places| (places - 1).max(0));
            saved += self.nodes[edge].point.distance(Point::DOOR) - room[edge].unwrap_or(0);
        }
        (edges - saved as f32, visited)
    }
}
