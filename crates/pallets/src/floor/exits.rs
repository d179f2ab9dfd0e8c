//! Decides whether a pallet can reach a door, with no search through positions.
//!
//! This is motion planning on a graph (Papadimitriou, Raghavan, Sudan and Tamaki, 1994). A *hub* is a door, a cell on a
//! circle, or a fork. Between the hubs lie *corridors*.
//!
//! - On a circle one hole goes round the pallet, and so takes it anywhere in that block.
//! - In a corridor each move takes a hole from ahead of the pallet and leaves it behind.
//! - A pallet that comes to a hub with a hole still ahead is *free*. It can step aside and let holes pass, until all
//!   but one are on whichever side it likes.
//!
//! So a corridor of `n` moves to a door needs `n` holes ahead, and one to another hub needs `n + 1`. For each hub the
//! fewest holes with which a free pallet gets out are found once, as a bottleneck path.

use super::{Cuts, Floor, HoleCounts, Slide, Square, SquareMap};
use fxhash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub struct Exits {
    pub cuts: Cuts,
    /// For a slide over a bridge: the next hub that way, and the moves to it. A dead end has none.
    corridors: FxHashMap<Slide, (Square, usize)>,
    /// For a hub: the fewest holes, if there are two or more, and the door that they lead to.
    needs: SquareMap<(u32, Square)>,
    /// By block, a door on it.
    doors: FxHashMap<Square, Square>,
}

/// A pallet follows its corridor to this hub, which may be its own square, and then any shortest way to this door.
#[derive(Clone, Copy)]
pub struct Exit {
    pub hub: Square,
    pub door: Square,
}

fn slides_from(square: Square, floor: &Floor) -> impl Iterator<Item = Slide> + '_ {
    floor.neighbours(square).map(move |near| Slide::new(square, near))
}

impl Exits {
    /// `None` if there is no cut.
    pub(super) fn new(floor: &Floor) -> Option<Exits> {
        let cuts = Some(Cuts::new(floor)).filter(|cuts| !cuts.is_biconnected)?;
        let at_doors = floor.doors().iter().flat_map(|&door| slides_from(door, floor));
        let doors = at_doors.map(|slide| (cuts.block(slide), slide.from)).collect();
        let needs = floor.map((u32::MAX, Square::default()));
        let mut exits = Exits { cuts, corridors: FxHashMap::default(), needs, doors };
        exits.find_corridors(floor);
        exits.find_needs(floor);
        Some(exits)
    }

    fn is_hub(&self, floor: &Floor, square: Square) -> bool {
        floor.is_door(square)
            || floor.neighbours(square).count() > 2
            || slides_from(square, floor).any(|slide| !self.cuts.is_bridge(slide))
    }

    fn find_corridors(&mut self, floor: &Floor) {
        for first in floor.squares().flat_map(|square| slides_from(square, floor)) {
            let mut next = (self.cuts.is_bridge(first) && self.is_hub(floor, first.from)).then_some(first);
            for moves in 1.. {
                let Some(slide) = next else { break };
                self.corridors.insert(slide.reversed(), (first.from, moves));
                next = slides_from(slide.to, floor)
                    .find(|onward| onward.to != slide.from && !self.is_hub(floor, slide.to));
            }
        }
    }

    fn find_needs(&mut self, floor: &Floor) {
        let mut open: BinaryHeap<_> = floor.doors().iter().map(|&door| Reverse((0, door, door))).collect();
        while let Some(Reverse((need, door, first))) = open.pop() {
            let mut on_circles = vec![first];
            while let Some(hub) = on_circles.pop() {
                if self.needs[hub].0 <= need {
                    continue;
                }
                self.needs[hub] = (need, door);
                on_circles
                    .extend(slides_from(hub, floor).filter(|&slide| !self.cuts.is_bridge(slide)).map(|slide| slide.to));
                for &(far, moves) in slides_from(hub, floor).filter_map(|slide| self.corridors.get(&slide)) {
                    open.push(Reverse((need.max(moves as u32 + 1 + u32::from(!floor.is_door(hub))), door, far)));
                }
            }
        }
    }

    /// The holes that must be ahead of a pallet before it goes this way.
    pub fn holes_needed(&self, floor: &Floor, slide: Slide) -> usize {
        self.corridors.get(&slide).map_or(1, |&(hub, moves)| moves + usize::from(!floor.is_door(hub)))
    }

    /// The next square in a corridor to this hub.
    pub fn toward_hub(&self, floor: &Floor, square: Square, hub: Square) -> Option<Square> {
        slides_from(square, floor)
            .find(|slide| self.corridors.get(slide).is_some_and(|&(end, _)| end == hub))
            .map(|slide| slide.to)
    }

    fn is_free(&self, floor: &Floor, counts: &HoleCounts, pallet: Square) -> bool {
        let open = || slides_from(pallet, floor).filter(|&slide| self.cuts.holes_ahead(floor, counts, slide) > 0);
        open().any(|slide| !self.cuts.is_bridge(slide)) || (floor.neighbours(pallet).count() > 2 && open().count() > 1)
    }

    /// Some way out for a pallet, if there is any. It takes logarithmic time.
    pub fn find(&self, floor: &Floor, counts: &HoleCounts, pallet: Square) -> Option<Exit> {
        if floor.is_door(pallet) {
            return Some(Exit { hub: pallet, door: pallet });
        }
        let holes = self.cuts.holes_around(counts, pallet);
        let ahead = |slide: Slide| self.cuts.holes_ahead(floor, counts, slide);
        if holes == 1 {
            let door = slides_from(pallet, floor)
                .filter(|&slide| ahead(slide) > 0)
                .find_map(|slide| self.doors.get(&self.cuts.block(slide)));
            return door.map(|&door| Exit { hub: pallet, door });
        }
        let passable = slides_from(pallet, floor).filter(|&slide| ahead(slide) >= self.holes_needed(floor, slide));
        let own = self.is_free(floor, counts, pallet).then_some((pallet, 0));
        let hubs = passable.filter_map(|slide| self.corridors.get(&slide).copied()).chain(own);
        let (hub, _) = hubs
            .filter(|&(hub, _)| self.needs[hub].0 as usize <= holes)
            .min_by_key(|&(hub, moves)| moves + floor.distance(hub))?;
        Some(Exit { hub, door: self.needs[hub].1 })
    }

    /// Where a pallet that makes straight for its nearest door runs out of holes. `None` if it gets there.
    pub fn sticks_at(&self, floor: &Floor, counts: &HoleCounts, pallet: Square) -> Option<Square> {
        let spare = self.cuts.holes_around(counts, pallet).saturating_sub(1);
        let onward = |square: Square| {
            floor.downhill(square).into_iter().flatten().next().map(|ahead| Slide::new(square, square + ahead))
        };
        let mut slide = onward(pallet)?;
        let mut ahead = self.cuts.holes_ahead(floor, counts, slide);
        if self.is_free(floor, counts, pallet) {
            ahead = ahead.max(spare);
        }
        while ahead > 0 {
            let next = onward(slide.to)?;
            ahead = match self.cuts.is_bridge(slide) {
                true if ahead == 1 || !self.is_hub(floor, slide.to) => ahead - 1,
                false if self.cuts.block(next) == self.cuts.block(slide) => ahead,
                _ => spare,
            };
            slide = next;
        }
        Some(slide.from)
    }
}
