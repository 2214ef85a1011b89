use candle_core::quantized::ggml_file::qtensor_from_ggml;
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Result, Tensor, bail};

/// A checkpoint's matrix or vector, in the type it was stored in.
pub struct Table {
    pub kind: GgmlDType,
    pub rows: usize,
    pub width: usize,
    pub bytes: Vec<u8>,
}

impl Table {
    /// A vector becomes a table of one row.
    pub fn new(kind: GgmlDType, shape: &[usize], bytes: Vec<u8>) -> Result<Self> {
        match *shape {
            [width] => Self::new(kind, &[1, width], bytes),
            [rows, width] if rows * width > 0 && width % kind.block_size() == 0 => {
                Ok(Self { kind, rows, width, bytes })
            }
            _ => bail!("a weight of type {kind:?} has the shape {shape:?}"),
        }
    }

    pub fn row_bytes(&self) -> usize {
        self.width / self.kind.block_size() * self.kind.type_size()
    }

    /// A vector's values as rows, so that they can be selected like a matrix's.
    pub fn into_column(self) -> Result<Self> {
        Self::new(self.kind, &[self.rows * self.width, 1], self.bytes)
    }

    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut bytes = Vec::new();
        for row in rows {
            if row >= self.rows {
                bail!("row {row} is asked of a weight with {}; the model's files do not belong together", self.rows);
            }
            bytes.extend_from_slice(&self.bytes[row * self.row_bytes()..][..self.row_bytes()]);
        }
        Self::new(self.kind, &[bytes.len() / self.row_bytes(), self.width], bytes)
    }

    pub fn quantised(&self, device: &Device) -> Result<QTensor> {
        qtensor_from_ggml(self.kind, &self.bytes, vec![self.rows, self.width], device)
    }

    pub fn floats(&self, device: &Device) -> Result<Tensor> {
        self.quantised(&Device::Cpu)?.dequantize(device)
    }
}
