//! A checkpoint's tensors: safetensors or PyTorch files, whole or sharded.
//!
//! They are read one at a time and never mapped, so a model's peak memory is little more than what it keeps.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use candle_core::pickle::PthTensors;
use candle_core::quantized::GgmlDType;
use candle_core::{DType, Device, Tensor, bail};
use safetensors::tensor::Metadata;
use serde::Deserialize;

use super::{Error, ModelFiles, Result, device, require_memory};
use crate::kernels::Table;

const WEIGHT_FILES: [&str; 4] =
    ["model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"];

#[derive(Deserialize)]
struct ShardIndex {
    weight_map: HashMap<String, String>,
}

struct Entry {
    shape: Vec<usize>,
    dtype: DType,
    place: Place,
}

enum Place {
    Safetensors {
        path: Arc<Path>,
        start: u64,
    },
    /// candle takes tensors out of the pickle without running any of it. It cannot read part of one.
    PyTorch {
        file: Arc<PthTensors>,
        whole: OnceLock<Tensor>,
    },
}

fn safetensors_entries(path: &Path) -> candle_core::Result<Vec<(String, Entry)>> {
    let (mut file, mut length) = (File::open(path)?, [0; 8]);
    file.read_exact(&mut length)?;
    let header = std::io::BufReader::new(file.by_ref().take(u64::from_le_bytes(length)));
    let header: Metadata = serde_json::from_reader(header).map_err(candle_core::Error::wrap)?;
    let data_start = 8 + u64::from_le_bytes(length);
    if file.metadata()?.len() < data_start.saturating_add(header.data_len() as u64) {
        bail!("the file is cut short");
    }
    let path: Arc<Path> = path.into();
    let entries = header.tensors().into_iter().filter_map(|(name, info)| {
        let place = Place::Safetensors { path: path.clone(), start: data_start + info.data_offsets.0 as u64 };
        // Types that candle lacks, such as a stored mask's booleans, are no weights.
        Some((name, Entry { shape: info.shape.clone(), dtype: info.dtype.try_into().ok()?, place }))
    });
    Ok(entries.collect())
}

fn pytorch_entries(path: &Path) -> candle_core::Result<Vec<(String, Entry)>> {
    let file = Arc::new(PthTensors::new(path, None)?);
    let entries = file.tensor_infos().iter().map(|(name, info)| {
        let place = Place::PyTorch { file: file.clone(), whole: OnceLock::new() };
        (name.clone(), Entry { shape: info.layout.dims().to_vec(), dtype: info.dtype, place })
    });
    Ok(entries.collect())
}

/// Runs of `length` bytes from each of `starts`, end to end.
pub(crate) fn read_runs(path: &Path, starts: &[u64], length: usize) -> candle_core::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::with_capacity(starts.len() * length));
    for &start in starts {
        file.seek(SeekFrom::Start(start))?;
        if file.by_ref().take(length as u64).read_to_end(&mut bytes)? < length {
            bail!("{} is cut short", path.display());
        }
    }
    Ok(bytes)
}

pub(crate) struct Weights {
    model: String,
    entries: HashMap<String, Entry>,
    device: Device,
}

impl Weights {
    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn shape(&self, name: &str) -> Result<&[usize]> {
        Ok(&self.entry(name)?.shape)
    }

    /// The tensor as f32, on the device.
    pub fn get(&self, name: &str) -> Result<Tensor> {
        self.widened(self.as_stored(name)?)
    }

