//! The matrix product, on one thread. Its right side is packed in panels, each two vectors wide.

use std::cell::RefCell;
use std::sync::LazyLock;

use rten_simd::ops::{BitOps, Extend, IntOps, NumOps, ToFloat};
use rten_simd::{Isa, Simd, SimdOp};

use super::Format;
use super::memory::Block;

/// A stretch of a panel, and the rows that meet it, fit the second-level cache. It holds whole quantised groups.
const DEPTH_STEP: usize = 768;
/// The processor's own prefetcher stops at each page. Asking 8 KiB ahead nearly doubles the rate of a stream.
const PREFETCH_WORDS: usize = 2048;

/// The columns in a panel on this processor.
pub static PANEL: LazyLock<usize> = LazyLock::new(|| {
    struct Width;
    impl SimdOp for Width {
        type Output = usize;
        fn eval<I: Isa>(self, isa: I) -> usize {
            2 * isa.f32().len()
        }
    }
    Width.dispatch()
});

thread_local! {
    static WIDENED: RefCell<Vec<f32>> = RefCell::new(vec![0.0; (DEPTH_STEP + 1) * *PANEL]);
}

#[derive(Clone, Copy)]
pub struct Panels<'a> {
    pub words: &'a [u32],
    pub format: Format,
    /// Words from one panel to the next.
    pub stride: usize,
    /// The length of each sum.
    pub depth: usize,
}

/// Fills `out` with `left × right`. The rows of `left` are `left_stride` apart.
pub fn multiply(left: &[f32], left_stride: usize, right: Panels, out: &mut Block) {
    let last_panel = out.columns.div_ceil(*PANEL) - 1;
    assert!(right.depth > 0 && (out.rows - 1) * left_stride + right.depth <= left.len(), "the left side is whole");
    assert!(last_panel * right.stride + right.format.words(right.depth) <= right.words.len(), "the panels are whole");
    WIDENED.with_borrow_mut(|widened| {
        let aligned = widened.as_ptr().align_offset(64);
        Product { left, left_stride, right, out, widened: &mut widened[aligned..] }.dispatch();
    });
}

struct Product<'a, 'b> {
    left: &'a [f32],
    left_stride: usize,
    right: Panels<'a>,
    out: &'a mut Block<'b>,
    widened: &'a mut [f32],
}

impl SimdOp for Product<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { left, left_stride, right, out, widened } = self;
        let lanes = isa.f32().len();
        // AVX2 has 16 registers; AVX-512 and Neon have 32.
        let tile_rows = if lanes == 8 { 6 } else { 8 };
        for first in (0..right.depth).step_by(DEPTH_STEP) {
            for (panel, column) in (0..out.columns).step_by(2 * lanes).enumerate() {
                let words = right.words[panel * right.stride + right.format.words(first)..].as_ptr();
                let mut stretch = Stretch { words, format: right.format, depth: DEPTH_STEP.min(right.depth - first) };
                // Halves widen at no cost beside the products. Codes do not, so they are widened once for many tiles.
                if out.rows > 2 * tile_rows && matches!(right.format, Format::Codes { .. }) {
                    // SAFETY: `multiply` checked the panels, and `widened` holds a whole step.
                    stretch = unsafe { stretch.widened(isa, widened.as_mut_ptr()) };
                }
                for row in (0..out.rows).step_by(tile_rows) {
                    let tile = Tile {
                        left: left[row * left_stride + first..].as_ptr(),
                        left_stride,
                        out: out.start.wrapping_add(row * out.stride + column),
                        out_stride: out.stride,
                        rows: tile_rows.min(out.rows - row),
                        columns: (2 * lanes).min(out.columns - column),
                        continues: first > 0,
                    };
                    // SAFETY: `multiply` checked both sides, and the tile lies inside the block.
                    unsafe {
                        match tile.rows {
                            1 => tile.run::<I, 1>(isa, stretch),
                            2 | 3 => tile.run::<I, 3>(isa, stretch),
                            4 => tile.run::<I, 4>(isa, stretch),
                            5 | 6 => tile.run::<I, 6>(isa, stretch),
                            _ => tile.run::<I, 8>(isa, stretch),
                        }
                    }
                }
            }
        }
    }
}

/// The outputs whose sums stay in registers together.
struct Tile {
    left: *const f32,
    left_stride: usize,
    out: *mut f32,
    out_stride: usize,
    rows: usize,
    columns: usize,
    /// The sums carry on from an earlier stretch.
    continues: bool,
}

