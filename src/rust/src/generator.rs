//! R's random number generator.

use crate::value::Value;
use crate::{api, guard, write};
use rustroc_core::error::{Error, Result};
use rustroc_core::runtime::executor::Executor;
use rustroc_core::runtime::random::{Generator, Twister, STATE_WORDS};

/// Whatever generator R is set to. Only R's thread may use it.
struct Hosted;

// SAFETY, for the blocks below: `with_generator` pairs this type with a one-thread executor, and
// the calls that may allocate or fail run under a guard.
impl Generator for Hosted {
    fn uniform(&mut self) -> f64 {
        unsafe { api::unif_rand() }
    }

    fn fill_indices(&mut self, size: u32, indices: &mut [u32]) {
        indices.fill_with(|| unsafe { api::R_unif_index(f64::from(size)) } as u32);
    }
}

fn read_state() -> Result<()> {
    guard::run(|| unsafe { api::GetRNGstate() })
}

fn write_state() -> Result<()> {
    guard::run(|| unsafe { api::PutRNGstate() })
}

/// Lets R code draw from the hosted generator during `work`.
pub fn lend<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    write_state()?;
    let result = work();
    read_state().and(result)
}

/// Runs `work`, and returns a list of `value` and the new `seed`.
///
/// `seed` is `.Random.seed` for R's default generator, which is then advanced here, much faster
/// and on any thread. It is `NULL` for any other, and when R code draws in between.
pub fn with_generator(
    seed: Value,
    value: Value,
    executor: Executor,
    work: impl FnOnce(&mut dyn Generator, Executor) -> Result<()>,
) -> Result<Value> {
    let Some(seed) = seed.optional(Value::integers)? else {
        read_state()?;
        let outcome = work(&mut Hosted, executor.for_rows(0));
        write_state().and(outcome)?;
        return write::list(&[("value", value)]);
    };
    if seed.len() != 2 + STATE_WORDS {
        return Err(Error::Invalid("seed"));
    }
    let state = std::array::from_fn(|index| seed[2 + index] as u32);
    let mut twister = Twister::resume(state, seed[1] as usize)?;
    work(&mut twister, executor)?;
    let (state, position) = twister.state();
    let (new_seed, words) = write::vector::<i32>(seed.len())?;
    words[..2].copy_from_slice(&[seed[0], position as i32]);
    words[2..].copy_from_slice(&state.map(|word| word as i32));
    write::list(&[("value", value), ("seed", new_seed)])
}
