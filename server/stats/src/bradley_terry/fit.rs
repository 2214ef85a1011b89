//! Maximum likelihood by Newton's method.
//!
//! The usual fixed-point iteration crawls when an unbeaten system hangs on by one imaginary tie. Each Newton step
//! is solved by conjugate gradients, so the work grows with the pairs that met and not with the cube of the systems.

const MAX_STEPS: usize = 200;
/// A full step from far away overshoots. This is in log strength.
const LONGEST_STEP: f64 = 1.0;
/// A step's equations are solved until their squared residual has shrunk by this much.
const RESIDUAL_SHARE: f64 = 1e-4;

/// Improves `estimate` until no log strength moves by `tolerance`. Only differences between them mean anything.
pub(super) fn log_strengths(
    edges: &[[usize; 2]],
    wins: &[[f64; 2]],
    mut estimate: Vec<f64>,
    tolerance: f64,
) -> Vec<f64> {
    let mut curvatures = vec![0.0; edges.len()];
    for _ in 0..MAX_STEPS {
        let strengths: Vec<f64> = estimate.iter().map(|log| log.exp()).collect();
        let (mut gradient, mut diagonal) = (vec![0.0; estimate.len()], vec![0.0; estimate.len()]);
        for ((&[i, j], &[won, lost]), curvature) in edges.iter().zip(wins).zip(&mut curvatures) {
            let scale = 1.0 / (strengths[i] + strengths[j]);
            let (p, q) = (strengths[i] * scale, strengths[j] * scale);
            let surplus = won * q - lost * p;
            *curvature = (won + lost) * p * q;
            gradient[i] += surplus;
            gradient[j] -= surplus;
            diagonal[i] += *curvature;
            diagonal[j] += *curvature;
        }
        let step = solve(edges, &curvatures, &diagonal, gradient);
        let longest = step.iter().fold(0.0_f64, |longest, change| longest.max(change.abs()));
        let damping = (LONGEST_STEP / longest).min(1.0);
        estimate.iter_mut().zip(step).for_each(|(log, change)| *log += damping * change);
        if longest < tolerance {
            break;
        }
    }
    estimate
}

/// Solves `Hessian × step = gradient`. The Hessian is the Laplacian of the graph, weighted by `curvatures`.
fn solve(edges: &[[usize; 2]], curvatures: &[f64], diagonal: &[f64], mut residual: Vec<f64>) -> Vec<f64> {
    let nodes = residual.len();
    // A solution exists only if the gradient sums to 0, which rounding upsets.
    let drift = residual.iter().sum::<f64>() / diagonal.iter().sum::<f64>();
    residual.iter_mut().zip(diagonal).for_each(|(residual, weight)| *residual -= drift * weight);
    let size_of = |residual: &[f64]| residual.iter().zip(diagonal).map(|(r, weight)| r * r / weight).sum::<f64>();
    let (mut step, mut direction, mut image) = (vec![0.0; nodes], vec![0.0; nodes], vec![0.0; nodes]);
    let first_size = size_of(&residual);
    let (mut size, mut carried) = (first_size, 0.0);
    for _ in 0..nodes {
        if size <= (RESIDUAL_SHARE * first_size).max(1e-26) {
            break;
        }
        for node in 0..nodes {
            direction[node] = residual[node] / diagonal[node] + carried * direction[node];
        }
        image.fill(0.0);
        for (&[i, j], curvature) in edges.iter().zip(curvatures) {
            let flow = curvature * (direction[i] - direction[j]);
            image[i] += flow;
            image[j] -= flow;
        }
        let length = size / direction.iter().zip(&image).map(|(a, b)| a * b).sum::<f64>();
        for node in 0..nodes {
            step[node] += length * direction[node];
            residual[node] -= length * image[node];
        }
        let before = std::mem::replace(&mut size, size_of(&residual));
        carried = size / before;
    }
    step
}
