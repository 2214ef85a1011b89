//! Products in 8-bit integers. Weights are scaled for each output and activations for each token, so a token's
//! result does not depend on the tokens beside it.

use std::mem::MaybeUninit;

use candle_core::{Device, Error, Result, Tensor, bail};
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use super::cpu::vectorised;
use super::{Activation, filled, floats};
use crate::kernels::Table;

/// Few enough rows that their products are still in the cache when they are scaled.
const BLOCK_ROWS: usize = 64;
/// Adding it to a small float leaves the nearest integer in the sum's low bits.
const ROUNDER: f32 = 12_582_912.0;

thread_local! {
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub struct Int8Matrix {
    matrix: PackedBMatrix<i8>,
    inputs: usize,
    scales: Vec<f32>,
    /// Each output's weights summed, which takes the activations' zero point out of the product.
    sums: Vec<i32>,
    bias: Vec<f32>,
}

impl Int8Matrix {
    pub fn new(tables: &[&Table], bias: Vec<f32>) -> Result<Self> {
        let (inputs, outputs) = (tables[0].width, tables.iter().map(|table| table.rows).sum::<usize>());
        if tables.iter().any(|table| table.width != inputs) || bias.len() != outputs {
            bail!("the shapes of a layer's weights do not agree");
        }
        // Without VNNI, x86 adds pairs of products in 16 bits, which full-range weights would overflow.
        let largest = if GEMM.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        let (mut integers, mut scales, mut sums) = (Vec::with_capacity(inputs * outputs), Vec::new(), Vec::new());
        for table in tables {
            for row in floats(&table.floats(&Device::Cpu)?)?.chunks(inputs) {
                let (low, high) = MinMax::new(row).dispatch();
                let scale = (high.max(-low) / largest).max(f32::MIN_POSITIVE);
                integers.extend(row.iter().map(|weight| (weight / scale + ROUNDER).to_bits() as i8));
                sums.push(integers[integers.len() - inputs..].iter().map(|&weight| i32::from(weight)).sum());
                scales.push(scale);
            }
        }
        let transposed = Matrix::from_data([outputs, inputs], integers.as_slice()).transposed();
        Ok(Self { matrix: GEMM.with(|gemm| gemm.prepack_b(transposed)), inputs, scales, sums, bias })
    }

    pub fn forward(&self, input: &Tensor, activation: Option<Activation>) -> Result<Tensor> {
        let ((rows, width), outputs) = (input.dims2()?, self.scales.len());
        if width != self.inputs {
            bail!("a layer with {} inputs was given {width}", self.inputs);
        }
        let input = &*floats(input)?;
        let fill = |out: &mut [MaybeUninit<f32>]| {
            let blocks = out.par_chunks_mut(BLOCK_ROWS * outputs).zip(input.par_chunks(BLOCK_ROWS * width));
            blocks.try_for_each(|(out, input)| self.multiply(out, input, activation))
        };
        // SAFETY: the blocks cover the output, and `multiply` writes all of its block.
        Tensor::from_vec(unsafe { filled(rows * outputs, fill) }?, (rows, outputs), &Device::Cpu)
    }

    fn multiply(&self, out: &mut [MaybeUninit<f32>], input: &[f32], activation: Option<Activation>) -> Result<()> {
        let mut bytes = vec![0; input.len()];
        let rows = input.chunks(self.inputs).zip(bytes.chunks_mut(self.inputs));
        let ranges: Vec<(f32, i32)> = rows.map(|(row, bytes)| quantise(row, bytes)).collect();
        let left = GemmInputA::Unpacked(Matrix::from_data([ranges.len(), self.inputs], bytes.as_slice()));
        let mut products = Box::new_uninit_slice(out.len());
        let (right, options) = (GemmInputB::Packed(&self.matrix), GemmUninitOptions::default());
        let products = GEMM.with(|gemm| gemm.gemm_uninit(&mut products, left, right, options)).map_err(Error::wrap)?;
        let outputs = self.scales.len();
        for ((out, products), (step, zero)) in out.chunks_mut(outputs).zip(products.chunks(outputs)).zip(ranges) {
            vectorised(
                #[inline(always)]
                || {
                    let columns = products.iter().zip(&self.sums).zip(&self.scales).zip(&self.bias);
                    for (out, (((product, sum), scale), bias)) in out.iter_mut().zip(columns) {
                        out.write((product - zero * sum) as f32 * step * scale + bias);
                    }
                },
            );
            // SAFETY: the loop wrote the row.
            activation.inspect(|activation| activation.apply(unsafe { out.assume_init_mut() }));
        }
        Ok(())
    }
}

/// Returns the step between bytes, and the byte that stands for 0.
fn quantise(row: &[f32], bytes: &mut [u8]) -> (f32, i32) {
    let (low, high) = MinMax::new(row).dispatch();
    // One step is spare, so that 0 can fall on a whole byte.
    let step = ((high.max(0.0) - low.min(0.0)) / 254.0).max(f32::MIN_POSITIVE);
    let (zero, inverse) = ((-low.min(0.0) / step).ceil(), step.recip());
    vectorised(
        #[inline(always)]
        || {
            for (byte, value) in bytes.iter_mut().zip(row) {
                *byte = (value * inverse + (zero + ROUNDER)).to_bits() as u8;
            }
        },
    );
    (step, zero as i32)
}
