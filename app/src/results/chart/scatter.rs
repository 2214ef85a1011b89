use super::{Anchor, Canvas, Mark, Scale, Stroke};
use crate::results::numbers::shortened;

const ACROSS: [f64; 2] = [11.0, 96.0];
const TOP: f64 = 34.0;
const BOTTOM: f64 = 294.0;
const LINE_HEIGHT: f64 = 14.0;
/// More labels than this cover the points. Each point still has its tip.
const MAX_LABELS: usize = 12;

pub(in crate::results) struct Point {
    pub label: String,
    pub mark: Mark,
    /// The interval's low end, the estimate and the high end.
    pub x: [f64; 3],
    /// Likewise, in per cent.
    pub y: [f64; 3],
}

pub(in crate::results) fn scatter(mut points: Vec<Point>, x_title: &str, y_title: &str) -> Canvas {
    let across = Scale::covering(points.iter().flat_map(|point| point.x), ACROSS);
    let up = Scale::covering([0.0, 100.0], [BOTTOM, TOP]);
    let mut canvas = Canvas::new(BOTTOM + 44.0);
    canvas.x_axis(&across, [TOP, BOTTOM], x_title);
    canvas.y_axis(&up, ACROSS, y_title);
    points.sort_by(|a, b| a.y[1].total_cmp(&b.y[1]));
    // Labels go from the bottom up, each above the one before.
    let mut baseline = f64::INFINITY;
    for point in &points {
        let ([left, x, right], [low, y, high]) = (point.x.map(|x| across.at(x)), point.y.map(|y| up.at(y)));
        canvas.line((left, y), (right, y), Stroke::Thin);
        canvas.line((x, low), (x, high), Stroke::Thin);
        canvas.mark((x, y), point.mark, &point.label);
        if points.len() <= MAX_LABELS {
            baseline = (y - 5.0).min(baseline - LINE_HEIGHT);
            let (beside, anchor) = if x < 55.0 { (x + 1.8, Anchor::Start) } else { (x - 1.8, Anchor::End) };
            canvas.text((beside, baseline), anchor, &shortened(&point.label, 22));
        }
    }
    canvas
}
