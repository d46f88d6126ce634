//! Seeded inputs, in the sizes and shapes that take different paths through the core.

use fastrand::Rng;
use rustroc_core::error::Result;
use rustroc_core::measure::area::Area;
use rustroc_core::measure::summary::{summarise, Summary};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::random::Twister;
use rustroc_core::study::sample::{Class, Column, Outcome, Sample, CASE, CONTROL, SKIP};

/// Either side of a block (256 rows), and up to the largest sample that stays in one bucket.
const SMALL_SIZES: [usize; 10] = [0, 1, 2, 3, 7, 40, 255, 256, 257, 2048];
/// Several buckets; then enough rows for three threads.
const LARGE_SIZES: [usize; 2] = [2049, 50_001];

type Shape = (&'static str, fn(&mut Rng, usize) -> f64);

const SHAPES: [Shape; 18] = [
    ("uniform", |rng, _| rng.f64()),
    ("both signs", |rng, _| (rng.f64() - 0.5).powi(3)),
    ("five values", |rng, _| f64::from(rng.i8(-2..=2))),
    ("rounded", |rng, _| (rng.f64() * 1e3).round() / 1e3),
    ("constant", |_, _| 3.5),
    ("ascending", |_, row| row as f64),
    ("descending", |_, row| -(row as f64)),
    ("periodic", |_, row| (row % 256) as f64),
    ("outlier", |rng, row| if row == 1 { 1e300 } else { rng.f64() }),
    ("mostly zero", |rng, _| if rng.u8(..100) == 0 { rng.f64() } else { 0.0 }),
    ("infinities", |rng, _| [f64::NEG_INFINITY, f64::INFINITY, rng.f64()][rng.usize(..3)]),
    ("huge", |rng, _| (2.0 * rng.f64() - 1.0) * f64::MAX),
    ("signed zeros", |rng, _| [-0.0, 0.0, -1.0, 1.0][rng.usize(..4)]),
    ("subnormal", |rng, _| f64::from(rng.i8(-50..=50)) * f64::from_bits(1)),
    ("tight clusters", |rng, _| {
        f64::from_bits(10f64.powi(rng.i32(0..3)).to_bits() + rng.u64(..900))
    }),
    ("any bits", |rng, _| f64::from_bits(rng.u64(..))),
    ("some missing", |rng, _| if rng.u8(..4) == 0 { f64::NAN } else { rng.f64() }),
    ("all missing", |_, _| f64::NAN),
];

#[derive(Clone)]
pub struct Data {
    /// Says which input failed.
    pub name: String,
    pub scores: Vec<f64>,
    pub classes: Vec<Class>,
}

impl Data {
    pub fn new(scores: &[f64], classes: &[Class]) -> Self {
        Self {
            name: format!("{} rows", scores.len()),
            scores: scores.into(),
            classes: classes.into(),
        }
    }

    /// Complete rows with both classes, and scores on a grid of `steps` that favour the cases.
    pub fn informative(rng: &mut Rng, rows: usize, steps: u32) -> Self {
        let mut classes: Vec<Class> = (0..rows).map(|_| Class::from(rng.u8(..3) == 0)).collect();
        classes[..4].copy_from_slice(&[CASE, CONTROL, CONTROL, CASE]);
        Self::new(&[], &classes).another_marker(rng, steps)
    }

    pub fn another_marker(&self, rng: &mut Rng, steps: u32) -> Self {
        let score = |&class| f64::from(rng.u32(..steps) + u32::from(class == CASE) * (steps / 3));
        Self::new(&self.classes.iter().map(score).collect::<Vec<_>>(), &self.classes)
    }

    pub fn rows(&self) -> usize {
        self.scores.len()
    }

    pub fn sample(&self) -> Sample<'_> {
        Sample::new(Column::Real(&self.scores), Outcome::Classes(&self.classes), false).unwrap()
    }

    pub fn negated(&self) -> Self {
        Self { scores: self.scores.iter().map(|score| -score).collect(), ..self.clone() }
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self::new(&select(&self.scores, rows), &select(&self.classes, rows))
    }

    /// The complete rows of a class.
    pub fn rows_of(&self, class: Class) -> Vec<usize> {
        let keep = |&row: &usize| self.classes[row] == class && !self.scores[row].is_nan();
        (0..self.rows()).filter(keep).collect()
    }
}

pub fn select<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row]).collect()
}

pub fn samples(markers: &[Data]) -> Vec<Sample<'_>> {
    markers.iter().map(Data::sample).collect()
}

fn shapes_at(sizes: &'static [usize]) -> impl Iterator<Item = Data> {
    let mut rng = Rng::with_seed(1);
    let inputs = sizes.iter().flat_map(|&rows| SHAPES.map(|shape| (rows, shape)));
    inputs.map(move |(rows, (shape, score))| {
        // Either class may be the smaller one, and that decides which is ranked against which.
        let prevalence = [0.02, 0.3, 0.5, 0.9][rng.usize(..4)];
        let skipped = [0.0, 0.1][rng.usize(..2)];
        let class =
            |_| if rng.f64() < skipped { SKIP } else { Class::from(rng.f64() < prevalence) };
        let classes = (0..rows).map(class).collect();
        let scores = (0..rows).map(|row| score(&mut rng, row)).collect();
        Data { name: format!("{shape}, {rows} rows"), scores, classes }
    })
}

/// Few enough rows to visit every pair.
pub fn small_shapes() -> impl Iterator<Item = Data> {
    shapes_at(&SMALL_SIZES)
}

pub fn all_shapes() -> impl Iterator<Item = Data> {
    small_shapes().chain(shapes_at(&LARGE_SIZES))
}

/// Small samples with many, some and no ties.
pub fn small_curves() -> impl Iterator<Item = Data> {
    let mut rng = Rng::with_seed(2);
    (0..300).map(move |round| {
        let rows = rng.usize(4..40);
        Data::informative(&mut rng, rows, [3, 12, 1 << 30][round % 3])
    })
}

/// Quarters, zero among them. Their sums are exact in any order.
pub fn exact_masses(rows: usize) -> Vec<f64> {
    let mut rng = Rng::with_seed(3);
    (0..rows).map(|_| f64::from(rng.u8(..9)) / 4.0).collect()
}

pub fn positive_weights(rng: &mut Rng, rows: usize) -> Vec<f64> {
    (0..rows).map(|_| 0.1 + 3.0 * rng.f64()).collect()
}

pub fn auc(sample: &Sample, masses: Option<&[f64]>, executor: Executor) -> Result<Summary> {
    summarise(&Area, sample, masses, executor)
}

pub fn serial() -> Executor<'static> {
    Executor::new(1)
}

pub fn executors() -> [Executor<'static>; 4] {
    [Executor::new(1), Executor::new(2), Executor::new(5), Executor::new(2).portable()]
}

/// The generator as Matsumoto and Nishimura's `init_genrand` seeds it.
pub fn twister(seed: u32) -> Twister {
    let mut state = [seed; 624];
    for i in 1..624 {
        let previous = state[i - 1];
        state[i] = (previous ^ (previous >> 30)).wrapping_mul(1_812_433_253).wrapping_add(i as u32);
    }
    Twister::resume(state, 624).unwrap()
}