impl Tile {
    /// Rows beyond the tile's own repeat its last one, and are not stored.
    #[inline(always)]
    unsafe fn run<I: Isa, const ROWS: usize>(&self, isa: I, stretch: Stretch) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let masks = [ops.first_n_mask(self.columns.min(lanes)), ops.first_n_mask(self.columns.saturating_sub(lanes))];
        let place = |row: usize, half: usize| self.out.wrapping_add(row * self.out_stride + half * lanes);
        let left: [_; ROWS] =
            std::array::from_fn(|row| self.left.wrapping_add(row.min(self.rows - 1) * self.left_stride));
        let mut sums = [[ops.zero(); 2]; ROWS];
        // SAFETY: the caller's promise that the tile's rows and columns exist; the masks leave out the rest.
        unsafe {
            if self.continues {
                for (row, sums) in sums.iter_mut().enumerate() {
                    let row = row.min(self.rows - 1);
                    *sums = [ops.load_ptr_mask(place(row, 0), masks[0]), ops.load_ptr_mask(place(row, 1), masks[1])];
                }
            }
            stretch.walk(
                isa,
                #[inline(always)]
                |index, [low, high]| {
                    for (sums, left) in sums.iter_mut().zip(left) {
                        let value = ops.splat(*left.add(index));
                        *sums = [ops.mul_add(value, low, sums[0]), ops.mul_add(value, high, sums[1])];
                    }
                },
            );
            for (row, [low, high]) in sums.into_iter().enumerate() {
                if row < self.rows && self.columns == 2 * lanes {
                    ops.store_ptr(low, place(row, 0));
                    ops.store_ptr(high, place(row, 1));
                } else if row < self.rows {
                    ops.store_ptr_mask(low, place(row, 0), masks[0]);
                    ops.store_ptr_mask(high, place(row, 1), masks[1]);
                }
            }
        }
    }
}

/// Some of one panel's rows.
#[derive(Clone, Copy)]
struct Stretch {
    words: *const u32,
    format: Format,
    depth: usize,
}

impl Stretch {
    #[inline(always)]
    unsafe fn widened<I: Isa>(self, isa: I, target: *mut f32) -> Self {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        // SAFETY: the caller's promise that `target` holds the stretch.
        unsafe {
            self.walk(
                isa,
                #[inline(always)]
                |index, [low, high]| {
                    ops.store_ptr(low, target.add(2 * index * lanes));
                    ops.store_ptr(high, target.add((2 * index + 1) * lanes));
                },
            );
        }
        Self { words: target.cast(), format: Format::F32, depth: self.depth }
    }

    /// Shows `visit` each row as f32, in order. `pack` describes the layouts.
    #[inline(always)]
    unsafe fn walk<I: Isa>(self, isa: I, mut visit: impl FnMut(usize, [I::F32; 2])) {
        let (ints, mut cursor) = (isa.i32(), Cursor { isa, at: self.words });
        // SAFETY: the caller's promise that the words hold `depth` rows in this format.
        unsafe {
            match self.format {
                Format::F32 => {
                    for index in 0..self.depth {
                        visit(index, [cursor.next().reinterpret_cast(), cursor.next().reinterpret_cast()]);
                    }
                }
                Format::F16 => {
                    for index in 0..self.depth {
                        visit(index, cursor.next_halves());
                    }
                }
                Format::Bf16 => {
                    for index in 0..self.depth {
                        let pairs = cursor.next();
                        let (low, high) = (ints.shift_left::<16>(pairs), ints.and(pairs, ints.splat(!0xffff)));
                        visit(index, [low.reinterpret_cast(), high.reinterpret_cast()]);
                    }
                }
                Format::Codes { bits: 4, group } => cursor.walk_codes::<4>(self.depth, group, visit),
                Format::Codes { group, .. } => cursor.walk_codes::<8>(self.depth, group, visit),
            }
        }
    }
}

struct Cursor<I> {
    isa: I,
    at: *const u32,
}

impl<I: Isa> Cursor<I> {
    #[inline(always)]
    unsafe fn next(&mut self) -> I::I32 {
        let (ints, here) = (self.isa.i32(), self.at);
        ints.prefetch(here.wrapping_add(PREFETCH_WORDS).cast());
        self.at = here.wrapping_add(ints.len());
        // SAFETY: the caller's promise that a vector is left.
        unsafe { ints.load_ptr(here.cast()) }
    }

    #[inline(always)]
    unsafe fn next_halves(&mut self) -> [I::F32; 2] {
        // SAFETY: as for `next`.
        let halves: I::F16 = unsafe { self.next() }.reinterpret_cast();
        [self.isa.f16().extend_low(halves), self.isa.f16().extend_high(halves)]
    }

    #[inline(always)]
    unsafe fn walk_codes<const BITS: i32>(
        &mut self,
        depth: usize,
        group: usize,
        mut visit: impl FnMut(usize, [I::F32; 2]),
    ) {
        let (ops, ints, rows_in_word) = (self.isa.f32(), self.isa.i32(), 16 / BITS as usize);
        let (mask, mut index) = (ints.splat((1 << BITS) - 1), 0);
        while index < depth {
            // SAFETY: the caller's promise that `depth` rows are left, in whole groups.
            let (scales, offsets) = unsafe { (self.next_halves(), self.next_halves()) };
            for _ in 0..group / rows_in_word {
                // SAFETY: as above.
                let mut codes = unsafe { self.next() };
                for _ in 0..rows_in_word {
                    let mut row = offsets;
                    for (weights, scale) in row.iter_mut().zip(scales) {
                        *weights = ops.mul_add(ints.to_float(ints.and(codes, mask)), scale, *weights);
                        codes = ints.shift_right::<BITS>(codes);
                    }
                    visit(index, row);
                    index += 1;
                }
            }
        }
    }
}
