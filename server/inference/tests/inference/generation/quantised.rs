//! Each of GGML's types against the same weights as candle widens them.

use std::fs::File;
use std::path::Path;

use candle_core::quantized::gguf_file::{self, Content, Value};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{assert_close, fixture, open};

/// The tiny Llama with one layer, made wide enough for blocks of 256, and for a sum to take two passes.
fn write_model(path: &Path, store: impl Fn(&Tensor) -> QTensor) {
    let mut content = Content::read(&mut File::open(fixture("llama2/model.gguf")).unwrap()).unwrap();
    for (key, value) in [("block_count", 1), ("embedding_length", 256), ("attention.key_length", 64)] {
        content.metadata.insert(format!("llama.{key}"), Value::U32(value));
    }
    let mut infos: Vec<_> = content.tensor_infos.iter().filter(|(name, _)| !name.starts_with("blk.1")).collect();
    infos.sort_by_key(|(name, _)| *name);
    let widen = |&size: &usize| match size {
        16 | 32 => 8 * size,
        40 => 1024,
        vocabulary => vocabulary,
    };
    let (mut random, mut tensors) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    for (name, info) in infos {
        let shape: Vec<usize> = info.shape.dims().iter().map(widen).collect();
        let values = (0..shape.iter().product()).map(|_| random.random_range(-0.1..0.1f32));
        let tensor = Tensor::from_vec(values.collect(), &*shape, &Device::Cpu).unwrap();
        let norm = || QTensor::quantize(&(&tensor + 1.0).unwrap(), GgmlDType::F32).unwrap();
        tensors.push((&**name, if shape.len() == 1 { norm() } else { store(&tensor) }));
    }
    let metadata: Vec<_> = content.metadata.iter().map(|(key, value)| (&**key, value)).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (*name, tensor)).collect();
    gguf_file::write(&mut File::create(path).unwrap(), &metadata, &tensors).unwrap();
}

#[test]
fn quantised_weights_act_as_their_widened_values() {
    use GgmlDType::*;
    let folder = tempfile::TempDir::new().unwrap();
    let logits = |store: &dyn Fn(&Tensor) -> QTensor| {
        let path = folder.path().join("model.gguf");
        write_model(&path, store);
        open(path.to_str().unwrap()).logits(&(300..380).collect::<Vec<_>>(), &[7, 8, 9]).unwrap().concat()
    };
    // The scales of the K types are rounded to f16. Quantising by itself moves these logits by up to 0.1 or more.
    let exact = [F16, BF16, Q4_0, Q4_1, Q5_0, Q5_1, Q8_0].map(|kind| (kind, 0.0));
    for (kind, tolerance) in exact.into_iter().chain([Q2K, Q3K, Q4K, Q5K, Q6K].map(|kind| (kind, 0.01))) {
        let quantised = |tensor: &Tensor| QTensor::quantize(tensor, kind).unwrap();
        let widened =
            |tensor: &Tensor| QTensor::quantize(&quantised(tensor).dequantize(&Device::Cpu).unwrap(), F32).unwrap();
        assert_close(&logits(&quantised), &logits(&widened), tolerance, &format!("{kind:?}"));
    }
}
