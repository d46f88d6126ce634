use crate::data::{executors, serial, small_curves, twister, Data};
use crate::reference::{assert_close, win};
use fastrand::Rng;
use rustroc_core::error::Error;
use rustroc_core::inference::venkatraman::{Ranked, Venkatraman};
use rustroc_core::runtime::random::Generator;

/// The same rows, with midranks for scores.
fn ranked(data: &Data) -> Data {
    let rank = |&score: &f64| 0.5 + data.scores.iter().map(|&other| win(score, other)).sum::<f64>();
    Data::new(&data.scores.iter().map(rank).collect::<Vec<_>>(), &data.classes)
}

fn test_of(pair: &[Data; 2], paired: bool) -> Venkatraman<'_> {
    let markers =
        pair.each_ref().map(|data| Ranked { ranks: &data.scores, classes: &data.classes });
    Venkatraman::new(markers, paired).unwrap()
}

/// Venkatraman and Begg's E, for distinct ranks: the difference in errors, summed over all cuts.
fn paired_statistic(pair: &[Data; 2]) -> f64 {
    let errors = |data: &Data, cut: usize| {
        (0..data.rows())
            .filter(|&row| (data.scores[row] > cut as f64) != (data.classes[row] == 1))
            .count()
    };
    (1..pair[0].rows())
        .map(|cut| errors(&pair[0], cut).abs_diff(errors(&pair[1], cut)) as f64)
        .sum()
}

fn distinct_pair(rng: &mut Rng, rows: usize) -> [Data; 2] {
    let first = Data::informative(rng, rows, 1 << 30);
    [ranked(&first.another_marker(rng, 1 << 30)), ranked(&first)]
}

#[test]
fn the_paired_statistic_and_its_exchanges_follow_the_paper() {
    let mut rng = Rng::with_seed(110);
    for rows in 4..40 {
        let pair = distinct_pair(&mut rng, rows);
        let test = test_of(&pair, true);
        assert_close(&[test.observed().unwrap()], &[paired_statistic(&pair)], "observed");
        let mut generator = twister(1);
        let expected = [(); 5].map(|()| {
            let mut exchanged = pair.clone();
            for rank in exchanged.iter_mut().flat_map(|data| &mut data.scores) {
                *rank += generator.uniform() - 0.5;
            }
            let [first, second] = &mut exchanged;
            for (first, second) in first.scores.iter_mut().zip(&mut second.scores) {
                if generator.uniform() >= 0.5 {
                    std::mem::swap(first, second);
                }
            }
            paired_statistic(&exchanged.each_ref().map(ranked))
        });
        let mut found = [0.0; 5];
        test.permute(&mut twister(1), &mut found, serial()).unwrap();
        assert_close(&found, &expected, "exchanges");
    }
}

/// The value is pROC 1.19.1's, from `roc.test(method = "venkatraman")`. The samples are of one
/// size, because otherwise pROC's statistic depends on which curve comes first.
#[test]
fn the_unpaired_statistic_matches_proc() {
    let ranks: Vec<f64> = (1..=10).map(f64::from).collect();
    let pair = [
        Data::new(&ranks, &[0, 0, 1, 0, 1, 0, 1, 1, 0, 1]),
        Data::new(&ranks, &[0, 1, 0, 0, 0, 0, 1, 0, 1, 0]),
    ];
    assert_close(&[test_of(&pair, false).observed().unwrap()], &[0.09573877551020407], "E");
}

#[test]
fn the_order_of_rows_and_of_markers_does_not_matter_even_with_ties() {
    let mut rng = Rng::with_seed(111);
    for data in small_curves() {
        let pair = [ranked(&data), ranked(&data.another_marker(&mut rng, 4))];
        let mut order: Vec<usize> = (0..data.rows()).collect();
        rng.shuffle(&mut order);
        let shuffled = [pair[1].select(&order), pair[0].select(&order)];
        let equal = [pair[0].clone(), pair[0].clone()];
        for paired in [true, false] {
            let observed = |pair| test_of(pair, paired).observed().unwrap();
            assert_close(&[observed(&shuffled), observed(&equal)], &[observed(&pair), 0.0], "E");
        }
    }
}

#[test]
fn p_values_are_about_uniform_when_the_curves_coincide() {
    let mut rng = Rng::with_seed(112);
    for (paired, steps) in [(true, 1 << 30), (true, 6), (false, 1 << 30), (false, 6)] {
        let mut generator = twister(2);
        let p_values = (0..200).map(|_| {
            let first = Data::informative(&mut rng, 50, steps);
            let second = if paired {
                first.another_marker(&mut rng, steps)
            } else {
                Data::informative(&mut rng, 70, steps)
            };
            let pair = [ranked(&first), ranked(&second)];
            let (test, mut exchanged) = (test_of(&pair, paired), [0.0; 40]);
            test.permute(&mut generator, &mut exchanged, serial()).unwrap();
            let observed = test.observed().unwrap();
            exchanged.iter().map(|&other| win(other, observed)).sum::<f64>() / 40.0
        });
        // The mean of 200 uniform values has a standard error of 0.02.
        let mean = p_values.sum::<f64>() / 200.0;
        assert!((mean - 0.5).abs() < 0.08, "paired {paired}, {steps} steps: mean p {mean}");
    }
}

#[test]
fn exchanges_do_not_depend_on_threads() {
    let pair = distinct_pair(&mut Rng::with_seed(113), 1000);
    for paired in [true, false] {
        let found = executors().map(|executor| {
            let mut output = vec![0.0; 150];
            test_of(&pair, paired).permute(&mut twister(3), &mut output, executor).unwrap();
            output
        });
        assert!(found.iter().all(|other| *other == found[0]));
    }
}

#[test]
fn both_classes_are_needed_and_pairs_must_agree_on_them() {
    let error = |classes, paired| {
        let markers = [&[0, 1][..], classes].map(|classes| Ranked { ranks: &[1.0, 2.0], classes });
        Venkatraman::new(markers, paired).err()
    };
    assert_eq!(error(&[1, 1], false), Some(Error::Invalid("rows")));
    assert_eq!(error(&[1, 0], true), Some(Error::Invalid("rows")));
    assert_eq!(error(&[0, 1, 1], false), Some(Error::LengthMismatch));
}
