//! Why a computation can fail.

/// One variant for each cause. The caller words the message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Error {
    /// Columns that describe the same rows differ in length.
    LengthMismatch,
    /// More rows than [`crate::study::sample::MAX_ROWS`].
    TooManyRows,
    /// The named argument is outside its domain.
    Invalid(&'static str),
    /// The system refused an allocation.
    OutOfMemory,
    /// A file of streamed rows could not be read or written.
    Disk,
    /// The executor's watcher asked to stop.
    Interrupted,
    /// A replicate had several best thresholds, and the policy was to stop.
    TiedBest,
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn same_length(left: usize, right: usize) -> Result<()> {
    if left == right {
        Ok(())
    } else {
        Err(Error::LengthMismatch)
    }
}
