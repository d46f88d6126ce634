use crate::data::twister;
use rustroc_core::error::Error;
use rustroc_core::runtime::random::{Generator, Twister};

/// The first output of `mt19937ar.c`, and the 10,000th, which the C++ standard fixes.
#[test]
fn words_are_those_of_mt19937() {
    let mut generator = twister(5489);
    let words: Vec<f64> = (0..10_000).map(|_| generator.uniform() * 2f64.powi(32)).collect();
    assert_eq!([words[0], words[9999]], [3_499_211_612.0, 4_123_659_995.0]);
}

/// From R 4.5: `.Random.seed <- c(10403L, 624L, 1:624 * 3000017L)`, then
/// `sample.int(size, 1000, TRUE)[c(1, 2, 1000)]` and `.Random.seed[2]`.
#[test]
fn indices_and_the_position_after_them_are_rs() {
    for (size, expected, position) in [
        (1, [1, 1, 1], 376),
        (10, [1, 2, 1], 352),
        (32_768, [25_665, 30_864, 16_462], 376),
        (32_769, [30_864, 29_758, 13_458], 168),
        (65_536, [30_864, 29_758, 47_415], 128),
        (65_537, [30_864, 27_851, 44_402], 318),
        (2_000_000_000, [1_681_946_768, 117_404_734, 285_009_222], 296),
    ] {
        let state = std::array::from_fn(|word| (word as u32 + 1) * 3_000_017);
        let (mut generator, mut indices) = (Twister::resume(state, 624).unwrap(), [0; 1000]);
        generator.fill_indices(size, &mut indices);
        assert_eq!([0, 1, 999].map(|draw| indices[draw] + 1), expected, "size {size}");
        assert_eq!(generator.state().1, position, "size {size}");
    }
}

#[test]
fn a_resumed_state_goes_on_where_it_stopped() {
    let mut original = twister(1);
    for _ in 0..1300 {
        let (&state, position) = original.state();
        assert_eq!(Twister::resume(state, position).unwrap().index(70_000), original.index(70_000));
    }
    assert_eq!(Twister::resume([1; 624], 625).err(), Some(Error::Invalid("seed")));
}

#[test]
fn a_zero_word_is_not_a_zero_uniform() {
    assert!(Twister::resume([0; 624], 0).unwrap().uniform() > 0.0);
}
