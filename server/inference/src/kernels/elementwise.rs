//! The operations that treat each row by itself.

use std::mem::MaybeUninit;

use candle_core::{Device, Result, Tensor};
use rayon::prelude::*;

use super::Backend;
use crate::ops::{Activation, filled, floats};

/// Less work than this is done sooner than it is handed to another thread.
const TASK_VALUES: usize = 8192;

/// Starts each row as a copy of the input's first `width` values, and lets `change` work on it.
/// `change` is also given the row's index and the whole input row.
fn map_rows(input: &Tensor, width: usize, change: impl Fn(usize, &mut [f32], &[f32]) + Sync) -> Result<Tensor> {
    let ((rows, stride), input) = (input.dims2()?, &*floats(input)?);
    let fill = |out: &mut [MaybeUninit<f32>]| {
        let pairs = out.par_chunks_mut(width).zip(input.par_chunks(stride)).with_min_len(TASK_VALUES.div_ceil(stride));
        pairs.enumerate().for_each(|(index, (out, row))| change(index, out.write_copy_of_slice(&row[..width]), row));
        Ok(())
    };
    // SAFETY: every row is written.
    Tensor::from_vec(unsafe { filled(rows * width, fill) }?, (rows, width), &Device::Cpu)
}

/// Activates the first half of each row, and multiplies it by the second.
pub fn gate(input: &Tensor, activation: Activation, backend: &Backend) -> Result<Tensor> {
    let width = input.dim(1)? / 2;
    match backend {
        Backend::Simd => map_rows(input, width, |_, values, row| {
            activation.apply(values);
            values.iter_mut().zip(&row[width..]).for_each(|(value, factor)| *value *= factor);
        }),
        Backend::Candle(_) => activation.forward(&input.narrow(1, 0, width)?)? * input.narrow(1, width, width),
    }
}

/// Rotary positions for a batch, which serve all its layers.
pub struct Rotation {
    /// Both `[rows, 1, half a head]`.
    cosines: Tensor,
    sines: Tensor,
}

impl Rotation {
    pub fn new(frequencies: &[f32], positions: &[usize], device: &Device) -> Result<Self> {
        let angles = positions.iter().flat_map(|&position| frequencies.iter().map(move |rate| position as f32 * rate));
        let (sines, cosines): (Vec<f32>, Vec<f32>) = angles.map(f32::sin_cos).unzip();
        let shape = (positions.len(), 1, frequencies.len());
        Ok(Self { cosines: Tensor::from_vec(cosines, shape, device)?, sines: Tensor::from_vec(sines, shape, device)? })
    }

    /// Turns the first `heads` heads of each row, pairing each head's first half with its second.
    pub fn apply(&self, input: &Tensor, heads: usize, backend: &Backend) -> Result<Tensor> {
        let ((rows, width), half) = (input.dims2()?, self.sines.dim(2)?);
        let turned = heads * 2 * half;
        if let Backend::Candle(_) = backend {
            let pairs = input.narrow(1, 0, turned)?.reshape((rows, heads, 2 * half))?;
            let (first, second) = (pairs.narrow(2, 0, half)?, pairs.narrow(2, half, half)?);
            let new_first = (first.broadcast_mul(&self.cosines)? - second.broadcast_mul(&self.sines)?)?;
            let new_second = (second.broadcast_mul(&self.cosines)? + first.broadcast_mul(&self.sines)?)?;
            let pairs = Tensor::cat(&[new_first, new_second], 2)?.reshape((rows, turned))?;
            return Tensor::cat(&[pairs, input.narrow(1, turned, width - turned)?], 1)?.contiguous();
        }
        let (cosines, sines) = (&*floats(&self.cosines)?, &*floats(&self.sines)?);
        map_rows(input, width, |index, row, _| {
            for head in row[..turned].chunks_exact_mut(2 * half) {
                let (first, second) = head.split_at_mut(half);
                let angles = cosines[index * half..].iter().zip(&sines[index * half..]);
                for ((first, second), (cosine, sine)) in first.iter_mut().zip(second).zip(angles) {
                    (*first, *second) = (*first * cosine - *second * sine, *second * cosine + *first * sine);
                }
            }
        })
    }
}
