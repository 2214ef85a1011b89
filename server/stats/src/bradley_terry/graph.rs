//! Who met whom, and whether that is enough for the plain estimate.

use rustc_hash::FxHashMap;

use super::Comparison;

pub(super) struct Graph {
    pub systems: usize,
    /// The pairs of systems that met, in the order first given; then each system and the imaginary opponent.
    pub edges: Vec<[usize; 2]>,
    /// For each edge, the wins of either end.
    pub wins: Vec<[f64; 2]>,
    /// For each comparison, its edge and the share of a win that went to the edge's first end.
    pub placed: Vec<(u32, f32)>,
    pub regularised: bool,
}

impl Graph {
    pub fn new(comparisons: &[Comparison]) -> Self {
        let systems = comparisons.iter().flat_map(|vote| vote.systems).max().map_or(0, |last| last as usize + 1);
        let (mut edges, mut wins) = (Vec::new(), Vec::new());
        let mut numbers = FxHashMap::default();
        let place = |&Comparison { systems: [a, b], outcome }: &Comparison| {
            let (ends, won) = if a < b { ([a, b], outcome.value) } else { ([b, a], 1.0 - outcome.value) };
            let edge = *numbers.entry(ends).or_insert_with(|| {
                edges.push(ends.map(|end| end as usize));
                wins.push([0.0; 2]);
                edges.len() - 1
            });
            wins[edge] = [wins[edge][0] + won, wins[edge][1] + 1.0 - won];
            (edge as u32, won as f32)
        };
        let placed = comparisons.iter().map(place).collect();
        let mut graph = Self { systems, edges, wins, placed, regularised: false };
        // Ford (1957): the estimate exists when a chain of wins leads from every system to every other.
        let all_reached =
            |side: usize| graph.label(|wins, from| wins[from ^ side] > 0.0).iter().all(|&group| group == 0);
        if !(all_reached(0) && all_reached(1)) {
            graph.regularised = true;
            graph.edges.extend((0..systems).map(|system| [system, systems]));
            graph.wins.resize(graph.edges.len(), [0.5; 2]);
        }
        graph
    }

    /// The systems, and the imaginary opponent if there is one.
    pub fn nodes(&self) -> usize {
        self.systems + usize::from(self.regularised)
    }

    pub fn real_edges(&self) -> usize {
        self.edges.len() - if self.regularised { self.systems } else { 0 }
    }

    pub fn groups(&self) -> Vec<usize> {
        self.label(|_, _| true)
    }

    /// Gives one number to all that system 0 reaches, the next to what the first system left over reaches, and so on.
    /// `passable` is asked about an edge's wins and the end from which it is entered.
    fn label(&self, passable: impl Fn([f64; 2], usize) -> bool) -> Vec<usize> {
        let mut neighbours = vec![Vec::new(); self.systems];
        for (ends, &wins) in self.edges.iter().zip(&self.wins).take(self.real_edges()) {
            (0..2).filter(|&from| passable(wins, from)).for_each(|from| neighbours[ends[from]].push(ends[1 - from]));
        }
        let mut labels = vec![None; self.systems];
        let mut next = 0;
        while let Some(start) = labels.iter().position(Option::is_none) {
            let mut waiting = vec![start];
            while let Some(system) = waiting.pop() {
                if labels[system].is_none() {
                    labels[system] = Some(next);
                    waiting.extend(&neighbours[system]);
                }
            }
            next += 1;
        }
        labels.into_iter().flatten().collect()
    }
}
