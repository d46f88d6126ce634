use crate::data::{executors, positive_weights, serial, twister};
use crate::inference::bootstrap::{run, SEED};
use crate::reference::{assert_close, win};
use fastrand::Rng;
use rustroc_core::error::Error;
use rustroc_core::inference::bootstrap::{Bootstrap, Cohort};
use rustroc_core::inference::covariance::estimate;
use rustroc_core::inference::groups::estimate_by_group;
use rustroc_core::measure::area::Area;
use rustroc_core::measure::multiclass::{Multiclass, Pair};
use rustroc_core::runtime::random::Generator;
use rustroc_core::study::design::Design;
use rustroc_core::study::groups::Groups;
use rustroc_core::study::sample::{Column, Outcome, Sample};

/// Five rows of each class, and a score for each class.
struct Table {
    labels: Vec<u32>,
    scores: Vec<Vec<f64>>,
}

impl Table {
    fn new(rng: &mut Rng, classes: u32) -> Self {
        let labels: Vec<u32> = (0..5 * classes).map(|row| row % classes).collect();
        let mut column = |_| labels.iter().map(|_| f64::from(rng.u8(..9))).collect();
        Self { scores: (0..classes).map(&mut column).collect(), labels }
    }

    fn markers(&self) -> Vec<Sample<'_>> {
        let outcome = Outcome::Several { labels: &self.labels, count: self.scores.len() };
        self.scores
            .iter()
            .map(|all| Sample::new(Column::Real(all), outcome, false).unwrap())
            .collect()
    }

    fn rows_of(&self, class: usize) -> Vec<usize> {
        (0..self.labels.len()).filter(|&row| self.labels[row] as usize == class).collect()
    }

    /// Each class against each other one, by its own score.
    fn hand_till(&self) -> Multiclass {
        let classes = 0..self.scores.len();
        let all = classes.clone().flat_map(|own| classes.clone().map(move |other| [own, other]));
        let pair = |classes: [usize; 2]| Pair { marker: classes[0], classes, reversed: true };
        let pairs = all.filter(|[own, other]| own != other).map(pair).collect();
        Multiclass { of: Box::new(Area), pairs }
    }

    /// The mean area, and what each row's pairs add to it beyond their share.
    fn by_pairs(&self, masses: &[f64]) -> (f64, Vec<f64>) {
        let pairs = self.hand_till().pairs;
        let (mut mean, mut terms) = (0.0, vec![0.0; masses.len()]);
        for pair in &pairs {
            let ([own, others], scores) =
                (pair.classes.map(|c| self.rows_of(c)), &self.scores[pair.marker]);
            let both = || own.iter().flat_map(|&a| others.iter().map(move |&b| (a, b)));
            let total: f64 = both().map(|(a, b)| masses[a] * masses[b]).sum();
            let share = |a: usize, b: usize| masses[a] * masses[b] / total;
            let area: f64 = both().map(|(a, b)| share(a, b) * win(scores[a], scores[b])).sum();
            mean += area / pairs.len() as f64;
            for (a, b) in both() {
                let term = share(a, b) * (win(scores[a], scores[b]) - area) / pairs.len() as f64;
                terms[a] += term;
                terms[b] += term;
            }
        }
        (mean, terms)
    }
}

#[test]
fn the_mean_and_its_variance_follow_from_all_pairs_of_rows() {
    let mut rng = Rng::with_seed(61);
    for classes in [2, 3, 10] {
        let table = Table::new(&mut rng, classes);
        let rows = table.labels.len();
        let (ones, weights) = (vec![1.0; rows], positive_weights(&mut rng, rows));
        // Each cluster holds one row of every class.
        let clusters: Vec<i32> = (0..rows as i32).map(|row| row / classes as i32).collect();
        for (weights, clusters) in [(None, None), (Some(&weights[..]), Some(&clusters[..]))] {
            let (mean, terms) = table.by_pairs(weights.unwrap_or(&ones));
            let independent = terms.chunks(if clusters.is_some() { classes as usize } else { 1 });
            let squares: f64 = independent.map(|own| own.iter().sum::<f64>().powi(2)).sum();
            let (measure, design) = (table.hand_till(), Design { counts: None, weights, clusters });
            for executor in executors() {
                let found = estimate(&measure, &table.markers(), design, executor).unwrap();
                let found = [found.values[0], found.covariance[0]];
                assert_close(&found, &[mean, squares * 5.0 / 4.0], "multiclass");
            }
        }
    }
}

#[test]
fn groups_get_their_own_means() {
    let table = Table::new(&mut Rng::with_seed(62), 3);
    // The third group lacks two classes.
    let labels = [&[1; 6][..], &[2; 8], &[3]].concat();
    let groups = Groups::new(&labels, 3).unwrap();
    let (measure, sets) = (table.hand_till(), [&table.markers()[..]]);
    let found = estimate_by_group(&measure, &sets, Design::default(), Some(&groups), serial());
    for (group, found) in (1..).zip(found.unwrap()) {
        let masses: Vec<f64> = labels.iter().map(|&label| f64::from(label == group)).collect();
        assert_close(&found.values, &[table.by_pairs(&masses).0], "groups");
    }
}

#[test]
fn replicates_draw_each_class_in_turn() {
    let table = Table::new(&mut Rng::with_seed(63), 4);
    let mut generator = twister(SEED);
    let expected = [(); 9].map(|()| {
        let mut times = vec![0.0; table.labels.len()];
        for rows in (0..4).map(|class| table.rows_of(class)) {
            rows.iter().for_each(|_| times[rows[generator.index(rows.len())]] += 1.0);
        }
        table.by_pairs(&times).0
    });
    let measure = Box::new(table.hand_till());
    let cohort = Cohort::new(&table.markers(), vec![measure], Design::default(), true, serial());
    let found = run(&Bootstrap(vec![cohort.unwrap()]), 9, serial()).unwrap().0;
    assert_close(&found, &expected, "replicates");
}

#[test]
fn measures_and_classes_must_fit() {
    let table = Table::new(&mut Rng::with_seed(64), 3);
    let error =
        |measure| estimate(measure, &table.markers()[..2], Design::default(), serial()).err();
    let needs_three_markers = table.hand_till();
    assert_eq!(error(&needs_three_markers), Some(Error::Invalid("pairs")));
    assert_eq!(error(&Area), Some(Error::Invalid("classes")));
}
