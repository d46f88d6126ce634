//! Random numbers that follow R's, draw for draw.

use crate::error::{Error, Result};

pub trait Generator: Send {
    /// As `runif(1)`.
    fn uniform(&mut self) -> f64;

    /// As `sample.int(size, length(indices), replace = TRUE) - 1`, for a positive `size`.
    fn fill_indices(&mut self, size: u32, indices: &mut [u32]);

    fn index(&mut self, size: usize) -> usize {
        let mut index = [0];
        self.fill_indices(size as u32, &mut index);
        index[0] as usize
    }
}

pub const STATE_WORDS: usize = 624;
const OFFSET: usize = 397;

/// MT19937 (Matsumoto and Nishimura 1998, ACM TOMACS 8:3-30) with R's rejection sampler.
///
/// The crates for it offer no way to resume from a position, or to hand the state back.
pub struct Twister {
    state: [u32; STATE_WORDS],
    /// The output for the whole state, made at once so that the loop vectorises.
    words: [u32; STATE_WORDS],
    position: usize,
}

impl Twister {
    pub fn resume(state: [u32; STATE_WORDS], position: usize) -> Result<Self> {
        if position > STATE_WORDS {
            return Err(Error::Invalid("seed"));
        }
        Ok(Self { state, words: state.map(temper), position })
    }

    pub fn state(&self) -> (&[u32; STATE_WORDS], usize) {
        (&self.state, self.position)
    }

    fn advance(&mut self) {
        let state = &mut self.state;
        let twist = |high: u32, low: u32| {
            let joined = (high & 0x8000_0000) | (low & 0x7fff_ffff);
            (joined >> 1) ^ ((low & 1).wrapping_neg() & 0x9908_b0df)
        };
        for i in 0..STATE_WORDS - OFFSET {
            state[i] = state[i + OFFSET] ^ twist(state[i], state[i + 1]);
        }
        for i in STATE_WORDS - OFFSET..STATE_WORDS - 1 {
            state[i] = state[i + OFFSET - STATE_WORDS] ^ twist(state[i], state[i + 1]);
        }
        state[STATE_WORDS - 1] = state[OFFSET - 1] ^ twist(state[STATE_WORDS - 1], state[0]);
        for (word, &raw) in self.words.iter_mut().zip(state.iter()) {
            *word = temper(raw);
        }
        self.position = 0;
    }

    /// Takes between one and `most` words.
    #[inline(always)]
    fn take(&mut self, most: usize) -> &[u32] {
        if self.position == STATE_WORDS {
            self.advance();
        }
        let start = self.position;
        self.position = STATE_WORDS.min(start + most);
        &self.words[start..self.position]
    }
}

#[inline(always)]
fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

impl Generator for Twister {
    fn uniform(&mut self) -> f64 {
        // R never returns zero.
        f64::from(self.take(1)[0]).max(0.5) / 2f64.powi(32)
    }

    fn fill_indices(&mut self, size: u32, indices: &mut [u32]) {
        // An attempt takes the top half of one word, or of two if it needs 16 bits or more.
        let mask = size.next_power_of_two() - 1;
        let mut filled = 0;
        while filled < indices.len() {
            let wanted = indices.len() - filled;
            let mut attempt = |bits: u32| {
                indices[filled] = bits & mask;
                filled += usize::from(bits & mask < size);
            };
            if mask < 0xffff {
                self.take(wanted).iter().for_each(|word| attempt(word >> 16));
            } else {
                let high = self.take(1)[0];
                attempt((high & 0xffff_0000) | (self.take(1)[0] >> 16));
            }
        }
    }
}
