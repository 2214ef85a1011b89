//! A linear layer whose weights keep their stored size. The arithmetic is f32 whatever that is.

use std::ops::Range;

use candle_core::quantized::QMatMul;
use candle_core::{Device, Module, Result, Tensor, bail};
use rayon::prelude::*;

use super::memory::{Block, Words};
use super::pack::pack;
use super::product::{PANEL, Panels, multiply};
use super::{Backend, Format, Table};
use crate::ops::{Activation, filled, floats};

const TASK_ROWS: usize = 144;
const TASK_PANELS: usize = 4;

pub struct Matrix {
    parts: Parts,
    bias: Option<Tensor>,
    inputs: usize,
    outputs: usize,
}

/// Layers that read one input, such as queries, keys and values. A GGUF file may give each another type.
enum Parts {
    Packed(Vec<Packed>),
    Candle(Vec<QMatMul>),
}

struct Packed {
    words: Words,
    format: Format,
    outputs: Range<usize>,
}

impl Matrix {
    /// Each table has a row for each output, and the outputs follow one another.
    pub fn new(tables: &[&Table], bias: Option<Tensor>, backend: &Backend) -> Result<Self> {
        let (inputs, outputs) = (tables[0].width, tables.iter().map(|table| table.rows).sum());
        if tables.iter().any(|table| table.width != inputs)
            || bias.as_ref().is_some_and(|bias| bias.dims() != [outputs])
        {
            bail!("the shapes of a layer's weights do not agree");
        }
        let mut end = 0;
        let packed = |table: &&Table| {
            let format = Format::of(table.kind)?;
            end += table.rows;
            Ok(Packed { words: pack(table, format)?, format, outputs: end - table.rows..end })
        };
        let parts = match backend {
            Backend::Simd => Parts::Packed(tables.iter().map(packed).collect::<Result<_>>()?),
            Backend::Candle(device) => {
                let parts = tables.iter().map(|table| QMatMul::from_qtensor(table.quantised(device)?));
                Parts::Candle(parts.collect::<Result<_>>()?)
            }
        };
        Ok(Self { parts, bias, inputs, outputs })
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        self.run(input, None, None)
    }

    pub fn forward_activated(&self, input: &Tensor, activation: Activation) -> Result<Tensor> {
        self.run(input, None, Some(activation))
    }

    /// Adds `residual` to the result.
    pub fn forward_onto(&self, input: &Tensor, residual: &Tensor) -> Result<Tensor> {
        self.run(input, Some(residual), None)
    }

    fn run(&self, input: &Tensor, residual: Option<&Tensor>, activation: Option<Activation>) -> Result<Tensor> {
        let (rows, width) = input.dims2()?;
        if width != self.inputs || residual.is_some_and(|residual| residual.dims() != [rows, self.outputs]) {
            bail!("a layer from {} to {} was given {input:?} and {residual:?}", self.inputs, self.outputs);
        }
        match &self.parts {
            Parts::Packed(parts) => self.on_cpu(parts, input, residual, activation),
            Parts::Candle(parts) => {
                let products = parts.iter().map(|part| part.forward(input)).collect::<Result<Vec<_>>>()?;
                let product = Tensor::cat(&products, 1)?;
                let sum = self.bias.iter().chain(residual).try_fold(product, |sum, term| sum.broadcast_add(term))?;
                activation.iter().try_fold(sum, |sum, activation| activation.forward(&sum))
            }
        }
    }

    fn on_cpu(
        &self,
        parts: &[Packed],
        input: &Tensor,
        residual: Option<&Tensor>,
        activation: Option<Activation>,
    ) -> Result<Tensor> {
        let height = input.dim(0)?;
        let (bias, residual) = (self.bias.as_ref().map(floats).transpose()?, residual.map(floats).transpose()?);
        let (input, bias, residual) = (&*floats(input)?, bias.as_deref(), residual.as_deref());
        let run = |out: &Block, part: &Packed, rows: Range<usize>, columns: Range<usize>| {
            let stride = part.format.words(self.inputs);
            let words = &part.words[(columns.start - part.outputs.start) / *PANEL * stride..];
            let panels = Panels { words, format: part.format, stride, depth: self.inputs };
            // SAFETY: no two tasks overlap.
            let mut block = unsafe { out.part(rows.clone(), columns.clone()) };
            multiply(&input[rows.start * self.inputs..], self.inputs, panels, &mut block);
            for (index, row) in rows.enumerate() {
                // SAFETY: the product wrote the row.
                let sums = unsafe { block.row(index) };
                for terms in bias.into_iter().chain(residual.map(|residual| &residual[row * self.outputs..])) {
                    sums.iter_mut().zip(&terms[columns.start..]).for_each(|(sum, term)| *sum += term);
                }
                activation.inspect(|activation| activation.apply(sums));
            }
        };
        let fill = |out: &mut _| {
            let out = Block::uninit(out, self.outputs);
            self.tasks(parts, height).into_par_iter().for_each(|(part, rows, columns)| run(&out, part, rows, columns));
            Ok(())
        };
        // SAFETY: the tasks cover the output.
        Tensor::from_vec(unsafe { filled(height * self.outputs, fill) }?, (height, self.outputs), &Device::Cpu)
    }

    /// Rectangles that cover the output, small enough that every thread gets several.
    fn tasks<'a>(&self, parts: &'a [Packed], height: usize) -> Vec<(&'a Packed, Range<usize>, Range<usize>)> {
        let panels = height.div_ceil(TASK_ROWS) * self.outputs.div_ceil(*PANEL);
        let width = (panels / (8 * rayon::current_num_threads())).clamp(1, TASK_PANELS) * *PANEL;
        let mut tasks = Vec::new();
        for rows in pieces(0..height, TASK_ROWS) {
            for part in parts {
                tasks.extend(pieces(part.outputs.clone(), width).map(|columns| (part, rows.clone(), columns)));
            }
        }
        tasks
    }
}

pub(super) fn pieces(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}
