//! Batch normalization and its gradient, in f64. Sums run in row-major order.

use crate::reused::Reused;

/// Where the features of a tensor lie.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub count: usize,
    /// The product of the sizes after the feature axis.
    pub inner: usize,
}

/// The mean and the biased variance of each feature.
pub struct Moments {
    pub mean: Reused<f64>,
    pub variance: Reused<f64>,
}

/// The gradients with respect to the three things that are learned or passed on.
pub struct Gradients {
    pub operand: Reused<f64>,
    pub scale: Reused<f64>,
    pub offset: Reused<f64>,
}

impl Features {
    pub fn along(shape: &[usize], axis: usize) -> Features {
        Features { count: shape[axis], inner: shape[axis + 1..].iter().product() }
    }

    /// The position and the feature of each of `len` elements.
    fn walk(self, len: usize) -> impl Iterator<Item = (usize, usize)> {
        let features = (0..self.count).cycle().flat_map(move |feature| std::iter::repeat_n(feature, self.inner));
        (0..len).zip(features)
    }

    fn sums(self, len: usize, term: impl Fn(usize, usize) -> f64) -> Reused<f64> {
        let mut sums = Reused::filled(0.0, self.count);
        self.walk(len).for_each(|(at, feature)| sums[feature] += term(at, feature));
        sums
    }

    /// How many of `len` elements belong to each feature.
    pub fn population(self, len: usize) -> f64 {
        (len / self.count.max(1)) as f64
    }

    pub fn moments(self, x: &[f64]) -> Moments {
        let average = |sums: Reused<f64>| sums.iter().map(|sum| sum / self.population(x.len())).collect::<Reused<_>>();
        let mean = average(self.sums(x.len(), |at, _| x[at]));
        let variance = average(self.sums(x.len(), |at, feature| (x[at] - mean[feature]) * (x[at] - mean[feature])));
        Moments { mean, variance }
    }
}

/// `(x - mean) / sqrt(variance + epsilon) * scale`
pub struct Normalization<'a> {
    pub features: Features,
    pub moments: &'a Moments,
    pub scale: &'a [f64],
    pub epsilon: f64,
}

impl Normalization<'_> {
    fn deviations(&self) -> Reused<f64> {
        self.moments.variance.iter().map(|variance| (variance + self.epsilon).sqrt()).collect()
    }

    pub fn apply(&self, x: &mut [f64], offset: &[f64]) {
        let mean = &self.moments.mean;
        let deviation = self.deviations();
        self.features
            .walk(x.len())
            .for_each(|(at, f)| x[at] = (x[at] - mean[f]) / deviation[f] * self.scale[f] + offset[f]);
    }

    /// `through_moments` says that the moments are those of `x`, as in training, and not constants.
    pub fn gradients(&self, x: &[f64], incoming: &[f64], through_moments: bool) -> Gradients {
        let features = self.features;
        let deviation = self.deviations();
        let normalized = |at: usize, f: usize| (x[at] - self.moments.mean[f]) / deviation[f];
        let offset = features.sums(x.len(), |at, _| incoming[at]);
        let scale = features.sums(x.len(), |at, f| incoming[at] * normalized(at, f));
        let operand = features.walk(x.len()).map(|(at, f)| {
            let shared = (offset[f] + normalized(at, f) * scale[f]) / features.population(x.len());
            (incoming[at] - if through_moments { shared } else { 0.0 }) * self.scale[f] / deviation[f]
        });
        Gradients { operand: operand.collect(), scale, offset }
    }
}
