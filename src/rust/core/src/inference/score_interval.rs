//! Newcombe's score interval for an area (2006, Statistics in Medicine 25:559-573, method 5).

/// Hanley and McNeil's variance at a true `area`, with both sample sizes set to their mean.
fn model_variance(area: f64, [controls, cases]: [f64; 2]) -> f64 {
    let shape = (1.0 - area) / (2.0 - area) + area / (1.0 + area);
    area * (1.0 - area) * (1.0 + ((controls + cases) / 2.0 - 1.0) * shape) / (controls * cases)
}

/// The true areas from which `estimate` lies `z` of their own standard errors away.
pub fn score_limits(estimate: f64, sizes: [f64; 2], z: f64) -> [f64; 2] {
    [0.0, 1.0].map(|mut outside| {
        let mut inside = estimate;
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = (inside + outside) / 2.0;
            if (middle - estimate).powi(2) <= z * z * model_variance(middle, sizes) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        inside
    })
}
