use std::mem::MaybeUninit;

use candle_core::{Device, Result, Tensor};
use rayon::prelude::*;

use super::Backend;
use crate::ops::{filled, floats};

/// Less work than this is done sooner than it is handed to another thread.
const TASK_VALUES: usize = 8192;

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
        let input = &*floats(input)?;
        let turn = |(index, (out, row)): (usize, (&mut [MaybeUninit<f32>], &[f32]))| {
            for head in out.write_copy_of_slice(row)[..turned].chunks_exact_mut(2 * half) {
                let (first, second) = head.split_at_mut(half);
                let angles = cosines[index * half..].iter().zip(&sines[index * half..]);
                for ((first, second), (cosine, sine)) in first.iter_mut().zip(second).zip(angles) {
                    (*first, *second) = (*first * cosine - *second * sine, *second * cosine + *first * sine);
                }
            }
        };
        let fill = |out: &mut [MaybeUninit<f32>]| {
            let pairs = out.par_chunks_mut(width).zip(input.par_chunks(width));
            pairs.with_min_len(TASK_VALUES.div_ceil(width)).enumerate().for_each(turn);
            Ok(())
        };
        // SAFETY: every row is written.
        Tensor::from_vec(unsafe { filled(rows * width, fill) }?, (rows, width), &Device::Cpu)
    }
}
