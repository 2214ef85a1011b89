//! The memory that the CPU kernels read and write.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut, Range};

use candle_core::Result;
use memmap2::MmapMut;

/// Zeroed words, aligned for any vector. They go back to the system when dropped.
pub struct Words(MmapMut);

impl Words {
    pub fn zeroed(count: usize) -> Result<Self> {
        Ok(Self(MmapMut::map_anon(count * size_of::<u32>())?))
    }
}

impl Deref for Words {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A rectangle of a row-major output. Threads share an output by columns, which slices cannot express.
pub struct Block<'a> {
    pub start: *mut f32,
    pub stride: usize,
    pub rows: usize,
    pub columns: usize,
    values: PhantomData<&'a mut [f32]>,
}

// SAFETY: a shared block gives no access but through `part`, whose callers keep their parts apart.
unsafe impl Sync for Block<'_> {}

impl<'a> Block<'a> {
    pub fn new(values: &'a mut [f32], columns: usize) -> Self {
        let rows = values.len() / columns;
        Self { start: values.as_mut_ptr(), stride: columns, rows, columns, values: PhantomData }
    }

    pub fn uninit(values: &'a mut [MaybeUninit<f32>], columns: usize) -> Self {
        let rows = values.len() / columns;
        Self { start: values.as_mut_ptr().cast(), stride: columns, rows, columns, values: PhantomData }
    }

    /// # Safety
    /// Parts that are in use at the same time must not overlap.
    pub unsafe fn part(&self, rows: Range<usize>, columns: Range<usize>) -> Block<'_> {
        assert!(rows.end <= self.rows && columns.end <= self.columns, "the part lies inside the block");
        let start = self.start.wrapping_add(rows.start * self.stride + columns.start);
        Block { start, stride: self.stride, rows: rows.len(), columns: columns.len(), values: PhantomData }
    }

    pub fn write_row(&mut self, row: usize, values: &[f32]) {
        assert!(row < self.rows && values.len() == self.columns, "the row fits the block");
        // SAFETY: checked above.
        unsafe { self.start.add(row * self.stride).copy_from_nonoverlapping(values.as_ptr(), self.columns) }
    }

    /// # Safety
    /// The row must have been written.
    pub unsafe fn row(&mut self, row: usize) -> &mut [f32] {
        assert!(row < self.rows, "the row lies inside the block");
        // SAFETY: checked above, and the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(row * self.stride), self.columns) }
    }
}
