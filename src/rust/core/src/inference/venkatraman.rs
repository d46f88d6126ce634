//! Permutation tests that two curves coincide everywhere: paired (Venkatraman and Begg 1996,
//! Biometrika 83:835-848) and unpaired (Venkatraman 2000, Biometrics 56:1134-1138).
//!
//! Both exchange ranks. The papers assume distinct scores, and break the ties that an exchange
//! creates at random. Where the ranks are tied to begin with, no tie is broken: a curve crosses a
//! tied block in a straight line, so the order of the rows cannot matter.

use crate::error::{same_length, Error, Result};
use crate::inference::resample::{repeat, Experiment, Output};
use crate::rank::key::{key_of, Key};
use crate::runtime::executor::Executor;
use crate::runtime::memory;
use crate::runtime::random::Generator;
use crate::study::sample::{Class, CASE, CONTROL};

/// The ranks of one marker, from one, and the classes of its rows.
#[derive(Clone, Copy)]
pub struct Ranked<'a> {
    pub ranks: &'a [f64],
    pub classes: &'a [Class],
}

/// The controls and cases at or below each distinct rank.
#[derive(Default)]
pub(crate) struct Path {
    sorted: Vec<(Key, Class)>,
    corners: Vec<[f64; 2]>,
}

impl Path {
    fn trace(&mut self, classes: &[Class], rank: impl Fn(usize) -> f64) -> Result<&[[f64; 2]]> {
        memory::make_room(&mut self.sorted, classes.len())?;
        memory::make_room(&mut self.corners, classes.len())?;
        self.sorted.extend(classes.iter().enumerate().map(|(row, &c)| (key_of(rank(row)), c)));
        self.sorted.sort_unstable_by_key(|row| row.0);
        let mut running = [0.0, 0.0];
        for block in self.sorted.chunk_by(|left, right| left.0 == right.0) {
            let cases = block.iter().filter(|row| row.1 == CASE).count();
            running = [running[0] + (block.len() - cases) as f64, running[1] + cases as f64];
            self.corners.push(running);
        }
        Ok(&self.corners)
    }
}

/// Reads a broken line from the origin at rising positions.
struct Line<I> {
    points: I,
    from: [f64; 2],
    to: [f64; 2],
}

impl<I: Iterator<Item = [f64; 2]>> Line<I> {
    fn new(points: I) -> Self {
        Self { points, from: [0.0; 2], to: [0.0; 2] }
    }

    /// The height at `x`, and the position of the next corner beyond it.
    fn read(&mut self, x: f64) -> (f64, Option<f64>) {
        while self.to[0] <= x {
            let Some(next) = self.points.next() else { return (self.to[1], None) };
            (self.from, self.to) = (self.to, next);
        }
        let share = (x - self.from[0]) / (self.to[0] - self.from[0]);
        (self.from[1] + share * (self.to[1] - self.from[1]), Some(self.to[0]))
    }
}

pub struct Venkatraman<'a> {
    markers: [Ranked<'a>; 2],
    paired: bool,
    /// The width of the noise added to ranks: one, or zero if any are tied.
    jitter: f64,
    /// The rows of `[controls, cases]` in both samples, the second sample's after the first's.
    pooled: [Vec<usize>; 2],
}

