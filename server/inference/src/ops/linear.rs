use std::mem::MaybeUninit;

use candle_core::{Device, Result, Tensor, bail};
use rayon::prelude::*;
use rten_gemm::{GemmInputB, PackedBMatrix};

use super::{
    Activation, columns,
    cpu::{GEMM, filled, multiply_into, to_f32},
    floats,
    int8::Int8Weights,
};

/// Few enough rows that their outputs are still in the cache when the activation reads them.
const BLOCK_ROWS: usize = 192;

/// The arithmetic of linear layers on the CPU. Other devices always use f32.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    F32,
    Int8,
}

pub struct Linear {
    weights: Weights,
    inputs: usize,
    outputs: usize,
}

enum Weights {
    Cpu { matrix: Packed, bias: Option<Vec<f32>> },
    Device { matrix: Tensor, bias: Option<Tensor> },
}

enum Packed {
    F32(PackedBMatrix<f32>),
    Int8(Int8Weights),
}

impl Linear {
    /// `weight` has a row for each output, as in PyTorch. On the CPU it is packed once, and may then be dropped.
    pub fn new(weight: &Tensor, bias: Option<&Tensor>, precision: Precision) -> Result<Self> {
        let (outputs, inputs) = weight.dims2()?;
        let (weight, bias) = (to_f32(weight)?, bias.map(|bias| to_f32(&bias.reshape(outputs)?)).transpose()?);
        let weights = if weight.device().is_cpu() {
            let values = floats(&weight)?;
            let transposed = columns(&values, inputs, 0..outputs, 0..inputs).transposed();
            let matrix = match precision {
                Precision::F32 => Packed::F32(GEMM.with(|gemm| gemm.prepack_b(transposed))),
                Precision::Int8 => Packed::Int8(Int8Weights::new(&values, inputs)),
            };
            Weights::Cpu { matrix, bias: bias.map(|bias| bias.to_vec1()).transpose()? }
        } else {
            Weights::Device { matrix: weight.t()?, bias }
        };
        Ok(Self { weights, inputs, outputs })
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.run(input, None)
    }

    pub fn forward_activated(&self, input: &Tensor, activation: Activation) -> Result<Tensor> {
        self.run(input, Some(activation))
    }

    fn run(&self, input: &Tensor, activation: Option<Activation>) -> Result<Tensor> {
        let (rows, width) = input.dims2()?;
        if width != self.inputs {
            bail!("a layer with {} inputs was given {width}", self.inputs);
        }
        let input = input.contiguous()?;
        match &self.weights {
            Weights::Cpu { matrix, bias } => {
                let input = &*floats(&input)?;
                let block_rows = rows.div_ceil(rows.div_ceil(BLOCK_ROWS).max(1)).max(1);
                let fill = |out: &mut [MaybeUninit<f32>]| {
                    let blocks =
                        out.par_chunks_mut(block_rows * self.outputs).zip(input.par_chunks(block_rows * width));
                    blocks.try_for_each(|(out, input)| {
                        let out = matrix.multiply(out, input, width, bias.as_deref())?;
                        activation.inspect(|activation| activation.apply(out));
                        Ok(())
                    })
                };
                // SAFETY: the blocks cover the output, and a product writes all of its block.
                let values = unsafe { filled(rows * self.outputs, fill) }?;
                Tensor::from_vec(values, (rows, self.outputs), &Device::Cpu)
            }
            Weights::Device { matrix, bias } => {
                let product = input.matmul(matrix)?;
                let sum = bias.as_ref().map_or(Ok(product.clone()), |bias| product.broadcast_add(bias))?;
                activation.map_or(Ok(sum.clone()), |activation| activation.forward(&sum))
            }
        }
    }
}

impl Packed {
    fn multiply<'a>(
        &self,
        out: &'a mut [MaybeUninit<f32>],
        input: &[f32],
        width: usize,
        bias: Option<&[f32]>,
    ) -> Result<&'a mut [f32]> {
        match self {
            Self::F32(matrix) => {
                let input = columns(input, width, 0..input.len() / width, 0..width);
                multiply_into(out, input, GemmInputB::Packed(matrix), 1.0, bias)
            }
            Self::Int8(weights) => weights.multiply(out, input, width, bias),
        }
    }
}
