use fastrand::Rng;
use rustroc_core::curve::thin::visible_points;

#[test]
fn every_column_keeps_its_ends_and_its_extremes() {
    let mut rng = Rng::with_seed(70);
    // A tenth of the points lie off each side.
    let rising: Vec<f64> = (0..12_000).map(|point| (f64::from(point) - 999.5) / 1e4).collect();
    let falling: Vec<f64> = rising.iter().rev().copied().collect();
    let y: Vec<f64> = rising.iter().map(|_| rng.f64()).collect();
    for (x, span) in [(&rising, [0.0, 1.0]), (&rising, [1.0, 0.0]), (&falling, [0.0, 1.0])] {
        let kept = visible_points(x, &y, span, 50).unwrap();
        assert!(kept.windows(2).all(|pair| pair[0] < pair[1]));
        assert!(kept.len() <= 4 * 53);
        assert_eq!([kept[0], kept[kept.len() - 1]], [0, x.len() - 1]);
        for column in 0..50 {
            let inside = || (0..x.len()).filter(|&at| (x[at] * 50.0).floor() == f64::from(column));
            let by_height = |a: &usize, b: &usize| y[*a].total_cmp(&y[*b]);
            let needed = [
                inside().min(),
                inside().max(),
                inside().min_by(by_height),
                inside().max_by(by_height),
            ];
            assert!(needed.iter().all(|point| kept.contains(&point.unwrap())), "column {column}");
        }
    }
}

#[test]
fn short_lines_are_kept_whole() {
    for len in 0..4 {
        let x = &[0.0, 0.5, 1.0][..len];
        assert_eq!(visible_points(x, x, [0.0, 1.0], 100).unwrap(), (0..len).collect::<Vec<_>>());
    }
}
