use candle_core::{Result, Tensor};
use rten_simd::SimdUnaryOp;
use serde::Deserialize;

/// Read from the names that models' configs use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    Gelu,
    #[serde(rename = "gelu_new", alias = "gelu_pytorch_tanh", alias = "gelu_fast")]
    GeluTanh,
    Relu,
    #[serde(alias = "swish")]
    Silu,
    Tanh,
}

impl Activation {
    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Gelu => rten_vecmath::Gelu {}.map_mut(values),
            Self::GeluTanh => rten_vecmath::ApproxGelu {}.map_mut(values),
            Self::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
            Self::Silu => rten_vecmath::Silu {}.map_mut(values),
            Self::Tanh => rten_vecmath::Tanh {}.map_mut(values),
        }
    }

    pub fn forward(self, input: &Tensor) -> Result<Tensor> {
        match self {
            Self::Gelu => input.gelu_erf(),
            Self::GeluTanh => input.gelu(),
            Self::Relu => input.relu(),
            Self::Silu => input.silu(),
            Self::Tanh => input.tanh(),
        }
    }
}
