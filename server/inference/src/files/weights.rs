//! A checkpoint's tensors: safetensors or PyTorch files, whole or sharded.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use candle_core::pickle::PthTensors;
use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Tensor};
use serde::Deserialize;

use super::{Error, ModelFiles, Result, device, require_memory};

const WEIGHT_FILES: [&str; 4] =
    ["model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"];

#[derive(Deserialize)]
struct ShardIndex {
    weight_map: HashMap<String, String>,
}

enum Shard {
    Safetensors(MmapedSafetensors),
    /// candle's reader takes the tensors out of the pickle without running any of it.
    PyTorch(PthTensors),
}

impl Shard {
    fn open(path: &PathBuf) -> candle_core::Result<Self> {
        if path.extension().is_some_and(|extension| extension == "bin") {
            return PthTensors::new(path, None).map(Self::PyTorch);
        }
        // SAFETY: the map is only read while the model loads, and the hub's cache never rewrites a file.
        unsafe { MmapedSafetensors::new(path) }.map(Self::Safetensors)
    }

    fn sizes(&self) -> Vec<(String, usize)> {
        match self {
            Self::Safetensors(file) => {
                file.tensors().into_iter().map(|(name, view)| (name, view.shape().iter().product())).collect()
            }
            Self::PyTorch(file) => file
                .tensor_infos()
                .iter()
                .map(|(name, info)| (name.clone(), info.layout.shape().elem_count()))
                .collect(),
        }
    }

    fn load(&self, name: &str) -> candle_core::Result<Option<Tensor>> {
        match self {
            Self::Safetensors(file) => file.load(name, &Device::Cpu).map(Some),
            Self::PyTorch(file) => file.get(name),
        }
    }
}

pub(crate) struct Weights {
    model: String,
    shards: Vec<Shard>,
    shard_of: HashMap<String, usize>,
    device: Device,
}

impl Weights {
    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn contains(&self, name: &str) -> bool {
        self.shard_of.contains_key(name)
    }

    /// The tensor as f32, on the device.
    pub fn get(&self, name: &str) -> Result<Tensor> {
        Ok(self.as_stored(name)?.to_dtype(DType::F32)?.contiguous()?.to_device(&self.device)?)
    }

    /// The tensor in the checkpoint's own type, on the CPU.
    pub fn as_stored(&self, name: &str) -> Result<Tensor> {
        let tensor = self.shard_of.get(name).map(|&shard| self.shards[shard].load(name)).transpose()?.flatten();
        tensor.ok_or_else(|| Error::MissingFile { model: self.model.clone(), file: format!("tensor named {name}") })
    }
}

impl ModelFiles {
    /// Fails if the weights would not fit in memory as f32.
    pub(crate) fn weights(&self) -> Result<Weights> {
        let shards: candle_core::Result<Vec<Shard>> = self.weight_files()?.iter().map(Shard::open).collect();
        let shards = shards.map_err(|cause| self.damaged("its weights", cause))?;
        let (mut shard_of, mut bytes) = (HashMap::new(), 0);
        for (index, shard) in shards.iter().enumerate() {
            for (name, elements) in shard.sizes() {
                shard_of.insert(name, index);
                bytes += (elements * size_of::<f32>()) as u64;
            }
        }
        let device = device()?;
        require_memory(&self.name, bytes, &device)?;
        Ok(Weights { model: self.name.clone(), shards, shard_of, device })
    }

    pub(super) fn weight_files(&self) -> Result<Vec<PathBuf>> {
        let path = self.first_of(&WEIGHT_FILES, true)?.ok_or_else(|| self.missing(WEIGHT_FILES[0]))?;
        if path.extension().is_none_or(|extension| extension != "json") {
            return Ok(vec![path]);
        }
        let shards: BTreeSet<String> = self.read_json::<ShardIndex>(&path)?.weight_map.into_values().collect();
        shards.iter().map(|shard| self.path(shard)).collect()
    }
}
