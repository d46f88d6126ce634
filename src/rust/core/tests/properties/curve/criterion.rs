use crate::data::{serial, small_curves, Data};
use crate::reference::{assert_close, Sorted};
use rustroc_core::curve::criterion::{Criterion, Rule};
use rustroc_core::curve::tally::Tally;
use rustroc_core::curve::Curve;

const YOUDEN: Criterion = Criterion::Youden { ratio: 1.0 };

/// A merit as a fraction of whole numbers, from `[tn, fn, fp, tp]`, so that ties are exact.
type Exact = fn([i128; 4]) -> (i128, i128);

const CRITERIA: [(Criterion, Exact); 6] = [
    (YOUDEN, |[tn, fneg, fp, tp]| (tp * (tn + fp) + tn * (tp + fneg), 1)),
    (Criterion::Youden { ratio: 3.0 }, |[tn, fneg, fp, tp]| {
        (tp * (tn + fp) + 3 * tn * (tp + fneg), 1)
    }),
    (Criterion::TopLeft { ratio: 1.0 }, |[tn, fneg, fp, tp]| {
        (-(fneg * (tn + fp)).pow(2) - (fp * (tp + fneg)).pow(2), 1)
    }),
    (Criterion::TopLeft { ratio: 4.0 }, |[tn, fneg, fp, tp]| {
        (-(fneg * (tn + fp)).pow(2) - 4 * (fp * (tp + fneg)).pow(2), 1)
    }),
    (Criterion::F1 { ratio: f64::NAN }, |[_, fneg, fp, tp]| (2 * tp, 2 * tp + fp + fneg)),
    // Squared, with its sign kept.
    (Criterion::Matthews { ratio: f64::NAN }, |[tn, fneg, fp, tp]| {
        let excess = tp * tn - fp * fneg;
        (excess * excess.abs(), ((tp + fp) * (tp + fneg) * (tn + fp) * (tn + fneg)).max(1))
    }),
];

fn best_of(sorted: &Sorted, points: &[usize], exact: Exact) -> Vec<usize> {
    let merit = |point: usize| {
        let ([tn, missed], [controls, cases]) = (sorted.below[point], sorted.totals());
        exact([tn, missed, controls - tn, cases - missed].map(|count| count as i128))
    };
    let reaches = |a: usize, b: usize| merit(a).0 * merit(b).1 >= merit(b).0 * merit(a).1;
    points.iter().copied().filter(|&a| points.iter().all(|&b| reaches(a, b))).collect()
}

#[test]
fn best_finds_every_tie_that_exact_arithmetic_does() {
    for (criterion, exact) in CRITERIA {
        let mut tied_curves = 0;
        for data in small_curves().flat_map(|data| [data.negated(), data]) {
            let tally = Tally::new(&data.sample(), None, serial()).unwrap();
            let points: Vec<usize> = (0..tally.points()).collect();
            let expected = best_of(&Sorted::counted(&data), &points, exact);
            assert_eq!(
                criterion.best(&tally, 0..tally.points()).unwrap(),
                expected,
                "{criterion:?}"
            );
            tied_curves += usize::from(expected.len() > 1);
        }
        assert!(tied_curves > 0, "no curve tests the ties of {criterion:?}");
    }
}

#[test]
fn a_lead_too_small_for_doubles_is_not_a_tie() {
    // With n controls and n + 1 cases, point 1 beats point 3 by 1 / (n * (n + 1)).
    let n = 1e9;
    let data = Data::new(&[1.0, 2.0, 3.0, 4.0], &[0, 1, 0, 1]);
    let tally = Tally::new(&data.sample(), Some(&[1.0, n, n - 1.0, 1.0]), serial()).unwrap();
    assert_eq!(YOUDEN.best(&tally, 0..5).unwrap(), [1]);
}

#[test]
fn a_ratio_rescales_the_controls() {
    // Two controls for each case: tn = 60, fp = 20, fn = 10, tp = 30.
    let merit = |criterion: Criterion| criterion.merit([3.0, 10.0], [4.0, 40.0]);
    let found = [Criterion::F1 { ratio: 2.0 }, Criterion::Matthews { ratio: 2.0 }].map(merit);
    let matthews = (30.0 * 60.0 - 20.0 * 10.0) / f64::sqrt(50.0 * 40.0 * 80.0 * 70.0);
    assert_close(&found, &[60.0 / 90.0, matthews], "F1 and Matthews");
}

#[test]
fn a_rule_chooses_among_the_usable_points_that_reach_its_floors() {
    for data in small_curves() {
        let tally = Tally::new(&data.sample(), None, serial()).unwrap();
        let sorted = Sorted::counted(&data);
        let (rates, usable) = (sorted.rates(), tally.points() - 1);
        for floors in [[0.0, 0.0], [0.8, 0.0], [0.0, 0.9], [0.5, 0.5], [1.0, 1.0]] {
            let reaches = |&at: &usize| rates[at][0] >= floors[0] && rates[at][1] >= floors[1];
            let allowed: Vec<usize> = (0..usable).filter(reaches).collect();
            let rule =
                Rule { criterion: YOUDEN, min_specificity: floors[0], min_sensitivity: floors[1] };
            assert_eq!(
                rule.best(&tally, usable).unwrap(),
                best_of(&sorted, &allowed, CRITERIA[0].1)
            );
        }
    }
}
