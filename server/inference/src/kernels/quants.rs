//! Reads GGML's quantised blocks into one form: unsigned codes, with a scale and an offset for each 16 or 32.
//!
//! candle's own quantised product keeps a second copy of each matrix, which doubles a model's memory.

use candle_core::quantized::GgmlDType;
use half::f16;

pub const MOST_IN_BLOCK: usize = 256;

/// The K types' scales are products, and lose up to 0.05% here; the other types are exact.
#[derive(Clone, Copy, Default)]
pub struct Range {
    pub scale: f16,
    pub offset: f16,
}

impl Range {
    fn new(scale: f32, offset: f32) -> Self {
        Self { scale: f16::from_f32(scale), offset: f16::from_f32(offset) }
    }

    fn around(zero: f32, scale: f32) -> Self {
        Self::new(scale, -zero * f16::from_f32(scale).to_f32())
    }
}

pub fn unpack(kind: GgmlDType, block: &[u8], codes: &mut [u8; MOST_IN_BLOCK], ranges: &mut [Range; 16]) {
    use GgmlDType::*;
    let half = |at: usize| f16::from_le_bytes([block[at], block[at + 1]]).to_f32();
    let codes = &mut codes[..kind.block_size()];
    codes.fill(0);
    match kind {
        Q8_0 => {
            codes.iter_mut().zip(&block[2..]).for_each(|(code, signed)| *code = signed ^ 0x80);
            ranges[0] = Range::around(128.0, half(0));
        }
        Q4_0 | Q4_1 | Q5_0 | Q5_1 => {
            let (head, nibbles) = block.split_at(block.len() - 16);
            add_fields::<4>(codes, nibbles, 16, 0);
            if matches!(kind, Q5_0 | Q5_1) {
                add_fields::<1>(codes, &head[head.len() - 4..], 1, 4);
            }
            ranges[0] = match kind {
                Q4_0 => Range::around(8.0, half(0)),
                Q5_0 => Range::around(16.0, half(0)),
                _ => Range::new(half(0), half(2)),
            };
        }
        Q2K => {
            add_fields::<2>(codes, &block[16..80], 32, 0);
            let range = |both: u8| Range::new(half(80) * f32::from(both & 15), -half(82) * f32::from(both >> 4));
            *ranges = std::array::from_fn(|group| range(block[group]));
        }
        Q3K => {
            add_fields::<2>(codes, &block[32..96], 32, 0);
            add_fields::<1>(codes, &block[..32], 32, 2);
            let mut scales = [0; 16];
            add_fields::<4>(&mut scales, &block[96..104], 8, 0);
            add_fields::<2>(&mut scales, &block[104..108], 4, 4);
            *ranges = scales.map(|scale| Range::around(4.0, half(108) * (f32::from(scale) - 32.0)));
        }
        Q4K | Q5K => {
            add_fields::<4>(codes, &block[block.len() - 128..], 32, 0);
            if kind == Q5K {
                add_fields::<1>(codes, &block[16..48], 32, 4);
            }
            for (group, range) in ranges[..8].iter_mut().enumerate() {
                let [scale, minimum] = six_bit_pair(&block[4..16], group).map(f32::from);
                *range = Range::new(half(0) * scale, -half(2) * minimum);
            }
        }
        Q6K => {
            add_fields::<4>(codes, &block[..128], 64, 0);
            add_fields::<2>(codes, &block[128..192], 32, 4);
            *ranges = std::array::from_fn(|group| Range::around(32.0, half(208) * f32::from(block[192 + group] as i8)));
        }
        F32 | F16 | BF16 | Q8_1 | Q8K => unreachable!("{kind:?} has no format of codes"),
    }
}

/// Each `run` bytes hold a field of `run` codes in their lowest bits, of the next `run` codes above those, and so on.
/// The field goes into its code at bit `place`.
#[inline(always)]
fn add_fields<const BITS: usize>(codes: &mut [u8], bytes: &[u8], run: usize, place: usize) {
    for (codes, bytes) in codes.chunks_exact_mut(run * 8 / BITS).zip(bytes.chunks_exact(run)) {
        for (field, codes) in codes.chunks_exact_mut(run).enumerate() {
            for (code, byte) in codes.iter_mut().zip(bytes) {
                *code |= (byte >> (field * BITS) & ((1 << BITS) - 1)) << place;
            }
        }
    }
}

/// The first four pairs lie in the low bits of eight bytes. The others take those bytes' top bits, and a nibble each.
fn six_bit_pair(bytes: &[u8], group: usize) -> [u8; 2] {
    match group {
        0..4 => [bytes[group] & 63, bytes[group + 4] & 63],
        _ => [bytes[group + 4] & 15 | bytes[group - 4] >> 6 << 4, bytes[group + 4] >> 4 | bytes[group] >> 6 << 4],
    }
}
