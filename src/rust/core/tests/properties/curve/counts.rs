use rustroc_core::curve::whole_if_near;

#[test]
fn a_rate_and_its_complement_give_their_counts_back() {
    for size in 1..300 {
        let total = f64::from(size);
        for count in (0..=size).map(f64::from) {
            let rate = count / total;
            assert_eq!(whole_if_near(rate * total, total), count);
            assert_eq!(whole_if_near((1.0 - rate) * total, total), total - count);
        }
    }
}

#[test]
fn fractions_and_missing_counts_are_kept() {
    for count in [1e-9, 2.5, 7.000_000_001] {
        assert_eq!(whole_if_near(count, 10.0), count);
    }
    assert!(whole_if_near(f64::NAN, 10.0).is_nan());
}
