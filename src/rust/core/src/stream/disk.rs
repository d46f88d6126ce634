//! Files of numbers in the machine's own byte order.

use crate::error::{Error, Result};
use crate::runtime::memory;
use bytemuck::Pod;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

fn checked<T>(outcome: io::Result<T>) -> Result<T> {
    outcome.map_err(|_| Error::Disk)
}

/// An open file. Each task opens its own, so that threads share no position.
pub(super) struct Column(File);

impl Column {
    pub fn open(path: &Path) -> Result<Self> {
        checked(File::options().read(true).write(true).open(path)).map(Self)
    }

    fn seek<T>(&mut self, index: usize) -> Result<()> {
        checked(self.0.seek(SeekFrom::Start(index as u64 * size_of::<T>() as u64))).map(drop)
    }

    /// The values of several spans, one after another.
    pub fn read<T: Pod>(&mut self, spans: &[Range<usize>]) -> Result<Vec<T>> {
        let mut values: Vec<T> = memory::zeroed(spans.iter().map(Range::len).sum())?;
        let mut start = 0;
        for span in spans {
            self.seek::<T>(span.start)?;
            let part = &mut values[start..start + span.len()];
            checked(self.0.read_exact(bytemuck::cast_slice_mut(part)))?;
            start += span.len();
        }
        Ok(values)
    }

    /// The reverse of [`Self::read`].
    pub fn write<T: Pod>(&mut self, spans: &[Range<usize>], values: &[T]) -> Result<()> {
        let mut start = 0;
        for span in spans {
            self.seek::<T>(span.start)?;
            checked(self.0.write_all(bytemuck::cast_slice(&values[start..start + span.len()])))?;
            start += span.len();
        }
        Ok(())
    }
}

/// A file of our own, which is removed however the work ends.
pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub fn new(path: PathBuf) -> Result<Self> {
        checked(File::create(&path)).map(|_| Self(path))
    }

    pub fn read<T: Pod>(&self, spans: &[Range<usize>]) -> Result<Vec<T>> {
        Column::open(&self.0)?.read(spans)
    }

    pub fn write<T: Pod>(&self, spans: &[Range<usize>], values: &[T]) -> Result<()> {
        Column::open(&self.0)?.write(spans, values)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // The caller removes the whole folder in the end.
        let _ = fs::remove_file(&self.0);
    }
}
