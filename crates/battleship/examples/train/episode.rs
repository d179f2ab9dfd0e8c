//! Plays games with a softmax over the networks' scores, and turns them into gradients.

use crate::learner::backpropagate;
use crate::luck::{self, Luck};
use crate::{critic, curriculum};
use battleship::tuning::{oldest_wound, Chart, Features, Network, Reply, Spot, Window};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee::{Board, Game, Generator, Placement};

const CRITIC: usize = 2;
/// Draws that stand for the whole softmax in a gradient.
const DRAWS: usize = 6;

pub struct Lesson<'a> {
    /// The search policy, the finishing policy and the critic.
    pub networks: [&'a Network; 3],
    pub entropy: f32,
    pub lambda: f32,
}

#[derive(Default)]
pub struct Gradients {
    pub ascent: [Vec<f32>; 3],
    pub games: usize,
    pub turns: usize,
    pub log_misses: f32,
    pub critic_error: f32,
}

/// A shot that was considered: its part in the gradients of the choice's log chance and of the entropy.
struct Alternative {
    shot: Vec<f32>,
    choice: f32,
    variety: f32,
}

struct Turn {
    policy: usize,
    position: Vec<f32>,
    alternatives: Vec<Alternative>,
    critic_inputs: Vec<f32>,
    scale: f32,
    missed: bool,
    luck: Luck,
}

pub struct Worker {
    random: ChaCha8Rng,
    generators: [Generator; 2],
    features: Features,
    scratch: Features,
    spots: Vec<Spot>,
    shots: Vec<f32>,
}

impl Worker {
    pub fn new(seed: u64) -> Worker {
        let generators = [Placement::Sequential, Placement::Uniform].map(|placement| Generator::new(seed, placement));
        let random = ChaCha8Rng::seed_from_u64(!seed);
        Worker {
            random,
            generators,
            features: Features::default(),
            scratch: Features::default(),
            spots: Vec::new(),
            shots: Vec::new(),
        }
    }

    pub fn play(&mut self, lesson: &Lesson, turns: usize) -> Gradients {
        let ascent = lesson.networks.map(|network| vec![0.0; network.weights.len()]);
        let mut gradients = Gradients { ascent, ..Gradients::default() };
        while gradients.turns < turns {
            let (shape, fleet) = curriculum::draw(&mut self.random);
            let edges: usize = (1..).zip(fleet).map(|(size, count)| count * (3 * size + 1)).sum();
            // A fleet this tight is rare in a contest, and slow to place.
            if edges * 10 > 6 * (2 * shape.area() + shape.rows + shape.cols) {
                continue;
            }
            if let Ok(board) = self.generators[gradients.games % 2].board(shape, fleet) {
                learn(lesson, &self.game(lesson, &board), &mut gradients);
            }
        }
        gradients
    }

    fn game(&mut self, lesson: &Lesson, board: &Board) -> Vec<Turn> {
        let (mut game, mut chart) = (Game::new(board), Chart::new(board.shape(), board.fleet()));
        let mut turns = Vec::new();
        while chart.ships_left > 0 {
            self.features.survey(&chart);
            self.spots.clear();
            self.shots.clear();
            let mut list = |spot: Spot, shot: &[f32]| {
                self.spots.push(spot);
                self.shots.extend_from_slice(shot);
            };
            let wound = if chart.hits.is_empty() { Vec::new() } else { oldest_wound(&chart) };
            let (policy, position) = if wound.is_empty() {
                self.features.each_search_shot(&chart, &Window::whole(&chart), list);
                (0, self.features.position.clone())
            } else {
                let (position, shots) = self.features.wound_shots(&chart, &wound);
                shots.iter().for_each(|(spot, shot)| list(*spot, shot));
                (1, position)
            };
            let (spot, alternatives) = self.choose(lesson.networks[policy], &position);
            let (critic_inputs, scale) = critic::describe(&chart, &self.features, &wound);
            let reply = [Reply::Water, Reply::Hit, Reply::Sunk][game.shoot(chart.cell(spot)) as usize];
            let chances = luck::chances(&chart, &self.features, &wound, spot);
            let luck = Luck::new(&chart, spot, reply, chances, lesson.networks[CRITIC], &mut self.scratch);
            chart.record(spot, reply);
            turns.push(Turn {
                policy,
                position,
                alternatives,
                critic_inputs,
                scale,
                missed: reply == Reply::Water,
                luck,
            });
        }
        turns
    }

    fn choose(&mut self, network: &Network, position: &[f32]) -> (Spot, Vec<Alternative>) {
        let (width, primed) = (self.shots.len() / self.spots.len(), network.prime(position));
        let scores: Vec<f32> = self.shots.chunks(width).map(|shot| network.score(&primed, shot)).collect();
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let mut total = 0.0;
        let running = |score: &f32| {
            total += if best - score < 14.0 { (score - best).exp() } else { 0.0 };
            total
        };
        let cumulative: Vec<f32> = scores.iter().map(running).collect();
        let at = |share: f32| cumulative.partition_point(|&sum| sum < (share * total).clamp(1e-9, total));
        let chosen = at(self.random.random());
        let offset: f32 = self.random.random();
        let drawn: [usize; DRAWS] = std::array::from_fn(|draw| at((draw as f32 + offset) / DRAWS as f32));
        let mean_score = drawn.iter().map(|&which| scores[which]).sum::<f32>() / DRAWS as f32;
        let mut distinct = [&drawn[..], &[chosen]].concat();
        distinct.sort_unstable();
        distinct.dedup();
        let alternative = |&which: &usize| {
            let share = drawn.iter().filter(|&&other| other == which).count() as f32 / DRAWS as f32;
            let shot = self.shots[which * width..][..width].to_vec();
            Alternative {
                shot,
                choice: f32::from(which == chosen) - share,
                variety: share * (mean_score - scores[which]),
            }
        };
        (self.spots[chosen], distinct.iter().filter(|_| distinct.len() > 1).map(alternative).collect())
    }
}

/// Generalised advantage estimation, from the last turn back.
fn learn(lesson: &Lesson, turns: &[Turn], gradients: &mut Gradients) {
    let critic = lesson.networks[CRITIC];
    let (mut next_value, mut excess) = (0.0, 0.0);
    // A miss matters less on a large board, but such games are fewer too.
    let weight = turns[0].scale.powf(-0.5);
    for turn in turns.iter().rev() {
        let value = critic::misses(critic, &turn.critic_inputs, turn.scale);
        let actual = f32::from(turn.missed) + next_value;
        let surprise = turn.luck.without(actual) - value;
        excess = surprise + lesson.lambda * excess;
        next_value = value;
        let blame = excess + turn.luck.doubt * (actual - value - surprise);
        backpropagate(critic, &[], &turn.critic_inputs, blame / turn.scale.sqrt(), &mut gradients.ascent[CRITIC]);
        for Alternative { shot, choice, variety } in &turn.alternatives {
            let factor = weight * (lesson.entropy * variety - blame * choice);
            backpropagate(
                lesson.networks[turn.policy],
                &turn.position,
                shot,
                factor,
                &mut gradients.ascent[turn.policy],
            );
        }
        gradients.critic_error += surprise * surprise;
    }
    gradients.games += 1;
    gradients.turns += turns.len();
    gradients.log_misses += (turns.iter().filter(|turn| turn.missed).count() as f32 + 1.0).ln();
}
