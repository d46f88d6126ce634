use crate::data::{positive_weights, serial, Data};
use crate::reference::{area, assert_close};
use fastrand::Rng;
use rustroc_core::measure::area::Area;
use rustroc_core::measure::class_average::{Average, ClassAverage};
use rustroc_core::measure::estimator::Estimator;
use rustroc_core::measure::influence::Rows;
use rustroc_core::study::classes::Classes;
use rustroc_core::study::sample::{Column, Outcome, Sample};

const CLASSES: u32 = 3;

fn definition(average: Average, scores: &[Vec<f64>], labels: &[u32], masses: &[f64]) -> f64 {
    let roles = |case: u32| labels.iter().map(move |&label| u8::from(label == case));
    let curve = |case: u32| Data::new(&scores[case as usize], &roles(case).collect::<Vec<_>>());
    let only = |kept: &[u32]| -> Vec<f64> {
        labels.iter().zip(masses).map(|(l, mass)| mass * f64::from(kept.contains(l))).collect()
    };
    let share = |case| only(&[case]).iter().sum::<f64>() / masses.iter().sum::<f64>();
    let each = 0..CLASSES;
    match average {
        Average::Macro => each.map(|case| area(&curve(case), masses) / 3.0).sum(),
        Average::Weighted => each.map(|case| area(&curve(case), masses) * share(case)).sum(),
        Average::Micro => {
            let all = Data::new(&scores.concat(), &each.flat_map(roles).collect::<Vec<_>>());
            area(&all, &masses.repeat(3))
        }
        Average::HandTill => each
            .flat_map(|case| [1, 2].map(|step| [case, (case + step) % CLASSES]))
            .map(|pair| area(&curve(pair[0]), &only(&pair)) / 6.0)
            .sum(),
    }
}

#[test]
fn each_average_is_its_definition_and_influence_is_the_derivative() {
    const STEP: f64 = 1e-6;
    let mut rng = Rng::with_seed(71);
    let labels: Vec<u32> = (0..24).map(|row| (row % 5).min(2)).collect();
    let mut column =
        |case| labels.iter().map(|&l| f64::from(rng.u8(..5) + u8::from(l == case))).collect();
    let scores: Vec<Vec<f64>> = (0..CLASSES).map(&mut column).collect();
    let weights = positive_weights(&mut rng, labels.len());
    let outcome = Outcome::Several { labels: &labels, count: CLASSES as usize };
    let markers: Vec<Sample> =
        scores.iter().map(|own| Sample::new(Column::Real(own), outcome, false).unwrap()).collect();
    let masses = Some(&weights[..]);
    let classes = &Classes::new(&markers, masses, serial()).unwrap();
    for average in [Average::Macro, Average::Weighted, Average::Micro, Average::HandTill] {
        let measure = ClassAverage { of: Box::new(Area), average };
        let rows = Rows { markers: &markers, classes, masses };
        let found = &measure.estimate(rows, serial()).unwrap()[0];
        assert_close(&[found.value], &[definition(average, &scores, &labels, &weights)], "value");
        for (row, class) in classes.used_rows() {
            let [less, more] = [-STEP, STEP].map(|step| {
                let mut moved = weights.clone();
                moved[row] += step;
                definition(average, &scores, &labels, &moved)
            });
            let own = classes.used_rows().filter(|other| other.1 == class);
            let total: f64 = own.map(|(other, _)| weights[other]).sum();
            let expected = (more - less) / (2.0 * STEP) * total;
            assert!((found.of_row(row, class) - expected).abs() < 1e-6, "{average:?}, row {row}");
        }
    }
}
