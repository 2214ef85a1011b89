/// Maps values to positions, and names the round values between.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    /// The lowest tick, in steps from 0.
    first: f64,
    step: f64,
    steps: usize,
    /// The positions of the lowest and the highest tick.
    pub(super) ends: [f64; 2],
}

impl Scale {
    /// Widens the values' range to round numbers. `ends` are percentages across, or pixels from the top.
    pub fn covering(values: impl IntoIterator<Item = f64>, ends: [f64; 2]) -> Self {
        let range = values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = range.unwrap_or((0.0, 1.0));
        let least_step = if high > low { (high - low) / 5.0 } else { low.abs().max(1.0) / 10.0 };
        let power = 10_f64.powf(least_step.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= least_step * 0.999);
        let step = step.unwrap_or(10.0 * power);
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        Self { first, step, steps: ((last - first) as usize).clamp(1, 10), ends }
    }

    pub fn at(&self, value: f64) -> f64 {
        self.ends[0] + (value / self.step - self.first) / self.steps as f64 * (self.ends[1] - self.ends[0])
    }

    /// Each tick's position and label.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10()).ceil().max(0.0) as usize;
        let values = (0..=self.steps).map(|tick| (self.first + tick as f64) * self.step);
        values.map(move |value| (self.at(value), format!("{value:.decimals$}")))
    }
}
