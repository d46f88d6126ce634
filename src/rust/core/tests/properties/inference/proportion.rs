use crate::data::{positive_weights, small_curves};
use crate::reference::assert_close;
use fastrand::Rng;
use rustroc_core::inference::proportion::effective_size;
use rustroc_core::study::design::Design;
use rustroc_core::study::sample::SKIP;

#[test]
fn the_effective_size_equates_the_binomial_and_the_linearised_variance() {
    let mut rng = Rng::with_seed(80);
    for hits in small_curves().map(|data| data.classes) {
        let rows = hits.len();
        let weights = positive_weights(&mut rng, rows);
        let total: f64 = weights.iter().sum();
        let share = (0..rows).map(|row| weights[row] * f64::from(hits[row])).sum::<f64>() / total;
        let residuals: Vec<f64> =
            (0..rows).map(|row| weights[row] * (f64::from(hits[row]) - share) / total).collect();
        for size in [1, 3] {
            let labels: Vec<i32> = (0..rows).map(|row| (row / size) as i32).collect();
            let variance: f64 = residuals.chunks(size).map(|x| x.iter().sum::<f64>().powi(2)).sum();
            let clusters = (size > 1).then_some(&labels[..]);
            let found =
                effective_size(&hits, Design { counts: None, weights: Some(&weights), clusters });
            let expected = (share * (1.0 - share) / variance).min(rows as f64);
            assert_close(&[found.unwrap()], &[expected], "effective size");
        }
    }
}

#[test]
fn independent_subjects_count_in_full() {
    let design = Design { counts: Some(&[2.0, 5.0, 9.0]), ..Design::default() };
    assert_eq!(effective_size(&[0, 1, SKIP], design), Ok(7.0));
    assert_eq!(effective_size(&[0, 1, SKIP], Design::default()), Ok(2.0));
}

#[test]
fn without_variance_a_cluster_counts_as_one_subject() {
    let size = |hits, clusters| {
        effective_size(hits, Design { clusters: Some(clusters), ..Design::default() })
    };
    assert_eq!(size(&[1; 6], &[1, 1, 2, 2, 3, 3]), Ok(3.0));
    assert_eq!(size(&[0, 1, 1], &[4, 4, 4]), Ok(1.0));
}
