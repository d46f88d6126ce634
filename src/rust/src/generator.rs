//! R's random number generator.

use crate::{read, write};
use extendr_api::prelude::*;
use rustroc_core::error::{Error, Result};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::random::{Generator, Twister, STATE_WORDS};

extern "C" {
    fn GetRNGstate();
    fn PutRNGstate();
    fn unif_rand() -> f64;
    fn R_unif_index(size: f64) -> f64;
}

/// Whatever generator R is set to. Only R's thread may use it.
struct Hosted;

// SAFETY, for all four blocks: `with_generator` pairs this type with a one-thread executor.
impl Hosted {
    fn open() -> Self {
        unsafe { GetRNGstate() };
        Self
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        unsafe { PutRNGstate() };
    }
}

impl Generator for Hosted {
    fn uniform(&mut self) -> f64 {
        unsafe { unif_rand() }
    }

    fn fill_indices(&mut self, size: u32, indices: &mut [u32]) {
        indices.fill_with(|| unsafe { R_unif_index(f64::from(size)) } as u32);
    }
}

/// Returns a list of the `value` of `work` and the new `seed`.
///
/// `seed` is `.Random.seed` for R's default generator, which is then advanced here, much faster
/// and on any thread. It is `NULL` for any other.
pub fn with_generator(
    seed: &Robj,
    executor: Executor,
    work: impl FnOnce(&mut dyn Generator, Executor) -> Result<Robj>,
) -> Result<Robj> {
    let Some(seed) = read::optional(seed, read::integers)? else {
        return Ok(list!(value = work(&mut Hosted::open(), executor.for_rows(0))?).into());
    };
    if seed.len() != 2 + STATE_WORDS {
        return Err(Error::Invalid("seed"));
    }
    let state = std::array::from_fn(|index| seed[2 + index] as u32);
    let mut twister = Twister::resume(state, seed[1] as usize)?;
    let value = work(&mut twister, executor)?;
    let (state, position) = twister.state();
    let (new_seed, words) = write::vector::<i32>(seed.len())?;
    words[..2].copy_from_slice(&[seed[0], position as i32]);
    words[2..].copy_from_slice(&state.map(|word| word as i32));
    Ok(list!(value = value, seed = new_seed).into())
}