impl<'a> Venkatraman<'a> {
    pub fn new(markers: [Ranked<'a>; 2], paired: bool) -> Result<Self> {
        let mut tied = false;
        for Ranked { ranks, classes } in markers {
            same_length(ranks.len(), classes.len())?;
            if !classes.contains(&CONTROL)
                || !classes.contains(&CASE)
                || classes.iter().any(|&c| c > CASE)
            {
                return Err(Error::Invalid("rows"));
            }
            tied |= Path::default().trace(classes, |row| ranks[row])?.len() < ranks.len();
        }
        if paired && markers[0].classes != markers[1].classes {
            return Err(Error::Invalid("rows"));
        }
        let rows = markers[0].ranks.len() + markers[1].ranks.len();
        let mut pooled = [memory::with_capacity(rows)?, memory::with_capacity(rows)?];
        for (row, &class) in markers[0].classes.iter().chain(markers[1].classes).enumerate() {
            pooled[usize::from(class)].push(row);
        }
        Ok(Self { markers, paired, jitter: f64::from(!tied), pooled })
    }

    pub fn observed(&self) -> Result<f64> {
        self.statistic(&mut Default::default(), |marker, row| self.markers[marker].ranks[row])
    }

    /// Fills `output` with the statistics of random exchanges.
    pub fn permute(
        &self,
        generator: &mut dyn Generator,
        output: &mut [f64],
        executor: Executor,
    ) -> Result<()> {
        repeat(self, output.len(), generator, vec![Output { width: 1, values: output }], executor)
    }

    fn statistic(
        &self,
        [first, second]: &mut [Path; 2],
        rank: impl Fn(usize, usize) -> f64,
    ) -> Result<f64> {
        let paths = [
            first.trace(self.markers[0].classes, |row| rank(0, row))?,
            second.trace(self.markers[1].classes, |row| rank(1, row))?,
        ];
        Ok(if self.paired {
            self.summed_difference(paths)
        } else {
            self.integrated_difference(paths)
        })
    }

    /// The difference in the number of errors, summed over all cuts between ranks.
    fn summed_difference(&self, paths: [&[[f64; 2]]; 2]) -> f64 {
        let [mut first, mut second] =
            paths.map(|path| Line::new(path.iter().map(|at| [at[0] + at[1], at[1]])));
        let cuts = (1..self.markers[0].ranks.len()).map(|cut| cut as f64);
        2.0 * cuts.map(|cut| (first.read(cut).0 - second.read(cut).0).abs()).sum::<f64>()
    }

    /// The difference in the error rate at the pooled prevalence, integrated over the share of
    /// subjects below the cut, from where both samples have a subject below it.
    fn integrated_difference(&self, paths: [&[[f64; 2]]; 2]) -> f64 {
        let prevalence = self.pooled[1].len() as f64 / self.rows() as f64;
        let [mut first, mut second] = paths.map(|path| {
            let [controls, cases] = path[path.len() - 1];
            Line::new(path.iter().map(move |at| {
                let (passed, missed) =
                    ((1.0 - prevalence) * at[0] / controls, prevalence * at[1] / cases);
                [missed + passed, missed - passed]
            }))
        });
        let start = first.read(0.0).1.zip(second.read(0.0).1).map_or(0.0, |(a, b)| a.max(b));
        // With ties (no jitter) the integral starts at zero instead, because the first block of
        // tied scores can span most of a curve.
        let mut x = start * self.jitter;
        let (mut previous, mut area) = (None, 0.0);
        loop {
            let (left, right) = (first.read(x), second.read(x));
            let gap = (left.0 - right.0).abs();
            if let Some((last_x, last_gap)) = previous.replace((x, gap)) {
                area += (x - last_x) * (gap + last_gap) / 2.0;
            }
            let Some((left, right)) = left.1.zip(right.1) else { return area };
            x = left.min(right);
        }
    }

    fn rows(&self) -> usize {
        self.pooled[0].len() + self.pooled[1].len()
    }
}

impl Experiment for Venkatraman<'_> {
    type Draw = f64;
    type Scratch = [Path; 2];

    /// First, noise to break ties, for every rank. Then, if paired, a coin for each subject that
    /// says whether to swap its two ranks; if not, for each row the row whose rank it takes.
    fn draws(&self) -> usize {
        self.rows() + if self.paired { self.rows() / 2 } else { self.rows() }
    }

    fn draw(&self, generator: &mut dyn Generator, draws: &mut [f64]) {
        let uniforms = if self.paired { draws.len() } else { self.rows() };
        let (noise, mut sources) = draws.split_at_mut(uniforms);
        noise.fill_with(|| generator.uniform());
        if self.paired {
            return;
        }
        for rows in &self.pooled {
            let (urn, rest) = sources.split_at_mut(rows.len());
            sources = rest;
            urn.iter_mut().zip(rows).for_each(|(ball, &row)| *ball = row as f64);
            // As `sample()`: each pick is replaced by the last one left.
            for left in (1..=urn.len()).rev() {
                urn.swap(generator.index(left), left - 1);
            }
            urn.reverse();
        }
    }

    fn evaluate(
        &self,
        draws: &[f64],
        _: Option<&mut dyn Generator>,
        paths: &mut [Path; 2],
        values: &mut [f64],
    ) -> Result<()> {
        let (noise, exchange) = draws.split_at(self.rows());
        let offset = self.markers[0].ranks.len();
        // As shares, ranks from samples of different sizes can be exchanged.
        let share = |marker: usize, row: usize| {
            let ranks = self.markers[marker].ranks;
            (ranks[row] - 0.5 + self.jitter * (noise[marker * offset + row] - 0.5))
                / ranks.len() as f64
        };
        values[0] = if self.paired {
            self.statistic(paths, |marker, row| {
                share(marker ^ usize::from(exchange[row] >= 0.5), row)
            })?
        } else {
            let mut shares: Vec<f64> = memory::zeroed(self.rows())?;
            for (&row, &source) in self.pooled.iter().flatten().zip(exchange) {
                let marker = usize::from(source as usize >= offset);
                shares[row] = share(marker, source as usize - marker * offset);
            }
            self.statistic(paths, |marker, row| shares[marker * offset + row])?
        };
        Ok(())
    }
}
