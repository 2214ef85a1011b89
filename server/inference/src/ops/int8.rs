//! Products in 8-bit integers: weights are scaled for each output, and activations for each token.

use std::mem::MaybeUninit;

use candle_core::{Error, Result};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::{AssumeInit, Matrix};
use rten_vecmath::{MinMax, Quantize};

use super::cpu::filled;

thread_local! {
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub struct Int8Weights {
    matrix: PackedBMatrix<i8>,
    scales: Vec<f32>,
    /// Each output's weights summed, which takes the activations' zero point out of the product.
    sums: Vec<i32>,
}

impl Int8Weights {
    pub fn new(weights: &[f32], inputs: usize) -> Self {
        // Without VNNI, x86 adds pairs of products in 16 bits, which full-range weights would overflow.
        let largest = if GEMM.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        let (mut integers, mut scales, mut sums) = (Vec::with_capacity(weights.len()), Vec::new(), Vec::new());
        for row in weights.chunks_exact(inputs) {
            let (low, high) = MinMax::new(row).dispatch();
            let scale = (high.max(-low) / largest).max(f32::MIN_POSITIVE);
            integers.extend(row.iter().map(|weight| (weight / scale + 0.5f32.copysign(*weight)) as i8));
            sums.push(integers[integers.len() - inputs..].iter().map(|&weight| i32::from(weight)).sum());
            scales.push(scale);
        }
        let transposed = Matrix::from_data([scales.len(), inputs], integers.as_slice()).transposed();
        Self { matrix: GEMM.with(|gemm| gemm.prepack_b(transposed)), scales, sums }
    }

    pub fn multiply<'a>(
        &self,
        out: &'a mut [MaybeUninit<f32>],
        input: &[f32],
        width: usize,
        bias: Option<&[f32]>,
    ) -> Result<&'a mut [f32]> {
        let (bytes, ranges) = quantize(input, width)?;
        let left = GemmInputA::Unpacked(Matrix::from_data([ranges.len(), width], bytes.as_slice()));
        let fill = |products: &mut _| {
            let right = GemmInputB::Packed(&self.matrix);
            GEMM.with(|gemm| gemm.gemm_uninit(products, left, right, GemmUninitOptions::default()).map(drop))
                .map_err(Error::wrap)
        };
        // SAFETY: a product writes all of its output.
        let products: Vec<i32> = unsafe { filled(out.len(), fill) }?;
        let outputs = self.scales.len();
        let no_bias = vec![0.0; if bias.is_some() { 0 } else { outputs }];
        let bias = bias.unwrap_or(&no_bias);
        for ((out, products), (step, zero)) in out.chunks_mut(outputs).zip(products.chunks(outputs)).zip(ranges) {
            let columns = products.iter().zip(&self.sums).zip(&self.scales).zip(bias);
            for (out, (((product, sum), scale), bias)) in out.iter_mut().zip(columns) {
                out.write((product - i32::from(zero) * sum) as f32 * step * scale + bias);
            }
        }
        // SAFETY: the loop wrote every element.
        Ok(unsafe { out.assume_init() })
    }
}

/// A row's step and zero point.
type Scale = (f32, u8);

fn quantize(input: &[f32], width: usize) -> Result<(Vec<u8>, Vec<Scale>)> {
    let mut ranges = Vec::with_capacity(input.len() / width);
    let fill = |bytes: &mut [MaybeUninit<u8>]| {
        for (row, bytes) in input.chunks(width).zip(bytes.chunks_mut(width)) {
            let (low, high) = MinMax::new(row).dispatch();
            let step = ((high.max(0.0) - low.min(0.0)) / 255.0).max(f32::MIN_POSITIVE);
            let zero = (-low.min(0.0) / step).round() as u8;
            Quantize::new(row, bytes, step.recip(), zero).dispatch();
            ranges.push((step, zero));
        }
        Ok(())
    };
    // SAFETY: every row is written.
    Ok((unsafe { filled(input.len(), fill) }?, ranges))
}