    /// Some rows of a table as f32, on the device, without reading the rest.
    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Tensor> {
        let entry = self.entry(name)?;
        let (height, width) = candle_core::Shape::from_dims(&entry.shape).dims2()?;
        if let Some(row) = rows.iter().find(|&&row| row as usize >= height) {
            return Err(self.missing(&format!("row {row} in {name}")));
        }
        self.widened(match &entry.place {
            Place::Safetensors { path, start } => {
                let length = width * entry.dtype.size_in_bytes();
                let starts: Vec<u64> = rows.iter().map(|&row| start + u64::from(row) * length as u64).collect();
                let bytes = read_runs(path, &starts, length)?;
                Tensor::from_raw_buffer(&bytes, entry.dtype, &[rows.len(), width], &Device::Cpu)?
            }
            Place::PyTorch { whole, .. } => {
                let table = whole.get().cloned().map_or_else(|| self.as_stored(name), Ok)?;
                whole.get_or_init(|| table).index_select(&Tensor::new(rows, &Device::Cpu)?, 0)?
            }
        })
    }

    /// The tensor in the checkpoint's own type, on the CPU.
    pub fn as_stored(&self, name: &str) -> Result<Tensor> {
        let entry = self.entry(name)?;
        match &entry.place {
            Place::Safetensors { .. } => {
                Ok(Tensor::from_raw_buffer(&self.bytes(name)?.1, entry.dtype, &entry.shape, &Device::Cpu)?)
            }
            Place::PyTorch { file, .. } => Ok(file.get(name)?.ok_or_else(|| self.missing(name))?.contiguous()?),
        }
    }

    /// A matrix or vector in the checkpoint's own type.
    pub fn table(&self, name: &str) -> Result<Table> {
        let (dtype, bytes) = self.bytes(name)?;
        let kind = match dtype {
            DType::F32 => GgmlDType::F32,
            DType::F16 => GgmlDType::F16,
            DType::BF16 => GgmlDType::BF16,
            other => {
                return Err(Error::Unsupported {
                    model: self.model.clone(),
                    reason: format!("{name} holds {other:?}"),
                });
            }
        };
        Ok(Table::new(kind, self.shape(name)?, bytes)?)
    }

    /// The tensor's type, and its values in little-endian order.
    fn bytes(&self, name: &str) -> Result<(DType, Vec<u8>)> {
        let entry = self.entry(name)?;
        let length = entry.shape.iter().product::<usize>() * entry.dtype.size_in_bytes();
        if let Place::Safetensors { path, start } = &entry.place {
            return Ok((entry.dtype, read_runs(path, &[*start], length)?));
        }
        let mut bytes = Vec::with_capacity(length);
        self.as_stored(name)?.write_bytes(&mut bytes)?;
        Ok((entry.dtype, bytes))
    }

    fn widened(&self, tensor: Tensor) -> Result<Tensor> {
        Ok(tensor.to_dtype(DType::F32)?.to_device(&self.device)?)
    }

    fn entry(&self, name: &str) -> Result<&Entry> {
        self.entries.get(name).ok_or_else(|| self.missing(&format!("tensor named {name}")))
    }

    fn missing(&self, what: &str) -> Error {
        Error::MissingFile { model: self.model.clone(), file: what.to_owned() }
    }
}

impl ModelFiles {
    /// Fails if the weights would not fit in memory as f32.
    pub(crate) fn weights(&self) -> Result<Weights> {
        self.weights_within_memory(|_| DType::F32)
    }

    /// `kept_as` gives the type in which the model will hold a tensor of the checkpoint's type.
    pub(crate) fn weights_within_memory(&self, kept_as: fn(DType) -> DType) -> Result<Weights> {
        let mut entries = HashMap::new();
        for path in self.weight_files()? {
            let is_pytorch = path.extension().is_some_and(|extension| extension == "bin");
            let shard = if is_pytorch { pytorch_entries(&path) } else { safetensors_entries(&path) };
            entries.extend(shard.map_err(|cause| self.damaged(&self.file_name(&path), cause))?);
        }
        let size = |entry: &Entry| entry.shape.iter().product::<usize>() * kept_as(entry.dtype).size_in_bytes();
        let device = device()?;
        require_memory(&self.name, entries.values().map(size).sum::<usize>() as u64, &device)?;
        Ok(Weights { model: self.name.clone(), entries, device })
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
