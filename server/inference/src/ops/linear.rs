use candle_core::{Device, Result, Tensor};

use super::Activation;
use super::int8::Int8Matrix;
use crate::kernels::{Backend, Matrix, Table};

/// The arithmetic of linear layers on the CPU. Other devices always use f32.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    F32,
    Int8,
}

pub enum Linear {
    F32(Matrix),
    Int8(Int8Matrix),
}

impl Linear {
    /// Each table has a row for each output, and the outputs follow one another. `bias` is on the device to use.
    pub fn new(tables: &[&Table], bias: Tensor, precision: Precision) -> Result<Self> {
        let backend = match (bias.device(), precision) {
            (Device::Cpu, Precision::Int8) => return Int8Matrix::new(tables, bias.to_vec1()?).map(Self::Int8),
            (Device::Cpu, Precision::F32) => Backend::Simd,
            (device, _) => Backend::Candle(device.clone()),
        };
        Matrix::new(tables, Some(bias), &backend).map(Self::F32)
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        match self {
            Self::F32(matrix) => matrix.forward(input),
            Self::Int8(matrix) => matrix.forward(input, None),
        }
    }

    pub fn forward_activated(&self, input: &Tensor, activation: Activation) -> Result<Tensor> {
        match self {
            Self::F32(matrix) => matrix.forward_activated(input, activation),
            Self::Int8(matrix) => matrix.forward(input, Some(activation)),
        }
    }
}
